package compare

import (
	"bytes"
	"encoding/binary"
	"slices"
	"sync"
)

// Every symptom is long enough that one of the pieces of text at each stride falls within its start.
const (
	pieceSize = 4
	stride    = len("not found") - pieceSize + 1
)

// A piece is some bytes of a symptom's text, from an offset.
type piece struct {
	text   []byte
	offset int
}

func hashPiece(text []byte) uint32 { return binary.LittleEndian.Uint32(text) * 2654435761 >> 20 }

var pieces = sync.OnceValue(func() *[1 << 12][]piece {
	var pieces [1 << 12][]piece
	for _, s := range slices.Concat(breakdowns, denials, panics) {
		for offset := range stride {
			hash := hashPiece([]byte(s.text[offset:]))
			pieces[hash] = append(pieces[hash], piece{[]byte(s.text), offset})
		}
	}
	return &pieces
})

// sieve returns the lines that have the text of a symptom. A search of a large
// output for each in turn would take longer than the rest of its update.
func sieve(text []byte) (lines []byte) {
	for table, at := pieces(), 0; at+pieceSize <= len(text); at += stride {
		for _, p := range table[hashPiece(text[at:])] {
			if at >= p.offset && bytes.HasPrefix(text[at-p.offset:], p.text) {
				start := bytes.LastIndexByte(text[:at], '\n') + 1
				line, _, _ := bytes.Cut(text[start:], []byte("\n"))
				lines = append(append(lines, line...), '\n')
				at = start + len(line) - stride + 1
				break
			}
		}
	}
	return lines
}
