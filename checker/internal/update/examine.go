package update

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/relit-project/relit/checker/internal/compare"
	"github.com/relit-project/relit/checker/internal/harness"
	"github.com/relit-project/relit/checker/internal/propose"
	"github.com/relit-project/relit/checker/internal/suite"
	"github.com/relit-project/relit/checker/internal/watch"
)

// A member is a test, and what it wants.
type member struct {
	test *suite.Test
	// isOutsider reports that the test was not selected. It is consulted, but
	// never reported, and has no result until it is.
	isOutsider bool
	// result is the test's own verdict, before any update.
	result *harness.Result
	// wants is kept only if some are stale, since it holds all of the test's output.
	wants   []*propose.Want
	isStale bool
	// obstacle says why a stale test cannot be updated.
	obstacle string
	// files lists what the test compares with, and the test itself.
	files []string
	// diverted lists those of which it has read a stand-in.
	diverted []string
	// lines lists those that ran, and comparedOn those on which a comparing command did.
	lines, comparedOn []int
	// from and to say when the test ran.
	from, to watch.Time
}

// conditions are those of one run of a test. See [compare.Recorder].
type conditions struct {
	overlay    map[string]string
	everywhere bool
	reads      *watch.Watcher
}

// afresh has a test run on the real files, but in a new folder.
func afresh() conditions { return conditions{overlay: map[string]string{}} }

func (u *updater) record(ctx context.Context, test *suite.Test, c conditions, keepGoing bool) (*harness.Result, *compare.Recorder) {
	recorder := &compare.Recorder{
		All: true, KeepGoing: keepGoing, Overlay: c.overlay, Everywhere: c.everywhere, Reads: c.reads,
		Test: test.Path, Tree: test.Suite.SourceRoot,
	}
	defer recorder.Unwatch()
	return u.Run(ctx, test, recorder), recorder
}

// examine runs a test. If a comparison fails it, the test runs again and goes on
// past each that does, to find the rest.
func (u *updater) examine(ctx context.Context, test *suite.Test, c conditions) *member {
	m := &member{test: test, from: u.reads.Now()}
	result, recorder := u.record(ctx, test, c, false)
	m.result, m.wants = result, propose.Wants(test.Path, recorder, u.Dir())
	// A difference on a line that did not fail is one that the test ignores.
	ignored := map[int]bool{}
	for _, w := range m.wants {
		if w.Stale() && (result.Code != harness.Fail || w.Line != result.Line) {
			ignored[w.Line] = true
		}
	}
	isIgnored := func(w *propose.Want) bool { return w.Stale() && ignored[w.Line] }
	m.wants = slices.DeleteFunc(m.wants, isIgnored)
	m.isStale = slices.ContainsFunc(m.wants, (*propose.Want).Stale)

	m.obstacle = cmp.Or(obstacle(m.wants), u.outdated(m.wants, recorder))
	if m.isStale && m.obstacle == "" {
		switch {
		case c.overlay != nil:
		case slices.ContainsFunc(m.wants, isAtStake):
			c = u.watching(comparedFiles(recorder))
		default:
			c = afresh()
		}
		recorder = u.findRest(ctx, m, c, isIgnored)
	}
	if !m.isStale && passes(result) && c.overlay == nil {
		m.isStale = propose.MarkUnchecked(ctx, m.wants, recorder)
	}
	m.to = u.reads.Now()
	m.noteReach(recorder)
	return m
}

// findRest runs a stale test past each stale comparison, and takes its wants from that run.
func (u *updater) findRest(ctx context.Context, m *member, c conditions, isIgnored func(*propose.Want) bool) *compare.Recorder {
	first := m.wants
	result, recorder := u.record(ctx, m.test, c, true)
	m.wants = slices.DeleteFunc(propose.Wants(m.test.Path, recorder, u.Dir()), isIgnored)
	m.obstacle = obstacle(m.wants)
	switch {
	case m.obstacle != "":
	case !passes(result):
		m.obstacle = "the test would still fail: " + u.explain(result)
	default:
		m.obstacle = drift(first, m.wants)
	}
	if m.obstacle != "" {
		m.wants = append(m.wants, first...)
	}
	return recorder
}

// noteReach keeps which files and lines a run got to.
func (m *member) noteReach(recorder *compare.Recorder) {
	m.files, m.diverted = comparedFiles(recorder), recorder.Diverted()
	for _, c := range recorder.Comparisons() {
		m.comparedOn = append(m.comparedOn, c.Line)
	}
	for _, c := range recorder.Calls() {
		m.comparedOn = append(m.comparedOn, c.Line)
	}
	if recorder.Transcript != nil {
		for _, step := range recorder.Transcript.Steps {
			m.lines = append(m.lines, step.Line)
		}
	}
}

// comparedFiles returns the test's own file, and those that it has compared with.
func comparedFiles(recorder *compare.Recorder) []string {
	files := []string{recorder.Test}
	for _, c := range recorder.Comparisons() {
		if c.Origin != nil && !slices.Contains(files, c.Origin.Path) {
			files = append(files, c.Origin.Path)
		}
	}
	return files
}

// judge gives the test the outcome that it has unless a batch says more.
func (m *member) judge() {
	switch code := m.result.Code; {
	case m.obstacle != "":
		m.refuse(m.obstacle)
	case m.isStale:
		m.refuse(errInterrupted.Error())
	case code == harness.Fail || code == harness.Timeout:
		m.refuse("what failed is not a golden or a check: " + firstLine(m.result.Reason))
	default:
		m.result.Outcome = harness.Unchanged
	}
}

func (m *member) refuse(reason string) {
	m.result.Outcome, m.result.Update = harness.Refused, "not updated: "+reason+"\n"
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return line
}

func passes(r *harness.Result) bool { return r.Code == harness.Pass || r.Code == harness.FlakyPass }

func (u *updater) explain(r *harness.Result) string {
	reason := firstLine(r.Reason)
	if reason == "" {
		reason = "it is " + r.Code.String()
	}
	if r.Line == 0 {
		return u.shorten(r.Test.Path) + ": " + reason
	}
	return fmt.Sprintf("%s:%d: %s", u.shorten(r.Test.Path), r.Line, reason)
}
