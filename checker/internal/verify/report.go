// Package verify reads what clang's -verify and MLIR's -verify-diagnostics
// report, and edits the "expected-error {{...}}" comments that they check.
package verify

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// A Mode is the way in which a command checks its diagnostics.
type Mode struct {
	IsMLIR bool
	// Prefixes start the comments that count. New comments get the last.
	Prefixes []string
}

// ModeOf returns the mode that a command's arguments ask for, or nil.
func ModeOf(args []string) *Mode {
	var prefixes []string
	for _, arg := range args {
		if !strings.HasPrefix(arg, "-") {
			continue
		}
		switch name, value, _ := strings.Cut(strings.TrimLeft(arg, "-"), "="); name {
		case "verify-diagnostics":
			return &Mode{IsMLIR: true, Prefixes: []string{"expected"}}
		case "verify":
			prefixes = append(prefixes, strings.Split(cmp.Or(value, "expected"), ",")...)
		}
	}
	if prefixes == nil {
		return nil
	}
	return &Mode{Prefixes: prefixes}
}

// A Place is a line of a file. Line is 0 for "anywhere" and "nowhere", and
// File is "" for a diagnostic in the expansion of a macro.
type Place struct {
	File string
	Line int
}

// A Finding is a diagnostic that came and was not expected, or the reverse.
type Finding struct {
	// At is where the diagnostic is, or should be. MLIR does not report the latter.
	At       Place
	Severity string
	Text     string
	// Comment is where a missing diagnostic is expected. It is zero for one that came.
	Comment Place
	// row is the index of its line in the report.
	row int
}

const severities = `(error|warning|note|remark)`

var forms = sync.OnceValue(func() (f struct{ heading, entry, mlir *regexp.Regexp }) {
	f.heading = regexp.MustCompile(`error: (?:diagnostics with )?'(?:[\w-]+-)?` + severities + `' (?:severity|diagnostics) (expected but not seen|seen but not expected): *$`)
	f.entry = regexp.MustCompile(`^  (?:(?:File (.+?) )?Line (\d+|\*)|\(frontend\))(?: \(directive at (.+?):(\d+)\))?(?: '[\w-]+')?: (.*)$`)
	f.mlir = regexp.MustCompile(`^(?:within split at )?(.+?):(?:(\d+) offset :)?(\d+):\d+: error: ` +
		`(?:unexpected ` + severities + `: (.*)|expected ` + severities + ` "(.*)" was not produced)$`)
	return f
})

// Parse returns the findings in what a command printed.
func Parse(report string) (findings []Finding) {
	number := func(digits string) int {
		n, _ := strconv.Atoi(digits) // "*" and "" are 0.
		return n
	}
	var heading []string
	for row, line := range strings.Split(report, "\n") {
		line = strings.TrimSuffix(line, "\r")
		if m := forms().heading.FindStringSubmatch(line); m != nil {
			heading = m
		} else if m := forms().entry.FindStringSubmatch(line); m != nil && heading != nil {
			f := Finding{At: Place{m[1], number(m[2])}, Severity: heading[1], Text: m[5], row: row}
			if m[3] != "" {
				f.Comment = Place{m[3], number(m[4])}
			} else if strings.HasPrefix(heading[2], "expected") {
				f.Comment = f.At
			}
			findings = append(findings, f)
		} else if m := forms().mlir.FindStringSubmatch(line); m != nil {
			place := Place{m[1], max(0, number(m[2])-1) + number(m[3])}
			if m[4] != "" {
				findings = append(findings, Finding{At: place, Severity: m[4], Text: m[5], row: row})
			} else {
				findings = append(findings, Finding{At: Place{File: place.File}, Comment: place, Severity: m[6], Text: m[7], row: row})
			}
		}
	}
	return findings
}
