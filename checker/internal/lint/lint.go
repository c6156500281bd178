// Package lint finds what a test holds but never uses: directives that no
// FileCheck reads, RUN lines that lit does not see, and archive members.
package lint

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/relit-project/relit/checker/internal/archive"
	"github.com/relit-project/relit/checker/internal/shell"
	"github.com/relit-project/relit/filecheck/lint"
)

// A Test is what the linter needs to know of one.
type Test struct {
	Path       string
	File       []byte
	IsScenario bool
	// Dir is the folder that the commands start in. What they name under it, or
	// under any folder called Output, is not checked in.
	Dir      string
	Commands []shell.Planned
	// IsPartial is set if Commands may lack some.
	IsPartial bool
}

// A Finding is something that has no effect.
type Finding struct {
	Path         string
	Line, Column int
	Cause, Fix   string
	// IsDirective tells a dead directive from an unused member.
	IsDirective bool
}

// Format returns the finding on one line, with its file called name.
func (f Finding) Format(name string) string {
	return fmt.Sprintf("%s:%d:%d: %s; %s", name, f.Line, f.Column, f.Cause, f.Fix)
}

// Sort puts findings in order of place, and removes repeats.
func Sort(findings []Finding) []Finding {
	order := func(a, b Finding) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), a.Line-b.Line, a.Column-b.Column)
	}
	slices.SortStableFunc(findings, order)
	return slices.CompactFunc(findings, func(a, b Finding) bool { return order(a, b) == 0 })
}

// optOut, anywhere in a file, keeps the linter away from it.
const optOut = "RELIT-NOLINT"

// A Linter finds the findings of tests. Its zero value is ready, and it is safe for concurrent use.
type Linter struct{ neighbours neighbourhood }

// Findings returns those of some tests and of their check files, in order.
func (l *Linter) Findings(tests ...*Test) (findings []Finding) {
	surveys, shared := make([]*survey, len(tests)), map[string]*usage{}
	for i, t := range tests {
		surveys[i] = newSurvey(t)
		for path, u := range surveys[i].external {
			if shared[path] == nil {
				shared[path] = &usage{}
			}
			shared[path].join(u)
		}
	}
	linted := make(map[string]bool, len(tests))
	for _, s := range surveys {
		linted[s.Path] = true
		if u := shared[s.Path]; u != nil {
			s.whole.join(u)
			delete(shared, s.Path)
		}
		if bytes.Contains(s.File, []byte(optOut)) {
			continue
		}
		// The raw text can only excuse a directive, so most tests are spared the search.
		if len(s.directives()) > 0 || s.IsPartial {
			s.readRawText()
			findings = append(findings, s.directives()...)
		}
		findings = append(append(findings, s.keywords()...), s.unusedParts()...)
	}
	for _, path := range slices.Sorted(maps.Keys(shared)) {
		text, err := os.ReadFile(path)
		if err != nil || bytes.Contains(text, []byte(optOut)) {
			continue // Running the test reports it.
		}
		u := shared[path]
		found := u.findings(path, text, 0)
		// Tests that were not asked for may use it too.
		if len(found) > 0 && l.neighbours.enable(u, path, linted) {
			found = u.findings(path, text, 0)
		}
		findings = append(findings, found...)
	}
	return Sort(findings)
}

// A usage is what the commands that read one check file enable.
type usage struct {
	prefixes, comments nameSet
	// anyPrefix is set if there may be other prefixes.
	anyPrefix bool
	// isChecked is set if some command reads the file and is meant to succeed.
	isChecked bool
	// tests lists the tests of those commands.
	tests []string
}

// A nameSet holds names in the order of their arrival.
type nameSet struct {
	list []string
	has  map[string]bool
}

func (s *nameSet) add(names ...string) {
	for _, name := range names {
		if name == "" || s.has[name] {
			continue
		}
		if s.has == nil {
			s.has = map[string]bool{}
		}
		s.list, s.has[name] = append(s.list, name), true
	}
}

func (u *usage) join(other *usage) {
	u.prefixes.add(other.prefixes.list...)
	u.comments.add(other.comments.list...)
	u.anyPrefix, u.isChecked = u.anyPrefix || other.anyPrefix, u.isChecked || other.isChecked
	u.tests = append(u.tests, other.tests...)
}

// findings lints a text that starts after some lines of the file at path.
func (u *usage) findings(path string, text []byte, linesBefore int) (findings []Finding) {
	// Checks that are only ever meant to fail may be wrong on purpose.
	if len(u.prefixes.list) > 0 && !u.isChecked {
		return nil
	}
	file := lint.File{Text: string(text), Prefixes: u.prefixes.list, CommentPrefixes: u.comments.list, AnyPrefix: u.anyPrefix}
	for _, f := range file.Findings() {
		findings = append(findings, Finding{path, linesBefore + f.Line, f.Column, f.Cause, f.Fix, true})
	}
	return findings
}

// directives lints the test's own text, each of its parts with the commands that read it.
func (s *survey) directives() (findings []Finding) {
	lintPart := func(own *usage, p *archive.Part) {
		u := usage{}
		u.join(&s.whole)
		u.join(own)
		text := s.File[p.Start:p.End]
		// A part with RUN lines of its own is a test for some other harness.
		isData := p.Line > 0 && !own.isChecked && (s.goldens[p.Name] || bytes.Contains(text, []byte("RUN:")))
		switch isCheckFile := len(u.prefixes.list) > 0; {
		case isData:
		case isCheckFile || s.hidden.isChecked && !s.IsScenario:
			u.join(&s.hidden)
			findings = append(findings, u.findings(s.Path, text, p.Line)...)
		case !s.hidden.isChecked && !s.IsPartial && (!s.runsFileCheck || p.Line == 0 && !s.IsScenario):
			findings = append(findings, u.findings(s.Path, text, p.Line)...)
		}
	}
	lintPart(&usage{}, &archive.Part{End: len(s.head)})
	for i := range s.parts {
		lintPart(&s.usages[i], &s.parts[i])
	}
	return findings
}

func isUnder(path, dir string) bool {
	return strings.HasPrefix(path, dir) && (len(path) == len(dir) || path[len(dir)] == filepath.Separator)
}
