package repair

import (
	"cmp"
	"slices"
	"strings"

	"github.com/relit-project/relit/filecheck/internal/source"
	"github.com/relit-project/relit/filecheck/internal/syntax"
	"github.com/relit-project/relit/filecheck/repair/internal/output"
)

// addFunctions writes a block for each function that should have one and has none.
func (e *editor) addFunctions() {
	var fresh []*block
	for _, f := range e.out.Functions {
		if e.lacksChecks(f) && (len(e.checks) == 0 || e.deservesChecks(f)) {
			fresh = append(fresh, &block{Function: f, isDense: true})
		}
	}
	e.locate(fresh)
	e.section, e.previous, e.gone, e.labelEnd = &section{}, nil, nil, 0
	for _, b := range fresh {
		kind := e.headKind(b.Function)
		for _, c := range e.checks {
			if (c.Kind == syntax.Label || kind == syntax.Plain) && c.isPlaced() && c.line < b.First {
				e.labelEnd = max(e.labelEnd, c.place.End)
			}
		}
		e.newScope()
		clear(e.holders)
		e.block, e.pos, b.firstEntry = b, e.labelEnd, len(e.script)
		if w, ok := e.compose(b.First, kind, e.labelOf(b.Function)); ok {
			e.labelEnd = e.pos
			e.script = append(e.script, entry{wording: w, line: e.line})
			e.fillBlock(nil, e.out.Count()-1)
			e.blocks = append(e.blocks, b)
		}
		e.leaveBlock()
	}
}

// lacksChecks reports whether the plan has no check on any line of a function.
func (e *editor) lacksChecks(f *output.Function) bool {
	if e.isChecked == nil {
		e.isChecked = map[*output.Function]bool{}
		for _, c := range e.checks {
			if c.isPlaced() {
				e.isChecked[e.out.Owners[c.line]] = true
			}
		}
	}
	return !e.isChecked[f]
}

// headKind returns the kind of a function's first directive. A label cannot capture, and
// no -SAME can follow a match of the whole line, so parameters then need a plain one.
// So do the entries of a report, which all start alike.
func (e *editor) headKind(f *output.Function) syntax.Kind {
	isParameter := func(m output.Mention) bool { return !m.Kind.Global }
	if e.out.Form.AboutRE != nil || e.file.Options.MatchFullLines && slices.ContainsFunc(e.out.Mentions(f.First), isParameter) {
		return syntax.Plain
	}
	return syntax.Label
}

// labelOf returns the part of a function's first line that its label spells. It
// stops after the name if values follow, which a label cannot capture, and before
// a comment that only repeats the name.
func (e *editor) labelOf(f *output.Function) source.Span {
	content := e.content(f.First)
	if e.file.Options.MatchFullLines {
		return content
	}
	if first, _, _ := strings.Cut(e.out.At(content), " "); strings.HasSuffix(first, ":") && strings.Contains(first, f.Name) {
		return span(content.Start, content.Start+len(first))
	}
	if slices.ContainsFunc(e.out.Mentions(f.First), func(m output.Mention) bool { return m.Whole.Start >= f.NameAt.End }) {
		content.End = min(content.End, f.NameAt.End+1)
		if strings.HasPrefix(e.out.Text[content.End:], ")") {
			content.End++
		}
	}
	return content
}

// bounds returns the lines of the file after which a function's block may go, to be in the order of the output.
func (e *editor) bounds(f *output.Function) (first, last int) {
	last = e.page.end()
	for _, c := range e.checks {
		switch {
		case c.Kind == syntax.Not && c.index > 0 && int(e.checks[c.index-1].Line) == first, c.isPlaced() && c.line < f.First:
			first = int(c.Line)
		case c.isPlaced():
			return first, max(first, int(c.Line)-1)
		case c.block != nil && c.block.First < f.First:
			first = int(c.Line)
		}
	}
	if len(e.placeholders) > 0 {
		last = min(last, int(e.placeholders[len(e.placeholders)-1].Line)-1)
	}
	return first, max(first, last)
}

// deservesChecks reports whether the test defines a function for its own sake. One
// that others call may be left unchecked on purpose, unless all checks are generated.
func (j *job) deservesChecks(f *output.Function) bool {
	name := cmp.Or(j.out.About(f.First, f.End), f.Name)
	return len(j.page.code().Definitions(name, nil)) > 0 && (j.anchors || j.page.code().Mentions(name) <= 1)
}
