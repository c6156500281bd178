package update

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/moby/sys/atomicwriter"

	"github.com/relit-project/relit/checker/internal/compare"
	"github.com/relit-project/relit/checker/internal/fspath"
	"github.com/relit-project/relit/checker/internal/harness"
	"github.com/relit-project/relit/checker/internal/propose"
	"github.com/relit-project/relit/internal/linediff"
)

// A file is a checked-in file with something stale in it.
type file struct {
	// path has no links in it, and names are the paths by which tests reach it.
	path          string
	names         []string
	before, after []byte
	info          fs.FileInfo
}

func (f *file) hasMovedLines() bool {
	return slices.ContainsFunc(linediff.Edits(linediff.Lines(f.before), linediff.Lines(f.after)), func(e linediff.Edit) bool {
		return e.OldEnd != e.NewEnd
	})
}

// unchanged requires that nobody has written to the files since the run began.
func (b *batch) unchanged() error {
	for _, f := range b.files {
		if err := b.require(f, f.before); err != nil {
			return err
		}
		// A time in the future is that of a wrong clock.
		if modified := f.info.ModTime(); modified.After(b.start) && !modified.After(time.Now()) {
			return errors.New(b.shorten(f.path) + changedOnDisk)
		}
	}
	return nil
}

func (b *batch) require(f *file, text []byte) error {
	current, err := os.ReadFile(f.path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !bytes.Equal(current, text) {
		return errors.New(b.shorten(f.path) + changedOnDisk)
	}
	if err == nil {
		f.info, err = os.Stat(f.path)
	}
	return err
}

// replace swaps one text of a file for another in a single step, if it still holds the first.
func (b *batch) replace(f *file, old, new []byte) error {
	if err := b.require(f, old); err != nil {
		return err
	}
	if err := atomicwriter.WriteFile(f.path, new, f.info.Mode()); err != nil {
		return fmt.Errorf("cannot write %s: %w", b.shorten(f.path), err)
	}
	keepOwner(f.path, f.info)
	return nil
}

// commit writes the files and runs the members once more, since a program may
// read a file in ways that a stand-in cannot catch. On any failure it puts the
// old text back.
func (b *batch) commit(ctx context.Context) (results []*harness.Result, err error) {
	for _, f := range b.files {
		if bytes.Equal(f.before, f.after) {
			continue
		}
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if err := b.replace(f, f.before, f.after); err != nil {
			return nil, err
		}
		defer func(modified time.Time) {
			if err == nil {
				return
			}
			if undone := b.replace(f, f.after, f.before); undone != nil {
				err = fmt.Errorf("%w, and the old text could not be put back: %w", err, undone)
			} else {
				_ = os.Chtimes(f.path, time.Time{}, modified) // This only spares a build system some work.
			}
		}(f.info.ModTime())
	}
	for _, m := range b.members {
		now := b.Run(ctx, m.result.Test, &compare.Recorder{All: true, Overlay: map[string]string{}})
		if err := b.compareVerdicts(m, now); err != nil {
			return nil, err
		}
		results = append(results, now)
	}
	return results, nil
}

func (u *updater) printPatch(batches []*batch) {
	var files []*file
	for _, b := range batches {
		if b.isGood {
			files = append(files, b.files...)
		}
	}
	slices.SortFunc(files, func(a, b *file) int { return strings.Compare(a.path, b.path) })
	for _, f := range files {
		fmt.Fprint(u.Patch, propose.Diff(u.patchName(f.path), f.before, f.after))
	}
}

// patchName returns a file's path from the current folder. git apply takes no
// path that leads out of that, so any other starts from the top of its repository.
func (u *updater) patchName(path string) string {
	if name := fspath.Shorten(path, u.resolve(u.Dir())); name != path {
		return name
	}
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return fspath.Shorten(path, dir)
		}
	}
	return path
}
