package repair

import (
	"slices"
	"strings"

	"github.com/relit-project/relit/filecheck/internal/source"
	"github.com/relit-project/relit/filecheck/internal/syntax"
	"github.com/relit-project/relit/filecheck/repair/internal/lex"
)

// findMoved looks out of order for the directives that do not hold in order, and
// reports whether it finds any. One has moved if a single line of its section is
// all that it asks for, and no other directive holds on that line.
func (j *job) findMoved(s *section) (found bool) {
	// A pattern of less weight than telling, such as "br label", may well match by chance.
	const near, telling = 0.3, 5
	first, last := j.out.LineOf(s.within.Start), j.out.LineOf(s.within.End)
	budget := maxCells
	var claimed map[int]bool
	for _, c := range s.checks {
		followsMoved := j.followsMoved(c)
		if c.exact && !followsMoved || c.moved || budget < 0 || c.isPlaced() && c.Kind != syntax.Plain && j.isLarge(s) {
			continue
		}
		if claimed == nil {
			claimed = j.claimedLines(s)
		}
		if c.isPlaced() && j.isLarge(s) {
			c.elsewhere = j.unclaimedMatch(c, s.within, claimed) + 1
			continue
		}
		from, to := first, last
		switch {
		case followsMoved:
			from = j.preceding(c).line
			if c.Kind != syntax.Same {
				from = min(last, from+1)
			}
			to = from
			delete(claimed, from)
		case c.Kind == syntax.Next && !c.isPlaced():
		case c.Kind != syntax.Plain || c.Count > 1 || c.isPlaced() && j.asksOnlyFor(c, c.line, s.within):
			continue
		}
		budget -= to - from
		var lines []int
		isVague := false
		for n := from; n <= to && len(lines) < 2; n++ {
			switch {
			case !j.asksOnlyFor(c, n, s.within) || !j.isAtHome(n, j.neighbour(c, -1), j.neighbour(c, +1)):
			case !followsMoved && (!j.takesItsChain(c, n, s.within) || c.isChained() && !s.isInChain(n)):
			case claimed[n]:
				isVague = j.shapeOf(c).weight < telling
			default:
				lines = append(lines, n)
			}
		}
		if len(lines) > 1 && j.shapeOf(c).weight >= telling {
			c.elsewhere = lines[0] + 1
		}
		if len(lines) != 1 || isVague {
			continue
		}
		own, isNear := j.measure(c, max(0, c.line), s.within, settled, near)
		if isNear && c.isPlaced() && !c.isChained() && own.distance > 0 && j.differsInNumbers(c, s.within) {
			c.elsewhere = lines[0] + 1
		} else if p, ok := j.measure(c, lines[0], s.within, settled, related); ok {
			claimed[lines[0]], c.moved, found = true, true, true
			j.put(c, p.place, p.exact, p.values)
		}
	}
	return found
}

// followsMoved reports whether c is chained to a check that has moved. A -NOT between them is no obstacle if it is about the same line.
func (j *job) followsMoved(c *check) bool {
	if !c.isChained() {
		return false
	}
	before := j.preceding(c)
	return before != nil && before.moved && (before.index == c.index-1 || c.Kind == syntax.Same)
}

// putBack takes the mark off those checks that only seemed to have moved, because others that have were in their way.
func (j *job) putBack(s *section) {
	for i := 0; i < len(s.checks); i++ {
		if !s.checks[i].moved || s.checks[i].Kind != syntax.Plain {
			continue
		}
		head, last := s.checks[i], s.checks[i]
		for next := j.following(last); next != nil && next.moved && j.followsMoved(next); next = j.following(last) {
			last = next
		}
		unit := s.checks[i:][:last.index-head.index+1]
		before, after := j.neighbour(head, -1), j.neighbour(last, +1)
		isInOrder := (before == nil || before.line < head.line) && (after == nil || last.line < after.line) && !j.isBesideGroup(head, last)
		for _, c := range unit {
			c.moved = c.moved && !isInOrder
		}
		i += len(unit) - 1
	}
}

// isBesideGroup reports whether a -DAG, which has no fixed place in the order, stands next to some checks.
func (j *job) isBesideGroup(first, last *check) bool {
	before, after := j.preceding(first), j.following(last)
	return before != nil && before.Kind == syntax.DAG || after != nil && after.Kind == syntax.DAG
}

// unclaimedMatch returns a line on which a check holds and no other does, or -1. It is the quick way to notice that one may have moved.
func (j *job) unclaimedMatch(c *check, within source.Span, claimed map[int]bool) int {
	for {
		place, found := j.find(c, within, settled)
		if !found {
			return -1
		}
		line := j.out.LineOf(place.Start)
		if !claimed[line] {
			return line
		}
		within.Start = j.out.End(line) + 1
	}
}

// isInChain reports whether a line lies between two that a chain joins.
func (s *section) isInChain(line int) bool {
	i := slices.IndexFunc(s.checks, func(c *check) bool { return c.line > line && !c.moved })
	return i >= 0 && s.checks[i].isChained()
}

// takesItsChain reports whether the directive that is chained to c would hold too if c were on a line, or does not hold now.
func (j *job) takesItsChain(c *check, line int, within source.Span) bool {
	next := j.following(c)
	if !c.isPlaced() || next == nil || !next.isChained() || !next.exact {
		return true
	}
	if next.Kind != syntax.Same {
		line++
	}
	return line < j.out.Count() && j.asksOnlyFor(next, line, within)
}

// differsInNumbers reports whether c's line has all its words but numbers.
func (j *job) differsInNumbers(c *check, within source.Span) bool {
	l, _ := j.compareOn(c, c.line, within, settled, 1)
	for i, place := range l.covered {
		if a := c.shape.telling[i]; !a.isBlock() && !lex.IsNumber(a.text) && !strings.Contains(j.out.Folded[place.Start:place.End], a.text) {
			return false
		}
	}
	return true
}

// movedLines returns the lines of the checks that have moved.
func (s *section) movedLines() map[int]bool {
	moved := map[int]bool{}
	for _, c := range s.checks {
		if c.moved {
			moved[c.line] = true
		}
	}
	return moved
}

func (j *job) claimedLines(s *section) map[int]bool {
	claimed := map[int]bool{}
	for _, c := range s.checks {
		if c.exact || c.moved {
			claimed[c.line] = true
		}
	}
	return claimed
}

// asksOnlyFor reports whether c matches on a line, or would if all its variables had values.
func (j *job) asksOnlyFor(c *check, line int, within source.Span) bool {
	if j.load(c, settled) {
		_, found := j.findOn(c, line, within, settled)
		return found
	}
	_, found := j.compareOn(c, line, within, settled, 0.02)
	return found
}

// isAtHome reports whether a line is in no function, or in that of one of a check's neighbours.
func (j *job) isAtHome(line int, before, after *check) bool {
	owner := j.out.Owners[line]
	return owner == nil || line != owner.First && (before != nil && j.out.Owners[before.line] == owner ||
		after != nil && j.out.Owners[after.line] == owner && after.line != owner.First)
}
