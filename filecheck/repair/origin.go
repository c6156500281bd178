package repair

import (
	"slices"

	"github.com/relit-project/relit/filecheck/internal/source"
	"github.com/relit-project/relit/filecheck/repair/internal/output"
)

const (
	// maxDetour is the number of new lines over which a value is followed, as through a cast and a mask.
	maxDetour = 3
	// maxReach bounds the lines that are searched for them.
	maxReach = 2000
)

// findOrigins looks for the operands that a variable stood for, and that now come
// from a line with no check. That line needs one, or the operand would be tied to nothing.
func (e *editor) findOrigins(s *section) {
	clear(e.origins)
	var isChecked map[int]bool
	for _, c := range s.checks {
		if c.exact || !c.isPlaced() || len(c.uses) == 0 || c.block != nil && c.block.isDense {
			continue
		}
		if isChecked == nil {
			isChecked = s.checkedLines()
		}
		t := &tracer{editor: e, user: c, first: max(e.out.LineOf(s.within.Start), c.line-maxReach), isChecked: isChecked}
		e.operands(c, s, func(def *definition, value source.Span) {
			if !def.known || def.value != e.out.At(value) {
				t.trace(def, value)
			}
		})
	}
}

func (s *section) checkedLines() map[int]bool {
	lines := map[int]bool{}
	for _, c := range s.checks {
		lines[c.line] = true
	}
	return lines
}

// A tracer follows the operands of one check back through the output, as far as the line first.
type tracer struct {
	*editor
	user      *check
	first     int
	isChecked map[int]bool
}

// trace asks for a check on the line that defines a value, and on those by which it comes from the variable's own.
func (t *tracer) trace(def *definition, value source.Span) {
	mentions := t.out.Mentions(t.user.line)
	i := slices.IndexFunc(mentions, func(m output.Mention) bool { return m.Name.End == value.End })
	if i < 0 {
		return
	}
	if line := t.origin(mentions[i]); line >= 0 {
		t.origins[line] = t.user
		t.leadsTo(def, line, maxDetour)
	}
}

// leadsTo reports whether a line depends on a variable's value within some steps, and asks for checks along the way.
func (t *tracer) leadsTo(def *definition, line, steps int) bool {
	for _, m := range t.out.Mentions(line) {
		if def.known && t.out.At(m.Whole) == def.lead+def.value {
			return true
		}
		if steps <= 1 {
			continue
		}
		if before := t.origin(m); before >= 0 && t.leadsTo(def, before, steps-1) {
			t.origins[before] = t.user
			return true
		}
	}
	return false
}

// origin returns the earlier line that defines a value, or -1 if that has a check or the value a variable.
func (t *tracer) origin(m output.Mention) int {
	def := t.planned[t.out.At(m.Whole)]
	if def != nil && def.by.isPlaced() && def.by.index < t.user.index {
		return -1
	}
	line := t.out.Definition(m, t.first)
	if t.isChecked[line] {
		return -1
	}
	return line
}
