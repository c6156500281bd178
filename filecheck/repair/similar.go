package repair

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/relit-project/relit/filecheck/internal/syntax"
)

// A token is a word, a number or one mark of punctuation. In a pattern it can
// also be a block, which has no text.
type token struct {
	text string
	// end is the offset after the token in its line.
	end  int32
	kind tokenKind
	// openStart and openEnd are set where a pattern's word may be only part of
	// one in the output: at the ends of the pattern, and next to a block.
	openStart, openEnd bool
	// isValue is set for a block that uses or defines a variable, which is seldom empty.
	isValue bool
}

type tokenKind uint8

const (
	punctuation tokenKind = iota
	blank
	block
	word
	number
)

func isWordByte(c byte) bool { return (c|0x20)-'a' < 26 || isDigit(c) || c == '_' || c >= 0x80 }
func isDigit(c byte) bool    { return c-'0' < 10 }

// tokenEnd returns the end of the word, run of blanks or single byte at start.
func tokenEnd(text string, start int) int {
	end := start + 1
	for end < len(text) && isWordByte(text[start]) && isWordByte(text[end]) {
		end++
	}
	for end < len(text) && kindOf(text[start]) == blank && kindOf(text[end]) == blank {
		end++
	}
	return end
}

func kindOf(first byte) tokenKind {
	switch {
	case isDigit(first):
		return number
	case isWordByte(first):
		return word
	case first == ' ' || first == '\t':
		return blank
	}
	return punctuation
}

// weight is how much a token says about which line is meant.
func (t *token) weight() float32 {
	if t.kind < word {
		return 0.3
	}
	return 1 + float32(min(len(t.text), 12))/6
}

// fits reports whether a pattern's token matches one of the output.
func (t *token) fits(text string) bool {
	switch {
	case t.openStart && t.openEnd:
		return strings.Contains(text, t.text)
	case t.openStart:
		return strings.HasSuffix(text, t.text)
	case t.openEnd:
		return strings.HasPrefix(text, t.text)
	}
	return text == t.text
}

// likeness says how plausibly one word was changed into another, from 0 to 1.
func likeness(a, b string) float32 {
	shorter, head, tail := min(len(a), len(b)), 0, 0
	for head < shorter && a[head] == b[head] {
		head++
	}
	for head+tail < shorter && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	share := float32(2*(head+tail)) / float32(len(a)+len(b))
	isNumeric := func(s string) bool { return strings.TrimLeft(s[head:len(s)-tail], "0123456789") == "" }
	switch {
	case isDigit(a[0]) && isDigit(b[0]):
		return 0.6 + 0.3*share + 0.05*float32(shorter)/float32(max(len(a), len(b)))
	case head+tail == 0:
		return 0
	// Only a number in the name has changed, or the name has only grown or shrunk.
	case len(a) > head+tail && len(b) > head+tail && isNumeric(a) && isNumeric(b), head+tail == shorter && shorter > 2:
		return 0.4 + 0.6*share
	}
	return share
}

// A tokenLine is the tokens of a line or a pattern, without the blanks.
type tokenLine struct {
	tokens []token
	// words has a bit for each whole word, which rules most lines out cheaply.
	words uint64
}

func tokenize(line string) tokenLine {
	t := tokenLine{tokens: make([]token, 0, len(line)/3+1)}
	for start, end := 0, 0; start < len(line); start = end {
		end = tokenEnd(line, start)
		t.add(token{text: line[start:end], end: int32(end), kind: kindOf(line[start])})
	}
	return t
}

func (t *tokenLine) add(next token) {
	if next.kind == blank {
		return
	}
	t.tokens = append(t.tokens, next)
	if next.kind >= word && !next.openStart && !next.openEnd {
		hash := uint32(0)
		for _, c := range []byte(next.text) {
			hash = (hash + uint32(c)) * 0x9e3779b1
		}
		t.words |= 1 << (hash >> 26)
	}
}

// An element is a token of a pattern, with its place in the check file.
type element struct {
	token
	start int32
	piece *syntax.Piece
}

// elements splits a pattern. Their ends are offsets in the check file.
func elements(d *syntax.Directive, ignoreCase bool) []element {
	list := make([]element, 0, (d.PatternEnd-d.PatternStart)/2+2)
	for i := range d.Pieces {
		piece := &d.Pieces[i]
		if piece.Kind != syntax.Text {
			list = append(list, element{token{kind: block, end: piece.End, isValue: piece.Kind != syntax.Pattern}, piece.Start, piece})
			continue
		}
		text := fold(d.Text(piece), ignoreCase)
		for start, end := 0, 0; start < len(text); start = end {
			end = tokenEnd(text, start)
			t := token{text: text[start:end], end: piece.Start + int32(end), kind: kindOf(text[start])}
			t.openStart, t.openEnd = t.kind >= word && start == 0, t.kind >= word && end == len(text)
			list = append(list, element{t, piece.Start + int32(start), piece})
		}
	}
	return list
}

// related is the distance below which a line is a changed version of a pattern,
// rather than another line.
const related = 0.55

// maxComparison bounds the product of two lines' numbers of tokens.
const maxComparison = 1 << 22

// A ruler measures the distance between patterns and lines.
type ruler struct{ row []float32 }

// distance returns the share of a pattern, by weight, that would have to change
// for it to match within tokens, and the offset at which that match would end.
// A block stands for anything.
func (r *ruler) distance(pattern *tokenLine, line *tokenLine, from int) (_ float32, end int) {
	tokens := line.tokens
	for len(tokens) > 0 && int(tokens[0].end) <= from {
		tokens = tokens[1:]
	}
	if len(tokens) == 0 {
		return 1, from
	}
	whole := int(tokens[len(tokens)-1].end)
	wanted := bits.OnesCount64(pattern.words)
	if wanted > 3 && 3*bits.OnesCount64(pattern.words&line.words) < wanted || len(pattern.tokens)*len(tokens) > maxComparison {
		return 1, whole
	}
	r.row = slices.Grow(r.row[:0], len(tokens)+1)[:len(tokens)+1]
	row, total := r.row, float32(0)
	clear(row)
	for i := range pattern.tokens {
		p := &pattern.tokens[i]
		if p.kind == block {
			skip(row, p)
			continue
		}
		total += p.weight()
		advance(row, p, tokens)
	}
	best := 1
	for k := range tokens {
		if row[k+1] < row[best] {
			best = k + 1
		}
	}
	if total == 0 {
		return 1, whole
	}
	return min(1, row[best]/total), int(tokens[best-1].end)
}

// skip is the row of a block, which matches any tokens.
func skip(row []float32, p *token) {
	const emptyValue = 0.5
	before := float32(unreachable)
	for k, cost := range row {
		if p.isValue {
			row[k] += emptyValue
		}
		row[k], before = min(row[k], before), min(before, cost)
	}
}

// advance is one row of the edit distance.
func advance(row []float32, p *token, tokens []token) {
	// A line that has only lost its end is still much the same line.
	const insertion, cutShort = 0.12, 0.75
	weight, diagonal := p.weight(), row[0]
	row[0] += weight
	for k := range tokens {
		t, cost := &tokens[k], weight
		switch {
		case p.fits(t.text):
			cost = 0
		case p.kind >= word && t.kind >= word:
			cost *= 0.9 - 0.7*likeness(p.text, t.text)
		}
		cost += diagonal
		diagonal = row[k+1]
		if k+1 == len(tokens) {
			weight *= cutShort
		}
		if other := diagonal + weight; other < cost {
			cost = other
		}
		if other := row[k] + insertion; other < cost {
			cost = other
		}
		row[k+1] = cost
	}
}
