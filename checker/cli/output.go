package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/relit-project/relit/checker/internal/fspath"
	"github.com/relit-project/relit/checker/internal/harness"
	"github.com/relit-project/relit/checker/internal/report"
	"github.com/relit-project/relit/checker/internal/shell"
	"github.com/relit-project/relit/checker/internal/suite"
	"github.com/relit-project/relit/internal/parallel"
	"github.com/relit-project/relit/tool"
)

// untilInterrupted returns a context that the first Ctrl-C or termination ends,
// so that the tests can be stopped and the reports written. A second one kills.
func untilInterrupted(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop)
	// Under "relit | head", a write must fail rather than kill, which would strand the tests.
	brokenPipes := make(chan os.Signal, 1)
	signal.Notify(brokenPipes, syscall.SIGPIPE)
	return ctx, func() { stop(); signal.Stop(brokenPipes) }
}

// withSharedStreams makes a call's output safe for the workers and Python, which write at any time.
func withSharedStreams(call tool.Call) *tool.Call {
	turn := new(sync.Mutex) // The two streams may be one.
	for _, stream := range []*io.Writer{&call.Stdout, &call.Stderr} {
		if _, isFile := (*stream).(*os.File); !isFile {
			*stream = parallel.Writer{Out: *stream, Turn: turn}
		}
	}
	return &call
}

// out returns the stream for people. Under --dry-run, standard output is the patch alone.
func (c *command) out() io.Writer {
	if c.dryRun {
		return c.call.Stderr
	}
	return c.call.Stdout
}

func (c *command) narrator() report.Narrator {
	return report.Narrator{Dir: c.options.Dir, Rerun: c.commandFor(nil, "-v")}
}

// commandFor returns the function that spells a command with this run's flags, for one test.
func (c *command) commandFor(subcommand []string, lastFlags ...string) func(*suite.Test) string {
	n := report.Narrator{Dir: c.options.Dir}
	args := append([]string{c.call.Name}, subcommand...)
	add := func(flag string, values ...string) {
		for _, value := range values {
			args = append(args, flag, value)
		}
	}
	add("--tool", c.toolChoices...)
	add("-D", c.params...)
	add("--path", c.searchPaths...)
	add("--pass-env", c.options.Lit.PassEnv...)
	add("--feature", c.options.Features...)
	add("--config-prefix", strings.Fields(c.options.Lit.Prefix)...)
	if c.options.Lit.WholeGoogleTests {
		args = append(args, "--no-gtest-sharding")
	}
	if c.options.Timeout != nil {
		add("--timeout", strconv.FormatFloat(c.options.Timeout.Seconds(), 'f', -1, 64))
	}
	// "go run" deletes its binary, so that name would be of no use.
	if info, ok := debug.ReadBuildInfo(); ok && strings.Contains(c.call.Name, "go-build") {
		args = slices.Replace(args, 0, 1, "go", "run", info.Path)
	}
	return func(t *suite.Test) string {
		path := n.Path(t.Argument())
		if path[0] == '-' || path[0] == '@' {
			path = "." + string(filepath.Separator) + path
		}
		return shell.Join(slices.Concat(args, lastFlags, []string{path}))
	}
}

func (c *command) newDisplay() *report.Display {
	terminal := c.isTerminal(c.out())
	d := &report.Display{
		Narrator: c.narrator(), Out: c.out(), Results: report.All, Logs: c.logs, Briefs: !c.noBriefs,
		BarInterval: c.barInterval, Color: terminal && c.call.Getenv("NO_COLOR") == "",
	}
	suitsBar := c.logs != report.All
	if terminal && *cmp.Or(c.progressBar, &suitsBar) {
		d.NewBar = progressBar(d.Out)
	}
	if c.results != nil {
		d.Results = *c.results
	} else if d.NewBar != nil {
		d.Results = report.Failed
	}
	return d
}

func (c *command) summarize(results []*harness.Result, elapsed time.Duration) {
	out := bufio.NewWriter(c.out())
	defer out.Flush()
	if c.slowest > 0 {
		report.WriteTimes(out, results, c.slowest)
	}
	c.summary.Name = func(t *suite.Test) string {
		if c.relativePaths {
			return report.Narrator{Dir: c.options.Dir}.Path(t.Path)
		}
		return t.Name
	}
	c.listFindings(out, results)
	c.summary.Write(out, results, elapsed)
}

func (c *command) writeReports(results []*harness.Result, elapsed time.Duration) error {
	// The reports of all shards, taken together, must hold each test once.
	results = slices.DeleteFunc(results, func(r *harness.Result) bool {
		return (c.reportFailuresOnly && !r.Code.IsFailure()) || (c.shards > 0 && r.Reason == notSelected)
	})
	run := report.Run{Narrator: c.narrator(), Results: results, Elapsed: elapsed}
	return errors.Join(
		c.writeReport(c.jsonFile, run.WriteJSON),
		c.writeReport(c.xunitFile, run.WriteXUnit),
		c.writeReport(c.resultDBFile, run.WriteResultDB),
		c.writeReport(c.traceFile, run.WriteTrace),
	)
}

func (c *command) writeReport(name string, write func(io.Writer) error) error {
	if name == "" {
		return nil
	}
	var text bytes.Buffer
	if err := write(&text); err != nil {
		return err
	}
	path := fspath.Absolute(name, c.options.Dir)
	if c.uniqueReportNames {
		extension := filepath.Ext(path)
		file, err := os.CreateTemp(filepath.Dir(path), strings.TrimSuffix(filepath.Base(path), extension)+".*"+extension)
		if err != nil {
			return err
		}
		path = file.Name()
		file.Close()
	}
	return os.WriteFile(path, text.Bytes(), 0o666)
}
