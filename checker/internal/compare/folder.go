package compare

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/relit-project/relit/checker/internal/builtin"
	"github.com/relit-project/relit/checker/internal/fspath"
	"github.com/relit-project/relit/tool"
)

// areFolders reports whether the operands of diff are two trees, of which one may not exist yet.
func (r *Recorder) areFolders(call *tool.Call, files []string) bool {
	isFolder := func(name string) bool { return fspath.IsDir(r.standIn("", call.Path(name))) }
	isFile := func(name string) bool { return name == "-" || fspath.IsFile(r.standIn("", call.Path(name))) }
	return slices.ContainsFunc(files, isFolder) && !slices.ContainsFunc(files, isFile)
}

// filesAt returns a file, or the files under a folder.
func (r *Recorder) filesAt(path string) (files []string) {
	root, err := filepath.EvalSymlinks(r.standIn("", path))
	if err != nil {
		return nil
	}
	// diff has reported what cannot be read.
	_ = filepath.WalkDir(root, func(found string, _ fs.DirEntry, _ error) error {
		if fspath.IsFile(found) {
			files = append(files, path+found[len(root):])
		}
		return nil
	})
	return files
}

// A tree is one side of a "diff -r": its files, by their paths from its root.
type tree struct {
	root  string
	files map[string][]byte
	// isMade reports that the test made or changed something in it.
	isMade bool
}

func (r *Recorder) readTree(root string, excluded []string) (*tree, error) {
	t := &tree{root: root, files: map[string][]byte{}}
	for _, path := range r.filesAt(root) {
		name := fspath.Shorten(path, root)
		if isExcluded(name, excluded) {
			continue
		}
		data, err := r.ReadFile(path)
		if err != nil {
			return nil, err
		}
		t.files[name], t.isMade = data, t.isMade || r.origin(path, data) == nil
	}
	t.isMade = t.isMade || len(t.files) == 0 && r.isScratch(root) && fspath.IsDir(root)
	return t, nil
}

// exclusions returns the patterns of the -x and -X of the system's diff.
func exclusions(call *tool.Call, options map[string][]string) []string {
	patterns := options["x"]
	for _, name := range options["X"] {
		list, _ := os.ReadFile(call.Path(name)) // diff has failed on it too.
		patterns = append(patterns, strings.FieldsFunc(string(list), func(c rune) bool { return c == '\n' || c == '\r' })...)
	}
	return patterns
}

func isExcluded(name string, patterns []string) bool {
	for _, pattern := range patterns {
		for element := range strings.SplitSeq(name, string(filepath.Separator)) {
			if matched, _ := filepath.Match(pattern, element); matched {
				return true
			}
		}
	}
	return false
}

// addFolder records a "diff -r" as one comparison for each file, and returns
// the status that the test should see.
func (r *Recorder) addFolder(whole *Comparison, excluded []string, first, second string) int {
	actual, err := r.readTree(first, excluded)
	if err != nil {
		return whole.Status
	}
	expected, err := r.readTree(second, excluded)
	if err != nil {
		return whole.Status
	}
	if !actual.isMade {
		actual, expected = expected, actual
	}
	var names []string
	for _, t := range []*tree{actual, expected} {
		for name := range t.files {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	key, isExplained := builtin.DiffKey(whole.Args), false
	for _, name := range slices.Compact(names) {
		c := *whole
		c.Folder, c.ExpectedPath, c.IsAmbiguous = expected.root, filepath.Join(expected.root, name), !actual.isMade
		want, isExpected := expected.files[name]
		got, isOutput := actual.files[name]
		c.Expected, c.Actual, c.IsMissing, c.IsSurplus = want, got, !isExpected, !isOutput
		c.Status = min(whole.Status, 1)
		if isExpected && isOutput && (bytes.Equal(want, got) || key != nil && key(string(want)) == key(string(got))) {
			c.Status = 0
		}
		r.Add(&c)
		isExplained = isExplained || c.Stale()
	}
	if r.KeepGoing && isExplained {
		return 0
	}
	return whole.Status
}
