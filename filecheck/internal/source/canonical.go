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
	clean := cleanPrefix(raw, keepBlanks)
	if clean == len(raw) {
		return asString(raw)
	}
	out := make([]byte, len(raw))
	copy(out, raw[:clean])
	return asString(out[:squeeze(out, raw, clean, keepBlanks)])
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

// zeros sets the high bit of the first zero byte in word, and of no earlier byte.
func zeros(word uint64) uint64 { return (word - ones) &^ word & highs }

func load(b []byte) uint64 { return binary.LittleEndian.Uint64(b) }

// doubleSpaces marks the first of the eight bytes at b that starts two spaces.
func doubleSpaces(b []byte) uint64 { return zeros((load(b) ^ spaces) | (load(b[1:]) ^ spaces)) }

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
		if doubleSpaces(b)|doubleSpaces(b[8:])|doubleSpaces(b[16:])|doubleSpaces(b[24:]) != 0 {
			return true
		}
	}
	return bytes.Contains(b, []byte("  "))
}

// squeeze writes the canonical form of raw[from:] to out[from:], which may be the
// same memory, and returns where it ends.
func squeeze(out, raw []byte, from int, keepBlanks bool) int {
	n := from
	for pos := from; pos < len(raw); {
		if pos+8 < len(raw) {
			word := load(raw[pos:])
			suspects := zeros(word ^ '\r'*ones)
			if !keepBlanks {
				// A tab, or a space before a space or a control character.
				next := load(raw[pos+1:])
				suspects |= zeros(word^'\t'*ones) | zeros(word^spaces)&((next-(' '+1)*ones)&^next)
			}
			if suspects == 0 {
				binary.LittleEndian.PutUint64(out[n:], word)
				pos, n = pos+8, n+8
				continue
			}
			plain := bits.TrailingZeros64(suspects) / 8
			// Keep the bytes after those, which may not have been read yet.
			mask := uint64(1)<<(8*plain) - 1
			binary.LittleEndian.PutUint64(out[n:], word&mask|load(out[n:])&^mask)
			pos, n = pos+plain, n+plain
		}
		c, width := canonicalByte(raw[pos:], keepBlanks)
		out[n] = c
		pos, n = pos+width, n+1
	}
	return n
}
