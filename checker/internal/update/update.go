// Package update rewrites the expected text of failing tests.
//
// Nothing is written until every test has run, so that two tests which want
// different text in one place are noticed, and until each repaired test has
// passed with the new text standing in for the old.
package update

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/moby/sys/atomicwriter"

	"github.com/relit-project/relit/checker/internal/compare"
	"github.com/relit-project/relit/checker/internal/harness"
	"github.com/relit-project/relit/checker/internal/suite"
	"github.com/relit-project/relit/internal/linediff"
)

// Options govern an update.
type Options struct {
	// Patch, if set, gets the changes as a patch, and no file is written.
	Patch io.Writer
	// Dir is the folder that the paths in the patch start from.
	Dir string
}

// A repair is a test with the text that it wants.
type repair struct {
	result *harness.Result
	stale  []*compare.Comparison
}

// A place is one golden.
type place struct {
	path  string
	start int
}

// Run is [harness.Harness.RunAll], but repairs what it can before it gives the results.
func Run(ctx context.Context, h *harness.Harness, tests []*suite.Test, options Options, emit func(*harness.Result)) {
	repairs := make([]repair, len(tests))
	recorded := make([][]*compare.Comparison, len(tests))
	h.Each(ctx, len(tests), func(i int) {
		recorder := &compare.Recorder{All: true, KeepGoing: true}
		r := &repairs[i]
		r.result = h.Run(ctx, tests[i], recorder)
		recorded[i] = recorder.Comparisons()
		if slices.ContainsFunc(recorded[i], (*compare.Comparison).Stale) {
			otherwisePasses := r.result.Code == harness.Pass
			// Only a plain run gives the true verdict and the message for it.
			if r.result = h.Run(ctx, tests[i], new(compare.Recorder)); otherwisePasses && r.result.Code == harness.Fail {
				r.stale = slices.DeleteFunc(slices.Clone(recorded[i]), func(c *compare.Comparison) bool { return !c.Stale() })
			}
		}
	})
	wanted, disputed := map[place][]byte{}, map[place]bool{}
	for _, c := range slices.Concat(recorded...) {
		if c.Origin != nil && !c.Negated && c.Kind != compare.FileCheck {
			at := place{c.Origin.Path, c.Origin.Part.Start}
			if text, ok := wanted[at]; ok && !bytes.Equal(text, c.Actual) {
				disputed[at] = true
			}
			wanted[at] = c.Actual
		}
	}
	for _, r := range repairs {
		if len(r.stale) > 0 && ctx.Err() == nil {
			if err := r.apply(ctx, h, disputed, options); err != nil {
				r.result.Hints = append(r.result.Hints, "not updated: "+err.Error())
			}
		}
		if r.result != nil {
			emit(r.result)
		}
	}
}

func (r *repair) apply(ctx context.Context, h *harness.Harness, disputed map[place]bool, options Options) error {
	for _, c := range r.stale {
		switch {
		case c.Kind != compare.Cmp && c.Kind != compare.Diff:
			return fmt.Errorf("line %d: only the goldens of cmp and diff can be updated", c.Line)
		case c.Origin == nil:
			return fmt.Errorf("line %d: the test itself made or changed %s", c.Line, c.ExpectedPath)
		case disputed[place{c.Origin.Path, c.Origin.Part.Start}]:
			return fmt.Errorf("line %d: another comparison wants different text in %s", c.Line, c.ExpectedPath)
		case bytes.Contains(c.Actual, []byte(h.WorkDir)):
			return fmt.Errorf("line %d: the output holds the path of the work folder", c.Line)
		}
	}
	// From the end of each file backwards, so that earlier offsets stay right.
	slices.SortFunc(r.stale, func(a, b *compare.Comparison) int { return b.Origin.Part.Start - a.Origin.Part.Start })
	before, after, done := map[string][]byte{}, map[string][]byte{}, map[place]bool{}
	for _, c := range r.stale {
		o, text := c.Origin, c.Actual
		if before[o.Path] == nil {
			before[o.Path], after[o.Path] = o.File, o.File
		}
		if o.Container == compare.TxtarMember && o.Part.CRLF {
			text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
		}
		if at := (place{o.Path, o.Part.Start}); !done[at] {
			done[at] = true
			after[o.Path] = slices.Concat(after[o.Path][:o.Part.Start], text, after[o.Path][o.Part.End:])
		}
	}
	overlay := map[string]string{}
	for path, text := range after {
		overlay[path] = h.ScratchPath()
		if err := os.WriteFile(overlay[path], text, 0o666); err != nil {
			return err
		}
	}
	rerun := h.Run(ctx, r.result.Test, &compare.Recorder{Overlay: overlay})
	if rerun.Code != harness.Pass {
		return errors.New("the test would still fail: " + rerun.Reason)
	}
	for path, text := range after {
		if options.Patch != nil {
			name, _ := filepath.Rel(options.Dir, path)
			fmt.Fprint(options.Patch, linediff.Unified("a/"+name, "b/"+name, before[path], text))
		} else if err := write(path, before[path], text); err != nil {
			return err
		}
		rerun.Updated = append(rerun.Updated, path)
	}
	if options.Patch == nil {
		r.result.Code, r.result.Reason, r.result.Detail, r.result.Hints, r.result.Updated = harness.Pass, "", "", nil, rerun.Updated
	}
	return nil
}

// write replaces a file atomically, through any links, unless it has changed since it was read.
func write(path string, before, after []byte) error {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	switch current, err := os.ReadFile(path); {
	case err != nil || bytes.Equal(current, after):
		return err
	case !bytes.Equal(current, before):
		return fmt.Errorf("%s changed during the run", path)
	}
	return atomicwriter.WriteFile(path, after, info.Mode().Perm())
}
