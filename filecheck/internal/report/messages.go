// Package report turns the events of a run into FileCheck's messages and its
// annotated dump of the input, byte for byte as LLVM prints them.
package report

import (
	"strconv"
	"strings"

	"github.com/relit-project/relit/filecheck/internal/match"
	"github.com/relit-project/relit/filecheck/internal/source"
	"github.com/relit-project/relit/filecheck/internal/syntax"
)

// Messages returns what FileCheck says about one event.
func Messages(e *match.Event, input *source.Buffer) []source.Message {
	if e.Outcome == match.WrongLine {
		return wrongLineMessages(e, input)
	}
	note := func(span source.Span, text string) source.Message {
		return source.Message{Severity: source.Note, Text: text, Buffer: input, Span: span}
	}
	start := source.Span{Start: e.Span.Start, End: e.Span.Start}
	var messages []source.Message
	switch e.Outcome {
	case match.Invalid:
		messages = append(messages, e.Faults...)
	case match.Missing, match.Absent:
		messages = append(messages, headline(e, "not found"), note(start, "scanning from here"))
	default:
		messages = append(messages, headline(e, "found"), note(e.Span, "found here"))
	}
	for _, s := range e.Substitutions {
		messages = append(messages, note(start, substitutionNote(s)))
	}
	for _, c := range e.Captures {
		messages = append(messages, note(c.Span, captureNote(c)))
	}
	if e.Nearest > 0 {
		messages = append(messages, input.At(e.Nearest, source.Note, "possible intended match here"))
	}
	if e.Outcome == match.Discarded {
		messages = append(messages, note(e.Other, "match discarded, overlaps earlier DAG match here"))
	}
	return messages
}

func headline(e *match.Event, result string) source.Message {
	d := e.Directive
	wanted, severity := "expected", source.Remark
	if d.Kind == syntax.Not {
		wanted = "excluded"
	}
	if e.Outcome.Failed() {
		severity = source.Error
	}
	text := d.Name() + ": " + wanted + " string " + result + " in input"
	if d.Count > 1 {
		text += " (" + strconv.Itoa(int(e.Repetition)) + " out of " + strconv.Itoa(int(d.Count)) + ")"
	}
	return d.Source.At(int(d.PatternStart), severity, text)
}

func wrongLineMessages(e *match.Event, input *source.Buffer) []source.Message {
	d, skipped := e.Directive, e.Other
	breaks, afterFirst := match.LineBreaks(input.Text[skipped.Start:skipped.End])
	messages := []source.Message{
		d.Source.At(int(d.PatternStart), source.Error, d.Prefix()+d.Kind.Suffix()),
		input.At(skipped.End, source.Note, "'next' match was here"),
		input.At(skipped.Start, source.Note, "previous match ended here"),
	}
	switch {
	case d.Kind == syntax.Same:
		messages[0].Text += ": is not on the same line as the previous match"
	case breaks == 0:
		messages[0].Text += ": is on the same line as previous match"
	default:
		messages[0].Text += ": is not on the line after the previous match"
		messages = append(messages, input.At(skipped.Start+afterFirst, source.Note, "non-matching line after previous match is here"))
	}
	return messages
}

func captureNote(c match.Capture) string { return `captured var "` + c.Name + `"` }

func substitutionNote(s match.Substitution) string {
	note := `with "` + escape(s.Expression) + `" equal to "`
	// Backslashes alone are left as they are, for the sake of Windows paths.
	if strings.ContainsFunc(s.Value, func(r rune) bool { return r < ' ' || r > '~' || r == '"' }) {
		return note + escape(s.Value) + `" (escaped value)`
	}
	return note + s.Value + `"`
}

// escape writes text as in a C string, with octal for bytes that are not printable.
func escape(text string) string {
	var b strings.Builder
	for _, c := range []byte(text) {
		switch i := strings.IndexByte("\\\"\t\n", c); {
		case i >= 0:
			b.Write([]byte{'\\', `\"tn`[i]})
		case c < ' ' || c > '~':
			b.Write([]byte{'\\', '0' + c>>6, '0' + c>>3&7, '0' + c&7})
		default:
			b.WriteByte(c)
		}
	}
	return b.String()
}
