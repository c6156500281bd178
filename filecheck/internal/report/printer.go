package report

import (
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/relit-project/relit/filecheck/internal/source"
)

// A style is the ANSI escape sequence that starts it.
type style string

const (
	plain     style = "\x1b[0m"
	bold      style = "\x1b[1m"
	grey      style = "\x1b[0;1;30m"
	red       style = "\x1b[0;1;31m"
	green     style = "\x1b[0;1;32m"
	blue      style = "\x1b[0;1;34m"
	magenta   style = "\x1b[0;1;35m"
	cyan      style = "\x1b[0;1;36m"
	highlight style = "\x1b[0;1;46m"
)

// A page is text under construction, with or without colour.
type page struct {
	text  []byte
	color bool
}

func (p *page) write(parts ...string) {
	for _, part := range parts {
		p.text = append(p.text, part...)
	}
}

func (p *page) repeat(c byte, count int) {
	for range count {
		p.text = append(p.text, c)
	}
}

func (p *page) setStyle(s style) {
	if p.color {
		p.text = append(p.text, s...)
	}
}

func (p *page) styled(s style, parts ...string) {
	p.setStyle(s)
	p.write(parts...)
	p.setStyle(plain)
}

// A Printer writes messages and dumps. Call Flush after the last.
type Printer struct {
	page
	out io.Writer
	err error
}

// NewPrinter returns a Printer that writes to out, with ANSI colours if color is set.
func NewPrinter(out io.Writer, color bool) *Printer {
	return &Printer{page: page{color: color}, out: out}
}

// Flush writes what is buffered, and returns the first error of any write.
func (p *Printer) Flush() error {
	if len(p.text) > 0 && p.err == nil {
		_, p.err = p.out.Write(p.text)
	}
	p.text = p.text[:0]
	return p.err
}

func (p *Printer) flushIfFull() {
	if len(p.text) >= 64<<10 {
		_ = p.Flush() // the last Flush returns it
	}
}

// Print prints messages, each with the line that it points into.
func (p *Printer) Print(messages ...source.Message) {
	for i := range messages {
		m := &messages[i]
		if m.Buffer == nil {
			p.write(m.Text, "\n")
			continue
		}
		line, column := m.Buffer.Position(m.Span.Start)
		p.styled(bold, m.Buffer.Name, ":", strconv.Itoa(line), ":", strconv.Itoa(column), ": ")
		p.styled([...]style{source.Error: red, source.Remark: blue, source.Note: grey}[m.Severity], m.Severity.String(), ": ")
		p.styled(bold, m.Text, "\n")
		text, _, _ := strings.Cut(m.Buffer.Text[m.Span.Start-(column-1):], "\n")
		text, _, _ = strings.Cut(text, "\r")
		p.excerpt(text, column-1, m.Span.End-m.Span.Start)
		if m.Spaced {
			p.write("\n")
		}
		p.flushIfFull()
	}
}

const tabStop = 8

// excerpt prints a line, and under it a mark at the width bytes from start.
func (p *Printer) excerpt(line string, start, width int) {
	column := 0
	for rest, hasTab := line, true; hasTab; {
		var before string
		before, rest, hasTab = strings.Cut(rest, "\t")
		p.write(before)
		if column += len(before); hasTab {
			p.repeat(' ', tabStop-column%tabStop)
			column += tabStop - column%tabStop
		}
	}
	p.write("\n")
	// Bytes are not columns in such a line, so LLVM marks nothing.
	if strings.ContainsFunc(line, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return
	}
	p.setStyle(green)
	column = 0
	for i := range max(start+1, min(start+width, len(line))) {
		mark, count := byte(' '), 1
		if i == start {
			mark = '^'
		} else if i > start {
			mark = '~'
		}
		if i < len(line) && line[i] == '\t' {
			count = tabStop - column%tabStop
		}
		p.repeat(mark, count)
		column += count
	}
	p.write("\n")
	p.setStyle(plain)
}
