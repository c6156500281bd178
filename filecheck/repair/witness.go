package repair

import (
	"slices"
	"strings"

	"github.com/relit-project/relit/filecheck/internal/source"
	"github.com/relit-project/relit/filecheck/internal/syntax"
	"github.com/relit-project/relit/filecheck/repair/internal/lex"
	"github.com/relit-project/relit/filecheck/repair/internal/output"
)

// findWitness rebuilds the line that the old pattern described. The old output is not at hand, so this stands in for it.
func (r *rewriting) findWitness() {
	if r.file.Options.MatchFullLines {
		r.witness = r.oldText(r.steps)
	} else {
		r.witness = r.undo(0, len(r.steps))
	}
	r.changesLine = r.witness != r.out.At(r.wholeLine()) && r.witness != r.out.At(r.content(r.check.line))
}

// findHalfway undoes by itself each change that a pattern could fail to record: an
// end that is lost, and a variable that has given way. One that is recorded would hide it.
func (r *rewriting) findHalfway() {
	end := len(r.steps)
	for end > 0 && r.steps[end-1].isLeftOut() {
		end--
	}
	if slices.ContainsFunc(r.steps[end:], func(s step) bool { return s.isWord() }) && r.cover.End >= r.content(r.check.line).End {
		r.halfway = append(r.halfway, r.undo(end, len(r.steps)))
	}
	// Where every line has a check, so has the one that defines the new value.
	if r.isDense() {
		return
	}
	for i, s := range r.steps {
		if s.isUse() && !s.kept && !s.isLeftOut() && lex.CountWord(r.out.At(r.cover), r.oldText(r.steps[i:i+1])) == 0 {
			r.halfway = append(r.halfway, r.undo(i, i+1))
		}
	}
}

// undo returns the line with the steps from one index up to another as they were.
func (r *rewriting) undo(from, to int) string {
	start, end := r.steps[from].place.Start, r.steps[to-1].place.End
	if from == 0 && r.steps[from].isLeftOut() {
		start = r.cover.Start
	}
	if to == len(r.steps) && r.steps[to-1].isLeftOut() {
		end = r.cover.End
	}
	line := r.wholeLine()
	return r.out.Text[line.Start:max(line.Start, start)] + r.oldText(r.steps[from:to]) + r.out.Text[end:max(end, line.End)]
}

// searched returns as much of c's line as FileCheck would search. A -SAME begins where the previous match ends.
func (e *editor) searched(c *check, previousEnd int) source.Span {
	line := e.out.Whole(c.line)
	if c.now.kind == syntax.Same {
		line.Start = previousEnd
	}
	return line
}

func (r *rewriting) wholeLine() source.Span { return r.searched(r.check, r.within.Start) }

// replaced returns what a deleted check described, if a new line has just its place after the previous one.
func (e *editor) replaced(line int) (text string, ok bool) {
	if e.previous == nil {
		return "", false
	}
	i := line - e.previous.line - 1
	if i < 0 || i >= len(e.gone) {
		return "", false
	}
	return e.described(e.gone[i]), true
}

// described returns a text that a check which is gone would match.
func (e *editor) described(c *check) string {
	r, atoms := &rewriting{editor: e, check: c}, e.shapeOf(c).atoms
	for i := range atoms {
		r.steps = append(r.steps, step{atom: &atoms[i]})
	}
	return r.oldText(r.steps)
}

// matches returns how many of some lines a draft matches.
func (e *editor) matches(d *draft, lines ...string) (count int) {
	for _, line := range lines {
		if _, found := e.try(d, line, nil); found {
			count++
		}
	}
	return count
}

// oldText returns a text that some steps of the old pattern match, as like the line as can be.
func (r *rewriting) oldText(steps []step) string {
	var text strings.Builder
	for _, s := range steps {
		isLive := false
		if s.isUse() {
			_, isLive = r.live(s.def)
		}
		switch {
		case s.kept && !r.isSwapped(s) || s.isUse() && !isLive && !s.isLeftOut():
			text.WriteString(r.out.At(s.place))
		case s.isBlank() && !r.out.Strict:
			text.WriteByte(' ')
		case isLive:
			text.WriteString(s.raw + s.def.value)
		default:
			text.WriteString(s.raw + r.sample(s.atom))
		}
	}
	return text.String()
}

// isSwapped reports whether a capture covers the very value that a stale use in its pattern is for. Operands have changed places then.
func (r *rewriting) isSwapped(capture step) bool {
	// A register may hold two values on one line, so only those that the form knows count.
	isValue := func(m output.Mention) bool { return m.Whole == capture.place }
	return capture.defines() && slices.ContainsFunc(r.steps, func(s step) bool {
		if !s.isUse() || s.kept {
			return false
		}
		value, isLive := r.live(s.def)
		return isLive && s.raw+value == r.out.At(capture.place) && slices.ContainsFunc(r.out.Mentions(r.check.line), isValue)
	})
}

func (r *rewriting) sample(a *atom) string {
	if !a.isBlock() {
		return ""
	}
	for _, text := range [...]string{"987", "%987", "!987", "#987", "@old", "%old", "old", "9", ""} {
		if a.regex == nil || r.covers(a.regex, text) {
			return text
		}
	}
	return "?"
}
