package repair

import (
	"slices"
	"strings"

	"github.com/relit-project/relit/filecheck/internal/source"
	"github.com/relit-project/relit/filecheck/internal/syntax"
	"github.com/relit-project/relit/filecheck/repair/internal/lex"
)

// A step is what becomes of one atom. It is kept, or replaced by the word at
// place, or left out, and then place is empty.
type step struct {
	*atom
	place source.Span
	kept  bool
}

func (s step) isLeftOut() bool { return !s.kept && s.place.Start == s.place.End }

// The costs of an edit to a pattern. To add words is cheap and to lose them is
// dear, so that a pattern is never cut down to fit.
const (
	costOpen        = 0.3
	costAddWord     = 0.1
	costAddMark     = 0.03
	costLoseWord    = 1
	costLoseMark    = 0.35
	costLoseOperand = 3
	costLoseAnchor  = 20
	costReplace     = 0.5
	costPassOver    = 2 // on top, for a word that is given up though the line still has it
	costMidWord     = 0.15
)

// A differ finds the cheapest edit that makes a pattern match in a stretch of the
// output. Edits start and end between tokens. Atoms that are kept may meet anywhere.
type differ struct {
	*editor
	atoms []atom
	check *check
	// text is the stretch, which starts at base. next holds the end of each token at its start, and else 0.
	text string
	base int
	next []int
	// cells is indexed by atoms done, offset, and whether an edit is open.
	cells []cell
}

type cell struct {
	cost float32
	from int32
	kept bool
}

// diff returns a step for each atom of c, or nil if the stretch is too long for that.
func (e *editor) diff(c *check, within source.Span) []step {
	d := &differ{editor: e, atoms: e.shapeOf(c).atoms, check: c, text: e.out.Folded[within.Start:within.End], base: within.Start}
	size := d.index(len(d.atoms)+1, 0, 0)
	if size > 4*maxCells {
		return nil
	}
	d.next, d.cells = make([]int, len(d.text)+1), slices.Repeat([]cell{{cost: infinite}}, size)
	for at := 0; at < len(d.text); at = d.next[at] {
		d.next[at] = lex.TokenEnd(d.text, at)
	}
	for at := range len(d.text) + 1 {
		d.cells[d.index(0, at, 0)] = cell{cost: d.edge(at, 0), from: -1}
	}
	for i := range d.atoms {
		d.fill(i)
	}
	best, cost := 0, infinite
	for at := range len(d.text) + 1 {
		for open := range 2 {
			n := d.index(len(d.atoms), at, open)
			if total := d.cells[n].cost + d.edge(at, len(d.atoms)-1); total < cost {
				best, cost = n, total
			}
		}
	}
	return d.trace(best)
}

func (d *differ) index(atoms, at, open int) int { return 2*(atoms*(len(d.text)+1)+at) + open }
func (d *differ) isBoundary(at int) bool        { return at == len(d.text) || d.next[at] > 0 }

// edge returns the cost of a match that starts or ends at an offset. It may do so
// within a word, as FileCheck's does, but not within a number or an operand.
func (d *differ) edge(at, atom int) float32 {
	switch {
	case d.isBoundary(at):
		return 0
	case lex.IsDigit(d.text[at]) && (lex.IsDigit(d.text[at-1]) || d.text[at-1] == '-') || d.atoms[atom].isUse():
		return infinite / 2
	}
	return costMidWord
}

func (d *differ) fill(i int) {
	a := &d.atoms[i]
	value, hasValue := d.valueOf(a)
	var reluctance float32
	if d.isStillThere(a) {
		reluctance = costPassOver
	}
	for at := range len(d.text) + 1 {
		for open := range 2 {
			here := d.index(i, at, open)
			cost := d.cells[here].cost
			if cost >= infinite/2 {
				continue
			}
			relax := func(to int, more float32, kept bool) {
				if cost+more < d.cells[to].cost {
					d.cells[to] = cell{cost + more, int32(here), kept}
				}
			}
			keep := func(end int, more float32) { relax(d.index(i+1, end, 0), more, true) }
			switch rest := d.text[at:]; {
			case a.isBlank() && !d.out.Strict:
				if strings.HasPrefix(rest, " ") {
					keep(at+1, 0)
				}
			case hasValue:
				if strings.HasPrefix(rest, value) {
					keep(at+len(value), 0)
				}
			case !a.isUse() && a.regex != nil && strings.HasPrefix(rest, a.text):
				d.cover(i, at+len(a.text), keep)
			}
			if !d.isBoundary(at) {
				continue
			}
			opening := costOpen * float32(1-open)
			relax(d.index(i+1, at, 1), opening+a.loss()+reluctance, false)
			if at == len(d.text) {
				continue
			}
			token := d.text[at:d.next[at]]
			if a.mayBecome(token) {
				relax(d.index(i+1, d.next[at], 0), d.replacing(a, token)+reluctance, false)
			}
			if i > 0 {
				relax(d.index(i, d.next[at], 1), opening+adding(token), false)
			}
		}
	}
}

// isStillThere reports whether an atom is a name that both the pattern and the stretch have just once.
func (d *differ) isStillThere(a *atom) bool {
	if !a.isName() && (!d.check.isMarked || a.isBlock() || lex.SigilOf(a.text) != '%') {
		return false
	}
	inText, inPattern := 0, 0
	for at := 0; at < len(d.text); at = d.next[at] {
		if d.text[at:d.next[at]] == a.text {
			inText++
		}
	}
	for _, other := range d.atoms {
		if other.text == a.text {
			inPattern++
		}
	}
	return inText == 1 && inPattern == 1
}

// valueOf returns the one text that an atom matches, if there is just one.
func (d *differ) valueOf(a *atom) (string, bool) {
	value, known := "", !a.isBlock()
	switch {
	case a.isUse():
		value, known = d.live(a.def)
	case a.isBlock() && a.piece.Kind == syntax.Numeric && a.regex == nil && d.load(d.check, d.live):
		value, known = d.matcher.Value(d.check.Directive, a.piece)
	}
	return a.text + lex.Fold(value, d.file.Options.IgnoreCase), known
}

// cover offers each end of what a regex can cover from an offset.
func (d *differ) cover(i, start int, keep func(end int, cost float32)) {
	a := &d.atoms[i]
	var cost float32
	for end := start; end <= len(d.text); end++ {
		text, more := d.text[start:end], cost
		if !d.isBoundary(end) {
			more += costMidWord
		}
		meets := d.isBoundary(end) || i+1 < len(d.atoms) && strings.HasPrefix(d.text[end:], d.atoms[i+1].text)
		if meets && (text != "" || a.sigil == 0) && d.fits(a, start, end) {
			if a.def != nil && (a.def.isNamedAfter(text) || a.def.wanted == text) {
				more -= costAddWord
			}
			keep(end, more)
		}
		// An operand that takes in the next one no longer means what it did.
		if a.sigil != 0 && end < len(d.text) && strings.IndexByte(" ,()", d.text[end]) >= 0 && !strings.HasSuffix(a.text+text, `"`) {
			if a.def != nil && strings.Count(text, `"`)%2 == 0 {
				return
			}
			cost += 2 * costAddWord
		}
	}
}

// fits reports whether an atom's regex matches a part of the text, where that part stands.
func (d *differ) fits(a *atom, start, end int) bool {
	line := d.searched(d.check, d.base)
	if a.anchorsStart() && d.base+start != line.Start || a.anchorsEnd() && d.base+end < line.End {
		return false
	}
	return d.covers(a.regex, d.out.Text[d.base+start:d.base+end])
}

func (a *atom) loss() float32 {
	switch {
	case a.isBlank():
		return costAddMark
	case a.anchorsStart() || a.anchorsEnd():
		return costLoseAnchor
	case a.wide && a.def == nil:
		return costLoseMark - costAddMark
	case a.isBlock() && !a.isUse() && a.sigil != 0:
		return costLoseOperand
	case a.isBlock():
		return costLoseWord + costReplace
	case lex.IsWord(a.text):
		return costLoseWord
	}
	return costLoseMark
}

func adding(token string) float32 {
	if lex.IsWord(token) {
		return costAddWord
	}
	return costAddMark
}

func (a *atom) mayBecome(token string) bool {
	if a.isBlock() {
		return a.isWord() && lex.IsWord(token) && (a.sigil == lex.SigilOf(token) || a.wide)
	}
	return lex.SameClass(a.text, token)
}

func (d *differ) replacing(a *atom, token string) float32 {
	if a.isBlock() && !a.isUse() {
		return max(costLoseWord, a.loss()-costReplace)
	}
	if a.isUse() && strings.TrimPrefix(token, a.text) == a.def.wanted || !a.isBlock() && lex.IsRespelled(a.text, token) {
		return costReplace - costAddWord
	}
	return costReplace
}

func (d *differ) trace(last int) []step {
	steps := make([]step, len(d.atoms))
	width := len(d.text) + 1
	for n := last; d.cells[n].from >= 0; n = int(d.cells[n].from) {
		from := int(d.cells[n].from)
		if i := from / 2 / width; i < n/2/width {
			steps[i] = step{&d.atoms[i], span(d.base+from/2%width, d.base+n/2%width), d.cells[n].kept}
		}
	}
	return steps
}
