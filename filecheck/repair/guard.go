package repair

import (
	"strings"

	"github.com/relit-project/relit/filecheck/internal/source"
	"github.com/relit-project/relit/filecheck/internal/syntax"
)

// A writing is a line of the output that has a new or changed directive.
type writing struct {
	line int
	// witness is what the old directive described, and index is that directive's, or -1 if there was none.
	witness string
	index   int
}

// guard refuses a repair that outflanks a NOT. To pass afterwards is not enough,
// since an edit could take the excluded text out of the NOT's range. So a NOT must
// hold all the way between the nearest directives on either side that are beyond
// doubt, and the text that an edit takes in may not be what a NOT beside it excludes.
func (e *editor) guard() *Error {
	beside := map[int][]*syntax.Directive{}
	for _, c := range e.checks {
		if c.Kind != syntax.Not {
			continue
		}
		if !e.load(c, e.survives) {
			return refuse(c.Directive, "%s would lose the definition of its variable", describe(c.Directive))
		}
		from, before := e.bound(c, -1)
		to, after := e.bound(c, +1)
		// A neighbour that has moved away takes the range with it.
		if c.index > 0 && e.checks[c.index-1].moved {
			from = min(from, e.checks[c.index-1].place.End)
		}
		if c.index+1 < len(e.checks) && e.checks[c.index+1].moved {
			to = max(to, e.checks[c.index+1].place.Start)
		}
		if c.hasArrived {
			head, rest := e.preceding(c), e.following(c)
			from, to, before, after = head.place.End, rest.place.Start, head.index, rest.index
		}
		beside[before], beside[after] = append(beside[before], c.Directive), append(beside[after], c.Directive)
		if place, found := e.find(c, span(from, to), e.survives); found && !e.isDescribed(c, place, before, after) {
			return e.violated(c.Directive, place)
		}
	}
	for _, w := range e.written {
		var nots []*syntax.Directive
		if w.index >= 0 {
			nots = beside[w.index]
		}
		for i := range e.file.Implicit {
			nots = append(nots, &e.file.Implicit[i])
		}
		for _, d := range nots {
			count, last := e.occurrences(d, e.out.Text, e.out.Whole(w.line))
			if before, _ := e.occurrences(d, w.witness, span(0, len(w.witness))); count > 0 && (count > before || w.witness == "") {
				return e.violated(d, last)
			}
		}
	}
	return nil
}

// survives is the valuer for the definitions that the repaired file has.
func (e *editor) survives(def *definition) (string, bool) {
	return def.value, def.known && (def.by == nil || def.isBound)
}

// bound returns one end of the range that a NOT guards, and the index of the check there, or -1.
func (e *editor) bound(not *check, step int) (offset, index int) {
	offset, index = max(0, step)*len(e.out.Text), -1
	for i := not.index + step; i >= 0 && i < len(e.checks); i += step {
		c := e.checks[i]
		isSure := c.isPlaced() && !c.moved && (c.doubt == "" || c.Kind == syntax.Label)
		switch {
		case index >= 0 && c.Kind != syntax.DAG:
			return offset, index
		case !isSure:
		case step < 0 && (index < 0 || c.place.End > offset):
			offset, index = c.place.End, i
		case step > 0 && (index < 0 || c.place.Start < offset):
			offset, index = c.place.Start, i
		}
		if index >= 0 && c.Kind != syntax.DAG {
			break
		}
	}
	return offset, index
}

// isDescribed reports whether a NOT's match is within that of a doubtful neighbour which had that text already.
func (e *editor) isDescribed(not *check, place source.Span, before, after int) bool {
	for _, w := range e.written {
		if w.index > before && (after < 0 || w.index < after) && w.line == e.out.LineOf(place.Start) {
			count, _ := e.occurrences(not.Directive, w.witness, span(0, len(w.witness)))
			return count > 0
		}
	}
	return false
}

func (e *editor) occurrences(d *syntax.Directive, text string, within source.Span) (count int, last source.Span) {
	for within.Start <= within.End {
		place, found := e.matcher.Find(d, text, within)
		if !found {
			break
		}
		count, last, within.Start = count+1, place, max(place.End, place.Start+1)
	}
	return count, last
}

func (j *job) violated(d *syntax.Directive, place source.Span) *Error {
	line := j.out.LineOf(place.Start)
	refusal := refuse(d, "%s is violated by line %d of the output, `%s`; it states intent, so no update removes it or works around it",
		describe(d), line+1, abridge(strings.TrimSpace(j.out.Line(line))))
	refusal.ViolatesNot = true
	return refusal
}
