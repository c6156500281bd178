// Package form describes kinds of output, such as LLVM IR or assembly, by regular expressions.
package form

import (
	"errors"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/relit-project/relit/filecheck/internal/regex"
	"github.com/relit-project/relit/filecheck/internal/source"
	"github.com/relit-project/relit/filecheck/repair/internal/lex"
)

// A Form describes a kind of output: where its functions are, what its values
// look like, and what is noise. New checks are written from it, and a repair
// keeps each directive within its function.
//
// Start, Body, End, Noise, Trim, Open and About are Go regular expressions. Each is
// tried on one line at a time, in which a run of blanks is one space.
type Form struct {
	Name string
	// Marks are plain texts, of which the output must hold one. With none, any output is tried.
	Marks []string
	// Start matches the first line of a function, and its first group that matches
	// is the function's name. Output with no such line is of another form. A form
	// without Start has no functions.
	Start string
	// Body, if set, matches the last line of a header that follows Start and is not checked.
	Body string
	// End matches the last line of a function. Without it a function lasts until the next one.
	End string
	// Nests is set if a line that ends in "{" opens a region, which a line that starts
	// with "}" closes. End counts only outside those, and a value lasts as long as its region.
	Nests bool
	// Noise matches the lines that get no check.
	Noise string
	// Trim matches the end of a line that is left out of its check.
	Trim string
	// Open matches the lines that a change could add to at the front, as "tail"
	// does to "call". Their checks are anchored there too.
	Open string
	// About is for output that reports on the test's code, as remarks do. Its first group that
	// matches names the function that a line is about, and the checks go beside that.
	About string
	// Values lists the kinds of name that may change without changing the meaning.
	Values []Value
}

// A Value is a kind of name that checks capture instead of spelling it out.
type Value struct {
	// Name, with a number after it, names the variable for a value that has only a number.
	Name string
	// Match is a Go regular expression for a mention of a value. Its first group
	// that matches is the part to capture, and is the same in every mention.
	Match string
	// Pattern is the FileCheck regex for that part. The default is [^ ,]+.
	Pattern string
	// Global is set if a name means the same in every function.
	Global bool
}

// Validate reports what is wrong with the description, if anything.
func (f *Form) Validate() error {
	_, err := Compile(f)
	return err
}

// A Grammar is a compiled form. An expression that is not set is nil.
type Grammar struct {
	*Form
	StartRE, BodyRE, EndRE, NoiseRE, TrimRE, OpenRE, AboutRE *regexp.Regexp
	ValueREs                                                 []*regexp.Regexp
}

// Compile returns the grammar of a form, or the first thing that is wrong with it.
func Compile(f *Form) (*Grammar, error) {
	var errs []error
	compile := func(field, text string, groups int) *regexp.Regexp {
		if text == "" {
			return nil
		}
		re, err := regexp.Compile(text)
		if err == nil && re.NumSubexp() < groups {
			err = errors.New("it needs a group in parentheses around the name")
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", field, err))
		}
		return re
	}
	g := &Grammar{
		Form: f, StartRE: compile("start", f.Start, 1), BodyRE: compile("body", f.Body, 0), EndRE: compile("end", f.End, 0),
		NoiseRE: compile("noise", f.Noise, 0), TrimRE: compile("trim", f.Trim, 0), OpenRE: compile("open", f.Open, 0),
		AboutRE: compile("about", f.About, 1),
	}
	if f.Start == "" && len(f.Marks) == 0 {
		errs = append(errs, errors.New("it needs start or marks, or it would fit any output"))
	}
	for _, v := range f.Values {
		g.ValueREs = append(g.ValueREs, compile("match", v.Match, 1))
		if v.Match == "" || v.Name == "" || lex.VariableName(v.Name) != strings.ToUpper(v.Name) {
			errs = append(errs, errors.New("a value needs match, and a name of letters, digits and underscores"))
		}
		if _, err := regex.Parse(PatternOf(&v), 0); err != nil {
			errs = append(errs, fmt.Errorf("pattern: %w", err))
		}
	}
	if len(errs) > 0 {
		return nil, fmt.Errorf("form %q: %w", f.Name, errs[0])
	}
	return g, nil
}

// PatternOf returns the FileCheck regex that captures a value.
func PatternOf(v *Value) string {
	if v.Pattern == "" {
		return OneOperand
	}
	return v.Pattern
}

// OneOperand is a regex that cannot run on into the next operand, as .* can.
const OneOperand = "[^ ,]+"

// Matches reports whether an expression is set and matches a line.
func Matches(re *regexp.Regexp, line string) bool { return re != nil && re.MatchString(line) }

// mayFit is a quick test that spares most outputs the form's expressions.
func (f *Form) mayFit(text string) bool {
	return len(f.Marks) == 0 || slices.ContainsFunc(f.Marks, func(mark string) bool { return strings.Contains(text, mark) })
}

// Candidates yields the forms that may fit a text, in the order in which they are tried.
func Candidates(own []*Grammar, text string) iter.Seq[*Grammar] {
	return func(yield func(*Grammar) bool) {
		for _, g := range own {
			if g.mayFit(text) && !yield(g) {
				return
			}
		}
		for _, b := range builtIns {
			if !b.mayFit(text) {
				continue
			}
			if g, err := b.grammar(); err == nil && !yield(g) {
				return
			}
		}
	}
}

// FirstGroup returns the first group that took part in a match.
func FirstGroup(groups []int) (source.Span, bool) {
	for i := 2; i < len(groups); i += 2 {
		if groups[i] >= 0 {
			return source.Span{Start: groups[i], End: groups[i+1]}, true
		}
	}
	return source.Span{}, false
}
