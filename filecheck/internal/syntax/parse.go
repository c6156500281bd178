package syntax

import (
	"math"
	"slices"
	"strings"

	"github.com/relit-project/relit/filecheck/internal/numeric"
	"github.com/relit-project/relit/filecheck/internal/regex"
	"github.com/relit-project/relit/filecheck/internal/source"
)

// MaxFileSize is the size of the largest check file.
const MaxFileSize = math.MaxInt32

const implicitPrefix = "IMPLICIT-CHECK"

type parser struct {
	*File
	// src is the buffer being read, and text is its Text.
	src  *source.Buffer
	text string
	// line is that of the directive being parsed, or 0 outside the check file.
	line int32
	// serial counts the patterns, from one.
	serial int32

	variableIDs map[string]int32
	regexIDs    map[string]int32
	regexStore  regex.Store
	pieces      arena[Piece]
	steps       arena[numeric.Step]
}

// Parse parses a check file, whose Text must be canonical.
func Parse(checks *source.Buffer, opts Options) (*File, *Error) {
	if err := opts.Validate(); err != nil {
		return nil, err
	}
	if len(checks.Text) > MaxFileSize {
		return nil, plainError("error: check file '" + checks.Name + "' is larger than the limit of 2 GiB")
	}
	p := parser{
		File:        &File{Options: opts, Source: checks, Variables: make([]Variable, 0, 16)},
		variableIDs: map[string]int32{},
		regexIDs:    map[string]int32{},
	}
	p.Variables[p.variable("@LINE")].Format = numeric.Unsigned
	err := p.defines()
	if err == nil {
		err = p.implicitNots()
	}
	if err == nil {
		err = p.directives()
	}
	if err != nil {
		err.Messages = append(p.Tolerated, err.Messages...)
		return nil, err
	}
	return p.File, nil
}

func (p *parser) read(src *source.Buffer) { p.src, p.text = src, src.Text }

func plainError(text string) *Error {
	return &Error{Status: 2, Messages: []source.Message{{Text: text}}}
}

func (p *parser) errorAt(offset int, text string) *Error {
	return &Error{Status: 2, Messages: []source.Message{p.src.At(offset, source.Error, text)}}
}

// spacedErrorAt is for errors in names and expressions, which LLVM follows with an empty line.
func (p *parser) spacedErrorAt(offset int, text string) *Error {
	err := p.errorAt(offset, text)
	err.Messages[0].Spaced = true
	return err
}

func (p *parser) limitErrorAt(offset int, text string) *Error {
	err := p.errorAt(offset, text)
	err.fatal = true
	return err
}

func (p *parser) implicitNots() *Error {
	const opening = "-implicit-check-not='"
	for i, pattern := range p.Options.ImplicitCheckNot {
		p.read(&source.Buffer{Name: "command line", Text: opening + pattern + "'"})
		d := Directive{
			Source: p.src, Kind: Not, Flags: Implicit, Count: 1, Line: int32(i + 1),
			PatternStart: int32(len(opening)), PatternEnd: int32(len(opening) + len(pattern)),
		}
		if err := p.pattern(&d); err != nil {
			if err.fatal {
				return err
			}
			p.Tolerated = append(p.Tolerated, err.Messages...)
		}
		p.Implicit = append(p.Implicit, d)
	}
	return nil
}

func (p *parser) directives() *Error {
	p.read(p.Source)
	s := newScanner(p.text, &p.Options)
	p.Directives = make([]Directive, 0, min(strings.Count(p.text, "\n"), len(p.text)/16)+2)
	hasPositive := false
	for s.next() {
		if s.fault != "" {
			return p.errorAt(s.faultAt, s.fault)
		}
		p.Directives = append(p.Directives, s.directive)
		d := &p.Directives[len(p.Directives)-1]
		d.Source, p.line = p.src, d.Line
		if err := p.pattern(d); err != nil {
			return err
		}
		switch d.Kind {
		case Label:
			if d.Is(Substitutes) || slices.ContainsFunc(d.Pieces, func(p Piece) bool { return p.Kind == Define }) {
				return p.errorAt(int(d.Start), "found '"+d.Prefix()+"-LABEL:' with variable definition or use")
			}
		case Next, Same, Empty:
			if !hasPositive {
				return p.errorAt(int(d.Start), "found '"+d.Prefix()+d.Kind.Suffix()+"' without previous '"+d.Prefix()+": line")
			}
		}
		hasPositive = hasPositive || d.Kind < Not
	}
	if err := p.checkPrefixesUsed(s.unused()); err != nil {
		return err
	}
	if len(p.Implicit) > 0 || p.Directives[len(p.Directives)-1].Kind >= Not {
		end := int32(s.pos)
		p.Directives = append(p.Directives, Directive{
			Source: p.src, Kind: EOF, Count: 1, Line: s.lineAt(s.pos),
			Start: end, PrefixEnd: end, PatternStart: end, PatternEnd: end,
		})
	}
	return nil
}

func (p *parser) checkPrefixesUsed(unused []string) *Error {
	o := &p.Options
	if len(unused) == 0 || o.AllowUnusedPrefixes && len(p.Directives) > 0 || len(o.Prefixes) == 0 && len(p.Implicit) > 0 {
		return nil
	}
	noun := "prefix"
	if len(unused) > 1 {
		noun = "prefixes"
	}
	return plainError("error: no check strings found with " + noun + " '" + strings.Join(unused, ":', '") + ":'")
}

// An arena hands out many small slices from a few large ones.
type arena[T any] struct {
	block []T
	start int // of the slice being built
}

func (a *arena[T]) add(item T) {
	if len(a.block) == cap(a.block) {
		open := a.block[a.start:]
		size := max(min(4*cap(a.block), 1<<14), 2*len(open), 64)
		a.block, a.start = append(make([]T, 0, size), open...), 0
	}
	a.block = append(a.block, item)
}

// finish returns the items added since the last call.
func (a *arena[T]) finish() []T {
	items := slices.Clip(a.block[a.start:])
	a.start = len(a.block)
	return items
}
