package update

import (
	"bytes"
	"cmp"
	"context"
	"io/fs"
	"math"
	"path/filepath"
	"slices"

	"github.com/relit-project/relit/checker/internal/fspath"
	"github.com/relit-project/relit/checker/internal/suite"
	"github.com/relit-project/relit/internal/parallel"
)

// A search is one for the tests around those that were named.
type search struct {
	// Either folder is searched alone, or reach with all below it.
	folder, reach string
}

// addOutsiders makes members of the tests that were not selected, and of those
// that were not even named but are in the suite of a stale file.
func (x *index) addOutsiders(ctx context.Context) {
	isKnown := map[string]bool{}
	isMember := map[*suite.Test]bool{}
	for _, m := range x.members {
		isMember[m.test], isKnown[m.test.Path] = true, true
	}
	add := func(tests []*suite.Test) {
		for _, t := range tests {
			if !isMember[t] && t.Fault == nil && t.Foreign == nil {
				x.members = append(x.members, &member{test: t, isOutsider: true})
			}
			isKnown[t.Path] = true
		}
	}
	add(x.Tests)
	for _, f := range x.files {
		for _, m := range f.users {
			folder := filepath.Dir(m.test.Path)
			reach := m.test.Suite.Reach(f.names[len(f.names)-1])
			// A lone test may lie above any amount of other work.
			if f.isTest && !m.test.Suite.IsConfigured() {
				reach = ""
			}
			isNear, isFar := true, true
			// Finding tests runs configurations and lists other formats, which is seldom needed for a test's own file.
			if f.isTest {
				suspects := x.suspectsIn(ctx, search{folder, reach}, m.test, isKnown)
				isBeside := func(path string) bool { return filepath.Dir(path) == folder }
				isNear = slices.ContainsFunc(suspects, isBeside)
				isFar = slices.ContainsFunc(suspects, func(path string) bool { return !isBeside(path) })
			}
			if isNear {
				add(x.around(f, m.test, search{folder: folder}))
			}
			if isFar && reach != "" {
				add(x.around(f, m.test, search{reach: reach}))
			}
		}
	}
}

// around returns the tests that a search from a user of a file is the first to find.
func (x *index) around(f *file, user *suite.Test, s search) (tests []*suite.Test) {
	if _, isDone := x.searched[s]; !isDone {
		tests, x.searched[s] = x.Around(user, s.reach)
	}
	if err := x.searched[s]; err != nil {
		f.claims = append(f.claims, claim{doubt: "the search for other tests that use the file failed: " + err.Error()})
	}
	return tests
}

// suspectsIn returns the files, other than known tests, whose text may lead to a
// stale file. It looks under a reach, or if there is none then in the folder.
func (x *index) suspectsIn(ctx context.Context, s search, user *suite.Test, isKnown map[string]bool) []string {
	top := cmp.Or(s.reach, s.folder)
	if suspects, isDone := x.suspects[top]; isDone {
		return suspects
	}
	isPassedOver := func(path string) bool {
		name := filepath.Base(path)
		isExcluded := slices.ContainsFunc(user.Suite.Config.Excludes, func(pattern string) bool {
			matched, _ := filepath.Match(pattern, name)
			return matched
		})
		holdsNoTests := s.reach == "" || isExcluded || name == "Inputs" || name == "Output" || name[0] == '.'
		return holdsNoTests && !fspath.IsWithin(s.folder, path)
	}
	var paths, suspects []string
	walkFolder(top, func(path string, kind fs.FileMode, isLink bool) bool {
		switch {
		case kind.IsDir():
			return ctx.Err() == nil && !isPassedOver(path)
		case isKnown[path] || !kind.IsRegular():
		case (isLink || x.isName[filepath.Base(path)]) && x.byPath[x.resolve(path)] != nil:
			suspects = append(suspects, path)
		default:
			paths = append(paths, path)
		}
		return false
	})
	isSuspect := make([]bool, len(paths))
	parallel.Each(len(paths), newBuffer, func(buffer *bytes.Buffer, i int) {
		if ctx.Err() == nil {
			text := readIfTest(buffer, paths[i], user)
			isSuspect[i] = len(x.mentions(text, paths[i])) > 0 || x.hasSourceGlob(text, paths[i])
		}
	})
	for i, path := range paths {
		if isSuspect[i] {
			suspects = append(suspects, path)
		} else {
			x.isCleared[path] = len(x.loose) == 0
		}
	}
	x.suspects[top] = suspects
	return suspects
}

// readIfTest spares the reading of a binary or huge file that is of another type than a known test.
func readIfTest(buffer *bytes.Buffer, path string, known *suite.Test) []byte {
	const head, huge = 16 << 10, 4 << 20
	if filepath.Ext(path) == filepath.Ext(known.Path) {
		return readInto(buffer, path, math.MaxInt64)
	}
	text := readInto(buffer, path, head)
	if len(text) < head || bytes.IndexByte(text, 0) >= 0 {
		return text
	}
	return readInto(buffer, path, huge)
}
