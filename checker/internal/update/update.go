// Package update rewrites the goldens and checks of failing tests.
//
// Nothing is written until every test has run, so that two tests which want
// different text in one place are noticed. Tests that share a stale file form a
// batch, which goes through four stages: its edits are proposed, tried with the
// new text standing in for the old, accepted or held, and then written.
package update

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/relit-project/relit/checker/internal/fspath"
	"github.com/relit-project/relit/checker/internal/harness"
	"github.com/relit-project/relit/checker/internal/suite"
	"github.com/relit-project/relit/checker/internal/watch"
)

// Options govern an update. Unless they say otherwise, a test with a doubtful edit is held.
type Options struct {
	// Patch, if set, gets the changes as a patch, and no file is written.
	Patch io.Writer
	// Accept takes every edit, the doubtful ones too.
	Accept bool
	// Reviewer, if set, is asked about every edit.
	Reviewer Reviewer
	// ReviewCommand, if set, returns the command that a held test suggests.
	ReviewCommand func(*suite.Test) string
}

type updater struct {
	*harness.Harness
	Options
	// realPaths remembers the results of resolve.
	realPaths sync.Map
	// scripts remembers those of scriptRunBy.
	scripts sync.Map
	// reads sees which files the tests open. It has watched the folders in
	// isWatched since before the first test ran.
	reads     watch.Watcher
	isWatched map[string]bool
	// members holds the selected tests in order of name, and then any others that have been found.
	members []*member
	// searched holds the result of each search for other tests.
	searched map[search]error
	// answers says whether the reviewer has accepted each edit, in case it comes up again.
	answers map[editKey]bool
	hasQuit bool
}

// Run is [harness.Harness.RunAll], but repairs what it can before it gives the
// results of the tests concerned. If ctx ends before all have run, it repairs none.
func Run(ctx context.Context, h *harness.Harness, tests []*suite.Test, options Options, emit func(*harness.Result)) {
	u := &updater{Harness: h, Options: options, searched: map[search]error{}, answers: map[editKey]bool{}}
	defer u.reads.Close()
	start := time.Now()
	stale := u.examineAll(ctx, tests, emit)
	batches := u.decideAll(ctx, u.prepare(ctx, stale, start))
	if options.Patch != nil {
		u.printPatch(batches)
	} else {
		u.commitAll(ctx, batches)
	}
	for _, b := range batches {
		b.conclude()
	}
	// Those that were updated come first, so that --max-failures cannot hide them.
	for _, updated := range [...]bool{true, false} {
		for _, m := range stale {
			if (len(m.result.Updated) > 0) == updated {
				emit(m.result)
			}
		}
	}
}

// examineAll runs the selected tests, and returns the stale ones. It emits the results of the rest.
func (u *updater) examineAll(ctx context.Context, tests []*suite.Test, emit func(*harness.Result)) []*member {
	if len(tests) > 1 {
		u.watchFolders(tests)
	}
	u.members = make([]*member, len(tests))
	var emitting sync.Mutex
	u.Each(ctx, len(tests), func(i int) {
		m := u.examine(ctx, tests[i], conditions{})
		u.members[i] = m
		m.judge()
		if m.isStale {
			return
		}
		m.wants = nil
		emitting.Lock()
		defer emitting.Unlock()
		emit(m.result)
	})
	u.members = slices.DeleteFunc(u.members, func(m *member) bool { return m == nil })
	slices.SortFunc(u.members, func(a, b *member) int { return suite.ByName(a.test, b.test) })
	return slices.DeleteFunc(slices.Clone(u.members), func(m *member) bool { return !m.isStale })
}

// prepare forms the batches of some stale tests, which ran after start, and proposes and tries their edits.
func (u *updater) prepare(ctx context.Context, stale []*member, start time.Time) []*batch {
	files := u.staleFiles(stale)
	if len(files) == 0 || ctx.Err() != nil {
		return nil
	}
	u.findUsers(ctx, files)
	batches := u.group(files, start)
	u.Each(ctx, len(batches), func(i int) { batches[i].err = batches[i].prepare(ctx) })
	if ctx.Err() != nil {
		return nil
	}
	return batches
}

func (u *updater) shorten(path string) string { return fspath.Shorten(path, u.Dir()) }

// resolve returns the one name of a file that links lead to, even if it does not exist yet.
func (u *updater) resolve(path string) string {
	if real, ok := u.realPaths.Load(path); ok {
		return real.(string)
	}
	real := path
	if parent := filepath.Dir(path); parent != path {
		real = filepath.Join(u.resolve(parent), filepath.Base(path))
	}
	if target, err := os.Readlink(real); err == nil {
		switch end, err := filepath.EvalSymlinks(real); {
		case err == nil:
			real = end
		case errors.Is(err, fs.ErrNotExist):
			real = u.resolve(fspath.Absolute(target, filepath.Dir(real)))
		}
	}
	u.realPaths.Store(path, real)
	return real
}
