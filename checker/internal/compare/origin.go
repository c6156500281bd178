package compare

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/relit-project/relit/checker/internal/archive"
	"github.com/relit-project/relit/checker/internal/fspath"
)

// A Container is a way of keeping expected text.
type Container int

// The containers.
const (
	WholeFile Container = iota
	TxtarMember
	SplitFileSection
)

// An Origin is the place in the source tree where some expected text is kept.
type Origin struct {
	Container Container
	// Path is the checked-in file, and File is all of it, as the test read it.
	Path string
	File []byte
	// Part locates the text in File. For a WholeFile it spans everything.
	Part archive.Part
	// Quoted reports that each line there has a ">" for testscript's unquote to remove.
	Quoted bool
	// IsNew reports that the text is kept nowhere yet. Part is then the empty
	// place for it, and Marker the line that must come first there.
	IsNew  bool
	Marker string
}

// MarkerStart returns the offset in File of the line that names a member or a section.
func (o *Origin) MarkerStart() int { return bytes.LastIndexByte(o.File[:o.Part.Start-1], '\n') + 1 }

// LineEnd returns what ends the lines of a text, going by its first.
func LineEnd(text []byte) string {
	if at := bytes.IndexByte(text, '\n'); at > 0 && text[at-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// Unpacked notes that parts of the file at path, whose content is file, now lie under dir.
func (r *Recorder) Unpacked(container Container, path string, file []byte, parts []archive.Part, dir string) {
	outer := r.origin(path, file)
	if outer == nil {
		return
	}
	if outer.Container != WholeFile && !bytes.Equal(file, outer.File[outer.Part.Start:outer.Part.End]) {
		return // Unpacking changed the text, so offsets into it mean nothing outside.
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.unpacked == nil {
		r.unpacked, r.appendices = make(map[string]*Origin, len(parts)), map[string]*Origin{}
	}
	appendix := &Origin{Container: container, Path: outer.Path, File: outer.File, IsNew: true, Marker: "-- "}
	appendix.Part = archive.Part{Start: outer.Part.End, End: outer.Part.End, CRLF: LineEnd(file) == "\r\n"}
	r.appendices[filepath.Clean(dir)] = appendix
	for _, part := range parts {
		part.Start += outer.Part.Start
		part.End += outer.Part.Start
		part.Line += outer.Part.Line
		o := &Origin{Container: container, Path: outer.Path, File: outer.File, Part: part}
		if container == SplitFileSection {
			marker := o.File[o.MarkerStart():part.Start]
			appendix.Marker = string(marker[:bytes.LastIndex(marker, []byte(part.Name))])
		}
		unpacked := filepath.Join(dir, part.Name)
		r.unpacked[unpacked] = o
		r.watch(unpacked, bytes.HasPrefix(part.Data, []byte(">")), unpacked)
	}
}

// origin traces the file at path, whose content is data, back to the source tree.
func (r *Recorder) origin(path string, data []byte) *Origin {
	path = fspath.Clean(path)
	r.mu.Lock()
	origin := r.unpacked[path]
	r.mu.Unlock()
	if origin != nil {
		if bytes.Equal(origin.Part.Data, data) {
			return origin
		}
		if plain, err := txtar.Unquote(origin.Part.Data); err != nil || !bytes.Equal(plain, data) {
			return nil
		}
		quoted := *origin
		quoted.Quoted = true
		return &quoted
	}
	if r.isScratch(path) {
		return nil
	}
	// A lit suite may run in its source tree, where only age tells its output from its goldens.
	info, err := os.Stat(r.standIn("", path))
	if err != nil || !info.Mode().IsRegular() || (info.ModTime().After(r.Start) && !info.ModTime().After(time.Now())) {
		return nil
	}
	return &Origin{Container: WholeFile, Path: path, File: data, Part: archive.Part{End: len(data), Data: data}}
}

func (r *Recorder) isScratch(path string) bool {
	return slices.ContainsFunc(r.Scratch, func(dir string) bool { return fspath.IsWithin(path, dir) })
}

// vacancy returns where a file that does not exist could be kept, or nil.
func (r *Recorder) vacancy(path string) *Origin {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.unpacked[path] != nil {
		return nil // The test has removed it.
	}
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if r.appendices[dir] == nil {
			continue
		}
		o := *r.appendices[dir]
		o.Part.Name = filepath.ToSlash(fspath.Shorten(path, dir))
		o.Marker += o.Part.Name
		if o.Container == TxtarMember {
			o.Marker += " --"
		}
		o.Marker += o.Part.LineEnd()
		return &o
	}
	if r.isScratch(path) {
		return nil
	}
	return &Origin{Container: WholeFile, Path: path, IsNew: true}
}
