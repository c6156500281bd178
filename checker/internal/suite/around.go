package suite

import (
	"os"
	"path"
	"path/filepath"

	"github.com/relit-project/relit/checker/internal/fspath"
)

// Around returns the tests near one that have not been found yet, and leaves them
// out of Tests. They are those in its folder, or with a [Suite.Reach], all under that.
func (f *Finder) Around(t *Test, reach string) (_ []*Test, err error) {
	rel, _ := path.Split(t.RelPath)
	d := f.folders[location{t.Suite, path.Join(rel)}]
	if d == nil { // The caller has listed the suite's tests.
		return nil, nil
	}
	named := f.Tests
	f.Tests = nil
	defer func() { f.Tests = named }()
	switch reach {
	case "":
		var entries []os.DirEntry
		entries, err = os.ReadDir(d.path())
		for _, entry := range entries {
			name, file := entry.Name(), filepath.Join(d.path(), entry.Name())
			if name[0] != '.' && !f.found[file] && !d.config.excludes(name) && mayBeTest(file, t) {
				_ = f.addFile(d, name, false) // A file that cannot be read is no test of this user's.
			}
		}
	case t.Suite.SourceRoot:
		err = f.walk(f.folders[location{t.Suite, ""}])
	default:
		err = f.Add(reach)
	}
	return f.Tests, err
}

// mayBeTest spares the reading of a large file that is of another type than a known test.
func mayBeTest(file string, known *Test) bool {
	info, err := os.Stat(file)
	return err == nil && info.Mode().IsRegular() && (info.Size() < 4<<20 || filepath.Ext(file) == filepath.Ext(known.Path))
}

// Reach returns the folder whose tests may use a file that the suite uses, or "".
// Without a configuration nothing says where a suite ends, so it is the nearest
// folder that holds both, unless that holds everything else too.
func (s *Suite) Reach(file string) string {
	if s.IsConfigured() {
		return s.SourceRoot
	}
	return fspath.Enclosing(file, s.SourceRoot)
}

// IsConfigured reports whether a configuration says where the suite starts.
func (s *Suite) IsConfigured() bool {
	return s.lit != nil || exists(filepath.Join(s.SourceRoot, tomlName))
}
