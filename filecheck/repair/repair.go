// Package repair edits the directives of a check file so that they match a new
// output, as the test's author would, and writes the checks that it lacks.
//
// Each command that uses the file is handled in steps. The plan decides which
// line of the output each directive is meant for. The editor goes through the
// directives as FileCheck would, rewrites those that do not hold there, and says
// which of its edits are in doubt. The commands' edits are then merged among the
// prefixes, and the result is checked for each.
//
// The plan is in plan.go, align.go, shape.go, move.go and reconsider.go. The editor
// rewrites patterns (diff.go, rewrite.go, witness.go), spells new ones (spell.go, habit.go,
// draft.go, add.go) and decides which lines need them (gap.go, origin.go, block.go,
// generate.go). Its doubts are in doubt.go, names.go and loss.go.
//
// A NOT states intent. Its pattern is never edited, and a repair that would hide
// what it excludes is refused.
package repair

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/relit-project/relit/filecheck"
	"github.com/relit-project/relit/filecheck/internal/match"
	"github.com/relit-project/relit/filecheck/internal/regex"
	"github.com/relit-project/relit/filecheck/internal/source"
	"github.com/relit-project/relit/filecheck/internal/syntax"
	"github.com/relit-project/relit/filecheck/repair/internal/form"
	"github.com/relit-project/relit/filecheck/repair/internal/output"
	"github.com/relit-project/relit/internal/bom"
)

// A File is a check file, with the runs of FileCheck that it must satisfy.
type File struct {
	// Name's extension gives the comment leader of a file that shows none.
	Name string
	Text []byte
	// Runs must include those that pass, since a repair may not change what they rely on.
	Runs []Run
	// Volatile holds texts, such as temporary folders, that become {{.*}} in a pattern.
	Volatile []string
	// Reserved holds words that mean something to another reader of the file when
	// a colon follows. New patterns spell them so that they do not.
	Reserved []string
	// End is the line after which a prefix gets its first directives. Zero is the last line.
	End int
	// Forms are tried on each output before the built-in ones.
	Forms []Form
}

// A Form describes a kind of output: where its functions are, what its values look
// like, and what is noise. Its fields are the keys under "Forms" in docs/checks.md.
type Form = form.Form

// A Value is a kind of name that checks capture instead of spelling it out.
type Value = form.Value

// A Run is one use of FileCheck.
type Run struct {
	// Name identifies the run in errors.
	Name    string
	Options filecheck.Options
	Input   []byte
}

// An Edit replaces whole lines, File.Text[Start:End], with Text. It is one run
// of adjacent changed lines, which a reviewer can take or leave.
type Edit struct {
	Start, End int
	Text       string
	// Doubt is empty if the edit is sure. Otherwise it is a clause that says what
	// the test would lose, or what had to be guessed.
	Doubt string
	// Run is the index in File.Runs of a run that needs the edit.
	Run int
	// Output holds the lines of that run's input that the edit is about. If the
	// edit only deletes, it is empty and lies where they used to be.
	Output Lines
}

// Lines is a range of lines, counted from 0. It does not include To.
type Lines struct {
	From, To int
}

// Apply returns text after edits, which are in order.
func Apply(text []byte, edits []Edit) []byte {
	out, done := make([]byte, 0, len(text)), 0
	for _, e := range edits {
		out = append(append(out, text[done:e.Start]...), e.Text...)
		done = e.End
	}
	return append(out, text[done:]...)
}

// An Error says why a file must not, or cannot, be repaired.
type Error struct {
	// Line is that of the directive concerned, or 0.
	Line   int
	Reason string
	// Runs holds the indices in File.Runs of the runs at fault.
	Runs []int
	// ViolatesNot reports that the output holds text which a NOT excludes.
	ViolatesNot bool
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Reason
	}
	return fmt.Sprintf("line %d: %s", e.Line, e.Reason)
}

func refuse(d *syntax.Directive, format string, args ...any) *Error {
	e := &Error{Reason: fmt.Sprintf(format, args...)}
	if d != nil && !d.Is(syntax.Implicit) {
		e.Line = int(d.Line)
	}
	return e
}

// Repair returns the edits after which every run passes, in order. There are none
// if all pass already. The error is an [*Error], or that of ctx.
//
// The edits are checked as if no line moved. If they add or remove lines, then
// @LINE and any output that depends on the file need another look.
func (f *File) Repair(ctx context.Context) ([]Edit, error) {
	forms := make([]*form.Grammar, len(f.Forms))
	for i := range f.Forms {
		g, err := form.Compile(&f.Forms[i])
		if err != nil {
			return nil, err
		}
		forms[i] = g
	}
	edits, refusal := f.repair(ctx, forms)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if refusal != nil {
		return nil, refusal
	}
	return edits, nil
}

func (f *File) repair(ctx context.Context, forms []*form.Grammar) ([]Edit, *Error) {
	// Such a file only seems to have no directives.
	if bom.IsUTF16(f.Text) {
		return nil, &Error{Reason: "the check file is saved as UTF-16; save it as UTF-8", Runs: []int{0}}
	}
	page := newPage(f)
	jobs := make([]*job, len(f.Runs))
	for i := range f.Runs {
		jobs[i] = &job{ctx: ctx, page: page, index: i, run: &f.Runs[i], prefixes: f.Runs[i].Options.CheckPrefixes()}
		if err := jobs[i].solve(forms); err != nil {
			err.Runs = []int{i}
			return nil, err
		}
	}
	revision, err := merge(page, jobs)
	if err != nil {
		return nil, err
	}
	edits, origins := revision.edits()
	repaired := withOldLines(Apply(f.Text, edits))
	for i, j := range jobs {
		if err := j.verify(repaired, origins); err != nil {
			err.Runs = []int{i}
			return nil, err
		}
	}
	resolveLines(f.Text, edits, origins)
	return edits, nil
}

// A job is the work on one run.
type job struct {
	ctx      context.Context
	page     *page
	index    int
	run      *Run
	prefixes []string

	file   *syntax.File
	out    *output.Text
	checks []*check
	// placeholders ask for nothing, and are there only so that their prefixes are in use.
	placeholders []*syntax.Directive
	predefined   []*definition
	// missing is a prefix that has no directives and is to get a plain chain, or "".
	missing string

	sections []*section
	blocks   []*block
	// isComplete is set if all the checked functions have a check for each line, and anchors if those end in {{$}}.
	isComplete, anchors bool

	// script holds the directives that this run wants, and written the lines that have new ones.
	script  []entry
	written []writing

	// These are reused from one search or comparison to the next.
	matcher  *match.Matcher
	regexes  *regex.Matcher
	parsed   map[string]*regex.Fragment
	table    []float32
	covering []source.Span
}

// solve works out the script that this run wants.
func (j *job) solve(forms []*form.Grammar) *Error {
	o := &j.run.Options
	switch {
	case len(j.run.Input) == 0 && !o.AllowEmpty:
		return refuse(nil, "the output is empty")
	case len(j.run.Input) > math.MaxInt32:
		return refuse(nil, "the output is larger than the limit of 2 GiB")
	}
	j.out = output.New(j.run.Input, o.StrictWhitespace, o.IgnoreCase)
	j.out.Recognise(forms)
	if err := j.parseLeniently(); err != nil {
		return err
	}
	j.matcher, j.regexes = match.NewMatcher(j.ctx, j.file), regex.NewMatcher(j.ctx, j.file.Options.RegexFlags())
	j.parsed = map[string]*regex.Fragment{}
	if err := j.readChecks(); err != nil {
		return err
	}
	if err := j.plan(); err != nil {
		return err
	}
	j.findBlocks()
	wantsFunctions := len(j.out.Functions) > 0 && (j.isComplete || len(j.checks) == 0 && (j.missing != "" || len(j.placeholders) > 0))
	if wantsFunctions {
		j.missing = ""
	}
	e := j.newEditor()
	if err := e.edit(); err != nil {
		return err
	}
	if wantsFunctions {
		e.addFunctions()
	} else if len(j.checks) == 0 && j.out.Form.AboutRE != nil {
		e.spread()
	}
	if err := e.guard(); err != nil {
		return err
	}
	return j.keepsPositives()
}

func (j *job) parse(text []byte) (*syntax.File, *Error) {
	o := &j.run.Options
	buffer := &source.Buffer{Name: j.page.Name, Text: source.Canonical(text, o.StrictWhitespace)}
	file, err := syntax.Parse(buffer, syntax.Options(*o))
	if err == nil {
		return file, nil
	}
	refusal := refuse(nil, "the checks are malformed: %s", strings.TrimPrefix(err.Error(), "error: "))
	if m := err.Messages[len(err.Messages)-1]; m.Buffer == buffer {
		refusal.Line, _ = buffer.Position(m.Span.Start)
	}
	return nil, refusal
}

// parseLeniently parses the file even if a prefix has no directives, by giving
// each prefix one at the end and taking those away again.
func (j *job) parseLeniently() (err *Error) {
	o := &j.run.Options
	prefixes := j.prefixes
	text := slices.Clip(j.page.Text)
	for _, prefix := range prefixes {
		text = append(text, "\n"+prefix+"-NOT:x"...)
	}
	j.file, err = j.parse(text)
	if err != nil {
		return err
	}
	all := j.file.Directives
	real, eof := all[:len(all)-len(prefixes)-1], all[len(all)-1]
	j.file.Directives = append(real, eof)

	unused := slices.Clone(prefixes)
	for i := 0; i < len(real) && len(unused) > 0; i++ {
		unused = slices.DeleteFunc(unused, func(prefix string) bool { return prefix == real[i].Prefix() })
	}
	if len(unused) > 0 && (!o.AllowUnusedPrefixes || len(real) == 0) && (len(o.Prefixes) > 0 || len(o.ImplicitCheckNot) == 0) {
		j.missing = unused[0]
	}
	return nil
}

// verify checks the repaired text, whose lines came from the given ones.
func (j *job) verify(repaired []byte, origins []int32) *Error {
	file, err := j.parse(repaired)
	if err != nil {
		return refuse(nil, "no repair was found: after the edit, %s", err.Reason)
	}
	for i := range file.Directives {
		d := &file.Directives[i]
		d.Line = origins[min(int(d.Line), len(origins))-1]
	}
	file.Options.Verbosity = syntax.Failures
	// Repair reports the end of ctx, which is the only error.
	_, _ = match.Run(j.ctx, file, j.out.Text, func(e match.Event) {
		switch {
		case err != nil:
		case e.Outcome == match.Excluded:
			err = j.violated(e.Directive, e.Span)
		case len(e.Faults) > 0:
			err = refuse(e.Directive, "no repair was found: %s would fail with %q", describe(e.Directive), e.Faults[0].Text)
		default:
			err = refuse(e.Directive, "no repair was found: %s would still fail", describe(e.Directive))
		}
	})
	return err
}

// keepsPositives refuses a script after which a prefix would ask for nothing.
func (j *job) keepsPositives() *Error {
	kept := map[string]bool{}
	for _, n := range j.script {
		prefix := n.prefix
		if n.check != nil {
			prefix = n.check.Prefix()
		}
		if n.kind != syntax.Empty {
			kept[prefix] = true
		}
	}
	for _, c := range j.checks {
		if c.removed && c.Kind != syntax.Empty && c.doubt != "" && !kept[c.Prefix()] {
			return refuse(c.Directive, "nothing in the output resembles %s, and without it the prefix %s would have no positive check",
				describe(c.Directive), c.Prefix())
		}
	}
	return nil
}

// describe quotes a directive for a message.
func describe(d *syntax.Directive) string {
	if d.Is(syntax.Implicit) {
		return "--implicit-check-not='" + d.Pattern() + "'"
	}
	return "`" + strings.TrimSpace(d.Name()+": "+abridge(d.Pattern())) + "`"
}

func abridge(text string) string {
	const limit = 120
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "..."
}

func span(start, end int) source.Span { return source.Span{Start: start, End: end} }
