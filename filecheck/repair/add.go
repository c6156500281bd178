package repair

import (
	"cmp"
	"slices"
	"strings"

	"github.com/relit-project/relit/filecheck/internal/source"
	"github.com/relit-project/relit/filecheck/internal/syntax"
	"github.com/relit-project/relit/filecheck/repair/internal/form"
	"github.com/relit-project/relit/filecheck/repair/internal/lex"
)

// add writes a directive for a line that comes before next's, chained to the last if it can be.
func (e *editor) add(line int, next *check) bool {
	if e.line >= 0 && line == e.line+1 {
		return e.addAs(line, syntax.Next, "", next)
	}
	return e.addAs(line, syntax.Plain, "", next)
}

// addAs writes the directives that have moved to a line, or else a new one. That takes the prefix, if one is given.
func (e *editor) addAs(line int, kind syntax.Kind, prefix string, next *check) bool {
	arrivals := e.arrivals[line]
	delete(e.arrivals, line)
	for _, c := range arrivals {
		e.arrive(c, kind, next)
	}
	if e.line >= line {
		return true
	}
	w, ok := e.compose(line, kind, e.content(line))
	if ok {
		e.insert(entry{wording: w, line: line, prefix: prefix, isFixed: prefix != ""}, next)
	}
	return ok
}

// compose returns a new directive for part of a line, and moves past it.
func (e *editor) compose(line int, kind syntax.Kind, content source.Span) (wording, bool) {
	if e.out.IsEmpty(line) {
		if kind == syntax.Next {
			e.pos, e.line = content.End, line
		}
		return wording{kind: syntax.Empty, count: 1}, kind == syntax.Next
	}
	from := e.pos
	if kind == syntax.Label {
		from = e.labelEnd
	}
	if lex.IsBlank(e.out.At(content)) {
		d := new(draft)
		d.wildcard(e.regex(strings.TrimSuffix(e.lineStart().Text, "*") + "+$"))
		return e.take(d, kind, from, line)
	}
	// Each style is for when the one before would match too early, capture too much, or match the line that was here.
	strictest := style{narrows: true, start: true, end: true}
	old, isReplaced := e.replaced(line)
	isReplaced = isReplaced && e.matches(e.draftOf(line, kind, content, strictest), old) == 0
	for _, s := range [...]style{{}, {narrows: true}, {narrows: true, start: true}, {narrows: true, end: true}, strictest} {
		d := e.draftOf(line, kind, content, s)
		if isReplaced && e.matches(d, old) > 0 {
			continue
		}
		if w, ok := e.take(d, kind, from, line); ok {
			return w, true
		}
	}
	return wording{}, false
}

// draftOf returns a pattern for part of a line in one style.
func (e *editor) draftOf(line int, kind syntax.Kind, content source.Span, s style) *draft {
	isAnchored := e.isThorough() && e.anchors && !e.file.Options.MatchFullLines
	d := &draft{isLabel: kind == syntax.Label, narrows: s.narrows}
	e.spell(d, line, content)
	// A variable that holds 6 is found in the label 16 too.
	isOpen := form.Matches(e.out.Form.OpenRE, e.out.Squeezed(line)) || d.startsWithUse()
	// A pattern that starts with one of these reads as the rest of another line.
	isRest := strings.IndexByte(",)", e.out.Text[content.Start]) >= 0
	if (s.start || isRest || isAnchored && isOpen) && kind != syntax.Same {
		d.parts = slices.Insert(d.parts, 0, wildcard(e.lineStart()))
	}
	if content.End >= e.out.Trimmed(e.out.Whole(line)).End && (s.end || isAnchored && isOpenEnded(e.out.At(content))) {
		d.wildcard(e.lineEnd(line, content.End))
	}
	return d
}

// take makes a directive of a draft and moves past it, if its first match after an offset is on a line.
func (e *editor) take(d *draft, kind syntax.Kind, from, line int) (wording, bool) {
	t, ok := e.tryFrom(d, span(from, max(from, e.out.End(line))), line)
	if !ok || t.place.Start < e.out.Start(line) {
		return wording{}, false
	}
	e.accept(t)
	e.pos, e.line = t.place.End, line
	e.written = append(e.written, writing{line, "", -1})
	pattern, _ := e.render(d, false, "")
	return wording{kind: kind, count: 1, pattern: pattern}, true
}

// insert gives a new directive its place in the file, its prefix and its layout.
func (e *editor) insert(n entry, next *check) {
	isChained := n.kind != syntax.Plain || e.isDense()
	beside := e.companion(next, isChained)
	switch beside {
	case nil:
		n.after = e.page.end()
	case next:
		n.after = int(next.Line) - 1
	default:
		n.after = int(beside.Line)
	}
	if last := len(e.script) - 1; last >= 0 && e.script[last].check == nil && (n.kind != syntax.Plain || e.script[last].after > n.after) {
		n.after = e.script[last].after
	}
	if beside != nil {
		n.prefix = cmp.Or(n.prefix, beside.Prefix())
	}
	if isChained {
		n.model = cmp.Or(n.model, e.chainModel(next, n))
	}
	n.model = cmp.Or(n.model, beside)
	if n.doubt == "" && !n.isFixed && len(e.gone) == 0 && !e.isDense() && e.followsNot(next) {
		n.doubt = "a new directive beside a -NOT shortens the range that it guards"
	}
	e.script = append(e.script, n)
}

// companion returns the check that a new directive goes beside, or nil. One that
// continues a chain goes with the neighbour whose prefix the fewest runs share.
func (e *editor) companion(next *check, isChained bool) *check {
	users := func(c *check) int { return len(e.page.users[c.Prefix()]) }
	switch {
	case e.previous == nil, next != nil && !isChained && next.Kind != syntax.Label:
		return next
	case next != nil && next.isChained() && users(next) < users(e.previous):
		return next
	case len(e.gone) > 0 && e.gone[0].isChained():
		return e.gone[0]
	}
	return e.previous
}

// chainModel returns a -NEXT to lay a new directive out like, or nil. One that is indented like its line is best.
func (e *editor) chainModel(next *check, n entry) *check {
	isNext := func(c *check) bool { return c != nil && c.Kind == syntax.Next }
	candidates := []*check{e.previous, next}
	isAlike := func(c *check) bool { return isNext(c) && e.out.Indent(c.line) == e.out.Indent(n.line) }
	if i := slices.IndexFunc(candidates, isAlike); i >= 0 {
		return candidates[i]
	}
	if !slices.ContainsFunc(candidates, isNext) && e.isDense() && n.kind != syntax.Same {
		candidates = e.checks
	}
	if i := slices.IndexFunc(candidates, isNext); i >= 0 {
		return candidates[i]
	}
	return nil
}
