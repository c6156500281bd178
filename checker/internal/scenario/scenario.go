// Package scenario runs .txtar tests with the testscript library.
//
// testscript parses the lines, and keeps its conditions and its commands for
// files and patterns. It does not let a caller replace a command, so the script
// is first translated: whatever runs a program or compares with a golden goes
// to this package, and from here to the same shell as a RUN line.
package scenario

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/relit-project/relit/checker/internal/archive"
	"github.com/relit-project/relit/checker/internal/builtin"
	"github.com/relit-project/relit/checker/internal/compare"
	"github.com/relit-project/relit/checker/internal/feature"
	"github.com/relit-project/relit/checker/internal/program"
	"github.com/relit-project/relit/checker/internal/shell"
	"github.com/relit-project/relit/checker/internal/transcript"
)

// A Scenario is a script with everything that it needs to run once.
type Scenario struct {
	// Path is the archive's file, and File is its content.
	Path string
	File []byte
	// Scratch is a path that does not exist yet, in a folder that does. The
	// scenario's files go beside it, under names made from it.
	Scratch  string
	Spares   *Spares
	KeepWork bool
	// Env is added to testscript's own small environment.
	Env        []string
	Features   feature.Set
	Dialect    shell.Dialect
	Tools      *program.Set
	Group      *program.Group
	Recorder   *compare.Recorder
	Transcript *transcript.Transcript
	// SetTimeout serves the timeout command.
	SetTimeout func(time.Duration)
}

// A Skipped error is the result of the skip command.
type Skipped struct{ Reason string }

func (s *Skipped) Error() string { return s.Reason }

// Run runs the script. On a failure, the last step of the transcript is the line at fault.
func (s *Scenario) Run(ctx context.Context) error {
	r := &run{Scenario: s, ctx: ctx}
	defer r.stopJobs()
	return r.script(false)
}

// Plan lists the commands of the script, whatever their conditions, without running any.
func (s *Scenario) Plan() ([]shell.Planned, error) {
	r := &run{Scenario: s, ctx: context.Background()}
	err := r.script(true)
	return r.planned, err
}

// WorkDir returns the folder that the script knows as $WORK.
func (s *Scenario) WorkDir() string { return site(s.Scratch).work() }

// A run is the state of a scenario beyond what testscript keeps.
type run struct {
	*Scenario
	ctx   context.Context
	ts    *testscript.TestScript
	lines []string
	step  *transcript.Step
	err   error
	// stdout and stderr are as the step found them. testscript drops its own on a failure.
	stdout, stderr string

	env      []string
	stdin    *string
	terminal bool // ttyin has asked for one.
	status   int
	// usedTerminal reports that testscript has started a process, which Group has not seen.
	usedTerminal bool
	jobs         []*job

	planner *shell.Shell
	planned []shell.Planned
}

func (r *run) script(planOnly bool) error {
	script, members, err := archive.Txtar(r.File)
	if err != nil {
		return err
	}
	r.lines = strings.Split(string(script), "\n")
	translated := r.translate(planOnly)
	if translated == "" {
		return &archive.Error{Line: 1, Message: "the scenario has no commands"}
	}
	at := site(r.Scratch)
	if err := r.Spares.furnish(at, translated); err != nil {
		return err
	}
	var mode fs.FileMode
	defer func() { r.cleanUp(at, mode) }()
	r.Recorder.Unpacked(compare.TxtarMember, r.Path, r.File, members, r.WorkDir())
	dispatch := r.dispatch
	if planOnly {
		members, dispatch = nil, r.plan
	}
	var t host
	t.run(testscript.Params{
		Files:       []string{at.script()},
		WorkdirRoot: filepath.Dir(r.Scratch),
		Condition:   r.condition,
		Cmds:        map[string]func(*testscript.TestScript, bool, []string){dispatcher: dispatch},
		Setup: func(env *testscript.Env) error {
			env.Vars = slices.Concat(env.Vars, []string{"SRCDIR=" + filepath.Dir(r.Path)}, r.Env)
			r.env = env.Vars
			if info, err := os.Lstat(env.WorkDir); err == nil {
				mode = info.Mode()
			}
			r.err = archive.Unpack(members, env.WorkDir)
			return r.err
		},
	})
	switch {
	case r.ctx.Err() != nil:
		return context.Cause(r.ctx)
	case t.skipped != nil:
		return t.skipped
	case t.failed && r.err == nil:
		return r.libraryFailure(t.log)
	}
	return r.err
}

func (r *run) cleanUp(at site, mode fs.FileMode) {
	if !r.KeepWork {
		r.stopJobs()
		// A process may have left a child in the folder, and a cancelled tool may still be running.
		if !r.usedTerminal && !r.Group.HasStartedProcess() && r.ctx.Err() == nil && r.Spares.keep(at, mode) {
			return
		}
		_ = builtin.RemoveAll(at.work()) // What cannot be removed now goes with the whole run's folder.
	}
	_ = os.Remove(at.script())
}

var failureLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)^.*FAIL: [^\n]*?\.txtar:\d+: `) })

// libraryFailure finds the reason for a failure in testscript's log.
func (r *run) libraryFailure(log string) error {
	reason := strings.TrimSpace(failureLine().ReplaceAllString(log, ""))
	// A pattern that does not match means little without the text.
	switch {
	case strings.Contains(reason, "found in stdout"):
		fmt.Fprint(&r.step.Stdout, r.stdout)
	case strings.Contains(reason, "found in stderr"):
		fmt.Fprint(&r.step.Stderr, r.stderr)
	}
	return errors.New(reason)
}

// condition answers what testscript's own conditions do not cover.
func (r *run) condition(name string) (bool, error) {
	kind, value, qualified := strings.Cut(strings.TrimPrefix(name, ownCondition), ":")
	switch {
	case !qualified && kind == "net":
		return !r.Features["short"], nil
	case !qualified:
		return r.Features[kind], nil
	case kind == lineCondition:
		number, _ := strconv.Atoi(value) // translate wrote it.
		if r.ctx.Err() == nil {
			r.step = r.Transcript.Begin(number, strings.TrimSpace(r.lines[number-1]))
		}
		if r.ts != nil {
			r.stdout, r.stderr = r.ts.ReadFile("stdout"), r.ts.ReadFile("stderr")
		}
		return true, r.ctx.Err()
	case kind == "builtin":
		return r.Tools.Func(value) != nil, nil
	case kind == "feature":
		return r.Features.Holds(value)
	case kind == "exec":
		_, err := r.Tools.Resolve(value, r.WorkDir(), shell.Getenv(r.env, "PATH"))
		return err == nil, nil
	}
	return false, errors.New("expected a feature, builtin:TOOL, exec:PROGRAM or feature:EXPRESSION")
}

// A host is the testing.T that testscript needs, for one script.
type host struct {
	log     string
	failed  bool
	skipped *Skipped
}

// ended unwinds testscript, which expects Skip and FailNow not to return.
type ended struct{}

func (h *host) run(params testscript.Params) {
	defer func() {
		if cause := recover(); cause != nil && cause != (ended{}) {
			panic(cause)
		}
	}()
	testscript.RunT(h, params)
}

func (h *host) Run(_ string, f func(testscript.T)) { f(h) }
func (h *host) Parallel()                          {}
func (h *host) Verbose() bool                      { return false }
func (h *host) Log(args ...any)                    { h.log += fmt.Sprint(args...) }
func (h *host) Fatal(args ...any)                  { h.Log(args...); h.FailNow() }
func (h *host) FailNow()                           { h.failed = true; panic(ended{}) }
func (h *host) Skip(args ...any)                   { h.skipped = &Skipped{fmt.Sprint(args...)}; panic(ended{}) }
