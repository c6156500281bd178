package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"

	bashexpand "mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"

	"github.com/relit-project/relit/checker/internal/compare"
)

type bashLine struct {
	file *syntax.File
	// handled holds the statements whose failure does not fail the line.
	handled []syntax.Node
}

func parseBash(text string) (*bashLine, error) {
	var tests []string
	text, _ = replaceReadfile(text, func(name string) (string, error) {
		tests = append(tests, " && test -e "+name) // A failure inside $(...) would go unnoticed.
		return "$(cat " + name + ")", nil
	})
	file, err := syntax.NewParser().Parse(strings.NewReader(text+strings.Join(tests, "")), "")
	if err != nil {
		return nil, fmt.Errorf("shell parser error: %w", err)
	}
	line := &bashLine{file: file}
	handle := func(statements ...*syntax.Stmt) {
		for _, s := range statements {
			line.handled = append(line.handled, s)
		}
	}
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.Stmt:
			if node.Negated {
				handle(node)
			}
		case *syntax.BinaryCmd:
			if node.Op == syntax.OrStmt {
				handle(node.X)
			}
		case *syntax.IfClause:
			handle(node.Cond...)
		case *syntax.WhileClause:
			handle(node.Cond...)
		}
	}
	return line, nil
}

func (l *bashLine) handlesFailure(at syntax.Pos) bool {
	return slices.ContainsFunc(l.handled, func(n syntax.Node) bool { return !n.Pos().After(at) && n.End().After(at) })
}

// A bashState keeps variables and functions from one line of a test to the next.
type bashState struct {
	runner *interp.Runner
	exited bool
	// fatal holds an error that ends the test, which "||" would otherwise swallow.
	fatal atomic.Pointer[error]
}

// bashStep tells the handlers which line a command belongs to. It travels in
// the context because a background job outlives its line.
type bashStep struct {
	line *bashLine
	site compare.Site
}

type bashStepKey struct{}

func (sh *Shell) runBash(ctx context.Context, line *bashLine, site compare.Site, streams Streams) (status int, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the shell cannot run this line: %v", cause)
		}
	}()
	if sh.bash == nil {
		options := []interp.RunnerOption{
			interp.Dir(sh.Dir), interp.Env(bashexpand.ListEnviron(sh.Env...)),
			interp.CallHandler(divertMissingBuiltins), interp.OpenHandler(sh.openForBash),
			interp.ExecHandlers(func(interp.ExecHandlerFunc) interp.ExecHandlerFunc { return sh.execForBash }),
		}
		if sh.Pipefail {
			options = append(options, interp.Params("-o", "pipefail"))
		}
		runner, err := interp.New(options...)
		if err != nil {
			return 0, err
		}
		runner.Reset()
		sh.bash = &bashState{runner: runner}
	}
	runner := sh.bash.runner
	if err := interp.StdIO(streams.Stdin, streams.Stdout, streams.Stderr)(runner); err != nil {
		return 0, err
	}
	ctx = context.WithValue(ctx, bashStepKey{}, bashStep{line, site})
	// One statement at a time, since running a whole file ends the shell.
	for _, statement := range line.file.Stmts {
		if sh.bash.exited {
			break
		}
		err := runner.Run(ctx, statement)
		sh.bash.exited = runner.Exited()
		exit, isStatus := errors.AsType[interp.ExitStatus](err)
		switch {
		case ctx.Err() != nil:
			return 0, context.Cause(ctx)
		case sh.bash.fatal.Load() != nil:
			return 0, *sh.bash.fatal.Load()
		case err != nil && !isStatus:
			return 0, err
		}
		status = int(exit)
	}
	return status, nil
}

// setupVariable collects the umask and ulimit commands, a line each. As a shell
// variable, it ends with the subshell that set it.
const setupVariable = "__relit_setup"

// divertMissingBuiltins hands to /bin/sh the builtins that the interpreter knows but does not implement.
func divertMissingBuiltins(_ context.Context, args []string) ([]string, error) {
	switch name := args[0]; {
	case name != "kill" && name != "umask" && name != "ulimit":
		return args, nil
	case name == "kill" || len(args) == 1 || strings.HasPrefix(args[len(args)-1], "-"):
		return []string{"/bin/sh", "-c", Join(args)}, nil
	}
	return []string{"eval", setupVariable + "+=" + Quote(Join(args)+"\n")}, nil
}

func (sh *Shell) execForBash(ctx context.Context, args []string) error {
	hc := interp.HandlerCtx(ctx)
	inv := sh.unwrap(args, exportedVariables(hc.Env))
	inv.setup = strings.FieldsFunc(hc.Env.Get(setupVariable).String(), func(c rune) bool { return c == '\n' })
	if err := sh.resolve(inv, hc.Dir, true); err != nil {
		fmt.Fprintln(hc.Stderr, err)
		if len(inv.negations) > 0 {
			return interp.ExitStatus(1)
		}
		return interp.ExitStatus(127)
	}
	step := ctx.Value(bashStepKey{}).(bashStep)
	step.site.Negated = step.site.Negated || step.line.handlesFailure(hc.Pos)
	streams := Streams{hc.Stdin, hc.Stdout, hc.Stderr}
	status, err := sh.execute(ctx, inv, step.site, hc.Dir, streams)
	if errors.Is(err, syscall.ENOEXEC) { // a script without "#!"
		inv.args = append([]string{"sh", inv.program.Path}, inv.args[1:]...)
		inv.program.Path = "/bin/sh"
		status, err = sh.execute(ctx, inv, step.site, hc.Dir, streams)
	}
	switch {
	case errors.Is(err, os.ErrPermission):
		fmt.Fprintln(hc.Stderr, err)
		return interp.ExitStatus(126)
	case err != nil:
		sh.bash.fatal.CompareAndSwap(nil, &err)
		return err
	case status == 0:
		return nil
	case status < 0:
		return interp.ExitStatus(128 - status)
	}
	return interp.ExitStatus(min(status, 255))
}

func exportedVariables(variables bashexpand.Environ) []string {
	values := map[string]bashexpand.Variable{}
	for name, v := range variables.Each { // An inner scope comes later, and wins.
		values[name] = v
	}
	env := make([]string, 0, len(values))
	for name, v := range values {
		if v.IsSet() && v.Exported && v.Kind == bashexpand.String {
			env = append(env, name+"="+v.String())
		}
	}
	slices.Sort(env)
	return env
}

// openForBash makes /dev/stdout and /dev/stderr the command's own streams, not the harness's.
func (sh *Shell) openForBash(ctx context.Context, path string, flag int, perm os.FileMode) (io.ReadWriteCloser, error) {
	hc := interp.HandlerCtx(ctx)
	if w := map[string]io.Writer{"/dev/stdout": hc.Stdout, "/dev/stderr": hc.Stderr}[path]; w != nil {
		return borrowedWriter{io.NopCloser(strings.NewReader("")), w}, nil
	}
	if flag == os.O_RDONLY {
		path = sh.Recorder.DivertInput(hc.Dir, path)
	}
	return interp.DefaultOpenHandler()(ctx, path, flag, perm)
}

type borrowedWriter struct {
	io.ReadCloser
	io.Writer
}
