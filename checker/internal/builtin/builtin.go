// Package builtin holds the small programs that tests use most, as in-process tools.
package builtin

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/spf13/pflag"

	"github.com/relit-project/relit/tool"
)

// Utilities returns the tools that lit's shell has in place of the system's.
func Utilities() map[string]tool.Func {
	return map[string]tool.Func{"cat": Cat, "diff": Diff, "echo": Echo, "mkdir": Mkdir, "rm": Remove}
}

func newFlags() *pflag.FlagSet {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	return flags
}

// fail prints a message under the tool's name and returns status 1.
func fail(call *tool.Call, format string, args ...any) int {
	fmt.Fprintf(call.Stderr, "%s: %s\n", call.Name, fmt.Sprintf(format, args...))
	return 1
}

// readInput reads the named file, or standard input for "-".
func readInput(ctx context.Context, call *tool.Call, name string) ([]byte, error) {
	if name == "-" {
		return io.ReadAll(cancellable{ctx, call.Stdin})
	}
	if info, err := os.Stat(call.Path(name)); err != nil || info.Mode().IsRegular() {
		return os.ReadFile(call.Path(name))
	}
	file, err := os.Open(call.Path(name))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(cancellable{ctx, file})
}

// A cancellable reader lets a timeout end the reading of an endless stream.
type cancellable struct {
	ctx context.Context
	io.Reader
}

func (c cancellable) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.Reader.Read(p)
}
