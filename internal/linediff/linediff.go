// Package linediff aligns two texts line by line and prints the difference.
//
// Common ends are trimmed, the rest is split at lines that occur once on each
// side, and go-diff aligns what remains through a window of fixed size. So the
// cost is close to linear on any input, and no timeout makes the result depend
// on load. The price is that a diff of long, repetitive text may not be minimal.
package linediff

import (
	"slices"
	"sort"
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// An Edit replaces old[OldStart:OldEnd] with new[NewStart:NewEnd]. At most one
// of the two ranges is empty.
type Edit struct {
	OldStart, OldEnd int
	NewStart, NewEnd int
}

// Lines splits text into lines that keep their terminators.
func Lines(text []byte) []string {
	return slices.Collect(strings.Lines(string(text)))
}

// Edits returns the edits that turn old into new, in order. Two edits always
// have an unchanged line between them.
func Edits(old, new []string) []Edit {
	a := aligner{old: old, new: new}
	a.align(Edit{0, len(old), 0, len(new)}, maxDepth)
	return a.edits
}

const (
	// maxDepth bounds how often a region is split again at its unique lines.
	maxDepth = 4
	// window is how many lines of each side go-diff sees at once. Its cost is
	// quadratic in that at worst.
	window = 1024
)

type aligner struct {
	old, new []string
	edits    []Edit
}

func (a *aligner) align(r Edit, depth int) {
	for r.OldStart < r.OldEnd && r.NewStart < r.NewEnd && a.old[r.OldStart] == a.new[r.NewStart] {
		r.OldStart++
		r.NewStart++
	}
	for r.OldStart < r.OldEnd && r.NewStart < r.NewEnd && a.old[r.OldEnd-1] == a.new[r.NewEnd-1] {
		r.OldEnd--
		r.NewEnd--
	}
	oldLen, newLen := r.OldEnd-r.OldStart, r.NewEnd-r.NewStart
	if oldLen == 0 || newLen == 0 || oldLen+newLen == 2 {
		a.add(r)
		return
	}
	var anchors []anchor
	if depth > 0 && max(oldLen, newLen) > window {
		anchors = a.anchors(r)
	}
	if len(anchors) == 0 {
		a.slide(r)
		return
	}
	for _, at := range anchors {
		a.align(Edit{r.OldStart, at.old, r.NewStart, at.new}, depth-1)
		r.OldStart, r.NewStart = at.old+1, at.new+1
	}
	a.align(r, depth-1)
}

// add records an edit, joining it to the last one if they touch.
func (a *aligner) add(e Edit) {
	if e.OldStart == e.OldEnd && e.NewStart == e.NewEnd {
		return
	}
	if n := len(a.edits); n > 0 && a.edits[n-1].OldEnd == e.OldStart && a.edits[n-1].NewEnd == e.NewStart {
		a.edits[n-1].OldEnd, a.edits[n-1].NewEnd = e.OldEnd, e.NewEnd
		return
	}
	a.edits = append(a.edits, e)
}

// An anchor is the position of one line on both sides.
type anchor struct{ old, new int }

// anchors returns the longest chain of lines that are unique on each side of r
// and come in the same order on both.
func (a *aligner) anchors(r Edit) []anchor {
	const absent, repeated = -1, -2
	ids := make(map[string]int, r.OldEnd-r.OldStart)
	var places []anchor
	for i := r.OldStart; i < r.OldEnd; i++ {
		if id, ok := ids[a.old[i]]; ok {
			places[id].new = repeated
			continue
		}
		ids[a.old[i]] = len(places)
		places = append(places, anchor{i, absent})
	}
	for i := r.NewStart; i < r.NewEnd; i++ {
		if id, ok := ids[a.new[i]]; ok && places[id].new == absent {
			places[id].new = i
		} else if ok {
			places[id].new = repeated
		}
	}
	places = slices.DeleteFunc(places, func(p anchor) bool { return p.new < 0 })

	var tails []int // tails[n] ends the best chain of n+1 anchors
	previous := make([]int, len(places))
	for i, p := range places {
		n := sort.Search(len(tails), func(n int) bool { return places[tails[n]].new > p.new })
		if n > 0 {
			previous[i] = tails[n-1]
		}
		if n == len(tails) {
			tails = append(tails, i)
		}
		tails[n] = i
	}
	if len(tails) == 0 {
		return nil
	}
	chain := make([]anchor, len(tails))
	for n, i := len(tails)-1, tails[len(tails)-1]; n >= 0; n, i = n-1, previous[i] {
		chain[n] = places[i]
	}
	return chain
}

// slide aligns r one window at a time. It trusts only the first half of each
// alignment, since the window's edge distorts the rest.
func (a *aligner) slide(r Edit) {
	differ := diffmatchpatch.DiffMatchPatch{} // the zero value has no timeout
	for r.OldStart < r.OldEnd && r.NewStart < r.NewEnd {
		w := Edit{r.OldStart, min(r.OldEnd, r.OldStart+window), r.NewStart, min(r.NewEnd, r.NewStart+window)}
		last := w == r
		old, new, related := symbols(a.old[w.OldStart:w.OldEnd], a.new[w.NewStart:w.NewEnd])
		if !related {
			a.add(w)
			r.OldStart, r.NewStart = w.OldEnd, w.NewEnd
			continue
		}
		for _, d := range differ.DiffMainRunes(old, new, false) {
			step := Edit{r.OldStart, r.OldStart, r.NewStart, r.NewStart}
			n := len([]rune(d.Text))
			if d.Type != diffmatchpatch.DiffInsert {
				step.OldEnd += n
			}
			if d.Type != diffmatchpatch.DiffDelete {
				step.NewEnd += n
			}
			if d.Type != diffmatchpatch.DiffEqual {
				a.add(step)
			}
			r.OldStart, r.NewStart = step.OldEnd, step.NewEnd
			if !last && max(r.OldStart-w.OldStart, r.NewStart-w.NewStart) >= window/2 {
				break
			}
		}
	}
	a.add(r)
}

// symbols gives each distinct line a rune, and reports whether the sides share any.
func symbols(old, new []string) (oldRunes, newRunes []rune, related bool) {
	ids := make(map[string]rune, len(old))
	encode := func(lines []string) []rune {
		runes := make([]rune, len(lines))
		for i, line := range lines {
			if ids[line] == 0 {
				ids[line] = rune(len(ids) + 1)
			}
			runes[i] = ids[line]
		}
		return runes
	}
	oldRunes = encode(old)
	inOld := rune(len(ids))
	newRunes = encode(new)
	return oldRunes, newRunes, slices.Min(newRunes) <= inOld
}
