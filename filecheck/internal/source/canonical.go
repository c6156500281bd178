package source

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// Canonical returns raw with each CRLF turned into a newline and, unless
// keepBlanks is set, each run of spaces and tabs turned into one space. The lines
// keep their numbers.
//
// If nothing needs changing the result shares raw's memory, so raw must not
// change while it is in use.
func Canonical(raw []byte, keepBlanks bool) string {
	if text, ok := AlreadyCanonical(raw, keepBlanks); ok {
		return text
	}
	out := Allocate(len(raw))
	return asString(out[:squeeze(out, raw, 0, keepBlanks)])
}

// AlreadyCanonical returns raw as a string that shares its memory, and whether
// [Canonical] would leave it as it is.
func AlreadyCanonical(raw []byte, keepBlanks bool) (text string, ok bool) {
	return asString(raw), cleanPrefix(raw, keepBlanks) == len(raw)
}

// CanonicalInPlace is like [Canonical], but overwrites raw instead of copying it.
func CanonicalInPlace(raw []byte, keepBlanks bool) string {
	return asString(raw[:squeeze(raw, raw, cleanPrefix(raw, keepBlanks), keepBlanks)])
}

func asString(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// RawOffset maps an offset in the canonical form of raw back to one in raw. It
// takes time in proportion to the offset, so pass one line rather than a file.
func RawOffset(raw string, offset int, keepBlanks bool) int {
	pos := 0
	for ; offset > 0 && pos < len(raw); offset-- {
		_, width := canonicalByte(raw[pos:], keepBlanks)
		pos += width
	}
	return pos
}

// canonicalByte returns the first byte of raw's canonical form, and how many
// bytes of raw it stands for.
func canonicalByte[T string | []byte](raw T, keepBlanks bool) (c byte, width int) {
	if len(raw) > 1 && raw[0] == '\r' && raw[1] == '\n' {
		return '\n', 2
	}
	for !keepBlanks && width < len(raw) && (raw[width] == ' ' || raw[width] == '\t') {
		width++
	}
	if width > 0 {
		return ' ', width
	}
	return raw[0], 1
}

// The searches below test eight bytes at a time.
const (
	ones   = 0x0101010101010101
	highs  = 0x80 * ones
	spaces = ' ' * ones
)

func load(b []byte) uint64 { return binary.LittleEndian.Uint64(b) }

// doubleSpaces sets a high bit if one of the eight bytes at b starts two spaces.
func doubleSpaces(b []byte) uint64 {
	word := (load(b) ^ spaces) | (load(b[1:9]) ^ spaces)
	return (word - ones) &^ word
}

// cleanPrefix returns a length, ending in no blank unless it is all of raw, up
// to which raw is already canonical.
func cleanPrefix(raw []byte, keepBlanks bool) int {
	// Each block stays in the cache for all three searches.
	const blockSize = 16 << 10
	for pos := 0; pos < len(raw); pos += blockSize {
		block := raw[pos:min(pos+blockSize+1, len(raw))]
		if bytes.Contains(block, []byte("\r\n")) ||
			!keepBlanks && (bytes.IndexByte(block, '\t') >= 0 || hasDoubleSpace(block)) {
			return len(bytes.TrimRight(raw[:pos], " "))
		}
	}
	return len(raw)
}

func hasDoubleSpace(b []byte) bool {
	for ; len(b) > 32; b = b[32:] {
		if b := b[:33]; (doubleSpaces(b)|doubleSpaces(b[8:17])|doubleSpaces(b[16:25])|doubleSpaces(b[24:33]))&highs != 0 {
			return true
		}
	}
	return bytes.Contains(b, []byte("  "))
}

// equal sets the high bit of each byte of word that is c.
func equal(word uint64, c byte) uint64 {
	x := word ^ uint64(c)*ones
	return ^((x&^highs + ^uint64(highs)) | x) & highs
}

// squeeze writes the canonical form of raw[from:] to out[from:], which may be the
// same memory, and returns where it ends.
func squeeze(out, raw []byte, from int, keepBlanks bool) int {
	n, pos := from, from
	var afterBlank uint64 // the high bit of the first byte, if a blank came before it
	for ; pos+8 < len(raw); pos += 8 {
		window := raw[pos : pos+9]
		word := load(window)
		drop := equal(word, '\r')
		if drop != 0 {
			drop &= equal(load(window[1:]), '\n')
		}
		if !keepBlanks {
			word ^= equal(word, '\t') >> 7 * ('\t' ^ ' ')
			blanks := equal(word, ' ')
			drop |= blanks & (blanks<<8 | afterBlank)
			afterBlank = blanks >> 56
		}
		kept := 8 - bits.OnesCount64(drop)
		// Close up each stretch of dropped bytes, from the first.
		for drop >>= 7; drop != 0; {
			below := drop&-drop - 1
			width := bits.TrailingZeros64(^(drop*0xff | below)) - bits.TrailingZeros64(drop)
			word = word&below | word>>width&^below
			drop = drop >> width &^ below
		}
		binary.LittleEndian.PutUint64(out[n:], word)
		n += kept
	}
	for afterBlank != 0 && pos < len(raw) && (raw[pos] == ' ' || raw[pos] == '\t') {
		pos++
	}
	for ; pos < len(raw); n++ {
		c, width := canonicalByte(raw[pos:], keepBlanks)
		out[n], pos = c, pos+width
	}
	return n
}
