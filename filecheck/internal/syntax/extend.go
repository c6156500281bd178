package syntax

import (
	"math"

	"github.com/relit-project/relit/filecheck/internal/source"
)

// An Extender parses patterns that are not in a file as if they were, so that a
// matcher of that file can try them. It adds to the file's Regexes and Numbers,
// so the file must not be shared.
type Extender struct{ p parser }

// NewExtender returns an Extender for f.
func NewExtender(f *File) *Extender {
	p := parser{File: f, serial: math.MaxInt32 / 2, variableIDs: map[string]int32{}, regexIDs: map[string]int32{}}
	for id := range f.Variables {
		p.variableIDs[f.Variables[id].Name] = int32(id)
	}
	for id, fragment := range f.Regexes {
		p.regexIDs[fragment.Text] = int32(id)
	}
	return &Extender{p}
}

// Pattern returns a directive with the given canonical pattern, or nil if that is
// malformed or names a variable that the file does not have. Of flags, only
// Literal counts.
func (e *Extender) Pattern(kind Kind, flags Flags, line int32, pattern string) *Directive {
	p := &e.p
	p.read(&source.Buffer{Text: pattern})
	p.line = line
	d := &Directive{Source: p.src, Kind: kind, Flags: flags & Literal, Count: 1, Line: line, PatternEnd: int32(len(pattern))}
	known := len(p.Variables)
	if err := p.pattern(d); err == nil && len(p.Variables) == known {
		return d
	}
	for _, v := range p.Variables[known:] {
		delete(p.variableIDs, v.Name)
	}
	p.Variables = p.Variables[:known]
	return nil
}

// Regex returns the index in File.Regexes of a regex that is known to be valid.
func (e *Extender) Regex(text string) int32 {
	e.p.read(&source.Buffer{Text: text})
	id, _ := (&patternParser{parser: &e.p, d: new(Directive)}).regex(text, 0)
	return id
}

// VariableID returns the index in File.Variables of a name that is there.
func (e *Extender) VariableID(name string) int32 { return e.p.variableIDs[name] }
