package match

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/relit-project/relit/filecheck/internal/source"
	"github.com/relit-project/relit/filecheck/internal/syntax"
	"github.com/relit-project/relit/internal/editdistance"
)

// An Outcome is the result of one search.
type Outcome uint8

// The outcomes. Those from Excluded on are failures.
const (
	Found     Outcome = iota // a match, as expected
	Absent                   // no match of a NOT
	Discarded                // a DAG's match that overlaps an earlier one
	Excluded                 // a match of a NOT
	Missing                  // no match, though one was expected
	Invalid                  // the pattern could not be searched for
	WrongLine                // the last match of a NEXT, SAME or EMPTY is on the wrong line
)

// Failed reports whether the outcome fails the check.
func (o Outcome) Failed() bool { return o >= Excluded }

// An Event records one search.
type Event struct {
	Directive *syntax.Directive
	Outcome   Outcome
	// Repetition is which of a COUNT's matches this is, from one.
	Repetition int32
	// Span is the match in the input, or if there is none the range searched.
	Span source.Span
	// Other is the earlier match for Discarded, and the input skipped for WrongLine.
	Other source.Span
	// Nearest is where the input most resembles a pattern that was not found, or
	// 0 if nowhere does.
	Nearest int

	Faults        []source.Message
	Substitutions []Substitution
	Captures      []Capture
}

// A Substitution is the value of a variable or an expression after a search.
type Substitution struct {
	Expression, Value string
}

// A Capture is the input that defined a variable.
type Capture struct {
	Name string
	Span source.Span

	isNumber bool
}

// substitutions returns the current values of what d substitutes, leaving out
// those that have none.
func (m *Matcher) substitutions(d *syntax.Directive) (list []Substitution) {
	for i := range d.Pieces {
		piece := &d.Pieces[i]
		if piece.Kind != syntax.Use && (piece.Kind != syntax.Numeric || m.regexOf(piece) != syntax.None) {
			continue
		}
		m.faults = nil
		if value := m.substitution(d, piece); m.faults == nil {
			if piece.Kind == syntax.Numeric {
				value = strings.Clone(value)
			}
			list = append(list, Substitution{d.Source.Text[contentStart(d, piece) : piece.End-2], value})
		}
	}
	return list
}

// Captures returns what the last pattern found defines, in the order of the input.
func (m *Matcher) Captures() (list []Capture) {
	for _, def := range m.definitions {
		if id := def.piece.Var; int(m.groupOf[id]) == def.group {
			list = append(list, Capture{m.file.Variables[id].Name, m.spanOf(def), def.piece.Kind == syntax.Numeric})
		}
	}
	// Only empty strings can start together with another capture.
	slices.SortFunc(list, func(a, b Capture) int {
		switch {
		case a.Span.Start != b.Span.Start:
			return cmp.Compare(a.Span.Start, b.Span.Start)
		case a.isNumber:
			return 1
		case b.isNumber:
			return -1
		}
		return cmp.Compare(a.Name, b.Name)
	})
	return list
}

// nearest returns the offset in text, within its first 4096 bytes, that most
// resembles d's pattern as LLVM spells it. It returns 0 if nothing is near.
func (m *Matcher) nearest(d *syntax.Directive, text string) (best int) {
	var example string
	switch {
	case d.Kind == syntax.Empty:
		example = "(\n$)"
	case d.Is(syntax.Fixed):
		example = d.Text(&d.Pieces[0])
	default:
		var whole spelling
		m.build(&whole, d, false)
		example = string(whole)
	}
	window := min(len(text), 4096)
	if window*len(example) > 4096*2048 {
		return 0 // LLVM does not try
	}
	// The score is the edit distance, plus a hundredth for each line skipped.
	bestScore, lines := 50.0, 0
	for i := range window {
		switch text[i] {
		case ' ', '\t':
			continue
		case '\n':
			lines++
		}
		penalty := float64(lines) / 100
		candidate, _, _ := strings.Cut(text[i:min(len(text), i+len(example))], "\n")
		limit := int(math.Floor(bestScore-penalty)) + 2
		if limit <= 0 {
			break
		}
		if score := float64(editdistance.Within(candidate, example, limit)) + penalty; score < bestScore {
			best, bestScore = i, score
		}
	}
	return best
}
