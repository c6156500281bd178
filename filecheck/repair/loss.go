package repair

import (
	"slices"
	"strings"

	"github.com/relit-project/relit/filecheck/internal/syntax"
	"github.com/relit-project/relit/filecheck/repair/internal/form"
	"github.com/relit-project/relit/filecheck/repair/internal/lex"
)

// judgeLosses doubts each deletion that makes the test ask less.
func (e *editor) judgeLosses() {
	isRecorded := e.page.isGenerated && slices.ContainsFunc(e.blocks, func(b *block) bool { return b.isRecorded })
	for _, c := range e.checks {
		if !c.removed || c.hasArrived || c.isClosed && c.Kind != syntax.Label {
			continue
		}
		s := e.shapeOf(c)
		// A script lists every global that the functions mention, so the list follows from them.
		isListed := isRecorded && c.block == nil && len(s.telling) > 1 && (s.subject != nil || strings.HasPrefix(s.telling[0].text, "!"))
		didNothing := e.addedZero(c) || e.fellThrough(c.index) || e.fellThrough(c.index-1)
		if !isListed && !s.isOrphan() && !didNothing {
			c.suspect("would be deleted, and no chain would close over the gap")
		}
	}
}

// isOrphan reports whether a pattern describes a value, such as a loop's metadata, whose own line has
// gone beyond doubt. A line that stays and only loses the value is what a lost feature looks like.
func (s *shape) isOrphan() bool {
	if s.subject == nil || s.subject.def.isBound {
		return false
	}
	by := s.subject.def.by
	return by.removed && by.doubt == "" && isOnItsOwnLine(by)
}

// A shortcut is an edit that puts a known value in the place of the one that a deleted check stood for.
type shortcut struct {
	from *atom
	to   string
}

// noteShortcuts remembers the operands that a sure edit ties to other values.
func (r *rewriting) noteShortcuts() {
	for _, s := range r.steps {
		isCaptured := slices.ContainsFunc(r.parts, func(p part) bool { return p.def != nil && p.place.End == s.place.End })
		if !s.kept && !s.isLeftOut() && !isCaptured && (s.isUse() || lex.SigilOf(s.text) == '%') && r.check.doubt == "" {
			r.shortcuts[r.check.section] = append(r.shortcuts[r.check.section], shortcut{s.atom, r.out.At(s.place)})
		}
	}
}

// shortcutPast returns the value that the checks after c now have in the place of one of its atoms, or "".
func (e *editor) shortcutPast(c *check, result *atom) string {
	for _, s := range e.shortcuts[c.section] {
		if s.from.def == result.def && (result.def != nil || register(s.from.text) == result.text) {
			return s.to
		}
	}
	return ""
}

// register cuts the part off a name such as %2.sub_8bit.
func register(word string) string {
	if number, _, _ := strings.Cut(word, "."); lex.IsNumber(lex.Bare(number)) {
		return number
	}
	return word
}

// addedZero reports whether c's line did nothing, as an offset of zero does, and the checks
// of its result now ask for its operand. They reject the old output, and ask for no less.
func (e *editor) addedZero(c *check) bool {
	atoms := e.shapeOf(c).telling
	equals := slices.IndexFunc(atoms, func(a *atom) bool { return a.text == "=" })
	if equals < 1 || equals+1 == len(atoms) || !form.Neutral().MatchString(atoms[equals+1].text) {
		return false
	}
	operand := register(e.shortcutPast(c, atoms[0]))
	at := slices.IndexFunc(atoms, func(a *atom) bool {
		return operand != "" && (a.text == operand && !a.isBlock() || a.isUse() && a.text+a.def.value == operand)
	})
	if at <= equals {
		return false
	}
	isZero := func(a *atom) bool { return a.text == "0" }
	mayCount := func(a *atom) bool {
		return a.isBlock() || lex.SigilOf(a.text) == '%' || a.isSymbol || lex.IsNumber(a.text) && !isZero(a)
	}
	return slices.ContainsFunc(atoms[at+1:], isZero) && !slices.ContainsFunc(atoms[at+1:], mayCount)
}

// fellThrough reports whether the check at an index was for a jump, and the next for the label
// right after it. The code around them has closed up, and the label's other checks follow that.
func (e *editor) fellThrough(index int) bool {
	if index < 0 || index+1 == len(e.checks) || !e.checks[index].removed || !e.checks[index+1].removed {
		return false
	}
	jump := e.checks[index]
	words, label := e.shapeOf(jump).telling, e.shapeOf(e.checks[index+1]).telling
	if len(words) != 3 || words[0].text != "br" || len(label) < 2 || label[1].text != ":" {
		return false
	}
	before, after := e.neighbour(jump, -1), e.neighbour(jump, +1)
	isClosed := before != nil && after != nil && after.index == before.index+3 && e.out.Adjoin(before.line, after.line)
	return isClosed && e.shortcutPast(jump, words[2]) != ""
}

// onlyUnties reports whether all that the edit does is spell out values which a variable could have had.
func (r *rewriting) onlyUnties() bool {
	isUntied := func(s step) bool {
		if !s.isUse() || s.kept || s.isLeftOut() || s.def.by == nil || !s.def.by.exact || s.def.regex == nil {
			return false
		}
		value := strings.TrimPrefix(r.out.At(s.place), s.raw)
		isHeld := r.holderOf(r.out.At(s.place), r.check.line, s.sigil != '%') != nil
		return s.def.wanted != "" && !isHeld && r.covers(s.def.regex, value)
	}
	return !r.isRebuilt() && slices.ContainsFunc(r.steps, isUntied) &&
		!slices.ContainsFunc(r.steps, func(s step) bool { return !s.kept && !isUntied(s) })
}

// judgeUntied doubts a repair that does nothing else. It may be the capture that has
// changed and not its use, and then the new checks would hold on the old output too.
func (e *editor) judgeUntied() {
	edits := 0
	for _, n := range e.script {
		if n.check == nil || n.check.hasChanged() {
			edits++
		}
	}
	if edits > len(e.untied) || slices.ContainsFunc(e.checks, func(c *check) bool { return c.removed }) {
		return
	}
	for _, c := range e.untied {
		c.suspect("would no longer be tied to the directive that defines its variable, and it may be that one's line which has changed")
	}
}
