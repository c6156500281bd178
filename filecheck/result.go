package filecheck

import (
	"io"
	"strconv"
	"strings"

	"github.com/relit-project/relit/filecheck/internal/match"
	"github.com/relit-project/relit/filecheck/internal/report"
	"github.com/relit-project/relit/filecheck/internal/source"
)

// A Diagnostic is an error or a remark about one directive, or a note on one of those.
type Diagnostic struct {
	Severity Severity
	// File is empty if the diagnostic is about no place.
	File string
	// Line and Column count from one. A run of blanks is one column, unless
	// [Options.StrictWhitespace] is set.
	Line, Column int
	Message      string
	// Notes point at the places in the input that explain the diagnostic.
	Notes []Diagnostic
}

// String returns the diagnostic on one line, without its notes.
func (d Diagnostic) String() string {
	if d.File == "" {
		return d.Severity.String() + ": " + d.Message
	}
	return d.File + ":" + strconv.Itoa(d.Line) + ":" + strconv.Itoa(d.Column) + ": " + d.Severity.String() + ": " + d.Message
}

// A Severity is the kind of a [Diagnostic].
type Severity uint8

// The severities. Only an Error fails the check.
const (
	Error  = Severity(source.Error)
	Remark = Severity(source.Remark)
	Note   = Severity(source.Note)
)

// String returns "error", "remark" or "note".
func (s Severity) String() string { return source.Severity(s).String() }

func appendDiagnostics(list []Diagnostic, messages []source.Message) []Diagnostic {
	for _, m := range messages {
		d := Diagnostic{Severity: Severity(m.Severity), Message: m.Text}
		if m.Buffer == nil {
			d.Message = strings.TrimPrefix(m.Text, "error: ")
		} else {
			d.File = m.Buffer.Name
			d.Line, d.Column = m.Buffer.Position(m.Span.Start)
		}
		if d.Severity == Note {
			last := &list[len(list)-1]
			last.Notes = append(last.Notes, d)
		} else {
			list = append(list, d)
		}
	}
	return list
}

// A ParseError says why a check file, or the options given with it, cannot be used.
type ParseError struct {
	Diagnostics []Diagnostic

	text string
}

func newParseError(messages []source.Message) *ParseError {
	var text strings.Builder
	_ = printMessages(&text, false, messages) // a strings.Builder does not fail
	return &ParseError{appendDiagnostics(nil, messages), strings.TrimRight(text.String(), "\n")}
}

// Error returns the diagnostics as the command prints them.
func (e *ParseError) Error() string { return e.text }

func printMessages(w io.Writer, color bool, messages []source.Message) error {
	p := report.NewPrinter(w, color)
	p.Print(messages...)
	return p.Flush()
}

// A Result is the outcome of checking one input.
type Result struct {
	// Passed is set if every directive held.
	Passed bool

	checkFile string
	input     *source.Buffer
	events    []match.Event
	verbosity Verbosity
}

// Diagnostics returns an error for each failure, and the remarks that
// [Options.Verbosity] asks for, in the order in which they arose.
func (r *Result) Diagnostics() (list []Diagnostic) {
	for i := range r.events {
		list = appendDiagnostics(list, report.Messages(&r.events[i], r.input))
	}
	return list
}

// ReportOptions decide how a [Result] is printed. The zero value is FileCheck's
// default, except that it has no context lines: see [DefaultContext].
type ReportOptions struct {
	// Color adds ANSI colours.
	Color bool
	// Dump says when to list the input with annotations.
	Dump DumpMode
	// Filter picks the lines to list.
	Filter DumpFilter
	// Context is how many lines to list on each side of those.
	Context int
}

// DefaultContext is the command's value of [ReportOptions.Context].
const DefaultContext = 5

// A DumpMode is a value of --dump-input.
type DumpMode int8

// The modes, from the least output to the most.
const (
	DumpNever DumpMode = iota - 1
	DumpOnFailure
	DumpAlways
)

// A DumpFilter is a value of --dump-input-filter.
type DumpFilter uint8

const (
	// FilterDefault is FilterAll with DumpAlways, and otherwise FilterError.
	FilterDefault DumpFilter = iota
	// FilterError picks the lines where an error's annotation starts.
	FilterError
	// FilterAnnotation picks the lines where any annotation starts.
	FilterAnnotation
	// FilterAnnotationFull picks the lines that any annotation touches.
	FilterAnnotationFull
	// FilterAll picks every line.
	FilterAll
)

// WriteReport writes what the command prints on standard error.
func (r *Result) WriteReport(w io.Writer, opts ReportOptions) error {
	reporter := opts.reporter(w, r.checkFile, r.input, r.verbosity)
	for _, e := range r.events {
		reporter.Add(e)
	}
	return reporter.Finish(r.Passed)
}

func (o *ReportOptions) reporter(w io.Writer, checkFile string, input *source.Buffer, verbosity Verbosity) *report.Reporter {
	filter := report.ErrorStarts
	if o.Filter != FilterDefault {
		filter += report.Filter(o.Filter - FilterError)
	} else if o.Dump == DumpAlways {
		filter = report.AllLines
	}
	return &report.Reporter{
		Printer: report.NewPrinter(w, o.Color), CheckFile: checkFile, Input: input,
		DumpFailure: o.Dump != DumpNever, DumpSuccess: o.Dump == DumpAlways,
		Filter: filter, Context: max(o.Context, 0), Verbose: verbosity != Quiet,
	}
}
