package update

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/relit-project/relit/checker/internal/fspath"
	"github.com/relit-project/relit/checker/internal/shell"
)

// An index finds the stale files by the ways in which a test may name them.
type index struct {
	*updater
	files  []*file
	byPath map[string]*file
	// byEnding holds them by their extensions, which are quick to search a text for.
	byEnding map[string][]*file
	// isName holds the last elements of their paths.
	isName map[string]bool
	// loose lists those that are not tests, and so may be any program's input.
	loose []*file
	// hasNew reports that one does not exist yet, and so could not be opened.
	hasNew bool

	// suspects holds the results of suspectsIn, and isCleared the files that it has read and found to use none.
	suspects  map[string][]string
	isCleared map[string]bool
	// helpers remembers what has been read of files that many tests share.
	helpers sync.Map
}

func (u *updater) newIndex(files []*file) *index {
	x := &index{
		updater: u, files: files, byPath: map[string]*file{}, byEnding: map[string][]*file{},
		isName: map[string]bool{}, suspects: map[string][]string{}, isCleared: map[string]bool{},
	}
	for _, f := range files {
		ending := cmp.Or(filepath.Ext(f.path), filepath.Base(f.path))
		x.hasNew = x.hasNew || f.before == nil
		x.byPath[f.path], x.isName[filepath.Base(f.path)] = f, true
		f.isWatched = u.isWatched[filepath.Dir(f.path)]
		x.byEnding[ending] = append(x.byEnding[ending], f)
	}
	for _, t := range u.Tests {
		if f := x.byPath[u.resolve(t.Path)]; f != nil {
			f.isTest = true
		}
	}
	x.loose = slices.DeleteFunc(slices.Clone(files), func(f *file) bool { return f.isTest })
	return x
}

// addCompared makes a member a user of the files that it has compared with.
func (x *index) addCompared(m *member, names []string) {
	for _, name := range names {
		if f := x.byPath[x.resolve(name)]; f != nil {
			f.addUser(m, name)
		}
	}
}

const (
	separators = " \t\r\n\"'`=<>,;|&()"
	wildcards  = "*?["
)

// mentions returns the files whose paths are in the text of the file at from. Of
// such a path, only what follows its last variable or ".." can be compared.
func (x *index) mentions(text []byte, from string) (found []*file) {
	home := x.resolve(filepath.Dir(from))
	for ending, files := range x.byEnding {
		for end := 0; ; {
			at := bytes.Index(text[end:], []byte(ending))
			if at < 0 {
				break
			}
			end += at + len(ending)
			if end < len(text) && !strings.ContainsRune(separators, rune(text[end])) {
				continue
			}
			word := string(text[bytes.LastIndexAny(text[:end], separators)+1 : end])
			if strings.HasPrefix(word, "%t/") {
				continue // That is the test's own output.
			}
			tail := word[strings.LastIndexAny(word, "%$}")+1:]
			if tail != word {
				_, tail, _ = strings.Cut(tail, "/")
			}
			tail = filepath.Join(string(filepath.Separator), tail)
			for _, f := range files {
				isMeant := strings.HasSuffix(f.path, tail) && (strings.Contains(word, "/") || filepath.Dir(f.path) == home)
				if isMeant && !slices.Contains(found, f) {
					found = append(found, f)
				}
			}
		}
	}
	return found
}

// pathsIn returns whatever may be a path in a command: each word, and each
// piece of one that is an option with a value or a script for "sh -c".
func pathsIn(command shell.Planned) (paths []string) {
	for _, word := range slices.Concat(command.Args, command.Redirected) {
		pieces := strings.FieldsFunc(word, func(c rune) bool { return strings.ContainsRune(separators, c) })
		for _, piece := range append(pieces, word) {
			if at := strings.IndexByte(piece, '/'); at > 0 && (piece[0] == '-' || piece[0] == '@') {
				piece = piece[at:]
			}
			if path := fspath.Absolute(piece, command.Dir); !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// reached returns the files that a path leads to: itself, or as a glob or a folder.
func (x *index) reached(path string) (files []*file) {
	if fspath.IsWithin(path, x.WorkDir) || path == filepath.Dir(path) {
		return nil
	}
	path = x.resolve(path)
	if f := x.byPath[path]; f != nil {
		return []*file{f}
	}
	candidates := x.loose
	if strings.ContainsAny(path, wildcards) {
		candidates = x.files
	}
	for _, f := range candidates {
		if matched, _ := filepath.Match(path, f.path); matched || strings.HasPrefix(f.path, path+string(filepath.Separator)) {
			files = append(files, f)
		}
	}
	return files
}
