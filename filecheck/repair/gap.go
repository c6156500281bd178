package repair

import (
	"slices"
	"strconv"
	"strings"

	"github.com/relit-project/relit/filecheck/internal/syntax"
)

// bridge deals with the directives that are gone between the previous check and
// next, and with the lines that are new before next's. It reports whether a chain
// reaches that line.
func (e *editor) bridge(next *check, line int) (isTight bool) {
	gone, from := e.gone, e.line
	tail := 0
	for tail < len(gone) && gone[tail].isChained() && from >= 0 {
		tail++
	}
	isTight = next != nil && next.isChained() && tail == len(gone)
	if len(gone) == 0 && line <= from+1 && len(e.arrivals)+len(e.origins) == 0 {
		return isTight
	}
	isAnchored := tail > 0 && gone[0].Kind == syntax.Same && line > from && e.anchorRest(next)
	closed := e.closeGap(next, line, tail, isTight)
	if e.line == from && !e.isDense() && !e.rulesOut(gone, next) {
		closed = 0
	}
	e.fillGap(next, line)
	for i, c := range gone {
		e.release(c)
		c.at = max(from, 0) + 1
		switch {
		case e.isDense() && c.block == e.block:
			c.isClosed = true
			e.block.losses = append(e.block.losses, c)
		case e.isDense() && !isTight:
		case slices.ContainsFunc(gone[:i+1], isOnItsOwnLine):
			c.isClosed = i < closed
		default:
			c.isClosed = isAnchored // A chain says nothing of what else is on a line.
		}
	}
	// A line that takes the place of one in a chain rejects that one. Elsewhere the old output may have had both.
	isReplaced := e.line > from && (len(gone) == 0 || slices.ContainsFunc(gone[:tail], isOnItsOwnLine))
	if e.block != nil && (isAnchored || isReplaced || isTight && slices.ContainsFunc(gone, isOnItsOwnLine)) {
		e.block.isRecorded = true
	}
	e.gone = nil
	return isTight && e.line >= line-1
}

// rulesOut reports whether the chain that goes on with next would fail if the lines of some checks came back.
// It would not if it is about the rest of a line that has gone, or holds just as well on lines that come earlier.
func (e *editor) rulesOut(gone []*check, next *check) bool {
	var lines []string
	for _, c := range gone {
		if isOnItsOwnLine(c) {
			lines = append(lines, e.described(c))
		}
	}
	if len(lines) == 0 || next == nil || !next.isChained() {
		return true
	}
	if next.Kind == syntax.Same {
		return false
	}
	for c := next; c != nil && c.isChained(); c = e.following(c) {
		if c.Kind == syntax.Same {
			continue
		}
		if !c.exact || c.Kind == syntax.Empty || !e.load(c, settled) {
			return true
		}
		if _, found := e.matcher.Find(c.Directive, lines[0], span(0, len(lines[0]))); !found {
			return true
		}
		lines = append(lines[1:], e.out.Line(c.line))
	}
	return false
}

func isOnItsOwnLine(c *check) bool { return c.Kind != syntax.Same }

// closeGap draws a chain over the lines before next's if it can, and returns how
// many of the checks that are gone it closes over. The first tail of those are chained.
func (e *editor) closeGap(next *check, line, tail int, isTight bool) (closed int) {
	from := e.line
	switch {
	case e.isDense() && (!isTight || next.block == e.block):
		e.fillBlock(next, line)
	case isTight:
		e.addUpTo(line, next)
	case next != nil && next.isChained() && isOnItsOwnLine(next) && line == from+1 && from >= 0:
	case tail > 0 && e.replaceTail(e.gone[:tail], next, line):
		if !e.isAtEnd(e.line, line) {
			for _, c := range e.gone[:tail] {
				c.suspect("ends a chain, and its line may be gone rather than have become line " + strconv.Itoa(from+2) + " of the output")
			}
		}
		return tail
	case len(e.gone) == 1 && line == from+2 && e.mayHaveBecome(e.gone[0], from+1):
		e.addAs(from+1, syntax.Plain, e.gone[0].Prefix(), next) // A reviewer may want the one line that it can have meant.
		return 0
	default:
		return 0
	}
	return len(e.gone)
}

// mayHaveBecome reports whether a line could stand in for that of a plain check. A check of a value follows its uses instead.
func (e *editor) mayHaveBecome(c *check, line int) bool {
	return c.Kind == syntax.Plain && !c.moved && !e.out.IsBlank(line) && !strings.Contains(c.Pattern(), " = ")
}

func (e *editor) addUpTo(limit int, next *check) {
	for n := e.line + 1; n < limit; n = max(n, e.line) + 1 {
		e.add(n, next)
	}
}

// anchorRest writes a -SAME for the little that is left of a line that has lost its end.
func (e *editor) anchorRest(next *check) bool {
	const little = 2
	rest := span(e.pos, max(e.pos, e.out.End(e.line)))
	_, isThere := e.findOn(e.gone[0], e.line, e.out.Whole(e.line), settled)
	if isThere || len(e.out.WordsIn(rest).Places) > little && !e.isDense() {
		return false
	}
	d := new(draft)
	d.wildcard(e.regex("^"))
	e.spell(d, e.line, rest)
	d.wildcard(e.regex("$"))
	w, ok := e.take(d, syntax.Same, e.pos, e.line)
	if ok {
		e.insert(entry{wording: w, line: e.line}, next)
	}
	return ok
}

// replaceTail gives a chain whose last lines are gone the lines that now follow, and reports whether there are any.
func (e *editor) replaceTail(tail []*check, next *check, limit int) bool {
	from := e.line
	if f := e.out.Owners[from]; f != nil && from < f.End {
		limit = min(limit, f.End+1)
	}
	for _, c := range tail {
		n := e.line + 1
		if c.Kind == syntax.Same {
			continue
		}
		if n >= limit || e.out.StartsFunction(n) || e.out.IsNoise(n) || !e.add(n, next) || e.out.IsBlank(n) {
			break
		}
	}
	// A label with only a blank line after it has lost what it was there for.
	return e.line > from && (e.previous == nil || e.previous.Kind != syntax.Label || !e.out.IsBlank(from+1))
}

// isAtEnd reports whether nothing follows a line before a limit, a blank or the end of its function.
func (e *editor) isAtEnd(line, limit int) bool {
	n, f := line+1, e.out.Owners[line]
	return n >= limit || e.out.IsBlank(line) || e.out.IsBlank(n) || f != nil && n >= f.End
}

// fillGap adds what belongs in a gap that no chain covers: the directives that
// have moved there, those for the origins of operands, and the first ones of a prefix.
func (e *editor) fillGap(next *check, limit int) {
	first := e.line + 1
	fills := e.missing != "" && !e.followsNot(next)
	for fills && limit > first && e.out.IsBlank(limit-1) {
		limit--
	}
	for n := first; n < limit && (fills || len(e.arrivals)+len(e.origins) > 0); n = max(n, e.line) + 1 {
		kind := syntax.Plain
		if e.line >= first && e.line == n-1 {
			kind = syntax.Next
		}
		switch user := e.origins[n]; {
		case fills && !e.out.IsNoise(n) && (kind == syntax.Next || !e.out.IsBlank(n)), len(e.arrivals[n]) > 0:
			e.addAs(n, kind, e.missing, next)
		case user != nil && next != nil && next.Kind != syntax.DAG && !e.followsNot(next):
			e.addAs(n, syntax.Plain, user.Prefix(), next)
		}
	}
}

// followsNot reports whether there is a NOT between the previous check and next.
func (e *editor) followsNot(next *check) bool {
	start, end := 0, len(e.checks)
	if e.previous != nil {
		start = e.previous.index
	}
	if next != nil {
		end = next.index
	}
	return slices.ContainsFunc(e.checks[start:end], isNot)
}

func isNot(c *check) bool { return c.Kind == syntax.Not }
