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
		case s.kept:
			kept++
		case lex.IsNumber(s.text) && lex.IsNumber(word):
			changes++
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
