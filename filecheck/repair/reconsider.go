package repair

import (
	"slices"
	"strings"

	"github.com/relit-project/relit/filecheck/internal/syntax"
	"github.com/relit-project/relit/filecheck/repair/internal/lex"
)

// reconsider goes over the checks that likeness serves badly. One word is half
// like any line, and a long pattern may lose most of itself and mean the same line.
func (j *job) reconsider(s *section) {
	if j.isLarge(s) {
		return
	}
	hasMoved := s.movedLines()
	for _, c := range s.checks {
		isLost := c.Kind == syntax.Next && !c.isPlaced()
		if c.exact || c.moved || c.Kind != syntax.Plain && !isLost || c.Count > 1 || j.isBesideGroup(c, c) {
			continue
		}
		lines := slices.DeleteFunc(j.linesInReach(c, s), func(n int) bool { return hasMoved[n] })
		if isLost && len(lines) != 1 {
			continue
		}
		if c.isPlaced() && len(lines) > 1 && j.isGuess(c, s) {
			c.line = -1
			j.assign(c, nil)
		}
		j.followMarks(c, s, lines)
	}
}

// linesInReach returns the lines between those of c's neighbours, in the function that c is in.
func (j *job) linesInReach(c *check, s *section) (lines []int) {
	first, last := j.out.LineOf(s.within.Start), j.out.LineOf(s.within.End)
	before, after := j.neighbour(c, -1), j.neighbour(c, +1)
	if before != nil {
		first = j.out.LineOf(before.place.End) + 1
	}
	if after != nil {
		last = after.line - 1
	}
	for n := first; n <= last; n++ {
		if !j.out.IsBlank(n) && j.isAtHome(n, before, after) {
			lines = append(lines, n)
		}
	}
	return lines
}

// isGuess reports whether c's line does something else and has none of its names, with no chain
// or use to speak for it. A new opcode before the same operands is no guess.
func (j *job) isGuess(c *check, s *section) bool {
	next := j.following(c)
	if next != nil && next.isChained() && next.isPlaced() || j.isConfirmed(c) {
		return false
	}
	l, _ := j.compareOn(c, c.line, s.within, settled, 1)
	var isOtherOpcode, hasOtherOperands bool
	for i, place := range l.covered {
		a := c.shape.telling[i]
		value, known, _ := a.expects(settled)
		switch cost := a.cost(j.out.Folded[place.Start:place.End], value, known); {
		case a.isOpcode:
			isOtherOpcode = cost > respelled*a.weight
			hasOtherOperands = hasOtherOperands || a.isAlone
		case cost == 0 && (known || a.isName()):
			return false
		case cost > respelled*a.weight && a.isWord() && !a.wide:
			hasOtherOperands = true
		}
	}
	return isOtherOpcode && hasOtherOperands
}

// isConfirmed reports whether a later check that holds uses the result which c captures.
func (j *job) isConfirmed(c *check) bool {
	const near = 200
	result := &j.shapeOf(c).atoms[0]
	if !result.defines() || result.def.uses == 0 {
		return false
	}
	return slices.ContainsFunc(j.checks[c.index+1:min(len(j.checks), c.index+near)], func(user *check) bool {
		return user.exact && slices.ContainsFunc(user.uses, func(u reference) bool { return u.def == result.def })
	})
}

// followMarks looks for the one of some lines that has all of c's marks. If c has no line, it gets that one.
func (j *job) followMarks(c *check, s *section, lines []int) {
	marks, weight := j.marksOf(c)
	lines = slices.DeleteFunc(lines, func(n int) bool { return !hasInOrder(j.out.Line(n), marks) })
	if len(marks) == 0 || len(lines) != 1 {
		return
	}
	if !c.isPlaced() {
		if p, ok := j.measure(c, lines[0], s.within, settled, 1); ok {
			j.put(c, p.place, p.exact, p.values)
		}
	}
	c.isMarked = c.line == lines[0] && weight >= 2
}

// marksOf returns the words that say which line a pattern is about: its opcode, its names and
// its place in the source. Their weight is 2 or more if they are too many to be on a line by chance.
func (j *job) marksOf(c *check) (marks []string, weight int) {
	if !j.load(c, settled) {
		return nil, 0
	}
	for _, a := range j.shapeOf(c).telling {
		switch {
		case a.isUse():
			marks, weight = append(marks, a.raw+a.def.value), weight+1
		case a.isBlock() && strings.Contains(c.Text(a.piece), "@LINE"):
			line, _ := j.matcher.Value(c.Directive, a.piece)
			marks, weight = append(marks, a.raw+line), weight+2
		case a.isBlock():
		case a.isSymbol || lex.SigilOf(a.text) == '%':
			marks, weight = append(marks, a.raw), weight+1
		case a.isOpcode:
			marks = append(marks, a.raw)
		}
	}
	return marks, weight
}

// hasInOrder reports whether a line has some whole words, one after another.
func hasInOrder(line string, words []string) bool {
	for _, word := range words {
		at := lex.IndexWord(line, word)
		if at < 0 {
			return false
		}
		line = line[at+len(word):]
	}
	return true
}
