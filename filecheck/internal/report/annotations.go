package report

import (
	"math"
	"strconv"

	"github.com/relit-project/relit/filecheck/internal/match"
	"github.com/relit-project/relit/filecheck/internal/source"
	"github.com/relit-project/relit/filecheck/internal/syntax"
)

// A marker is how the dump shows an outcome.
type marker struct {
	lead    byte
	style   style
	note    string
	isError bool
}

var (
	markers = [...]marker{
		match.Found:     {'^', green, "", false},
		match.Absent:    {'X', green, "", false},
		match.Discarded: {'!', cyan, "discard: overlaps earlier match", false},
		match.Excluded:  {'!', red, "error: no match expected", true},
		match.Missing:   {'X', red, "error: no match found", true},
		match.Invalid:   {'X', red, "error: match failed for invalid pattern", true},
		match.WrongLine: {'!', red, "error: match on wrong line", true},
	}
	nearestMarker = marker{'?', magenta, "possible intended match", true}
)

// An annotation marks a stretch of the input, on each line that it touches.
type annotation struct {
	marker    *marker
	directive *syntax.Directive
	label     string
	// note replaces that of the marker.
	note    string
	isPoint bool
	// order is the annotation's place in time.
	order               int
	firstLine, lastLine int
	// startColumn is on the first line. endColumn is on the last, and not included.
	startColumn, endColumn int
}

// columns returns the part of a line that a marks.
func (a *annotation) columns(line int) (start, end int) {
	start, end = 1, math.MaxInt
	if line == a.firstLine {
		start = a.startColumn
	}
	if line == a.lastLine {
		end = a.endColumn
	}
	return start, end
}

// annotate returns the annotations of events, in the same order.
func annotate(events []match.Event, input *source.Buffer) []annotation {
	list := make([]annotation, 0, len(events))
	for i := range events {
		e := &events[i]
		m := &markers[e.Outcome]
		if e.Outcome == match.WrongLine && i > 0 && events[i-1].Directive == e.Directive {
			// The match is already there, as a good one.
			for j := len(list) - 1; j >= 0 && list[j].directive == e.Directive; j-- {
				list[j].marker = m
			}
			continue
		}
		add := func(m *marker, span source.Span, note string) {
			a := annotation{marker: m, directive: e.Directive, note: note, order: len(list)}
			a.place(span, input)
			list = append(list, a)
		}
		start := source.Span{Start: e.Span.Start, End: e.Span.Start}
		add(m, e.Span, "")
		for _, fault := range e.Faults {
			add(m, start, fault.Text)
		}
		for _, s := range e.Substitutions {
			add(m, start, substitutionNote(s))
		}
		for _, c := range e.Captures {
			add(m, c.Span, captureNote(c))
		}
		if e.Nearest > 0 {
			add(&nearestMarker, source.Span{Start: e.Nearest, End: e.Nearest}, "")
		}
	}
	label(list)
	return list
}

func (a *annotation) place(span source.Span, input *source.Buffer) {
	a.firstLine, a.startColumn = input.Position(span.Start)
	a.lastLine, a.endColumn = input.Position(span.End)
	switch {
	case a.firstLine == a.lastLine:
		a.isPoint = a.startColumn == a.endColumn
		a.endColumn = max(a.endColumn, a.startColumn+1)
	case a.endColumn == 1:
		a.lastLine, a.endColumn = a.lastLine-1, math.MaxInt
	}
}

// label names each annotation after its directive, and numbers those that share one.
func label(list []annotation) {
	// The end of the file can be at the same place as the pattern of an EMPTY.
	type place struct {
		implicit int32
		offset   int32
	}
	placeOf := func(d *syntax.Directive) place {
		if d.Is(syntax.Implicit) {
			return place{implicit: d.Line}
		}
		return place{offset: d.PatternStart}
	}
	counts := make(map[place]int, len(list)/2)
	numbers := make([]int, len(list))
	for i := range list {
		at := placeOf(list[i].directive)
		numbers[i] = counts[at]
		counts[at] = numbers[i] + 1
	}
	for i := range list {
		d := list[i].directive
		separator, number := ":", ""
		if d.Is(syntax.Implicit) {
			separator = ":imp"
		}
		if numbers[i] > 0 || counts[placeOf(d)] > 1 {
			number = "'" + strconv.Itoa(numbers[i])
		}
		list[i].label = abbreviation(d) + separator + strconv.Itoa(int(d.Line)) + number
	}
}

func abbreviation(d *syntax.Directive) string {
	if d.Count > 1 {
		return "count"
	}
	return [...]string{
		syntax.Plain: "check", syntax.Next: "next", syntax.Same: "same", syntax.Empty: "empty",
		syntax.Label: "label", syntax.Not: "not", syntax.DAG: "dag", syntax.EOF: "eof",
	}[d.Kind]
}
