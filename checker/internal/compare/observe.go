package compare

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/relit-project/relit/checker/internal/archive"
	"github.com/relit-project/relit/filecheck"
	"github.com/relit-project/relit/tool"
)

// Watches reports whether [Recorder.Observe] has any use for a run of the named program.
func (r *Recorder) Watches(program string, inProcess bool) bool {
	switch program {
	case "diff", "cmp", "split-file":
		// An external one may be streaming gigabytes. FileCheck holds its input anyway.
		return inProcess || r.All || r.KeepGoing || r.Overlay != nil
	}
	return program == "FileCheck"
}

// Files returns the files that a call of a watched program names. For FileCheck
// they are the input and then the checks. "-" is standard input.
func Files(program string, call *tool.Call) []string {
	if program == "FileCheck" {
		silent := *call
		silent.Stdout, silent.Stderr = io.Discard, io.Discard
		if command, _ := filecheck.ParseCommand(&silent); command != nil {
			return []string{command.InputFile, command.CheckFile}
		}
		return nil
	}
	var files []string
	for i := 0; i < len(call.Args); i++ {
		if arg := call.Args[i]; len(arg) < 2 || arg[0] != '-' {
			files = append(files, arg)
		} else if slices.Contains(valueFlags[program], arg) {
			i++
		}
	}
	return files
}

// valueFlags lists the options whose value is the next argument.
var valueFlags = map[string][]string{"diff": {"-I", "-U", "-C", "-x", "--label"}, "cmp": {"-i", "-n"}}

// A Call is a run of a watched program, whose name starts Args.
type Call struct {
	Site
	Args []string
	Dir  string
}

// Calls returns those that [Recorder.Observe] has seen.
func (r *Recorder) Calls() []Call {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.calls
}

// Observe has run carry out a call of a watched program, and records what it
// compared or unpacked. It returns the status that the test should see.
func (r *Recorder) Observe(site Site, program string, call *tool.Call, run func(*tool.Call) int) int {
	r.mu.Lock()
	r.calls = append(r.calls, Call{site, append([]string{program}, call.Args...), call.Dir})
	r.mu.Unlock()
	watched := *call
	var stdin lockedBuffer
	if call.Stdin != nil {
		watched.Stdin = io.TeeReader(call.Stdin, &stdin)
	}
	status := run(&watched)
	c := &Comparison{Site: site, Kind: Kind(program), Args: call.Args, Dir: call.Dir, Env: call.Env, Status: status}
	if program != "split-file" && !r.All && !c.Stale() {
		return status
	}
	files := Files(program, call)
	if len(files) != 2 {
		return status
	}

	read := func(name string) ([]byte, bool) {
		if name == "-" || name == "/dev/stdin" {
			// A command that has failed early has not read it all.
			if c.Stale() && watched.Stdin != nil {
				if _, err := io.CopyN(io.Discard, watched.Stdin, maxUnread); !errors.Is(err, io.EOF) {
					return nil, false
				}
			}
			return stdin.bytes(), true
		}
		// Reading a named pipe or a device again could block for ever.
		if info, err := os.Stat(call.Path(name)); err != nil || !info.Mode().IsRegular() {
			return nil, name == os.DevNull
		}
		data, err := r.ReadFile(call.Path(name))
		return data, err == nil
	}
	if program == "split-file" {
		if data, ok := read(files[0]); ok && status == 0 {
			sections, _ := archive.SplitFile(data, slices.ContainsFunc(call.Args, isLeadingLines))
			r.Unpacked(SplitFileSection, call.Path(files[0]), data, sections, call.Path(files[1]))
		}
		return status
	}
	actual, okActual := read(files[0])
	expected, okExpected := read(files[1])
	if !okActual || !okExpected {
		return status
	}
	// diff takes its golden on either side: it is the one that the test did not make.
	if c.Kind != FileCheck && r.origin(call.Path(files[0]), actual) != nil {
		c.IsAmbiguous = r.origin(call.Path(files[1]), expected) != nil
		files[1], actual, expected = files[0], expected, actual
	}
	c.ExpectedPath, c.Expected, c.Actual = filepath.Clean(call.Path(files[1])), expected, actual
	return r.Add(c)
}

// maxUnread is the most input that is read after a command has ended.
const maxUnread = 256 << 20

func isLeadingLines(arg string) bool { return arg == "--leading-lines" || arg == "-leading-lines" }

// A lockedBuffer can be read while a tool that outlived its timeout still writes to it.
type lockedBuffer struct {
	mu     sync.Mutex
	chunks [][]byte
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.chunks = append(b.chunks, bytes.Clone(p))
	return len(p), nil
}

func (b *lockedBuffer) bytes() []byte {
	b.mu.Lock()
	defer b.mu.Unlock()
	return bytes.Join(b.chunks, nil)
}
