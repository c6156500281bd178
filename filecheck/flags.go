package filecheck

import (
	"io"
	"math"
	"os"
	"strings"

	"github.com/relit-project/relit/filecheck/internal/report"
	"github.com/relit-project/relit/internal/llvmflag"
	"github.com/relit-project/relit/tool"
)

// stdinArg is the file name that means standard input.
const stdinArg = "-"

// A Command is a parsed FileCheck command line.
type Command struct {
	Options Options
	Report  ReportOptions
	// CheckFile and InputFile are as typed, so "-" is standard input. Resolve
	// the others with [tool.Call.Path].
	CheckFile, InputFile string
}

// dumpHelp is the value of --dump-input that asks for the legend. It outranks the others.
const dumpHelp = DumpAlways + 1

var (
	dumpModes = []llvmflag.Choice[DumpMode]{
		{Name: "help", Value: dumpHelp, Help: "Explain the listing, and exit"},
		{Name: "always", Value: DumpAlways, Help: "After every run"},
		{Name: "fail", Value: DumpOnFailure, Help: "After a failure (the default)"},
		{Name: "never", Value: DumpNever, Help: "Never"},
	}
	dumpFilters = []llvmflag.Choice[DumpFilter]{
		{Name: "all", Value: FilterAll, Help: "Every line (the default with --dump-input=always)"},
		{Name: "annotation-full", Value: FilterAnnotationFull, Help: "Lines that an annotation touches"},
		{Name: "annotation", Value: FilterAnnotation, Help: "Lines where an annotation starts"},
		{Name: "error", Value: FilterError, Help: "Lines where an error starts (the default otherwise)"},
	}
	// suggestionOrder is how LLVM breaks ties in "Did you mean".
	suggestionOrder = []string{
		"input-file", "version", "check-prefixes", "dump-input-filter", "h", "help-list-hidden", "dump-input-context",
		"comment-prefixes", "print-options", "debug-counter", "disable-symbolication",
		"implicit-check-not", "match-full-lines", "dump-input", "info-output-file", "sort-timers", "rng-seed",
		"track-memory", "allow-deprecated-dag-overlap", "enable-var-scope", "debug-counter-break-on-last", "stats",
		"ignore-case", "print-debug-counter-queries", "print-debug-counter", "strict-whitespace", "v", "D", "help",
		"vv", "help-hidden", "stats-json", "help-list", "color", "check-prefix", "print-all-options",
		"allow-unused-prefixes", "crash-diagnostics-dir", "allow-empty",
	}
)

// ParseCommand reads the options in FILECHECK_OPTS and call.Args, and no file but
// response files. If there is nothing to check, because of bad usage or a request
// for help, it prints what the command would and returns nil and the exit status.
func ParseCommand(call *tool.Call) (command *Command, status int) {
	c := &Command{InputFile: stdinArg, Report: ReportOptions{Dump: DumpNever}}
	flags := llvmflag.NewSet(len(suggestionOrder))
	flags.Preferred = suggestionOrder
	flags.MaxPositionals = 1
	flags.Usage = "[options] <check-file>"
	flags.Version = "relit FileCheck, compatible with LLVM version 22"
	flags.Epilogue = "Options are also read from FILECHECK_OPTS.\n\n" +
		"Example:\n  opt -S -passes=inline test.ll | FileCheck test.ll --check-prefixes=CHECK,INLINE"
	var verbose, veryVerbose bool
	c.defineMatchFlags(flags)
	flags.Bool(&verbose, "v", "Report each match too")
	flags.Bool(&veryVerbose, "vv", "Like -v, with the NOTs that hold and discarded DAG matches")
	c.defineReportFlags(flags)
	defineIgnoredFlags(flags)
	if status, ok := flags.Parse(call, llvmflag.Split(call.Getenv("FILECHECK_OPTS"))...); !ok {
		return nil, status
	}

	if veryVerbose {
		c.Options.Verbosity = VeryVerbose
	} else if verbose {
		c.Options.Verbosity = Verbose
	}
	if !flags.Given("dump-input") {
		c.Report.Dump = DumpOnFailure
	}
	if !flags.Given("dump-input-context") {
		c.Report.Context = DefaultContext
	}
	out := call.Stderr
	if c.Report.Dump == dumpHelp {
		out = call.Stdout
	}
	if !flags.Given("color") {
		c.Report.Color = showsColor(out, call.Getenv("TERM"))
	}
	if c.Report.Dump == dumpHelp {
		p := report.NewPrinter(out, c.Report.Color)
		p.Legend()
		_ = p.Flush()
		return nil, 0
	}
	if files := flags.Positionals(); len(files) > 0 {
		c.CheckFile = files[0]
	}
	if c.CheckFile == "" {
		return nil, complain(call, "<check-file> not specified")
	}
	return c, 0
}

func (c *Command) defineMatchFlags(flags *llvmflag.Set) {
	o := &c.Options
	flags.String(&c.InputFile, "input-file", "The file to check (default: standard input)").ValueName("filename")
	flags.List(&o.Prefixes, "check-prefix", "A prefix that starts directives (default: CHECK)").
		Alias("check-prefixes", "Several of those, separated by commas").CommaSeparated()
	flags.List(&o.CommentPrefixes, "comment-prefixes", "The prefixes that start comments (default: COM,RUN)").CommaSeparated()
	flags.List(&o.ImplicitCheckNot, "implicit-check-not", "A pattern that must not occur between matches").ValueName("pattern")
	flags.List(&o.Defines, "D", "Define a variable; -D#NAME=EXPR defines a number").Prefix().ValueName("VAR=VALUE")
	flags.Bool(&o.MatchFullLines, "match-full-lines", "Make each positive directive match a whole line")
	flags.Bool(&o.StrictWhitespace, "strict-whitespace", "Do not treat a run of spaces and tabs as one space")
	flags.Bool(&o.IgnoreCase, "ignore-case", "Match ASCII letters in either case")
	flags.Bool(&o.EnableVarScope, "enable-var-scope", "Forget variables at each label, unless they start with $")
	flags.Bool(&o.AllowDAGOverlap, "allow-deprecated-dag-overlap", "Let the matches of a group of DAGs overlap")
	flags.Bool(&o.AllowEmpty, "allow-empty", "Accept an empty input")
	flags.Bool(&o.AllowUnusedPrefixes, "allow-unused-prefixes", "Accept a prefix that has no directives")
}

// defineReportFlags defines options of which, when repeated, the one that shows most wins.
func (c *Command) defineReportFlags(flags *llvmflag.Set) {
	r := &c.Report
	flags.Bool(&r.Color, "color", "Use colours (default: on a terminal)")
	llvmflag.EnumFunc(flags, func(mode DumpMode) { r.Dump = max(r.Dump, mode) },
		"dump-input", "When to list the input with annotations", dumpModes)
	llvmflag.EnumFunc(flags, func(filter DumpFilter) { r.Filter = max(r.Filter, filter) },
		"dump-input-filter", "Which lines of the input to list", dumpFilters)
	flags.Func(func(value string) error {
		lines, err := llvmflag.ParseUint(value)
		r.Context = max(r.Context, int(min(lines, math.MaxInt32)))
		return err
	}, "dump-input-context", "How many lines to list around those (default: 5)").ValueName("N")
}

// defineIgnoredFlags accepts the options that every LLVM tool has for debugging LLVM itself.
func defineIgnoredFlags(flags *llvmflag.Set) {
	const help = "Has no effect"
	var ignored struct {
		flag bool
		text string
	}
	for _, name := range [...]string{"debug-counter-break-on-last", "disable-symbolication", "print-all-options",
		"print-debug-counter", "print-debug-counter-queries", "print-options", "sort-timers", "stats", "stats-json", "track-memory"} {
		flags.Bool(&ignored.flag, name, help).Hidden()
	}
	for _, name := range [...]string{"crash-diagnostics-dir", "debug-counter", "info-output-file", "rng-seed"} {
		flags.String(&ignored.text, name, help).Hidden()
	}
}

// showsColor reports whether out is a terminal of a type that LLVM trusts with colours.
func showsColor(out io.Writer, terminal string) bool {
	known := terminal == "ansi" || terminal == "cygwin" || terminal == "linux" || strings.HasSuffix(terminal, "color")
	for _, family := range [...]string{"screen", "xterm", "vt100", "rxvt"} {
		known = known || strings.HasPrefix(terminal, family)
	}
	file, isFile := out.(*os.File)
	if !known || !isFile {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}
