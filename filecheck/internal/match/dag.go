package match

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"sort"
	"strings"

	"github.com/relit-project/relit/filecheck/internal/source"
	"github.com/relit-project/relit/filecheck/internal/syntax"
)

// dagGroup matches consecutive DAGs in any order, and returns where the last match ends.
func (r *runner) dagGroup(group []syntax.Directive, within source.Span) (end int, ok bool) {
	r.taken = r.taken[:0]
	var index *gramIndex
	searched := 0
	var span source.Span
	for i := range group {
		d, rest, from := &group[i], within, within.Start
		if index == nil && searched/indexCost > within.End-within.Start {
			index = newGramIndex(group[i:], r.text, within)
		}
		if index != nil && r.staysOnOneLine(d) {
			from = index.earliestLine(d)
		}
		if i > 0 && r.Verbosity < Everything && !r.AllowDAGOverlap && span.End > span.Start && isRepeat(d, &group[i-1]) {
			// It would discard the same matches, and then that one.
			from, rest.Start = span.End, span.End
		}
		if span, ok = r.dag(d, rest, from); !ok {
			return 0, false
		}
		searched += span.End - from
	}
	return r.taken[len(r.taken)-1].End, r.checkNots(source.Span{Start: within.Start, End: r.taken[0].Start})
}

func isRepeat(d, previous *syntax.Directive) bool {
	return d.Flags == previous.Flags && !d.Is(syntax.Substitutes) && d.Pattern() == previous.Pattern()
}

// dag takes the first match of d that overlaps none taken before. No match starts before from.
func (r *runner) dag(d *syntax.Directive, within source.Span, from int) (span source.Span, found bool) {
	for next := 0; ; next++ {
		if span, found = r.search(d, source.Span{Start: from, End: within.End}); !found {
			r.recordMissing(d, 1, within)
			return span, false
		}
		if r.AllowDAGOverlap && len(r.taken) > 0 {
			// One span covers the whole group.
			r.taken[0] = source.Span{Start: min(r.taken[0].Start, span.Start), End: max(r.taken[0].End, span.End)}
			break
		}
		if later := r.taken[next:]; len(later) > 0 && span.Start >= later[0].End {
			next += sort.Search(len(later), func(i int) bool { return span.Start < later[i].End })
		}
		if next == len(r.taken) || span.End <= r.taken[next].Start {
			r.taken = slices.Insert(r.taken, next, span)
			break
		}
		if r.Verbosity == Everything {
			r.record(Event{Directive: d, Outcome: Discarded, Span: span, Other: r.taken[next]})
		}
		from = r.taken[next].End
		within.Start = from
	}
	r.recordFound(d, 1, span)
	return span, true
}

func (m *Matcher) staysOnOneLine(d *syntax.Directive) bool {
	for i := range d.Pieces {
		piece := &d.Pieces[i]
		if ref := m.regexOf(piece); ref != syntax.None && m.file.Regexes[ref].SpansLines {
			return false
		}
		if piece.Kind == syntax.Use {
			if text, _ := m.Text(piece.Var); strings.Contains(text, "\n") {
				return false
			}
		}
	}
	return !d.Is(syntax.Joined)
}

// indexCost is about how many searches through a text take as long as indexing it.
const indexCost = 32

const gramSize = 8

// A gramIndex knows where some 8-byte stretches of a group's literal text first
// occur in the input. A pattern cannot match before the last of its stretches has
// appeared, so a large group does not search the same input again and again.
//
// It ignores case, which can only make a search start earlier.
type gramIndex struct {
	slots  []gramSlot
	shift  int
	text   string
	within source.Span
}

type gramSlot struct {
	hash  uint64
	first int
}

func newGramIndex(group []syntax.Directive, text string, within source.Span) *gramIndex {
	count := 0
	for i := range group {
		eachGram(&group[i], func(uint64) { count++ })
	}
	size := bits.Len(uint(count + count/2))
	x := &gramIndex{slots: make([]gramSlot, 1<<size), shift: 64 - size, text: text, within: within}
	for i := range group {
		eachGram(&group[i], func(hash uint64) { *x.slot(hash) = gramSlot{hash, within.End} })
	}
	for pos := within.End - gramSize; pos >= within.Start; pos-- {
		hash := hashGram(text[pos:])
		if slot := x.slot(hash); slot.hash == hash {
			slot.first = pos
		}
	}
	return x
}

// slot returns the slot that holds hash, or else the empty one where it belongs.
// No hash is zero, since it is an odd multiple of a number that is not.
func (x *gramIndex) slot(hash uint64) *gramSlot {
	for i := int(hash >> x.shift); ; i = (i + 1) & (len(x.slots) - 1) {
		if slot := &x.slots[i]; slot.hash == hash || slot.hash == 0 {
			return slot
		}
	}
}

func eachGram(d *syntax.Directive, visit func(hash uint64)) {
	for i := range d.Pieces {
		if piece := &d.Pieces[i]; piece.Kind == syntax.Text {
			text := d.Text(piece)
			for pos := 0; pos+gramSize < len(text)+gramSize/2 && len(text) >= gramSize; pos += gramSize / 2 {
				visit(hashGram(text[min(pos, len(text)-gramSize):]))
			}
		}
	}
}

func hashGram(s string) uint64 {
	const caseBits = 0x2020202020202020
	return (binary.LittleEndian.Uint64([]byte(s[:gramSize])) | caseBits) * 0x9e3779b97f4a7c15
}

// earliestLine returns the start of the first line on which d could match.
func (x *gramIndex) earliestLine(d *syntax.Directive) int {
	pos := x.within.Start
	eachGram(d, func(hash uint64) { pos = max(pos, x.slot(hash).first) })
	// On a very long line, looking back would cost more than it saves.
	from := max(x.within.Start, pos-longLine)
	if n := strings.LastIndexByte(x.text[from:pos], '\n'); n >= 0 {
		return from + n + 1
	}
	return x.within.Start
}

const longLine = 4096
