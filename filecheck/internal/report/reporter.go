package report

import (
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

// A Reporter prints the report of one run: a message for each event as it is
// added, and then a dump of the input.
type Reporter struct {
	*Printer
	CheckFile string
	Input     *source.Buffer
	// DumpFailure and DumpSuccess say which runs end in a dump.
	DumpFailure, DumpSuccess bool
	Filter                   Filter
	// Context is how many lines to show on each side of those that Filter picks.
	Context int
	// Verbose highlights the input that no directive matched, if there is colour.
	Verbose bool

	annotations annotations
}

// Add reports the next event.
func (r *Reporter) Add(e match.Event) {
	mayDump := r.DumpFailure || r.DumpSuccess
	if mayDump {
		r.annotations.add(&e, r.Input)
	}
	// Remarks go into the dump, if there can be one.
	if e.Outcome.Failed() || !mayDump {
		r.Print(Messages(&e, r.Input)...)
	}
}

// Finish ends the report, and returns the first error of any write.
func (r *Reporter) Finish(passed bool) error {
	if passed && r.DumpSuccess || !passed && r.DumpFailure {
		r.dump()
	}
	return r.Flush()
}
