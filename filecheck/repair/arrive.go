package repair

import (
	"slices"
	"strings"

	"github.com/relit-project/relit/filecheck/internal/syntax"
)

// arrive writes a directive that has moved at its new place.
func (e *editor) arrive(c *check, kind syntax.Kind, next *check) {
	isInChain := next != nil && next.isChained() || e.isDense() && e.out.Owners[c.line] == e.block.Function
	switch {
	case c.Kind == syntax.Plain && !isInChain:
	case c.line == e.line:
		c.now.kind = syntax.Same
	case c.Kind != syntax.Empty || kind == syntax.Plain:
		c.now.kind = kind
	}
	c.now.pattern = e.page.pattern(c.Directive, e.out.Strict)
	// @LINE would mean something else on another line.
	if strings.Contains(c.Pattern(), "@LINE") || e.word(c, e.room(c)) != nil {
		return
	}
	c.hasArrived = true
	first := c.index
	for first > 0 && e.isCarried(e.checks[first-1]) {
		first--
	}
	for _, not := range e.checks[first:c.index] {
		not.removed, not.hasArrived, not.at = true, true, c.line
		not.now.pattern = e.page.pattern(not.Directive, e.out.Strict)
		e.insert(entry{wording: not.now, line: c.line, prefix: not.Prefix(), isFixed: true, model: not}, next)
	}
	if e.leavesNot(c) {
		c.suspect("would move away from the -NOT beside it")
	}
	if passed := e.passed(c, next); passed != nil && e.isVague(passed) {
		c.suspect("would change places with " + describe(passed.Directive) + ", whose own line may be gone")
	}
	if c.isChained() && c.now.kind == syntax.Plain {
		c.suspect("has moved out of its chain")
	}
	e.insert(entry{wording: c.now, line: c.line, prefix: c.Prefix(), isFixed: true, model: c, doubt: c.doubt}, next)
}

// passed returns the one check that c has changed places with on its way to the place before next, or nil.
func (e *editor) passed(c, next *check) *check {
	switch {
	case e.previous != nil && e.previous.index == c.index+1:
		return e.previous
	case next != nil && next.index == c.index-1:
		return next
	}
	return nil
}

// isVague reports whether a plain check matches in more than one place of its section, and nothing tells which it means.
func (e *editor) isVague(c *check) bool {
	within := e.section.within
	first, found := e.find(c, within, settled)
	if found {
		_, found = e.find(c, span(first.End, within.End), settled)
	}
	return found && c.Kind == syntax.Plain && !e.needsItsLine(c)
}

// leavesNot reports whether a NOT would guard other code, or another line, once c has moved.
func (e *editor) leavesNot(c *check) bool {
	next := e.following(c)
	isAmongGlobals := len(e.out.Functions) > 0 && e.out.Owners[c.line] == nil && (next == nil || !next.isChained())
	staysBehind := func(other *check) bool { return isNot(other) && !e.isCarried(other) }
	return !isAmongGlobals && slices.ContainsFunc(e.checks[max(0, c.index-1):min(len(e.checks), c.index+2)], staysBehind)
}

// isCarried reports whether a check is a -NOT for part of a line whose checks have moved. It goes with them.
func (j *job) isCarried(c *check) bool {
	if c.Kind != syntax.Not || strings.Contains(c.Pattern(), "@LINE") {
		return false
	}
	next := j.following(c)
	return next != nil && next.moved && next.Kind == syntax.Same && j.followsMoved(next)
}
