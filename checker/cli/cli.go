// Package cli is relit's command line, for a main package to fill with tools.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/relit-project/relit/checker/internal/program"
	"github.com/relit-project/relit/checker/internal/runline"
	"github.com/relit-project/relit/checker/internal/shell"
	"github.com/relit-project/relit/internal/bom"
	"github.com/relit-project/relit/internal/llvmflag"
	"github.com/relit-project/relit/tool"
)

// A Tool is a function that is both a subcommand and a program for tests.
type Tool struct {
	Name string
	// Summary is the tool's line in the help.
	Summary string
	Main    tool.Func
	// OnRequest is for a tool that stands in for a real program, such as opt.
	// Tests get it only if --tool or relit.toml says "builtin".
	OnRequest bool
	// Completes reports that the tool answers cobra's requests for shell completion.
	Completes bool
}

// The exit statuses.
const (
	statusFailed = 1
	statusUsage  = 2
)

// New returns the relit command, with tools as its subcommands. In tests the
// bare name "relit" means this command too.
func New(tools ...Tool) tool.Func {
	set := program.Set{Default: map[string]tool.Func{}, OnRequest: map[string]tool.Func{}}
	for _, t := range tools {
		if t.OnRequest {
			set.OnRequest[t.Name] = t.Main
		} else {
			set.Default[t.Name] = t.Main
		}
	}
	set.Default["relit"] = func(ctx context.Context, call *tool.Call) int {
		// A tool has its own syntax for options, and must not wait for ours to be set up.
		for _, t := range tools {
			if len(call.Args) > 0 && call.Args[0] == t.Name {
				return callTool(ctx, t, call, call.Args[1:])
			}
			if t.Completes && len(call.Args) > 2 && strings.HasPrefix(call.Args[0], cobra.ShellCompRequestCmd) && call.Args[1] == t.Name {
				return callTool(ctx, t, call, append([]string{call.Args[0]}, call.Args[2:]...))
			}
		}
		c := &command{call: withSharedStreams(*call), tools: set}
		if err := c.execute(ctx, tools); err != nil {
			fmt.Fprintf(call.Stderr, "relit: error: %v\n", err)
			return statusUsage
		}
		return c.status
	}
	return set.Default["relit"]
}

func callTool(ctx context.Context, t Tool, call *tool.Call, args []string) int {
	inner := *call
	inner.Name, inner.Args = t.Name, args
	return t.Main(ctx, &inner)
}

// A command is one run of relit.
type command struct {
	call  *tool.Call
	tools program.Set
	flags
	review reviewFlags
	status int
}

func (c *command) execute(ctx context.Context, tools []Tool) error {
	root := &cobra.Command{
		Use:   "relit [flags] PATH...",
		Short: "Run lit tests and testscript scenarios",
		Long: "relit runs the tests under each PATH: .txtar scenarios, and files with RUN: lines.\n" +
			"It takes lit's flags and configuration files, and needs neither.\n\n" +
			"It exits with 0 if all is well, 1 if a test fails, and 2 on bad usage or configuration.",
		Example: "  relit tests                         run every test under tests\n" +
			"  relit -v tests/inline.ll            show each command of a failing test\n" +
			"  relit -update tests                 accept the new output as expected\n" +
			"  relit --tool opt=build/bin/opt .    test your own opt",
		Version:       version(),
		Args:          cobra.ArbitraryArgs,
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE:          func(cmd *cobra.Command, paths []string) error { return c.run(cmd.Context(), paths) },
		// Without this, the shell would offer only the subcommands.
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault),
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w\nRun '%s --help' for usage.", err, cmd.CommandPath())
	})
	c.defineSuiteFlags(root.Flags())
	c.defineRunFlags(root.Flags())
	root.AddCommand(c.lintCommand(), c.reviewCommand())
	for _, t := range tools {
		run := func(args ...string) { c.status = callTool(ctx, t, c.call, args) }
		sub := &cobra.Command{
			Use: t.Name, Short: t.Summary, DisableFlagParsing: true,
			Run: func(_ *cobra.Command, args []string) { run(args...) },
		}
		sub.SetHelpFunc(func(*cobra.Command, []string) { run("--help") })
		root.AddCommand(sub)
	}
	root.SetOut(c.call.Stdout)
	root.SetErr(c.call.Stderr)
	root.InitDefaultCompletionCmd("completion")
	if completion, _, err := root.Find([]string{"completion"}); err == nil {
		completion.Example = "  source <(relit completion bash)"
	}
	args, err := c.arguments(root)
	if err != nil {
		return err
	}
	root.SetArgs(append([]string{}, args...)) // Given nil, cobra would read os.Args.
	return root.ExecuteContext(ctx)
}

// arguments returns the command line with @FILE expanded, the environment's
// options around it, and the flags that may have one dash given two.
func (c *command) arguments(root *cobra.Command) ([]string, error) {
	args, err := llvmflag.ExpandFiles(slices.Clone(c.call.Args), c.readArguments)
	if err != nil {
		return nil, err
	}
	root.InitDefaultHelpCmd()
	if target, _, _ := root.Find(args[:min(1, len(args))]); target == root && (len(args) == 0 || !strings.HasPrefix(args[0], cobra.ShellCompRequestCmd)) {
		// Only the first word names a subcommand. In "relit -v remarks" it is a folder.
		if target, _, _ := root.Find(args); target != root {
			root.ResetCommands()
			root.CompletionOptions.DisableDefaultCmd = true
		}
		defaults, err := optionsFromEnv(c.call)
		if err != nil {
			return nil, err
		}
		// As in lit, LIT_OPTS overrides the command line.
		overrides, err := shell.Split(c.call.Getenv("LIT_OPTS"))
		if err != nil {
			return nil, fmt.Errorf("LIT_OPTS: %w", err)
		}
		args = spellOut(slices.Concat(defaults, args, overrides), root.Flags())
	}
	for i, arg := range args {
		if name, _, _ := strings.Cut(arg, "="); name == "-update" || name == "-dry-run" || name == "-help" || name == "-version" {
			args[i] = "-" + arg
		}
	}
	return args, nil
}

// readArguments returns the lines of an @FILE.
func (c *command) readArguments(name string) ([]string, error) {
	data, err := os.ReadFile(c.call.Path(name))
	if err != nil {
		return nil, err
	}
	if bom.IsUTF16(data) {
		return nil, fmt.Errorf("%s: %w", name, runline.CheckText(data))
	}
	lines := strings.FieldsFunc(string(bom.Trim(data)), func(c rune) bool { return c == '\n' || c == '\r' })
	return slices.DeleteFunc(lines, func(line string) bool { return strings.TrimSpace(line) == "" }), nil
}

// spellOut completes the flags that are cut short but still distinct, which lit accepts.
func spellOut(args []string, set *pflag.FlagSet) []string {
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		text, isLong := strings.CutPrefix(args[i], "--")
		start, _, hasValue := strings.Cut(text, "=")
		if !isLong {
			continue
		}
		var matches []*pflag.Flag
		set.VisitAll(func(f *pflag.Flag) {
			if strings.HasPrefix(f.Name, start) {
				matches = append(matches, f)
			}
		})
		flag := set.Lookup(start)
		if flag == nil && len(matches) == 1 {
			flag = matches[0]
			args[i] = "--" + flag.Name + text[len(start):]
		}
		if flag != nil && flag.NoOptDefVal == "" && !hasValue {
			i++ // The next word is its value.
		}
	}
	return args
}

// releaseVersion can be set by the linker's -X.
var releaseVersion string

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && releaseVersion == "" {
		return info.Main.Version
	}
	return releaseVersion
}

var errNoPaths = errors.New("no test paths given\nRun 'relit --help' for usage.")
