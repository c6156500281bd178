// Package source holds the texts that FileCheck reads, and messages that point
// into them. A place in a text is a byte offset.
package source

import (
	"slices"
	"strings"
	"sync"
)

// A Span is the bytes from Start up to End.
type Span struct{ Start, End int }

// A Buffer is a named text. It is safe for concurrent use.
type Buffer struct {
	Name string
	// Text is what patterns are read from or matched against. For a file it is
	// canonical: see [Canonical].
	Text string

	once   sync.Once
	starts []int
}

// lineStarts returns the offset of each line, with one after a final newline.
func (b *Buffer) lineStarts() []int {
	b.once.Do(func() { b.starts = lineStarts(b.Text) })
	return b.starts
}

func lineStarts(text string) []int {
	starts := make([]int, 1, strings.Count(text, "\n")+1)
	for pos := 0; ; {
		n := strings.IndexByte(text[pos:], '\n')
		if n < 0 {
			return starts
		}
		pos += n + 1
		starts = append(starts, pos)
	}
}

// LineCount returns the number of lines. The last need not end in a newline.
func (b *Buffer) LineCount() int {
	starts := b.lineStarts()
	if starts[len(starts)-1] == len(b.Text) {
		return len(starts) - 1
	}
	return len(starts)
}

// Line returns the line with the given number, from one, and its newline.
// Past the end of the text it returns "".
func (b *Buffer) Line(number int) string {
	switch starts := b.lineStarts(); {
	case number < len(starts):
		return b.Text[starts[number-1]:starts[number]]
	case number == len(starts):
		return b.Text[starts[number-1]:]
	}
	return ""
}

// Position returns the line and column of an offset, both from one. As in LLVM,
// a lone carriage return restarts the columns but is not a new line.
func (b *Buffer) Position(offset int) (line, column int) {
	starts := b.lineStarts()
	line, _ = slices.BinarySearch(starts, offset+1)
	before := b.Text[starts[line-1]:offset]
	if strings.IndexByte(before, '\r') >= 0 {
		before = before[strings.LastIndexByte(before, '\r')+1:]
	}
	return line, len(before) + 1
}

// A Severity says what kind of message it is.
type Severity uint8

// The severities.
const (
	Error Severity = iota
	Remark
	Note
)

func (s Severity) String() string { return [...]string{"error", "remark", "note"}[s] }

// A Message is one thing that FileCheck says.
type Message struct {
	Severity Severity
	Text     string
	// Buffer is what the message points into. If it is nil, Text is printed alone.
	Buffer *Buffer
	// Span starts at the place pointed to. The rest of it is underlined.
	Span Span
	// Spaced puts an empty line after the message.
	Spaced bool
}

// At returns a message that points at one place in b.
func (b *Buffer) At(offset int, severity Severity, text string) Message {
	return Message{Severity: severity, Text: text, Buffer: b, Span: Span{offset, offset}}
}
