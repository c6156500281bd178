package update

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/relit-project/relit/checker/internal/compare"
	"github.com/relit-project/relit/checker/internal/propose"
)

// A golden names a file, or one part of it.
type golden struct{ path, part string }

func (u *updater) goldenOf(w *propose.Want) golden {
	return golden{u.resolve(w.Origin.Path), w.Origin.Part.Name}
}

// isAtStake reports whether an update would change a golden that could be an input.
func isAtStake(w *propose.Want) bool {
	return w.Stale() && w.Kind.IsGolden() && (len(w.Expected) > 0 || w.Folder != "")
}

// watching returns the conditions under which a run sees who opens some files, and their parts.
func (u *updater) watching(files []string) conditions {
	c := conditions{overlay: map[string]string{}, reads: &u.reads}
	for _, name := range files {
		c.overlay[name] = name
	}
	return c
}

// guardInputs protects a file that a test feeds to a program and then compares
// the output with. Such a test says that nothing changes, and the file is its input.
func (b *batch) guardInputs(ctx context.Context, m *member) error {
	// Most often the run that found the stale goldens has settled this.
	if !slices.ContainsFunc(m.wants, func(w *propose.Want) bool { return isAtStake(w) && (w.Use != compare.Unread || w.Folder != "") }) {
		return nil
	}
	// Another program, or another relit, may open the file at any time. It will not each time.
	const sightings = 3
	var read []*propose.Want
	for range sightings {
		read = b.readGoldens(b.goldensIn(ctx, m, b.watching(m.files)))
		if len(read) == 0 {
			return nil
		}
	}
	for _, w := range read {
		if w.Folder != "" || w.IsNamedAsInput() || !b.hasNoBearing(ctx, m, w) {
			return fmt.Errorf("%s: %s is also the test's input, and an update would lose it; give the golden a file that no command reads",
				w.Place(), w.Expectation())
		}
		b.doubts[b.goldenOf(w)] = "the test also reads " + w.Expectation() + ", though the output does not depend on it"
	}
	return nil
}

// goldensIn runs a test to its end, and returns its first comparison with each
// golden. After that one, a golden is known to be output.
func (b *batch) goldensIn(ctx context.Context, m *member, c conditions) []*propose.Want {
	_, recorder := b.record(ctx, m.test, c, true)
	isSeen := map[golden]bool{}
	return slices.DeleteFunc(propose.Wants(m.test.Path, recorder, b.Dir()), func(w *propose.Want) bool {
		if w.Origin == nil || !w.Kind.IsGolden() || isSeen[b.goldenOf(w)] {
			return true
		}
		isSeen[b.goldenOf(w)] = true
		return false
	})
}

// readGoldens returns the comparisons with goldens that would change, and that
// something had read. A folder changes with any of its files.
func (b *batch) readGoldens(wants []*propose.Want) (read []*propose.Want) {
	isStaleFolder := map[string]bool{}
	for _, w := range wants {
		isStaleFolder[w.Folder] = isStaleFolder[w.Folder] || w.Stale() && w.Folder != ""
	}
	for _, w := range wants {
		switch {
		case len(w.Expected) == 0 || !w.Stale() && !isStaleFolder[w.Folder]:
		case w.Use == compare.Read:
			read = append(read, w)
		case w.Use == compare.UseUnknown:
			b.doubts[b.goldenOf(w)] = "this system cannot tell whether the test also reads " + w.Expectation() + " as its input"
		}
	}
	return read
}

// hasNoBearing reports whether the output stays the same with nonsense in the
// golden, as when it is only copied along with its folder. A program that is
// broken enough to ignore its input looks the same.
func (b *batch) hasNoBearing(ctx context.Context, m *member, w *propose.Want) bool {
	if len(w.Actual) == 0 {
		return false // It would be the same whatever the input.
	}
	o := w.Origin
	nonsense := strings.Repeat(">} relit \" 7 {\n", bytes.Count(w.Expected, []byte("\n"))+3)
	f := &file{names: []string{o.Path}, after: slices.Concat(o.File[:o.Part.Start], []byte(nonsense), o.File[o.Part.End:])}
	if folder := filepath.Dir(o.Path); o.Container == compare.WholeFile && folder != filepath.Dir(m.test.Path) {
		f.folders = []string{folder}
		f.names = append(f.names, linksIn(folder, o.Path)...)
	}
	overlay, err := b.standIns([]*file{f})
	if err != nil || !b.reads.Add(o.Path) {
		return false
	}
	defer b.reads.Remove(o.Path)
	from := b.reads.Now()
	again := b.goldensIn(ctx, m, conditions{overlay: overlay, everywhere: true})
	if b.reads.Opened(o.Path, from, b.reads.Now()) {
		return false
	}
	return slices.ContainsFunc(again, func(other *propose.Want) bool {
		return b.goldenOf(other) == b.goldenOf(w) && other.Distrust == "" && bytes.Equal(other.Actual, w.Actual)
	})
}

// linksIn returns the names that a file has under a folder, through links of either kind.
func linksIn(folder, path string) (names []string) {
	file, _ := os.Stat(path) // If it is gone, it is the same as no other.
	walkFolder(folder, func(name string, _ fs.FileMode, _ bool) bool {
		if info, err := os.Stat(name); err == nil && os.SameFile(file, info) {
			names = append(names, name)
		}
		return true
	})
	return names
}
