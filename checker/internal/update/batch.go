package update

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/relit-project/relit/checker/internal/harness"
	"github.com/relit-project/relit/checker/internal/propose"
)

// A batch is some stale files, and every test that uses one of them.
type batch struct {
	*updater
	files   []*file
	members []*member
	// start is a time before any of the members ran.
	start time.Time
	// doubts holds those about a whole golden or check file: that it is an input, or that a program was missing.
	doubts map[golden]string
	// everywhere is the way in which the new text passed its trial.
	everywhere bool
	// err says why the batch is refused.
	err error
	// held says, for each edit that was not accepted, what it is and why.
	held []string
	// lastReason is the reason for the last of those.
	lastReason string
	// results holds those of the members once the files are written.
	results []*harness.Result
}

// group ties together the files that share a test.
func (u *updater) group(files []*file, start time.Time) (batches []*batch) {
	uses := map[*member][]*file{}
	for _, f := range files {
		for _, m := range f.users {
			uses[m] = append(uses[m], f)
		}
	}
	isPlaced := map[*file]bool{}
	for _, first := range files {
		if isPlaced[first] {
			continue
		}
		b := &batch{updater: u, files: []*file{first}, start: start, doubts: map[golden]string{}}
		isPlaced[first] = true
		batches = append(batches, b)
		for i := 0; i < len(b.files); i++ {
			for _, m := range b.files[i].users {
				if uses[m] != nil {
					b.members = append(b.members, m)
				}
				for _, f := range uses[m] {
					if !isPlaced[f] {
						isPlaced[f] = true
						b.files = append(b.files, f)
					}
				}
				delete(uses, m)
			}
		}
	}
	return batches
}

func (b *batch) isChanged() bool { return slices.ContainsFunc(b.files, (*file).isChanged) }

// prepare gives each file its edits, and tries them.
func (b *batch) prepare(ctx context.Context) error {
	for _, m := range b.members {
		if m.obstacle != "" {
			return fmt.Errorf("%s uses the same stale file, and cannot be updated: %s", b.shorten(m.test.Path), m.obstacle)
		}
	}
	if err := b.unchanged(); err != nil {
		return err
	}
	var wants []*propose.Want
	for _, m := range b.members {
		run := m
		if !m.isStale {
			run = b.examine(ctx, m.test, afresh())
		}
		wants = append(wants, m.voice(run)...)
		if err := b.guardInputs(ctx, run); err != nil {
			return err
		}
	}
	if err := b.propose(ctx, wants); err != nil {
		return err
	}
	for _, m := range b.members {
		if !m.isStale {
			continue
		}
		if err := b.guardWrappers(ctx, m); err != nil {
			return err
		}
	}
	if !b.isChanged() {
		return errors.New("the test passes when rerun, so its output is not the same on every run")
	}
	for _, f := range b.files {
		b.addDoubts(f)
	}
	if b.Patch != nil {
		return b.unchanged() // No commit will look.
	}
	return nil
}

// propose finds edits that pass their trial. A script that owns a file has the first turn.
func (b *batch) propose(ctx context.Context, wants []*propose.Want) error {
	byFile := b.wantsOf(wants)
	for _, f := range b.files {
		if err := b.regenerate(ctx, f, byFile[f.path]); err != nil {
			return err
		}
		if f.isChanged() {
			delete(byFile, f.path)
		}
	}
	if err := b.revise(ctx, byFile); err != nil {
		return err
	}
	if err := b.try(ctx); err != nil {
		return err
	}
	for _, f := range b.files {
		b.consultScript(ctx, f)
	}
	return nil
}

// voice returns the comparisons of a run that count for the member. A test that
// is not to be updated has a say where it passes, and an outsider also where it is stale.
func (m *member) voice(run *member) []*propose.Want {
	if m.isStale || m.isOutsider && run.obstacle == "" {
		return run.wants
	}
	run.wants = slices.DeleteFunc(run.wants, (*propose.Want).Stale)
	return run.wants
}

// wantsOf returns the comparisons with each file.
func (b *batch) wantsOf(wants []*propose.Want) map[string][]*propose.Want {
	byFile := map[string][]*propose.Want{}
	for _, w := range wants {
		if w.Origin != nil {
			path := b.resolve(w.Origin.Path)
			byFile[path] = append(byFile[path], w)
		}
	}
	return byFile
}

// revise adds to each file's edits those that its wants ask for.
func (b *batch) revise(ctx context.Context, byFile map[string][]*propose.Want) error {
	for _, f := range b.files {
		wants := byFile[f.path]
		stale := slices.IndexFunc(wants, (*propose.Want).Stale)
		if stale < 0 {
			continue
		}
		if slices.ContainsFunc(wants, func(w *propose.Want) bool { return !bytes.Equal(w.Origin.File, f.after) }) {
			return errors.New(b.shorten(f.path) + changedOnDisk)
		}
		edits, err := propose.Edits(ctx, wants)
		if err != nil {
			return err
		}
		f.amend(edits)
		for _, m := range f.users {
			if !m.isStale && !m.isOutsider && b.resolve(m.test.Path) == f.path {
				return fmt.Errorf("%s: %s is a test of its own, which is %s, and only a failing test is rewritten; update %s by itself",
					wants[stale].Place(), b.shorten(f.path), m.result.Code, b.shorten(wants[stale].Test))
			}
		}
	}
	return nil
}

// conclude tells each stale test what came of the batch.
func (b *batch) conclude() {
	for i, m := range b.members {
		if !m.isStale || m.obstacle != "" {
			continue
		}
		if b.err != nil {
			m.refuse(b.err.Error())
			continue
		}
		var changed []string
		notes, wants := "", b.wantsOf(m.wants)
		for _, f := range b.files {
			if at := slices.IndexFunc(wants[f.path], (*propose.Want).Stale); at >= 0 && f.isChanged() {
				changed = append(changed, wants[f.path][at].Origin.Path)
				notes += f.note
			}
		}
		m.result.Outcome, m.result.Update = harness.Proposed, ""
		if b.results != nil {
			m.result = b.results[i]
			m.result.Outcome, m.result.Updated = harness.Updated, changed
		} else {
			for _, path := range changed {
				m.result.Update += "would update " + b.shorten(path) + "\n"
			}
		}
		m.result.Update += notes
		if len(b.held) > 0 && (b.results == nil || !passes(m.result)) {
			m.result.Outcome = harness.Held
			m.result.Update += b.describeHeld(m.test)
		}
	}
}
