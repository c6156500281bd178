// Package filecheck verifies text against the directives of a check file, as
// LLVM 22's FileCheck does.
//
// In a Go test, call [Assert]. To check many inputs against one file, or to get
// diagnostics as values, use [Parse] and [Checks.Match]. [Main] is the command.
package filecheck

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/relit-project/relit/filecheck/internal/match"
	"github.com/relit-project/relit/filecheck/internal/source"
	"github.com/relit-project/relit/filecheck/internal/syntax"
	"github.com/relit-project/relit/tool"
)

// Options decide what the checks mean. The zero value is FileCheck's default.
type Options struct {
	// Prefixes start the directives. The default is CHECK.
	Prefixes []string
	// CommentPrefixes make the rest of their line a comment. The defaults are COM and RUN.
	CommentPrefixes []string
	// Defines gives variables their first values, as "NAME=text" or "#NAME=expression".
	Defines []string
	// ImplicitCheckNot holds patterns that must not occur between any two matches.
	ImplicitCheckNot []string

	// MatchFullLines makes each positive directive match a whole line.
	MatchFullLines bool
	// StrictWhitespace stops runs of spaces and tabs from counting as one space.
	StrictWhitespace bool
	// IgnoreCase makes ASCII letters match in either case.
	IgnoreCase bool
	// EnableVarScope forgets variables at each label, unless their names start with "$".
	EnableVarScope bool
	// AllowDAGOverlap lets the matches of a group of DAG directives overlap.
	AllowDAGOverlap bool
	// AllowEmpty accepts an input of no bytes.
	AllowEmpty bool
	// AllowUnusedPrefixes accepts a prefix without directives, if another has some.
	AllowUnusedPrefixes bool

	// Verbosity says what a [Result] records besides failures.
	Verbosity Verbosity
}

// CheckPrefixes returns Prefixes, or else the default.
func (o *Options) CheckPrefixes() []string { return (*syntax.Options)(o).CheckPrefixes() }

// A Verbosity says how much a [Result] records.
type Verbosity = syntax.Verbosity

const (
	// Quiet records failures only.
	Quiet = syntax.Failures
	// Verbose adds each match, as -v does.
	Verbose = syntax.Matches
	// VeryVerbose adds the NOTs that hold and the DAG matches discarded, as -vv does.
	VeryVerbose = syntax.Everything
)

// Checks is a parsed check file. It is safe for concurrent use.
type Checks struct {
	file    *syntax.File
	options Options
}

// Parse parses a check file. Diagnostics call it name. An error is a [*ParseError].
func Parse(name string, text []byte, opts Options) (*Checks, error) {
	for _, list := range []*[]string{&opts.Prefixes, &opts.CommentPrefixes, &opts.Defines, &opts.ImplicitCheckNot} {
		*list = slices.Clone(*list)
	}
	canonical := source.CanonicalInPlace(slices.Clone(text), opts.StrictWhitespace)
	file, err := syntax.Parse(&source.Buffer{Name: name, Text: canonical}, syntax.Options(opts))
	if err != nil {
		return nil, newParseError(err.Messages)
	}
	// The command prints these and goes on, but here nobody would see them.
	if len(file.Tolerated) > 0 {
		return nil, newParseError(file.Tolerated)
	}
	return &Checks{file, opts}, nil
}

// ErrEmptyInput is the error for an input of no bytes, unless [Options.AllowEmpty] is set.
var ErrEmptyInput = errors.New("the input is empty")

// Match checks an input, which diagnostics call name. Checks that fail are not an
// error: the error is [ErrEmptyInput] or that of ctx.
//
// The Result may share input's memory, so input must not change while it is in use.
func (c *Checks) Match(ctx context.Context, name string, input []byte) (*Result, error) {
	if len(input) == 0 && !c.options.AllowEmpty {
		return nil, ErrEmptyInput
	}
	r := &Result{
		checkFile: c.file.Source.Name,
		input:     &source.Buffer{Name: name, Text: source.Canonical(input, c.options.StrictWhitespace)},
		verbosity: c.options.Verbosity,
	}
	var err error
	r.Passed, err = match.Run(ctx, c.file, r.input.Text, func(e match.Event) { r.events = append(r.events, e) })
	if err != nil {
		return nil, err
	}
	return r, nil
}

// Text is what [Assert] takes for the checks and for the input.
type Text interface{ ~string | ~[]byte }

// TB is the part of [testing.TB] that [Assert] needs.
type TB interface {
	Helper()
	Error(args ...any)
}

// Assert checks input against checks, and reports whether it passed. If not, the
// test fails with FileCheck's own report, as it does if a directive is misspelt. The flags are the command's, such as
// "--match-full-lines", without any file.
func Assert[C, I Text](t TB, checks C, input I, flags ...string) bool {
	t.Helper()
	var out strings.Builder
	passed := assert([]byte(checks), []byte(input), flags, &out)
	if !passed {
		t.Error("FileCheck failed:\n" + out.String())
	}
	return passed
}

func assert(checks, input []byte, flags []string, out *strings.Builder) bool {
	call := &tool.Call{Name: "FileCheck", Args: append([]string{"checks"}, flags...), Stdout: out, Stderr: out}
	command, _ := ParseCommand(call)
	if command == nil {
		return false
	}
	if command.InputFile != stdinArg {
		out.WriteString("Assert is given its input, so it cannot take --input-file\n")
		return false
	}
	parsed, err := Parse(command.CheckFile, checks, command.Options)
	var result *Result
	if err == nil {
		result, err = parsed.Match(context.Background(), "input", input)
	}
	if err != nil {
		out.WriteString(err.Error() + "\n")
		return false
	}
	_ = result.WriteReport(out, command.Report) // a strings.Builder does not fail
	return !reportMisspelt(checks, command.Options, out) && result.Passed
}
