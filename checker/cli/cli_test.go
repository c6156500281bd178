package cli_test

import (
	"context"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/relit-project/relit/checker/cli"
	"github.com/relit-project/relit/tool"
)

// A project is a folder in which to run relit.
type project struct {
	testing.TB
	dir   string
	tools []cli.Tool
}

func newProject(t testing.TB, tests map[string]string, tools ...cli.Tool) project {
	p := project{t, t.TempDir(), tools}
	for name, text := range tests {
		if err := os.WriteFile(filepath.Join(p.dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return p
}

func (p project) relit(env []string, args ...string) (status int, output string) {
	var out strings.Builder
	call := &tool.Call{Name: "relit", Args: args, Dir: p.dir, Env: append(env, "RELIT_CACHE=.cache"), Stdout: &out, Stderr: &out}
	return cli.New(p.tools...)(p.Context(), call), out.String()
}

type jsonReport struct {
	Tests []struct{ Name, Code, Output string }
}

type xmlReport struct {
	Cases []struct {
		Name    string `xml:"name,attr"`
		Failure string `xml:"failure"`
		Skipped *struct {
			Message string `xml:"message,attr"`
		} `xml:"skipped"`
	} `xml:"testsuite>testcase"`
}

func read[Report jsonReport | xmlReport](p project, name string, unmarshal func([]byte, any) error) (report Report) {
	p.Helper()
	data, err := os.ReadFile(filepath.Join(p.dir, name))
	if err == nil {
		err = unmarshal(data, &report)
	}
	if err != nil {
		p.Fatalf("%v\n%s", err, data)
	}
	return report
}

// Failures reorder later runs, which must not move a test to another shard.
func TestShardsCoverEveryTestOnce(t *testing.T) {
	t.Parallel()
	tests := map[string]string{}
	for i := range 23 {
		tests[fmt.Sprintf("%d.test", i)] = fmt.Sprintf("RUN: count %d", i%2)
	}
	p := newProject(t, tests)
	for _, shards := range []int{1, 2, 5, 23, 30} {
		byFlags, byBazel := map[string]int{}, map[string]int{}
		for i := range shards {
			p.relit(nil, "--order=random", fmt.Sprint("--num-shards=", shards), fmt.Sprint("--run-shard=", i+1), "-o", ".json", ".")
			for _, test := range read[jsonReport](p, ".json", json.Unmarshal).Tests {
				_, name, _ := strings.Cut(test.Name, " :: ")
				byFlags[name]++
			}
			p.relit([]string{fmt.Sprint("TEST_TOTAL_SHARDS=", shards), fmt.Sprint("TEST_SHARD_INDEX=", i), "XML_OUTPUT_FILE=.xml"}, ".")
			for _, test := range read[xmlReport](p, ".xml", xml.Unmarshal).Cases {
				byBazel[test.Name]++
			}
		}
		for name := range tests {
			if byFlags[name] != 1 || byBazel[name] != 1 {
				t.Errorf("in %d shards, %s ran %d times by flags and %d under Bazel", shards, name, byFlags[name], byBazel[name])
			}
		}
	}
}

func TestBazelFolders(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"a.test": "RUN: echo %t\nRUN: env"})
	temp := t.TempDir()
	status, output := p.relit([]string{"TEST_TMPDIR=" + temp, "TEST_SHARD_STATUS_FILE=.status", "TEST_TOTAL_SHARDS=2", "TEST_SHARD_INDEX=0"}, "-a", ".")
	if _, err := os.Stat(filepath.Join(p.dir, ".status")); err != nil || status != 0 {
		t.Errorf("status %d, status file: %v", status, err)
	}
	if !strings.Contains(output, filepath.Join(filepath.Base(temp), "relit-")) || strings.Contains(output, "TEST_SHARD_INDEX") {
		t.Errorf("the test ran outside TEST_TMPDIR, or was told of the shards:\n%s", output)
	}
}

func TestOutputStaysTextInReports(t *testing.T) {
	t.Parallel()
	const noise = "]]> <a b=\"&\"> \x00\x1b[31m \xff é \uffff"
	p := newProject(t, map[string]string{"a&b.test": "RUN: noisy"}, cli.Tool{Name: "noisy", Main: func(_ context.Context, call *tool.Call) int {
		fmt.Fprintln(call.Stdout, noise)
		return 1
	}})
	p.relit(nil, "-o", ".json", "--xunit-xml-output", ".xml", "--time-trace-output", ".trace", ".")
	if got := read[jsonReport](p, ".json", json.Unmarshal).Tests[0].Output; !strings.Contains(got, strings.Replace(noise, "\xff", `\xff`, 1)) {
		t.Errorf("JSON holds %q", got)
	}
	if got := read[xmlReport](p, ".xml", xml.Unmarshal).Cases[0]; got.Name != "a&b.test" || !strings.Contains(got.Failure, `]]> <a b="&"> \x00\x1b[31m \xff é \uffff`) {
		t.Errorf("XML holds %+v", got)
	}
	if trace, _ := os.ReadFile(filepath.Join(p.dir, ".trace")); !json.Valid(trace) || !strings.Contains(string(trace), "a&b.test") {
		t.Errorf("the trace holds %s", trace)
	}
}

// This test signals its own process, so it must not run beside another.
func TestInterruptStillWritesReports(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot send itself Ctrl-C")
	}
	p := newProject(t, map[string]string{"a.test": "RUN: echo", "b.test": "RUN: interrupt", "c.test": "RUN: echo"},
		cli.Tool{Name: "interrupt", Main: func(ctx context.Context, _ *tool.Call) int {
			if self, err := os.FindProcess(os.Getpid()); err != nil || self.Signal(os.Interrupt) != nil {
				return 1
			}
			<-ctx.Done()
			return 0
		}})
	status, output := p.relit(nil, "-j1", "-o", ".json", "--xunit-xml-output", ".xml", ".")
	if status != 1 || !strings.Contains(output, "skipping remaining tests") {
		t.Errorf("status %d:\n%s", status, output)
	}
	if tests := read[jsonReport](p, ".json", json.Unmarshal).Tests; len(tests) != 1 || tests[0].Code != "PASS" {
		t.Errorf("JSON holds %+v", tests)
	}
	if cases := read[xmlReport](p, ".xml", xml.Unmarshal).Cases; len(cases) != 3 || cases[1].Skipped == nil || cases[2].Skipped == nil {
		t.Errorf("XML holds %+v", cases)
	}
}

func TestRunningOutOfTimeFails(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"a.test": "RUN: hang"},
		cli.Tool{Name: "hang", Main: func(ctx context.Context, _ *tool.Call) int { <-ctx.Done(); return 0 }})
	if status, output := p.relit(nil, "--max-time=0.05", "."); status != 1 || !strings.Contains(output, "Skipped: 1") {
		t.Errorf("status %d:\n%s", status, output)
	}
}

func TestToolGetsItsArgumentsUntouched(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil, cli.Tool{Name: "show", Main: func(_ context.Context, call *tool.Call) int {
		fmt.Fprint(call.Stdout, call.Name, call.Args)
		return 7
	}})
	if status, output := p.relit([]string{"LIT_OPTS=-v"}, "show", "-update", "@file", "--", "--help"); status != 7 || output != "show[-update @file -- --help]" {
		t.Errorf("status %d: %s", status, output)
	}
}

func TestReviewCommandKeepsValuesWhole(t *testing.T) {
	p := newProject(t, map[string]string{"a.test": "RUN: echo -n | diff %S/golden -\n", "golden": "lost\n"})
	_, output := p.relit(nil, "-update", "-D", "FLAGS=-g -v -O2", "a.test")
	if !strings.Contains(output, "review -D 'FLAGS=-g -v -O2' a.test\n") {
		t.Errorf("no such command in:\n%s", output)
	}
}

func BenchmarkOverhead(b *testing.B) {
	for kind, text := range map[string]string{
		"test":  "RUN: echo value | FileCheck %s\nRUN: not FileCheck %s --check-prefix=GONE < %s\nCHECK: {{[a-z]+}}\nGONE: {{a}}bsent\n",
		"txtar": "echo value\nFileCheck checks\ncmp stdout want\n-- checks --\nCHECK: {{[a-z]+}}\n-- want --\nvalue\n",
	} {
		b.Run(kind, func(b *testing.B) {
			const count = 1000
			tests := map[string]string{}
			for i := range count {
				tests[fmt.Sprint(i, ".", kind)] = text
			}
			p := newProject(b, tests)
			for b.Loop() {
				if status, output := p.relit(nil, "-q", "."); status != 0 {
					b.Fatal(output)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*count), "µs/test")
		})
	}
}
