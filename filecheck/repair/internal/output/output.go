// Package output gives FileCheck's input by lines, words, functions and values.
package output

import (
	"slices"
	"strconv"
	"strings"

	"github.com/relit-project/relit/filecheck/internal/source"
	"github.com/relit-project/relit/filecheck/repair/internal/form"
	"github.com/relit-project/relit/filecheck/repair/internal/lex"
)

// A Text is FileCheck's input, by lines. Lines count from zero, and an empty
// one follows the final newline, since -EMPTY can match there.
type Text struct {
	// Text is canonical, and Folded is the same in the case that words are compared in.
	Text, Folded string
	starts       []int
	Strict       bool

	raw      []byte
	rawLines []string
	words    []*Words

	// Form is never nil, but has no name if none fits.
	Form      *form.Grammar
	Functions []*Function
	// Owners holds the function of each line, or nil.
	Owners []*Function
	// Regions holds the region that each line is in, and Opened the one that it opens, in a form that nests.
	Regions, Opened map[int]*Region
}

// A Region is the lines between two braces. Its End is 0 if it has none.
type Region struct{ End int }

// A Function is a stretch of the output that its form marks.
type Function struct {
	Name string
	// Key tells functions of the same name apart.
	Key string
	// NameAt is the name's place on the first line.
	NameAt source.Span
	// The body is the lines from Body up to End. The line End closes the function, or is the first after it.
	First, Body, End int
}

// New returns an output of no form, as FileCheck sees it under its two options.
func New(raw []byte, strict, ignoreCase bool) *Text {
	o := &Text{Text: source.Canonical(raw, strict), raw: raw, Strict: strict, Form: form.Fallback()}
	o.Folded = lex.Fold(o.Text, ignoreCase)
	o.starts = make([]int, 1, strings.Count(o.Text, "\n")+2)
	for line := range strings.Lines(o.Text) {
		if strings.HasSuffix(line, "\n") {
			o.starts = append(o.starts, o.starts[len(o.starts)-1]+len(line))
		}
	}
	o.starts = append(o.starts, len(o.Text)+1)
	o.Owners, o.words = make([]*Function, o.Count()), make([]*Words, o.Count())
	return o
}

// Count returns the number of lines.
func (o *Text) Count() int { return len(o.starts) - 1 }

// Start returns the offset of a line.
func (o *Text) Start(line int) int { return o.starts[line] }

// End returns the offset of a line's newline.
func (o *Text) End(line int) int { return o.starts[line+1] - 1 }

// Whole returns the span of a line, without its newline.
func (o *Text) Whole(n int) source.Span { return span(o.Start(n), o.End(n)) }

// At returns the text of a span.
func (o *Text) At(s source.Span) string { return o.Text[s.Start:s.End] }

// Line returns the text of a line.
func (o *Text) Line(n int) string { return o.At(o.Whole(n)) }

// IsBlank reports whether a line holds nothing but blanks.
func (o *Text) IsBlank(n int) bool { return lex.IsBlank(o.Line(n)) }

// Adjoin reports whether nothing but blank lines comes between one line and a later one.
func (o *Text) Adjoin(first, second int) bool {
	return second > first && strings.TrimSpace(o.Text[o.End(first):o.Start(second)]) == ""
}

// IsEmpty reports whether -EMPTY matches a line.
func (o *Text) IsEmpty(n int) bool { return o.Start(n) == o.End(n) }

// IsNoise reports whether the form wants no check for a line.
func (o *Text) IsNoise(n int) bool { return form.Matches(o.Form.NoiseRE, o.Squeezed(n)) }

// StartsFunction reports whether a line is the first of a function.
func (o *Text) StartsFunction(n int) bool {
	return o.Owners[n] != nil && o.Owners[n].First == n
}

// About returns the name of the function that some lines report on, or "".
func (o *Text) About(first, end int) string {
	for n := first; n < end && o.Form.AboutRE != nil; n++ {
		line := o.Squeezed(n)
		if name, found := form.FirstGroup(o.Form.AboutRE.FindStringSubmatchIndex(line)); found {
			return line[name.Start:name.End]
		}
	}
	return ""
}

// LineOf returns the line of an offset.
func (o *Text) LineOf(offset int) int {
	n, _ := slices.BinarySearch(o.starts, offset+1)
	return n - 1
}

// Squeezed returns a line as a form's expressions expect it.
func (o *Text) Squeezed(n int) string {
	if o.Strict {
		return source.Canonical([]byte(o.Line(n)), false)
	}
	return o.Line(n)
}

// unsqueezed maps an offset in a squeezed line to one in the text.
func (o *Text) unsqueezed(n, offset int) int {
	if o.Strict {
		offset = source.RawOffset(o.Line(n), offset, false)
	}
	return o.Start(n) + offset
}

// Indent returns the width of the indentation that a line was printed with.
func (o *Text) Indent(n int) int {
	if o.rawLines == nil {
		o.rawLines = strings.Split(string(o.raw), "\n")
	}
	indent := lex.Indentation(o.rawLines[n])
	return len(indent) + strings.Count(indent, "\t")
}

// Content returns a line without the blanks around it, and without what the form trims.
func (o *Text) Content(n int) source.Span {
	s := o.Whole(n)
	if o.Form.TrimRE != nil {
		if at := o.Form.TrimRE.FindStringIndex(o.Squeezed(n)); at != nil {
			s.End = o.unsqueezed(n, at[0])
		}
	}
	return o.Trimmed(s)
}

// Trimmed returns a span without the blanks around it.
func (o *Text) Trimmed(s source.Span) source.Span {
	s.Start += len(lex.Indentation(o.At(s)))
	return span(s.Start, s.Start+len(strings.TrimRight(o.At(s), lex.Blanks)))
}

// Recognise gives the output the first form that fits it.
func (o *Text) Recognise(own []*form.Grammar) {
	for g := range form.Candidates(own, o.Text) {
		if o.outline(g) {
			return
		}
	}
}

// outline finds the functions by a form, and reports whether the form fits.
func (o *Text) outline(g *form.Grammar) bool {
	var open *Function
	var nest []*Region
	seen := map[string]int{}
	o.Regions, o.Opened = map[int]*Region{}, map[int]*Region{}
	for n := 0; n < o.Count()-1 && g.StartRE != nil; n++ {
		line := o.Squeezed(n)
		if name, found := form.FirstGroup(g.StartRE.FindStringSubmatchIndex(line)); found {
			open = &Function{Name: line[name.Start:name.End], First: n, Body: n + 1}
			open.NameAt = span(o.unsqueezed(n, name.Start), o.unsqueezed(n, name.End))
			open.Key = open.Name + " " + strconv.Itoa(seen[open.Name])
			seen[open.Name]++
			o.Functions, nest = append(o.Functions, open), nil
		}
		if open == nil {
			continue
		}
		o.Owners[n], open.End = open, n+1
		isInner := len(nest) > 0
		if g.Nests && n > open.First {
			nest = o.nest(n, nest)
		}
		switch {
		case n == open.First || isInner:
		case open.Body == open.First+1 && form.Matches(g.BodyRE, line):
			open.Body = n + 1
		case form.Matches(g.EndRE, line):
			open.End, open = n, nil
		}
	}
	if g.StartRE != nil && len(o.Functions) == 0 {
		return false
	}
	o.Form = g
	return true
}

// nest returns the regions that are open after a line.
func (o *Text) nest(n int, open []*Region) []*Region {
	line := strings.Trim(o.Line(n), lex.Blanks)
	if last := len(open) - 1; last >= 0 && strings.HasPrefix(line, "}") {
		open[last].End, open = n, open[:last]
	}
	if len(open) > 0 {
		o.Regions[n] = open[len(open)-1]
	}
	if strings.HasSuffix(line, "{") {
		o.Opened[n] = new(Region)
		open = append(open, o.Opened[n])
	}
	return open
}

// A Mention is a value in the output.
type Mention struct {
	Kind *form.Value
	// Name is the part of Whole that is captured.
	Whole, Name source.Span
}

// Mentions returns the values on a line, in order.
func (o *Text) Mentions(n int) (list []Mention) {
	line := o.Squeezed(n)
	for i, re := range o.Form.ValueREs {
		for _, groups := range re.FindAllStringSubmatchIndex(line, -1) {
			if name, found := form.FirstGroup(groups); found && name.End > name.Start {
				name = span(o.unsqueezed(n, name.Start), o.unsqueezed(n, name.End))
				list = append(list, Mention{&o.Form.Values[i], span(o.unsqueezed(n, groups[0]), name.End), name})
			}
		}
	}
	slices.SortStableFunc(list, func(a, b Mention) int { return a.Whole.Start - b.Whole.Start })
	return list
}

// Definition returns the last line before a mention, in its function and no earlier
// than first, that has the value before its first " = ", as a result is. It returns -1 if there is none.
func (o *Text) Definition(m Mention, first int) int {
	own, name := o.LineOf(m.Whole.Start), o.At(m.Name)
	for n := own - 1; n >= first && o.Owners[n] == o.Owners[own]; n-- {
		head, _, hasResults := strings.Cut(o.Line(n), " = ")
		isIt := func(other Mention) bool {
			return other.Kind == m.Kind && o.At(other.Name) == name && other.Name.End <= o.Start(n)+len(head)
		}
		if hasResults && strings.Contains(head, name) && slices.ContainsFunc(o.Mentions(n), isIt) {
			return n
		}
	}
	return -1
}

func span(start, end int) source.Span { return source.Span{Start: start, End: end} }
