package filecheck

import (
	"context"
	"io"
	"runtime/debug"
	"strings"

	"github.com/relit-project/relit/filecheck/internal/source"
	"github.com/relit-project/relit/filecheck/internal/syntax"
	"github.com/relit-project/relit/internal/oserror"
	"github.com/relit-project/relit/tool"
)

// Main is the FileCheck command, as a [tool.Func]. It returns 0 if the input
// passes, 1 if it fails or the options are malformed, and 2 for any other error.
func Main(ctx context.Context, call *tool.Call) int {
	command, status := ParseCommand(call)
	if command == nil {
		return status
	}
	return command.Run(ctx, call)
}

// Run reads the command's files, checks the input, prints the report to
// call.Stderr, and returns the exit status.
func (c *Command) Run(ctx context.Context, call *tool.Call) (status int) {
	// A mapped file that shrinks while it is read must not kill the process.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if fault := recover(); fault != nil {
			if _, isMemoryFault := fault.(interface{ Addr() uintptr }); !isMemoryFault {
				panic(fault)
			}
			status = complain(call, "FileCheck error: a file was truncated while it was being read.")
		}
	}()

	opts := c.Options.syntax()
	if err := opts.Validate(); err != nil {
		return c.reject(call, err)
	}
	checkFile, err := load(call, c.CheckFile)
	if err != nil {
		return complain(call, "Could not open check file '"+c.CheckFile+"': "+oserror.Message(err))
	}
	defer checkFile.release()
	file, parseErr := syntax.Parse(c.canonical(c.CheckFile, checkFile), opts)
	if parseErr != nil {
		return c.reject(call, parseErr)
	}
	_ = printMessages(call.Stderr, c.Report.Color, file.Tolerated)

	input, err := load(call, c.InputFile)
	if err != nil {
		return complain(call, "Could not open input file '"+displayName(c.InputFile)+"': "+oserror.Message(err))
	}
	defer input.release()
	if len(input.bytes) == 0 && !c.Options.AllowEmpty {
		return complain(call, "FileCheck error: '"+displayName(c.InputFile)+"' is empty.\n"+
			"FileCheck command line:  "+strings.Join(append([]string{call.Name}, call.Args...), " "))
	}
	result, err := (&Checks{file, c.Options}).match(ctx, c.canonical(c.InputFile, input))
	if err != nil {
		return complain(call, "FileCheck error: "+err.Error())
	}
	result.checkFile = c.CheckFile
	_ = result.WriteReport(call.Stderr, c.Report)
	if !result.Passed {
		return 1
	}
	return 0
}

func (c *Command) canonical(name string, file contents) *source.Buffer {
	return &source.Buffer{Name: displayName(name), Text: source.CanonicalInPlace(file.bytes, c.Options.StrictWhitespace)}
}

func displayName(file string) string {
	if file == stdinArg {
		return "<stdin>"
	}
	return file
}

func (c *Command) reject(call *tool.Call, err *syntax.Error) int {
	_ = printMessages(call.Stderr, c.Report.Color, err.Messages)
	return err.Status
}

func complain(call *tool.Call, message string) (status int) {
	_, _ = io.WriteString(call.Stderr, message+"\n")
	return 2
}
