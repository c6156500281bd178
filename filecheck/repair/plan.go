package repair

import (
	"slices"
	"strings"

	"github.com/relit-project/relit/filecheck/internal/match"
	"github.com/relit-project/relit/filecheck/internal/source"
	"github.com/relit-project/relit/filecheck/internal/syntax"
	"github.com/relit-project/relit/filecheck/repair/internal/lex"
)

// A section is the checks between two labels that hold, with the output between those.
type section struct {
	// label starts the section, unless it is the first.
	label  *check
	checks []*check
	within source.Span
	// locals holds the named values in that output, by the names that variables would have for them.
	locals map[string]string
}

// plan decides which line of the output each directive is meant for.
func (j *job) plan() *Error {
	everything := span(0, len(j.out.Text))
	labels := slices.DeleteFunc(slices.Clone(j.checks), func(c *check) bool { return c.Kind != syntax.Label })
	if all := (&section{checks: labels, within: everything}); !j.follow(all) {
		j.align(all)
	}
	j.sections = []*section{{within: everything}}
	first := 0
	for _, c := range labels {
		if c.exact {
			last := j.sections[len(j.sections)-1]
			last.checks, last.within.End = j.checks[first:c.index], c.place.Start
			j.sections, first = append(j.sections, &section{label: c, within: span(c.place.End, everything.End)}), c.index+1
		}
	}
	j.sections[len(j.sections)-1].checks = j.checks[first:]
	for _, s := range j.sections {
		if j.follow(s) {
			continue
		}
		// What a moved directive captures tells where others belong.
		j.align(s)
		for round := 0; round < 4 && j.findMoved(s); round++ {
			j.align(s)
		}
		j.putBack(s)
		j.reconsider(s)
		j.listenToUses(s)
		for _, c := range s.checks {
			if err := j.diagnose(c); err != nil {
				return err
			}
		}
	}
	return nil
}

// namesake returns the value in a section that a variable is named after, or "".
func (j *job) namesake(s *section, def *definition) string {
	if s.locals == nil {
		s.locals = map[string]string{}
		for n := j.out.LineOf(s.within.Start); n <= j.out.LineOf(s.within.End) && !j.isLarge(s); n++ {
			for _, m := range j.out.Mentions(n) {
				if name := lex.VariableName(j.out.At(m.Name)); name != "" && m.Whole.Start < m.Name.Start {
					s.locals[name] = j.out.At(m.Whole)
				}
			}
		}
	}
	// A script calls an unnamed value TMP1, though another may be called %tmp1.
	if strings.HasPrefix(def.name, "TMP") {
		return ""
	}
	return s.locals[strings.ToUpper(def.name)]
}

// rows cuts checks into those that are placed in one step: a positive directive, or a group of DAGs.
func rows(checks []*check) [][]*check {
	list := make([][]*check, 0, len(checks))
	for i, c := range checks {
		switch {
		case c.Kind == syntax.Not:
		case c.Kind == syntax.DAG && i > 0 && checks[i-1].Kind == syntax.DAG:
			list[len(list)-1] = checks[i-len(list[len(list)-1]) : i+1]
		default:
			list = append(list, checks[i:i+1])
		}
	}
	return list
}

// follow gives a section FileCheck's own matches, and reports whether all its checks have one.
func (j *job) follow(s *section) bool {
	rest := s.within
	for _, row := range rows(s.checks) {
		c := row[0]
		var found bool
		switch line := j.out.LineOf(rest.Start); c.Kind {
		case syntax.DAG:
			group := j.group(row, rest)
			for _, c := range row {
				place, found := j.claim(group, c, settled)
				if !found {
					return false
				}
				j.put(c, place, true, j.captured(c))
				rest.Start = max(rest.Start, place.End)
			}
			continue
		case syntax.Same:
			c.place, found = j.findOn(c, line, rest, settled)
		case syntax.Next, syntax.Empty:
			if line+1 == j.out.Count() {
				return false
			}
			c.place, found = j.findOn(c, line+1, rest, settled)
		default:
			c.place, found = j.find(c, rest, settled)
		}
		if !found || j.repeat(c, &c.place, rest.End, settled) < c.Count {
			return false
		}
		j.put(c, c.place, true, j.captured(c))
		rest.Start = c.place.End
	}
	return true
}

// repeat extends the first match of a -COUNT over the others before end, and returns how many there are.
func (j *job) repeat(c *check, place *source.Span, end int, valueOf valuer) int32 {
	last := *place
	for count := int32(1); count < c.Count; count++ {
		next, found := j.find(c, span(last.End, end), valueOf)
		if !found {
			j.find(c, last, valueOf) // The captures are those of the last match.
			return count
		}
		if next.End == last.End {
			break
		}
		last, place.End = next, next.End
	}
	return c.Count
}

func (j *job) put(c *check, place source.Span, exact bool, values []source.Span) {
	c.line, c.place, c.exact = j.out.LineOf(place.Start), place, exact
	j.assign(c, values)
}

func (j *job) group(row []*check, within source.Span) *match.Group {
	group := new(match.Group)
	group.Reset(j.matcher, j.file.Directives[row[0].index:][:len(row)], j.out.Text, within)
	return group
}

// claim returns FileCheck's match for a DAG.
func (j *job) claim(group *match.Group, c *check, valueOf valuer) (source.Span, bool) {
	if !j.load(c, valueOf) {
		return source.Span{}, false
	}
	return group.Take(c.Directive, func(d *syntax.Directive, within source.Span) (source.Span, bool) {
		return j.matcher.Find(d, j.out.Text, within)
	}, nil)
}

// listenToUses notes the value that each definition would need for its first stale
// use to hold, and reports whether a definition that has a place has another.
func (j *job) listenToUses(s *section) (disagrees bool) {
	for _, c := range slices.Backward(s.checks) {
		if !c.isPlaced() || len(c.uses) == 0 {
			continue
		}
		if c.exact {
			for _, r := range c.uses {
				r.def.wanted = ""
			}
			continue
		}
		j.operands(c, s, func(def *definition, value source.Span) {
			def.wanted = j.out.At(value)
			if def.known && def.wanted == def.value {
				def.wanted = ""
			}
			disagrees = disagrees || def.known && def.wanted != ""
		})
	}
	return disagrees
}

// operands yields what stands on a stale check's line in the place of each variable that it uses.
func (j *job) operands(c *check, s *section, yield func(*definition, source.Span)) {
	l, _ := j.compareOn(c, c.line, s.within, settled, 1)
	if l.covered != nil {
		j.values(c, l, (*atom).isUse, yield)
	}
}

// neighbour returns the nearest check before or after c that has kept its order, or nil.
func (j *job) neighbour(c *check, step int) *check {
	for i := c.index + step; i >= 0 && i < len(j.checks); i += step {
		if other := j.checks[i]; other.isPlaced() && !other.moved && other.Kind != syntax.DAG {
			return other
		}
	}
	return nil
}

// following returns the next check that is positive, or nil.
func (j *job) following(c *check) *check {
	for _, next := range j.checks[c.index+1:] {
		if next.Kind != syntax.Not {
			return next
		}
	}
	return nil
}

// preceding returns the last check before c that is positive, or nil.
func (j *job) preceding(c *check) *check {
	for _, before := range slices.Backward(j.checks[:c.index]) {
		if before.Kind != syntax.Not {
			return before
		}
	}
	return nil
}
