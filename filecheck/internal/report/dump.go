package report

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/relit-project/relit/filecheck/internal/match"
	"github.com/relit-project/relit/filecheck/internal/source"
)

// A Filter says which lines of the input a dump shows. Each shows more than the last.
type Filter uint8

// The filters.
const (
	ErrorStarts      Filter = iota // lines where an error's annotation starts
	AnnotationStarts               // lines where any annotation starts
	Annotated                      // lines that an annotation touches
	AllLines
)

// A Dump describes one annotated listing of the input.
type Dump struct {
	CheckFile string
	Input     *source.Buffer
	Events    []match.Event
	Filter    Filter
	// Context is how many lines to show on each side of those that Filter picks.
	Context int
	// Verbose highlights the input that no directive matched, if there is colour.
	Verbose bool
}

// ellipsisRows is the height of the dots that stand for lines left out.
const ellipsisRows = 3

type dumper struct {
	*Dump
	labelWidth int
	// waiting holds the annotations that start on later lines, by line.
	waiting []*annotation
	// active holds those that touch the current line, by order.
	active []*annotation
}

// Dump prints the input with its annotations.
func (p *Printer) Dump(dump *Dump) {
	p.write("\nInput file: ", dump.Input.Name, "\nCheck file: ", dump.CheckFile,
		"\n\n-dump-input=help explains the following input dump.\n\nInput was:\n<<<<<<\n")
	p.styled(bold) // empty, as LLVM has it

	lastLine := dump.Input.LineCount()
	d := dumper{Dump: dump, labelWidth: len(strconv.Itoa(lastLine))}
	annotations := annotate(dump.Events, dump.Input)
	d.waiting = make([]*annotation, len(annotations))
	for i := range annotations {
		a := &annotations[i]
		d.waiting[i], d.labelWidth, lastLine = a, max(d.labelWidth, len(a.label)), max(lastLine, a.lastLine)
	}
	d.labelWidth += 3
	slices.SortFunc(d.waiting, func(a, b *annotation) int { return cmp.Or(a.firstLine-b.firstLine, a.order-b.order) })

	next := 1
	for _, lines := range d.shownLines(lastLine) {
		d.gap(p, next, lines.Start)
		for next = max(next, lines.Start); next < lines.End; next++ {
			d.line(&p.page, next)
			p.flushIfFull()
		}
	}
	d.gap(p, next, lastLine+1)
	p.write(">>>>>>\n")
}

// shownLines returns ranges of line numbers, which may overlap, in order of their starts.
func (d *dumper) shownLines(lastLine int) (ranges []source.Span) {
	if d.Filter == AllLines {
		return []source.Span{{Start: 1, End: lastLine + 1}}
	}
	context := min(d.Context, lastLine)
	for _, a := range d.waiting {
		last := a.firstLine
		if d.Filter == Annotated {
			last = a.lastLine
		}
		if d.Filter != ErrorStarts || a.marker.isError {
			ranges = append(ranges, source.Span{Start: a.firstLine - context, End: min(last+context, lastLine) + 1})
		}
	}
	return ranges
}

// gap prints dots for the lines from first up to end, or the lines themselves if
// they take no more room.
func (d *dumper) gap(p *Printer, first, end int) {
	lines, rows := page{color: p.color}, 0
	for line := first; line < end && rows <= ellipsisRows; line++ {
		from := len(lines.text)
		d.line(&lines, line)
		rows += strings.Count(string(lines.text[from:]), "\n")
	}
	if rows <= ellipsisRows {
		p.text = append(p.text, lines.text...)
		return
	}
	for range ellipsisRows {
		p.styled(grey, strings.Repeat(" ", d.labelWidth-1), ".")
		p.write("\n")
	}
}

// moveTo updates the active annotations for a later line.
func (d *dumper) moveTo(line int) {
	for len(d.waiting) > 0 && d.waiting[0].firstLine <= line {
		d.active, d.waiting = append(d.active, d.waiting[0]), d.waiting[1:]
	}
	d.active = slices.DeleteFunc(d.active, func(a *annotation) bool { return a.lastLine < line })
	slices.SortFunc(d.active, func(a, b *annotation) int { return a.order - b.order })
}

// line prints one line of the input, and its annotations.
func (d *dumper) line(p *page, number int) {
	d.moveTo(number)
	digits := strconv.Itoa(number)
	p.setStyle(grey)
	p.repeat(' ', d.labelWidth-len(digits))
	p.write(digits, ": ")
	p.setStyle(plain)

	line := d.Input.Line(number)
	p.setStyle(bold)
	if d.Verbose && p.color {
		d.highlighted(p, line, number)
	} else {
		writeWithVisibleEnd(p, line)
	}
	p.setStyle(plain)
	p.write("\n")
	for _, a := range d.active {
		d.annotation(p, a, number, len(line))
	}
}

// writeWithVisibleEnd writes a space for a final newline, so that it can be marked.
func writeWithVisibleEnd(p *page, text string) {
	text, hadNewline := strings.CutSuffix(text, "\n")
	if p.write(text); hadNewline {
		p.write(" ")
	}
}

// highlighted writes a line with a background where no good match covers it.
func (d *dumper) highlighted(p *page, line string, number int) {
	matched := make([]bool, len(line))
	for _, a := range d.active {
		if a.marker == &markers[match.Found] {
			start, end := a.columns(number)
			for column := start; column < end && column <= len(line); column++ {
				matched[column-1] = true
			}
		}
	}
	p.setStyle(highlight)
	inMatch := false
	for i := range len(line) {
		if matched[i] && !inMatch {
			p.setStyle(plain)
		} else if inMatch && !matched[i] {
			p.setStyle(highlight)
		}
		inMatch = matched[i]
		writeWithVisibleEnd(p, line[i:i+1])
	}
}

func (d *dumper) annotation(p *page, a *annotation, line, lineWidth int) {
	lead, note := a.marker.lead, cmp.Or(a.note, a.marker.note)
	switch {
	case line != a.firstLine:
		lead, note = '~', ""
	case a.note != "" && a.isPoint:
		lead = ' '
	}
	start, end := a.columns(line)
	end = max(start+1, min(end, lineWidth+1))
	p.setStyle(a.marker.style)
	p.write(a.label)
	p.repeat(' ', d.labelWidth-len(a.label)+len(": ")+start-1)
	p.repeat(lead, 1)
	p.repeat('~', end-start-1)
	if note != "" {
		p.repeat(' ', lineWidth+1-end)
		p.write(" ", note)
	}
	p.write("\n")
	p.setStyle(plain)
}
