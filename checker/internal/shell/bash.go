package shell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/relit-project/relit/checker/internal/compare"
	"github.com/relit-project/relit/checker/internal/program"
	"github.com/relit-project/relit/checker/internal/relay"
	"github.com/relit-project/relit/tool"
)

// A bashRun is one process of the system's bash, which runs all the lines of a
// test. Commands that are ours to run, or to watch, call back through a relay.
type bashRun struct {
	*Shell
	bash  string
	steps []bashStep
	// functions holds the names that the lines define.
	functions []string
	isTraced  bool
	// See chooseTools.
	prefersReal, starvesAgents bool

	// usesDesks reports that the script is simple enough for them.
	usesDesks bool
	station   *station
	ctx       context.Context
	// abort ends the test with an error that "||" must not swallow.
	abort context.CancelCauseFunc
}

type bashStep struct {
	*bashLine
	site    compare.Site
	streams Streams
	// isSent holds, for each call, whether it is sent to the station directly.
	isSent []bool
}

var errNoBash = errors.New("the test needs bash, and there is none on PATH")

// A Step is one line of a script.
type Step struct {
	Line    Line
	Site    compare.Site
	Streams Streams
}

// RunBash runs steps in one bash until one fails, and returns the index of the
// last that it started. The status and the error are as for [Shell.Run].
func (sh *Shell) RunBash(ctx context.Context, steps []Step) (last, status int, err error) {
	r := newBashRun(sh, steps)
	if r.bash == "" {
		return 0, 0, MalformedError{errNoBash}
	}
	// The next line would close the quote, and so never run.
	if i := slices.IndexFunc(r.steps, func(s bashStep) bool { return s.leavesQuoteOpen() && !r.isValid(ctx, s) }); i >= 0 {
		return i, 0, r.steps[i].unread
	}
	r.station, err = sh.Pool.take(slices.DeleteFunc(sh.Tools.Names(), func(name string) bool { return !sh.Tools.Decides(name) }))
	if err != nil {
		return 0, 0, MalformedError{fmt.Errorf("cannot offer the built-in tools to bash: %w", err)}
	}
	r.ctx, r.abort = context.WithCancelCause(ctx)
	r.station.run.Store(r)
	end, status, err := r.start()
	r.abort(nil)
	// A job in the background may yet call, and a command that was killed has left its answer behind.
	isQuiet := err == nil && status >= 0 && status < signalStatus && r.all(func(s bashStep) bool { return s.isBare })
	sh.Pool.release(r.station, isQuiet)

	last = min(end.step, len(steps)-1)
	switch {
	case err != nil || status == 0:
	case !end.hasStarted:
		last = r.firstInvalid(ctx)
	default:
		r.noteStages(r.steps[last], end.statuses)
	}
	sh.line = steps[last].Site.Line
	return last, status, err
}

func (sh *Shell) findBash() string {
	if sh.BashPath != "" {
		return sh.BashPath
	}
	if path := program.Find("bash", sh.Dir, Getenv(sh.Env, "PATH")); path != "" {
		return path
	}
	return program.Find("bash", "", os.Getenv("PATH"))
}

func newBashRun(sh *Shell, steps []Step) *bashRun {
	r := &bashRun{Shell: sh}
	r.bash = sh.findBash()
	for _, step := range steps {
		line := cmp.Or(step.Line.bash, &bashLine{isPlain: true, isBare: true})
		r.steps = append(r.steps, bashStep{line, step.Site, step.Streams, make([]bool, len(line.calls))})
		r.functions = append(r.functions, line.functions...)
	}
	r.isTraced = sh.asLit() && r.isInvolved()
	r.usesDesks = r.suitsDesks()
	r.chooseTools()
	return r
}

// start writes the script, and runs bash to its end.
func (r *bashRun) start() (progress, int, error) {
	script := filepath.Join(r.station.Dir, "script")
	if err := r.writeScript(script); err != nil {
		return progress{}, 0, MalformedError{err}
	}
	log, err := r.openLog()
	if err != nil {
		return progress{}, 0, MalformedError{err}
	}
	call := &tool.Call{
		Name: r.bash, Args: []string{filepath.ToSlash(script)}, Dir: r.Dir, Env: r.environment(),
		Stdin: r.steps[0].streams.Stdin, Stdout: log.stdout.input, Stderr: log.stderr.input,
	}
	if call.Stdin == nil {
		call.Stdin = strings.NewReader("") // As under lit, it is a pipe.
	}
	launch := program.Launch{Started: r.Started}
	if r.asLit() && r.mentions("trap") {
		launch.Setup = []string{ignoreInterrupts} // Bash refuses to trap a signal only if it was ignored from the start.
	}
	status, err := r.Group.Run(r.ctx, program.Program{Name: "bash", Path: r.bash}, call, launch)
	return log.close(), status, err
}

func (r *bashRun) mentions(word string) bool {
	return slices.ContainsFunc(r.steps, func(s bashStep) bool { return strings.Contains(s.text, word) })
}

func (r *bashRun) environment() []string {
	path := cmp.Or(Getenv(r.Env, "PATH"), "/usr/local/bin:/usr/bin:/bin")
	return Setenv(r.Env, "PATH", r.station.toolsDir()+string(os.PathListSeparator)+path)
}

func (r *bashRun) all(holds func(bashStep) bool) bool {
	return !slices.ContainsFunc(r.steps, func(s bashStep) bool { return !holds(s) })
}

// isInvolved reports whether the script is more than simple commands. Only then can
// the trace of lit's "set -x" reach a pipe or a file. Otherwise it would just clutter the log.
func (r *bashRun) isInvolved() bool {
	isInvolved := func(c bashCall) bool {
		isSimple, isBuiltin := bashBuiltins[c.Words[0].Text]
		return isBuiltin && !isSimple
	}
	return !r.all(func(s bashStep) bool { return s.isPlain && !slices.ContainsFunc(s.calls, isInvolved) })
}

// suitsDesks reports whether we know all that a command inherits from bash,
// and whether each file that it has for a stream is opened just for it.
func (r *bashRun) suitsDesks() bool {
	changesBash := func(entry string) bool {
		return strings.HasPrefix(entry, "BASH") || strings.HasPrefix(entry, "SHELLOPTS=")
	}
	if !relay.HasDesks() || r.isInvolved() || slices.ContainsFunc(r.Env, changesBash) {
		return false
	}
	obstacles := []string{"ulimit", "umask", "PATH", "kill"}
	return r.all(func(s bashStep) bool { return s.isBare }) && !slices.ContainsFunc(obstacles, r.mentions)
}

// noteStages notes the failures among the stages of a line that is one
// pipeline. Those that went through the relay have been noted already.
func (r *bashRun) noteStages(step bashStep, statuses []int) {
	if len(statuses) != len(step.stages) {
		return
	}
	relayed := r.takeFailures()
	for i, status := range statuses {
		c := step.calls[step.stages[i]]
		inv := r.unwrap(c.args(), nil)
		if status == 0 || len(inv.args) == 0 || len(inv.negations) > 0 || r.Tools.Decides(inv.args[0]) || step.isSent[step.stages[i]] {
			continue
		}
		if signal := status - signalStatus; signal > 0 && signal <= maxSignal {
			status = -signal
		}
		name := r.Tools.Identity(inv.args[0])
		r.note(step.site.Line, name+" "+program.Describe(status))
		r.Recorder.Fail(step.site, name, status)
	}
	for _, f := range relayed {
		r.note(f.line, f.note)
	}
}

// Bash gives the status signalStatus+N to a command that died of signal N.
const (
	signalStatus = 128
	maxSignal    = 64
)
