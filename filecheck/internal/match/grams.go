package match

import (
	"encoding/binary"
	"math/bits"
	"strings"

	"github.com/relit-project/relit/filecheck/internal/source"
	"github.com/relit-project/relit/filecheck/internal/syntax"
)

// indexCost is about how many searches through a text take as long as indexing it.
const indexCost = 32

// A gram is a stretch of a pattern's literal text: eight bytes, or all of a shorter literal.
const minGram, maxGram = 3, 8

// A gramIndex knows where the grams of a group first occur in the input. A pattern
// cannot match before the last of its grams has appeared, so a large group does not
// search the same input again and again.
//
// It ignores case, which can only make a search start earlier.
type gramIndex struct {
	slots  []gramSlot
	shift  int
	text   string
	within source.Span
	// unsought has a bit for each size of gram that is not yet located.
	unsought uint
}

type gramSlot struct {
	hash  uint64
	first int
}

type gram struct {
	hash uint64
	size int
	// offset is the gram's place in the pattern, if it lies in the first piece, or -1.
	offset int
}

func newGramIndex(group []syntax.Directive, text string, within source.Span) *gramIndex {
	x, count := &gramIndex{text: text, within: within}, 0
	for i := range group {
		eachGram(&group[i], func(g gram) { count, x.unsought = count+1, x.unsought|1<<g.size })
	}
	size := bits.Len(uint(count + count/2))
	x.slots, x.shift = make([]gramSlot, 1<<size), 64-size
	for i := range group {
		eachGram(&group[i], func(g gram) { *x.slot(g.hash) = gramSlot{g.hash, within.End} })
	}
	return x
}

// sharpen locates the longest grams that remain. Each size takes a pass over the
// input, and most groups need only the first.
func (x *gramIndex) sharpen() {
	if x.unsought == 0 {
		return
	}
	size := bits.Len(x.unsought) - 1
	x.unsought &^= 1 << size
	for pos := x.within.End - size; pos >= x.within.Start; pos-- {
		hash := hashGram(x.text[pos:], size)
		if slot := x.slot(hash); slot.hash == hash {
			slot.first = pos
		}
	}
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

func eachGram(d *syntax.Directive, visit func(gram)) {
	// In a joined pattern, a literal may be one of several alternatives.
	for i := 0; i < len(d.Pieces) && !d.Is(syntax.Joined); i++ {
		text := d.Text(&d.Pieces[i])
		if d.Pieces[i].Kind != syntax.Text || len(text) < minGram {
			continue
		}
		size := min(len(text), maxGram)
		for pos := 0; pos+size < len(text)+maxGram/2; pos += maxGram / 2 {
			offset := min(pos, len(text)-size)
			g := gram{hashGram(text[offset:], size), size, offset}
			if i > 0 || d.Is(syntax.FullLine) {
				g.offset = -1
			}
			visit(g)
		}
	}
}

// hashGram hashes the start of s. Grams of different sizes never share a hash.
func hashGram(s string, size int) uint64 {
	const caseBits = 0x2020202020202020
	var word [maxGram]byte
	if len(s) >= maxGram {
		word = [maxGram]byte([]byte(s[:maxGram]))
	} else {
		copy(word[:], s)
	}
	return (binary.LittleEndian.Uint64(word[:]) | caseBits) << (8 * (maxGram - size)) * 0x9e3779b97f4a7c15
}

// earliestStart returns a place before which no match of d starts.
func (x *gramIndex) earliestStart(d *syntax.Directive, staysOnOneLine bool) int {
	start, reach := x.within.Start, x.within.Start
	eachGram(d, func(g gram) {
		if x.unsought&(1<<g.size) != 0 {
			return
		}
		first := x.slot(g.hash).first
		if reach = max(reach, first); g.offset >= 0 {
			start = max(start, first-g.offset)
		}
	})
	// On a very long line, looking back would cost more than it saves.
	const longLine = 4096
	from := max(start, reach-longLine)
	if n := strings.LastIndexByte(x.text[from:reach], '\n'); n >= 0 && staysOnOneLine {
		return from + n + 1
	}
	return start
}
