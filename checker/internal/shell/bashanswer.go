package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"github.com/relit-project/relit/checker/internal/compare"
	"github.com/relit-project/relit/checker/internal/program"
	"github.com/relit-project/relit/checker/internal/relay"
	"github.com/relit-project/relit/tool"
)

// The statuses of bash for a command that it cannot start.
const (
	cannotRun = 126
	notFound  = 127
)

// answer runs the command of an agent.
func (r *bashRun) answer(whileConnected context.Context, caller *relay.Caller) int {
	ctx, cancel := context.WithCancel(r.ctx)
	defer cancel()
	defer context.AfterFunc(whileConnected, cancel)()
	if !caller.IsAgent() {
		caller.Env = Setenv(r.environment(), "PWD", caller.Dir)
	}
	site := r.siteOf(caller.Args[0], caller.Args[1], caller.Args[2])
	args := caller.Args[2:]
	inv := r.unwrap(args, caller.Env)
	caller.StatusIfLost = inv.negate(1)
	if err := r.resolveForBash(inv, caller.Dir); err != nil {
		fmt.Fprintln(caller.Stderr, err)
		r.note(site.Line, err.Error())
		r.Recorder.Fail(site, program.BaseName(inv.args[0]), notFound)
		return inv.statusWithoutProgram()
	}
	streams := Streams{caller.Stdin, caller.Stdout, caller.Stderr}
	finish := func() {}
	switch {
	case !caller.IsAgent():
	case inv.program.Func == nil && !r.Recorder.Watches(inv.program.Name, false) && !r.Recorder.Verifies(inv.args):
		inv.start = func(call *tool.Call) (int, error) { return r.runBeside(caller, inv, call) }
	default:
		var err error
		finish, err = r.borrowDescriptors(ctx, caller, inv)
		if err != nil {
			r.abort(err)
			return cannotRun
		}
		// A process is sent all the input at once, which may be meant for the rest of a loop.
		if inv.program.Func == nil && !readsStdin(inv, caller.Dir) {
			streams.Stdin = nil
		}
	}
	status, err := r.execute(ctx, inv, site, caller.Dir, streams)
	finish()
	switch {
	case err != nil && ctx.Err() == nil && !errors.Is(err, relay.ErrGone):
		r.abort(err)
		return cannotRun
	case status < 0:
		return signalStatus - status
	}
	return min(status, 255)
}

// statusWithoutProgram is the status that the real env and not programs would give.
func (inv *invocation) statusWithoutProgram() int {
	last := len(inv.negations) - 1
	switch {
	case last < 0:
		return notFound
	case inv.endsInEnv || strings.Contains(inv.args[0], "/"):
		return inv.negate(-1)
	}
	// The innermost not finds nothing on PATH, and fails.
	return (&invocation{negations: inv.negations[:last]}).negate(1)
}

func (r *bashRun) siteOf(index, how, name string) compare.Site {
	i, _ := strconv.Atoi(index) // A test that spoils the variable gets the first line.
	step := r.steps[max(0, min(i, len(r.steps)-1))]
	site := step.site
	if how == callIndirect {
		// If the line does not show the call, another program has made it, and may expect it to fail.
		mayBeCall := func(c bashCall) bool {
			return !c.isLiteral || c.Words[0].Text == name || slices.Index(r.unwrap(c.args(), nil).args, name) == 0
		}
		isHandled := func(c bashCall) bool { return c.isHandled && mayBeCall(c) }
		site.Negated = site.Negated || !slices.ContainsFunc(step.calls, mayBeCall) || slices.ContainsFunc(step.calls, isHandled)
	}
	site.Negated = site.Negated || how == callHandled
	return site
}

// resolveForBash finds a program without the help of our own scripts. A tool does
// not get them either: a wrapper that was chosen for opt means the real one by "opt".
func (r *bashRun) resolveForBash(inv *invocation, dir string) error {
	env := inv.env
	if path := Getenv(env, "PATH"); path != "" {
		inv.env = Setenv(env, "PATH", strings.ReplaceAll(path, r.station.toolsDir()+string(os.PathListSeparator), ""))
	}
	if err := r.resolve(inv, dir, true); err != nil {
		return err
	}
	if !r.Tools.Decides(inv.args[0]) {
		inv.env = env
	}
	return nil
}

// runBeside has the agent start a program, which so gets all that bash would have given it.
func (r *bashRun) runBeside(caller *relay.Caller, inv *invocation, call *tool.Call) (int, error) {
	replace := len(inv.negations) == 0 && !r.watchesAll()
	status, err := caller.Run(inv.program.Path, append([]string{call.Name}, call.Args...), call.Env, replace)
	if errors.Is(err, syscall.ENOEXEC) && (len(inv.negations) == 0 || inv.endsInEnv) { // a script without "#!"
		status, err = caller.Run("/usr/bin/env", append([]string{"env", "bash", inv.program.Path}, call.Args...), call.Env, replace)
	}
	if err != nil && !errors.Is(err, relay.ErrGone) {
		fmt.Fprintf(call.Stderr, "%s: %v\n", call.Name, err)
		return cannotRun, nil
	}
	return status, err
}

func readsStdin(inv *invocation, dir string) bool {
	files := compare.Files(inv.program.Name, &tool.Call{Name: inv.args[0], Args: inv.args[1:], Dir: dir, Env: inv.env})
	return len(files) != 2 || slices.ContainsFunc(files, func(name string) bool { return name == "-" || strings.HasPrefix(name, "/dev/") })
}

// descriptorArgument matches an argument that names a descriptor past the standard three, as "<(...)" does.
var descriptorArgument = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(-[^/]*)?/(?:dev|proc/self)/fd/([3-9]|[1-9][0-9]+)$`)
})

// borrowDescriptors replaces the arguments that name the agent's descriptors by
// files. One that can be read is copied now, and any other is written by finish.
func (r *bashRun) borrowDescriptors(ctx context.Context, caller *relay.Caller, inv *invocation) (finish func(), err error) {
	outputs := map[string]io.Writer{}
	for i, arg := range inv.args {
		if !strings.Contains(arg, "/fd/") {
			continue
		}
		match := descriptorArgument().FindStringSubmatch(arg)
		if match == nil {
			continue
		}
		descriptor, _ := strconv.Atoi(match[2]) // The agent refuses what is out of range.
		name, err := r.spool(ctx, inv, caller.File(descriptor), r.station.Dir)
		if errors.Is(err, syscall.EBADF) {
			outputs[name] = caller.File(descriptor)
		} else if err != nil && !errors.Is(err, relay.ErrGone) {
			return nil, err
		}
		inv.args[i] = match[1] + name
	}
	return func() {
		for name, out := range outputs {
			data, _ := os.ReadFile(name) // The tool may have removed it.
			// Even without data, this fails the command if the descriptor is not open.
			_, _ = out.Write(data)
		}
	}, nil
}
