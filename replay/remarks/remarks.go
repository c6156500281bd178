// Package remarks holds the commands of "relit remarks", which list, compare,
// replay and bisect the inlining decisions in the logs of real compilers.
package remarks

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/relit-project/relit/internal/mapped"
	"github.com/relit-project/relit/tool"
)

// Main runs "relit remarks". It is a [tool.Func]. The status is 0 if all is well,
// 1 if diff finds a difference or bisect cannot finish, and 2 for bad usage or a
// log that cannot be read.
func Main(ctx context.Context, call *tool.Call) int {
	root := &cobra.Command{
		Use:         "remarks",
		Annotations: map[string]string{cobra.CommandDisplayNameAnnotation: "relit remarks"},
		Short:       "List, compare, replay and bisect the inlining decisions of real builds",
		Long: `List, compare, replay and bisect the inlining decisions of real builds.

A LOG is the saved output of clang -Rpass=inline -Rpass-missed=inline (or of opt,
lld or rustc), a YAML optimisation record, a folder of either, or - for standard
input.`,
		Example: `  clang -O2 -gline-tables-only -Rpass=inline -Rpass-missed=inline -c a.c 2> before.log
  relit remarks diff before.log after.log`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return errors.New("name a command: list, diff, replay or bisect")
		},
		SilenceErrors:     true,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
	}
	root.AddCommand(listCommand(call), diffCommand(call), replayCommand(call), bisectCommand(call))
	root.SetArgs(append([]string{}, call.Args...)) // given nil, cobra reads the process's own
	root.SetOut(call.Stdout)
	root.SetErr(call.Stderr)

	var command *cobra.Command
	err := mapped.Guard(func() (err error) { command, err = root.ExecuteContextC(ctx); return err })
	if err == nil {
		return 0
	}
	status := 2
	if exit, ok := errors.AsType[*exitError](err); ok {
		status, err = exit.status, exit.cause
	} else if command != nil {
		err = fmt.Errorf("%w\nusage: %s", err, command.UseLine())
	}
	if err != nil {
		fmt.Fprintf(call.Stderr, "error: %v\n", err)
	}
	return status
}

// An exitError ends a command whose usage was right. Its cause is nil if the
// output has said it all.
type exitError struct {
	status int
	cause  error
}

func (e *exitError) Error() string { return fmt.Sprint("exit status ", e.status, ": ", e.cause) }

// trouble marks an error, if there is one, as no fault of the command line.
func trouble(err error) error {
	if err == nil {
		return nil
	}
	return &exitError{2, err}
}
