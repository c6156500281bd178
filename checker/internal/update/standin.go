package update

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/relit-project/relit/checker/internal/compare"
	"github.com/relit-project/relit/checker/internal/fspath"
	"github.com/relit-project/relit/checker/internal/propose"
)

// overlay returns the stand-ins for the batch's files.
func (b *batch) overlay() (map[string]string, error) {
	// Making and removing folders costs more than a quick test, so batches share those that they can.
	root := filepath.Join(b.WorkDir, "stand-ins")
	if slices.ContainsFunc(b.files, func(f *file) bool { return f.folders != nil || f.after == nil || f.needsNeighbours() }) {
		root = b.ScratchPath()
	}
	// A compiler finds the stand-in of a header from that of its includer, or of its folder.
	var includers []*file
	var headers []string
	for _, f := range b.files {
		if f.isVerified() && !f.isTest {
			headers = append(headers, f.names...)
			for _, m := range f.users {
				includers = append(includers, b.copiesOf([]string{m.test.Path}, b.files)...)
			}
		}
	}
	overlay, err := standInsUnder(root, slices.Concat(includers, b.files))
	if err != nil {
		return nil, err
	}
	for _, name := range headers {
		overlay[filepath.Dir(name)] = filepath.Dir(overlay[name])
	}
	for _, f := range b.files {
		if f.folders == nil && f.needsNeighbours() {
			for _, near := range append(includers, f) {
				for _, name := range near.names {
					linkNeighbours(name, overlay[name], f.users[0].test.Suite.SourceRoot, near.after)
				}
			}
		}
	}
	return overlay, nil
}

// copiesOf returns some files as they are on disk, to stand in for themselves beside others.
func (u *updater) copiesOf(names []string, others []*file) (copies []*file) {
	for _, name := range names {
		text, err := os.ReadFile(name)
		if err == nil && !slices.ContainsFunc(others, func(f *file) bool { return f.path == u.resolve(name) }) {
			copies = append(copies, &file{names: []string{name}, after: text})
		}
	}
	return copies
}

// needsNeighbours reports whether more than a comparing command must be given the
// stand-in: a compiler that checks its comments, or another test.
func (f *file) needsNeighbours() bool {
	return f.isVerified() || slices.ContainsFunc(f.users, func(m *member) bool { return !m.isStale })
}

func (f *file) isVerified() bool {
	return slices.ContainsFunc(f.edits, func(e propose.Edit) bool { return e.Want.Kind == compare.Verify })
}

// standIns writes the files' new text in a folder of their own.
func (u *updater) standIns(files []*file) (map[string]string, error) {
	return standInsUnder(u.ScratchPath(), files)
}

// standInsUnder gives the stand-ins paths that end as the real ones do.
func standInsUnder(root string, files []*file) (map[string]string, error) {
	overlay := map[string]string{}
	place := func(name string) string {
		overlay[name] = filepath.Join(root, strings.TrimPrefix(name, filepath.VolumeName(name)))
		return overlay[name]
	}
	for _, f := range files {
		for _, folder := range f.folders {
			if overlay[folder] != "" {
				continue
			}
			if err := copyFolder(folder, place(folder), overlay); err != nil {
				return nil, err
			}
		}
	}
	for _, f := range files {
		for _, name := range f.names {
			path := place(name)
			if f.after == nil {
				// It is there only if it was copied with its folder.
				_ = removeWithFolders(path, func(dir string) bool { return overlay[strings.TrimPrefix(dir, root)] != "" })
				continue
			}
			if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, f.after, 0o777)); err != nil {
				return nil, err
			}
		}
	}
	return overlay, nil
}

// copyFolder copies what links lead to, so that no write to the copy can reach
// the source tree. It enters each file in overlay.
func copyFolder(from, to string, overlay map[string]string) error {
	err := os.MkdirAll(to, 0o777)
	walkFolder(from, func(source string, kind fs.FileMode, _ bool) bool {
		target := filepath.Join(to, strings.TrimPrefix(source, from))
		if kind.IsDir() {
			err = errors.Join(err, os.MkdirAll(target, 0o777))
		} else if kind.IsRegular() {
			text, unread := os.ReadFile(source)
			err = errors.Join(err, unread, os.WriteFile(target, text, 0o777))
			overlay[source] = target
		}
		return true
	})
	return err
}

// walkFolder visits what is in a folder, and under each folder for which visit says so. It follows
// links, except those that lead back to a folder above. The kind of a link is that of its target.
func walkFolder(folder string, visit func(path string, kind fs.FileMode, isLink bool) bool, above ...fs.FileInfo) {
	self, err := os.Stat(folder)
	if err != nil || slices.ContainsFunc(above, func(other fs.FileInfo) bool { return os.SameFile(self, other) }) {
		return
	}
	entries, _ := os.ReadDir(folder) // If it cannot be read, neither can a test read it.
	for _, entry := range entries {
		path, kind := filepath.Join(folder, entry.Name()), entry.Type()
		isLink := kind == fs.ModeSymlink
		if isLink {
			if info, err := os.Stat(path); err == nil {
				kind = info.Mode().Type()
			}
		}
		if visit(path, kind, isLink) && kind.IsDir() {
			walkFolder(path, visit, append(above, self)...)
		}
	}
}

// linkNeighbours surrounds a stand-in with links to what is around the real file,
// up to top, so that relative includes work. A folder may hold thousands of
// tests, so files of the same type are left out unless the text names them.
func linkNeighbours(real, standIn, top string, text []byte) {
	isNamed := map[string]bool{}
	for word := range bytes.FieldsFuncSeq(text, func(c rune) bool { return c == '/' || strings.ContainsRune(separators, c) }) {
		if bytes.HasSuffix(word, []byte(filepath.Ext(real))) {
			isNamed[string(word)] = true
		}
	}
	for from, to := real, standIn; from == real || from != top && fspath.IsWithin(from, top); {
		from, to = filepath.Dir(from), filepath.Dir(to)
		// If something that matters is not linked, the trial fails.
		entries, _ := os.ReadDir(from)
		for _, entry := range entries {
			if name := entry.Name(); entry.IsDir() || filepath.Ext(name) != filepath.Ext(real) || isNamed[name] {
				_ = os.Symlink(filepath.Join(from, name), filepath.Join(to, name))
			}
		}
	}
}
