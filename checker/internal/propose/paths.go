package propose

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/relit-project/relit/checker/internal/compare"
	"github.com/relit-project/relit/checker/internal/fspath"
)

func (w *Want) refuseWorkFolder(data []byte) error {
	folders := w.workFolders()
	if len(folders) > 0 {
		folders = append(folders, filepath.Base(folders[0]))
	}
	for _, folder := range folders {
		at := bytes.Index(data, []byte(folder))
		if at >= 0 && (!filepath.IsAbs(folder) || filepath.Dir(folder) != filepath.Dir(filepath.Dir(folder))) {
			return w.refusePath(data[:at], "work folder", "$WORK")
		}
	}
	return nil
}

func (w *Want) refuseSourceFolder(data []byte) error {
	// JSON may escape the separators.
	unescape := func(text []byte) []byte {
		if bytes.IndexByte(text, '\\') < 0 {
			return text
		}
		return []byte(strings.NewReplacer(`\/`, `/`, `\\`, `\`).Replace(string(text)))
	}
	data = unescape(data)
	for _, folder := range w.sourceFolders() {
		if at := indexPath(data, folder); at >= 0 && indexPath(unescape(w.Expected), folder) < 0 {
			return w.refusePath(data[:at], "source tree", "$SRCDIR")
		}
	}
	return nil
}

func (w *Want) refusePath(before []byte, what, variable string) error {
	advice := "filter it out, or check the output with FileCheck"
	if w.Kind == compare.Cmp && w.Origin.Container == compare.TxtarMember {
		advice = "compare with cmpenv, which has " + variable + " for it"
	}
	return fmt.Errorf("%s: line %d of the output holds the path of the %s, which must not go into %s; %s",
		w.Place(), bytes.Count(before, []byte("\n"))+1, what, w.Expectation(), advice)
}

// ownFolders returns the work folders and those of the source tree.
func (w *Want) ownFolders() []string { return slices.Concat(w.workFolders(), w.sourceFolders()) }

// namesFolder reports whether text has the path of one of some folders.
func namesFolder(text []byte, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return indexPath(text, folder) >= 0 })
}

// sourceFolders returns the folders around the test that are elsewhere in another
// checkout, by each name that they have.
func (w *Want) sourceFolders() (folders []string) {
	add := func(names ...string) {
		for _, name := range names {
			if !slices.Contains(folders, name) {
				folders = append(folders, name)
			}
		}
	}
	add(filepath.Dir(w.Test), filepath.Dir(w.Origin.Path), w.tree, Repository(w.Test))
	if fspath.IsWithin(w.Test, w.dir) {
		add(w.dir)
	}
	for _, folder := range folders {
		if real, err := filepath.EvalSymlinks(folder); err == nil {
			add(real, filepath.ToSlash(real))
		}
	}
	return slices.DeleteFunc(folders, fspath.IsCommon)
}

// Repository returns the top folder of the checkout that holds a file, or "".
func Repository(path string) string {
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
	}
	return ""
}

// indexPath finds a folder's path in text. One as short as /src is also the
// end of many others, and so must start a word.
func indexPath(text []byte, folder string) int {
	isInName := func(at int) bool {
		return at >= 0 && at < len(text) && (text[at] == '-' || plainName.Match([]byte{'_', text[at]}))
	}
	isShort := strings.Count(filepath.ToSlash(folder), "/") == 1
	for from := 0; ; {
		at := bytes.Index(text[from:], []byte(folder))
		if at < 0 {
			return -1
		}
		at += from
		from = at + len(folder)
		if !isInName(from) && (!isShort || !isInName(at-1) && !bytes.HasSuffix(text[:at], []byte("."))) {
			return at
		}
	}
}

// volatilePaths returns what matches a path in the source tree or the work folder.
func (w *Want) volatilePaths() *regexp.Regexp {
	var folders []string
	for _, folder := range w.ownFolders() {
		folders = append(folders, regexp.QuoteMeta(folder))
	}
	return regexp.MustCompile(`(?:` + strings.Join(folders, "|") + `)[^\s:'")]*`)
}

// outsideTree returns the file of the expectation if that is far from its test, as
// one of the system is, or else "". A link does not bring it any nearer.
func (w *Want) outsideTree() string {
	isNear := func(path, test, tree string) bool {
		isAround := func(top string) bool { return fspath.IsWithin(path, top) }
		folder := filepath.Dir(test)
		return slices.ContainsFunc([]string{folder, tree, Repository(test)}, isAround) || fspath.Enclosing(path, folder) != ""
	}
	path := fspath.Real(w.Origin.Path)
	if isNear(path, w.Test, w.tree) || isNear(path, fspath.Real(w.Test), fspath.Real(w.tree)) {
		return ""
	}
	return path
}
