package regex

import (
	"math"
	"strings"
	"unicode/utf8"
)

// A finder looks for one literal.
//
// Most literals are found within a line or two, so it starts with a search that
// needs no set-up. Past that it uses Horspool's method on the last two or four
// bytes of the window, which skips nearly the literal's length at each step.
type finder struct {
	needle string
	fold   bool
	ready  bool
	// distances maps the hash of some bytes to one more than the distance from
	// their last place in needle to its end, or to 0 if they are not in it.
	distances *[1 << hashBits]uint8
}

const (
	hashBits = 12
	// nearby is how many places are tried before the table is worth building.
	nearby = 256
)

func (f *finder) reset(needle string, fold bool) {
	// The search for a short literal is much faster if its case cannot matter.
	if fold && len(needle) < 4 {
		fold = strings.ContainsFunc(needle, func(r rune) bool { return r < utf8.RuneSelf && isLetter(byte(r)) })
	}
	f.needle, f.fold, f.ready = needle, fold, false
}

// index returns the first place at or after from where the literal starts, or -1.
func (f *finder) index(text string, from int) int {
	limit := len(text)
	if len(f.needle) >= 4 || f.fold && len(f.needle) >= 2 {
		limit = min(limit, from+nearby+len(f.needle)-1)
	}
	if from > limit {
		return -1
	}
	if i := indexDirect(text[from:limit], f.needle, f.fold); i >= 0 {
		return from + i
	}
	if limit == len(text) {
		return -1
	}
	return f.indexSkipping(text, limit+1)
}

func indexDirect(text, needle string, fold bool) int {
	if !fold {
		return strings.Index(text, needle)
	}
	first := needle[0] | caseBit
	for i := range len(text) - len(needle) + 1 {
		if text[i]|caseBit == first && hasPrefix(text[i:], needle, true) {
			return i
		}
	}
	return -1
}

// indexSkipping tries the windows that end at end or later.
func (f *finder) indexSkipping(text string, end int) int {
	needle := f.needle
	width, mask := 4, uint32(0xdfdfdfdf) // without caseBit
	if len(needle) < 8 {
		width, mask = 2, 0xdfdf0000
	}
	stride := min(len(needle)-width+1, math.MaxUint8)
	if !f.ready {
		f.fillDistances(stride, mask)
	}
	distances := f.distances
	for end <= len(text) {
		switch distance := int(distances[hashLastFour(text[end-4:end], mask)]); {
		case distance == 0:
			end += stride
		case distance > 1:
			end += distance - 1
		case hasPrefix(text[end-len(needle):], needle, f.fold):
			return end - len(needle)
		default:
			end++
		}
	}
	return -1
}

func (f *finder) fillDistances(count int, mask uint32) {
	if f.distances == nil {
		f.distances = new([1 << hashBits]uint8)
	}
	clear(f.distances[:])
	padded := f.needle
	if len(padded) < 8 {
		padded = "\x00\x00" + padded // the mask hides these
	}
	for distance := count - 1; distance >= 0; distance-- {
		end := len(padded) - distance
		f.distances[hashLastFour(padded[end-4:end], mask)] = uint8(distance + 1)
	}
	f.ready = true
}

func hashLastFour(s string, mask uint32) uint32 {
	_ = s[3]
	word := uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24
	return (word & mask) * 0x9e3779b1 >> (32 - hashBits)
}

func hasPrefix(text, prefix string, fold bool) bool {
	return strings.HasPrefix(text, prefix) || fold && hasPrefixInAnyCase(text, prefix)
}

// hasPrefixInAnyCase folds ASCII only, which strings.EqualFold does not.
func hasPrefixInAnyCase(text, prefix string) bool {
	if len(text) < len(prefix) {
		return false
	}
	for i := range len(prefix) {
		if a, b := text[i], prefix[i]; a != b && (a^b != caseBit || !isLetter(a)) {
			return false
		}
	}
	return true
}
