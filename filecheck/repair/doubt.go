package repair

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/relit-project/relit/filecheck/internal/syntax"
	"github.com/relit-project/relit/filecheck/repair/internal/lex"
	"github.com/relit-project/relit/filecheck/repair/internal/output"
)

// rivalry returns how much further from a pattern a line may be than the one chosen, and still be as likely.
func (s *shape) rivalry() float32 { return 0.19 / s.weight }

// suspect gives c a doubt, which goes on from its text, unless it has one or that is empty.
func (c *check) suspect(doubt string) {
	if c.doubt == "" && doubt != "" {
		c.doubt = describe(c.Directive) + " " + doubt
	}
}

// judge returns the doubt about a rewriting, or "".
func (r *rewriting) judge() string {
	c, f := r.check, r.out.Owners[r.check.line]
	switch home := r.home(); {
	case r.out.StartsFunction(c.line) && slices.ContainsFunc(r.steps, r.retargets):
		return "would be about the function " + f.Name + " instead"
	case r.isWeak && c.Kind == syntax.Label && r.out.StartsFunction(c.line) && r.cover.End == f.NameAt.End:
		return "" // The rest of its line belongs to a -SAME.
	case r.isWeak && r.isDense():
		r.block.losses = append(r.block.losses, c)
		return ""
	case r.isWeak:
		return "would ask for less, and still match what it described"
	case !r.changesLine:
		return ""
	case r.isDense():
		r.block.isRecorded = true
		return ""
	case r.missed > 0:
		return "would take any value for an operand that it now ties to one"
	case home != nil && f != nil && f != home && !r.out.StartsFunction(c.line) && !c.isChained():
		return "would be pointed at a line of the function " + f.Name
	case c.isForLabel() && r.steps[len(r.steps)-1].isLeftOut() && !c.isChained():
		return "would match a mention of the label, not the label itself"
	case r.isLooseEnd():
		return r.judgeLikeness()
	case r.isPinned():
		return ""
	case r.headsChain():
		// Had its own line gone, the chain would hold just as well after the line before.
		return cmp.Or(r.judgeNames(), r.judgeLikeness())
	case slices.ContainsFunc(r.steps, r.losesItsUses):
		return "would capture another value than the one that its uses have"
	case c.elsewhere > 0:
		return fmt.Sprintf("could have changed, or have moved to line %d of the output", c.elsewhere)
	}
	if doubt := cmp.Or(r.judgeNames(), r.judgeLikeness()); doubt != "" {
		return doubt
	}
	if line := r.rival(); line >= 0 && !c.isMarked && !r.isInStep() {
		return fmt.Sprintf("could mean line %d of the output as well as line %d", line+1, c.line+1)
	}
	return ""
}

// retargets reports whether a step on the first line of a function gives up the name of another.
func (r *rewriting) retargets(s step) bool {
	f := r.out.Owners[r.check.line]
	switch {
	case s.kept || s.isBlock() || !lex.IsWord(s.text):
		return false
	case s.isLeftOut():
		return s.text[0] == '@'
	}
	stem, _, _ := strings.Cut(lex.Bare(s.raw), ".")
	isDerived := stem != lex.Bare(s.raw) && r.page.code().Mentions(stem) > 0 && r.page.code().Mentions(f.Name) == 0
	return s.place.Start < f.NameAt.End && f.NameAt.Start < s.place.End && (isDerived || !r.isRenamed(s.raw, r.out.At(s.place)))
}

// home returns the function that the checks before this one are in, if one of them starts it.
func (r *rewriting) home() *output.Function {
	if len(r.out.Functions) == 0 || r.previous == nil || !r.previous.isPlaced() {
		return nil
	}
	f := r.out.Owners[r.previous.line]
	if r.entered != f {
		return nil
	}
	return f
}

// isPinned reports whether something besides likeness says which line the check
// means: a chain, or a variable that names what the line defines.
func (r *rewriting) isPinned() bool {
	c := r.check
	if c.isChained() && c.now.kind != syntax.Plain {
		return true
	}
	return slices.ContainsFunc(r.steps, func(s step) bool { return s.atom == c.shape.subject && s.kept })
}

// losesItsUses reports whether a step is a capture whose uses are about something else now.
func (r *rewriting) losesItsUses(s step) bool {
	return s.defines() && !s.isLeftOut() && s.def.wanted != "" && !strings.HasSuffix(r.out.At(s.place), s.def.wanted)
}

// headsChain reports whether a chain that holds follows on from the check's line.
func (r *rewriting) headsChain() bool {
	c := r.check
	for next, line := r.following(c), c.line; next != nil && next.isChained() && next.isPlaced() && !next.moved && next.line <= line+1; {
		if next.exact {
			return true
		}
		next, line = r.following(next), next.line
	}
	return false
}

// isLooseEnd reports whether the check ends a chain in mid-stream. If its line were gone, the next would be in its place.
func (r *rewriting) isLooseEnd() bool {
	c, next := r.check, r.following(r.check)
	if c.now.kind != syntax.Next || next != nil && next.isChained() {
		return false
	}
	limit := r.out.Count() - 1
	if after := r.neighbour(c, +1); after != nil {
		limit = after.line
	}
	return !r.isAtEnd(c.line, limit)
}

// judgeNames returns a doubt if the pattern loses a word that says what it is about, or "".
func (r *rewriting) judgeNames() string {
	for _, s := range r.steps {
		word := r.out.At(s.place)
		isRespelled := lex.IsRespelled(s.text, word)
		switch {
		case s.text == "=" && s.isLeftOut() && !strings.Contains(r.out.Line(r.check.line), "=") && r.steps[0].isBlock() && !r.steps[0].wide:
			return "would no longer look for a definition"
		case !s.isWord() || s.kept || s.isBlock():
		case r.isSubject(s):
			if !r.isRenamed(s.raw, word) {
				return "would no longer look for " + s.raw
			}
		case s.isOpcode && (s.isLeftOut() || (r.isInUse(s.raw) || r.leavesHome() || r.isRebuilt()) && !isRespelled) && !r.keepsItsUses() && !r.isNamed():
			return "would no longer look for " + s.raw
		case s.text[0] == '%' && !s.isLeftOut() && !lex.IsNumber(s.text[1:]) && !isRespelled && r.isInOutput(s.raw):
			return "would be about " + word + ", though " + s.raw + " is still there"
		}
	}
	return ""
}

// isSubject reports whether a word says what the pattern is about: it is a symbol, a
// name from the test's code, or all that the pattern has.
func (r *rewriting) isSubject(s step) bool {
	// One word may give way to another on the only line there is, if that has no more to say.
	line := r.out.At(r.out.Content(r.check.line))
	isInItsPlace := r.isOnlyLine() && !strings.ContainsAny(line, lex.Blanks)
	if s.isAlone && !lex.IsNumber(s.text) && !isInItsPlace {
		return true
	}
	return s.isSymbol || s.isQuoted && r.page.code().Mentions(s.raw) > 0 || len(r.page.code().Definitions(s.raw, nil)) > 0
}

// judgeLikeness returns a doubt if too little of the pattern is left, or "". One word for another is never too much.
func (r *rewriting) judgeLikeness() string {
	var lost, total float32
	kept, changes := 0, 0
	for _, s := range r.steps {
		total += s.weight
		word := r.out.At(s.place)
		switch {
		case s.isBlank() || s.isBlock() && !s.kept:
		case !s.isWord():
			if s.isLeftOut() {
				changes++
			}
		case s.kept || lex.IsNumber(s.text) && lex.IsNumber(word):
			kept++
		case lex.IsRespelled(s.text, word):
			kept, changes = kept+1, changes+1
		case s.isLeftOut() && lex.IsNumber(s.text):
			lost, changes = lost+s.weight/2, changes+1
		case s.isLeftOut():
			lost, changes = lost+s.weight/2, changes+2
		default:
			lost, changes = lost+s.weight, changes+1
		}
	}
	if lost > 0 && changes > 1 && (lost > total/3 || kept < 2) && !r.keepsItsUses() && !r.check.isMarked {
		return fmt.Sprintf("is only somewhat like line %d of the output", r.check.line+1)
	}
	return ""
}

// isOnlyLine reports whether the check's neighbours leave it no other line.
func (r *rewriting) isOnlyLine() bool {
	next := r.out.Count() - 1
	if c := r.neighbour(r.check, +1); c != nil {
		next = c.line
	}
	return r.followsOn() && (r.check.line >= next || r.out.Adjoin(r.check.line, next))
}

// followsOn reports whether the check's line is the first after the last match.
func (r *rewriting) followsOn() bool {
	return r.line < 0 && r.check.line == 0 || r.line >= 0 && r.out.Adjoin(r.line, r.check.line)
}

// isInStep reports whether the checks before this one go line by line, and it carries on with the next.
func (r *rewriting) isInStep() bool {
	const enough = 4
	for c, steps := r.check, 0; steps < enough; steps++ {
		before := r.neighbour(c, -1)
		if before == nil || before.index != c.index-1 || !r.out.Adjoin(before.line, c.line) {
			return false
		}
		c = before
	}
	return true
}

// keepsItsUses reports whether the pattern still captures its result, and a use of that holds.
func (r *rewriting) keepsItsUses() bool { return r.steps[0].kept && r.isConfirmed(r.check) }

// leavesHome reports whether a check for a symbol has followed it out of its function, as from a call to a declaration.
func (r *rewriting) leavesHome() bool {
	home := r.home()
	return home != nil && r.out.Owners[r.check.line] != home && slices.ContainsFunc(r.steps, func(s step) bool { return s.isSymbol })
}

// isNamed reports whether only the opcode changes, and the pattern has a name that no other line of the function has.
func (r *rewriting) isNamed() bool {
	f := r.out.Owners[r.check.line]
	if f == nil || f.First == r.check.line || r.isRebuilt() || slices.ContainsFunc(r.steps, func(s step) bool { return !s.kept && !s.isOpcode }) {
		return false
	}
	body := r.out.Text[r.out.Start(f.Body):r.out.Start(max(f.Body, f.End))]
	return slices.ContainsFunc(r.steps, func(s step) bool { return s.kept && s.isName() && lex.CountWord(body, s.raw) == 1 })
}

// isInUse reports whether a word still means something: the test's own code or the output has it.
func (r *rewriting) isInUse(word string) bool {
	return r.page.code().Mentions(word) > 0 || r.isInOutput(word)
}

func (r *rewriting) isInOutput(word string) bool { return lex.CountWord(r.out.Text, word) > 0 }

// isRenamed reports whether a symbol is the same thing under a new name. The old
// name must be gone everywhere, and the new one be in the test's code or much like it.
func (r *rewriting) isRenamed(old, new string) bool {
	if new == "" || r.isInUse(old) {
		return false
	}
	oldParts, newParts := strings.Split(old, "."), strings.Split(new, ".")
	differing := 0
	for i := 0; i < len(oldParts) && len(oldParts) == len(newParts); i++ {
		if oldParts[i] != newParts[i] {
			differing++
		}
	}
	// No one renames what the compiler or its runtime provides. A call of that has gone, and another is left.
	isTheAuthors := !strings.HasPrefix(lex.Bare(old), "_") && len(oldParts) == 1
	return isTheAuthors && r.page.code().Mentions(new) > 0 || lex.IsRespelled(lex.Bare(old), lex.Bare(new)) || len(oldParts) > 2 && differing == 1
}

// rival returns another line that the check could mean, and that the new pattern does not match, or -1.
func (r *rewriting) rival() int {
	c := r.check
	own, _ := r.compare(c, r.out.WordsIn(r.within), r.live, 1)
	if c.Kind != syntax.DAG {
		first, last := r.line+1, r.out.LineOf(r.section.within.End)
		if next := r.neighbour(c, +1); next != nil {
			last = min(last, next.line-1)
		}
		for n := max(first, c.line-maxRivals); n <= min(last, c.line+maxRivals); n++ {
			isElsewhere := r.out.Owners[n] != r.out.Owners[c.line] && r.home() != nil && !r.out.StartsFunction(c.line)
			if r.out.StartsFunction(c.line) && !r.out.StartsFunction(n) {
				continue
			}
			if n < c.line || n > r.out.LineOf(c.place.End) && !isElsewhere {
				r.rivals = append(r.rivals, vacancy{r.out.Whole(n), n, r.out.WordsAt(n, r.out.Whole(n))})
			}
		}
	}
	rivalry := c.shape.rivalry()
	for _, v := range r.rivals {
		if l, ok := r.compare(c, v.words, r.live, own.distance+rivalry); ok && l.distance <= own.distance+rivalry {
			if _, same := r.try(r.draft, r.out.At(v.Span), nil); !same {
				return v.line
			}
		}
	}
	return -1
}

// maxRivals bounds the lines on each side that are searched for a rival.
const maxRivals = 5000
