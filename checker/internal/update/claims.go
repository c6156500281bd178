package update

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/relit-project/relit/checker/internal/compare"
	"github.com/relit-project/relit/checker/internal/fspath"
	"github.com/relit-project/relit/checker/internal/harness"
	"github.com/relit-project/relit/checker/internal/program"
	"github.com/relit-project/relit/checker/internal/propose"
	"github.com/relit-project/relit/checker/internal/shell"
	"github.com/relit-project/relit/checker/internal/verify"
	"github.com/relit-project/relit/tool"
)

// A claim is a use of a file by a command that did not run. Nothing shows that
// an edit of what it uses leaves it as it was.
type claim struct {
	doubt string
	// part, if set, is the path at which the command expects a member or a section.
	part string
	// directive, if set, matches the only lines that it uses.
	directive *regexp.Regexp
	// comment, if set, matches the expected diagnostics that it checks too.
	comment *regexp.Regexp
	// isInput reports that it is not a comparison, and so passes over a test's checks.
	isInput bool
}

func (x *index) addClaims(m *member, r *reading) {
	if r.plan == nil || m.result == nil {
		return
	}
	place := x.shorten(m.test.Path)
	why := "did not run"
	if m.result.Code == harness.Unsupported {
		why = "is UNSUPPORTED here"
	}
	own := x.byPath[x.resolve(m.test.Path)]
	for _, f := range r.mentioned {
		if len(m.lines) == 0 && f != own && !slices.Contains(r.named, f) {
			f.claims = append(f.claims, claim{doubt: place + " may use the file too, and " + why, isInput: true})
		}
	}
	// A shell may have passed over the comparisons on a line that it reached.
	reached := slices.Clone(m.lines)
	for _, command := range r.plan.Commands {
		if compares(command) && !slices.Contains(m.comparedOn, command.Line) {
			reached = slices.DeleteFunc(reached, func(line int) bool { return line == command.Line })
		}
	}
	for _, command := range x.Unrun(m.test, r.plan, reached) {
		c := claim{doubt: fmt.Sprintf("%s:%d uses the same text, and %s", place, command.Line, why), isInput: !compares(command)}
		checkFile, directive := checksOf(command)
		if mode := verify.ModeOf(command.Args); mode != nil {
			c.comment = propose.Directives(mode.Prefixes, `-(?:error|warning|note|remark|no-diagnostics)`)
		}
		for _, path := range pathsIn(command) {
			c.part, c.directive = "", nil
			if path == checkFile {
				c.directive = directive
			}
			for _, f := range x.reached(path) {
				if f != own || !c.isInput || c.comment != nil {
					f.claims = append(f.claims, c)
				}
			}
			isProgram := path == fspath.Absolute(command.Args[0], command.Dir)
			if own != nil && fspath.IsWithin(path, x.WorkDir) && !isProgram {
				c.part = filepath.ToSlash(path)
				own.claims = append(own.claims, c)
			}
		}
	}
}

func compares(command shell.Planned) bool {
	kind := compare.Kind(program.BaseName(command.Args[0]))
	return kind == compare.FileCheck || kind.IsGolden()
}

// checksOf returns the check file of a FileCheck, and what matches its directives.
func checksOf(command shell.Planned) (path string, directive *regexp.Regexp) {
	if program.BaseName(command.Args[0]) != string(compare.FileCheck) {
		return "", nil
	}
	parsed := compare.ParseFileCheck(tool.Call{Args: command.Args[1:]})
	if parsed == nil {
		return "", nil
	}
	return fspath.Absolute(parsed.CheckFile, command.Dir), propose.Directives(parsed.Options.Prefixes, `[-:{]`)
}

// addDoubts makes each edit doubtful that touches a possible input, or what one of the claims uses.
func (b *batch) addDoubts(f *file) {
	for i := range f.edits {
		e := &f.edits[i]
		e.AddDoubt(b.doubts[b.goldenOf(e.Want)])
		first := slices.IndexFunc(f.claims, func(c claim) bool { return c.isTouchedBy(e, f) })
		if first >= 0 {
			e.AddDoubt(f.claims[first].doubt)
		}
	}
}

func (c claim) isTouchedBy(e *propose.Edit, f *file) bool {
	o, isGolden := e.Want.Origin, e.Want.Kind.IsGolden()
	touches := func(re *regexp.Regexp) bool { return re.Match(f.before[e.Start:e.End]) || re.MatchString(e.Text) }
	switch {
	case c.part != "" && (o.Container == compare.WholeFile || !strings.HasSuffix(c.part, "/"+o.Part.Name)):
		return false
	case c.directive != nil:
		return touches(c.directive)
	case c.comment != nil && touches(c.comment):
		return true
	case c.isInput:
		return isGolden || !f.isTest
	}
	return true
}
