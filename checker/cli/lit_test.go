//go:build unix

package cli_test

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/relit-project/relit/checker/cli"
	"github.com/relit-project/relit/internal/llvmtest"
	"github.com/relit-project/relit/tool"
)

// prelude starts each lit.cfg of these tests.
const prelude = `import os, sys, lit.formats
sys.path.insert(0, os.path.dirname(__file__))
config.name = "s"
config.suffixes = [".t"]
config.test_format = lit.formats.ShTest()
`

// litProject is a project with lit on its PATH. A file that starts with "#!" is executable.
type litProject struct {
	project
	lit string
	env []string
}

func newLitProject(t *testing.T, files map[string]string) litProject {
	p := litProject{project: newProject(t, nil), lit: llvmtest.Tool(t, "lit")}
	p.env = []string{"PATH=" + filepath.Dir(p.lit) + ":" + os.Getenv("PATH"), "PYTHONDONTWRITEBYTECODE=1", "OUTER=outer"}
	for name, text := range files {
		if filepath.Base(name) == "lit.cfg" {
			text = prelude + text
		}
		path, mode := filepath.Join(p.dir, name), os.FileMode(0o666)
		if strings.HasPrefix(text, "#!") {
			mode = 0o777
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), mode); err != nil {
			t.Fatal(err)
		}
	}
	return p
}

func (p project) verdictsIn(report string) map[string]string {
	verdicts := map[string]string{}
	for _, test := range read[jsonReport](p, report, json.Unmarshal).Tests {
		verdicts[test.Name] = test.Code
	}
	return verdicts
}

// agree runs the project under both runners, and returns the verdicts that they share.
func (p litProject) agree(describe func(name string) string, args ...string) map[string]string {
	p.Helper()
	lit := exec.Command(p.lit, append([]string{"-o", "lit.json"}, args...)...)
	lit.Dir, lit.Env = p.dir, p.env
	output, _ := lit.CombinedOutput() // Many tests fail on purpose.
	if _, err := os.Stat(filepath.Join(p.dir, "lit.json")); err != nil {
		p.Fatalf("lit wrote no report:\n%s", output)
	}
	if err := os.RemoveAll(filepath.Join(p.dir, "Output")); err != nil {
		p.Fatal(err)
	}
	if status, output := p.relit(slices.Clip(p.env), append([]string{"-o", "relit.json"}, args...)...); status > 1 {
		p.Fatalf("relit exited with %d:\n%s", status, output)
	}
	theirs, ours := p.verdictsIn("lit.json"), p.verdictsIn("relit.json")
	for _, test := range read[jsonReport](p.project, "relit.json", json.Unmarshal).Tests {
		if theirs[test.Name] != test.Code {
			p.Errorf("%s: relit says %s and lit %q\n%s\n%s", test.Name, test.Code, theirs[test.Name], describe(test.Name), test.Output)
		}
	}
	for name := range theirs {
		if ours[name] == "" {
			p.Errorf("relit has no result for %s", name)
		}
	}
	return theirs
}

func readArchive(t *testing.T, path string) (comment string, files map[string]string) {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	files = map[string]string{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	return string(archive.Comment), files
}

// Each archive is a suite. Its comment ends in the arguments to run it with and
// the verdicts, which guard against a suite that is broken under both runners.
func TestConfigurationsAgreeWithLit(t *testing.T) {
	paths, _ := filepath.Glob("testdata/suites/*.txtar")
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			comment, files := readArchive(t, path)
			_, rest, _ := strings.Cut(comment, "\nlit ")
			args, want, _ := strings.Cut(rest, "\n")
			verdicts := newLitProject(t, files).agree(func(string) string { return "" }, strings.Fields(args)...)
			var got strings.Builder
			for _, name := range slices.Sorted(maps.Keys(verdicts)) {
				fmt.Fprintln(&got, verdicts[name], strings.TrimPrefix(name, "s :: "))
			}
			if got.String() != want {
				t.Errorf("the verdicts are\n%s", &got)
			}
		})
	}
}

// A lit that has %T, lacks %{t:stem}, knows %new and takes a crash for a failure, as other releases do.
const otherLit = `#!/usr/bin/env python3
import runpy
runpy.run_path(%q)
import lit, lit.TestRunner as runner
lit.__versioninfo__ = (21, 1, 0)
usual = runner.getDefaultSubstitutions
runner.getDefaultSubstitutions = lambda test, folder, *rest, **more: [("%%T", folder), ("%%new", "true")] + [
    pair for pair in usual(test, folder, *rest, **more) if pair[0] != "%%{t:stem}"]
apply = runner.applySubstitutions
runner.applySubstitutions = lambda script, *rest, **more: script if script == ["%%T"] else apply(script, *rest, **more)
from lit.main import main
main()
`

func TestTheSuitesOwnLitDecidesWhatExists(t *testing.T) {
	t.Parallel()
	files := map[string]string{
		"lit.cfg": "", "folder.t": "RUN: test %T/folder.t.tmp = %t", "missing.t": "RUN: echo %{t:stem} | grep stem",
		"new.t": "RUN: %new", "crash.t": "RUN: not sh -c 'kill -9 $$'",
		"other/lit": fmt.Sprintf(otherLit, llvmtest.Tool(t, "lit")),
	}
	p := newLitProject(t, files)
	p.relit(slices.Clip(p.env), "-o", "22.json", ".")
	if got := p.verdictsIn("22.json"); !maps.Equal(got, map[string]string{"s :: folder.t": "UNRESOLVED", "s :: missing.t": "FAIL", "s :: new.t": "FAIL", "s :: crash.t": "FAIL"}) {
		t.Errorf("lit 22 gives %v", got)
	}
	if status, output := p.relit([]string{"PATH=" + p.dir + "/other:" + os.Getenv("PATH"), "PYTHONDONTWRITEBYTECODE=1"}, "."); status != 0 {
		t.Error(output)
	}
}

func TestSettingsOfLit23(t *testing.T) {
	t.Parallel()
	_, files := readArchive(t, "testdata/lit23.txtar")
	p := newLitProject(t, files)
	status, output := p.relit(append(p.env, "LIT_UNSUPPORTED=marked.t;python/marked.t;revived.t"), "--unsupported-not=revived.t", "--pass-env", "OUTER",
		"--rerun-failed-serially=only once", "--time-tests=2", "--min-output-interval=1", "--resultdb=db.json", "--feature=given", "-o", "r.json", ".")
	want := map[string]string{
		"s :: marked.t": "UNSUPPORTED", "s :: python/marked.t": "UNSUPPORTED", "s :: revived.t": "PASS", "s :: outer.t": "PASS",
		"s :: slow/a.t": "TIMEOUT", "s :: flaky.t": "FLAKYPASS", "s :: python/layered.t": "PASS", "s :: python/dies.t": "UNRESOLVED",
	}
	if got := p.verdictsIn("r.json"); status != 1 || !maps.Equal(got, want) {
		t.Errorf("got %v\n%s", got, output)
	}
	if data, _ := os.ReadFile(filepath.Join(p.dir, "db.json")); strings.Count(string(data), `"status": "ABORT"`) != 2 {
		t.Errorf("the report for ResultDB is\n%s", data)
	}
}

// bashLines returns the tests of testdata/bash.txt, and lit's verdict on each.
func bashLines(t *testing.T) (files, want map[string]string) {
	data, err := os.ReadFile("testdata/bash.txt")
	if err != nil {
		t.Fatal(err)
	}
	_, cases, _ := strings.Cut(string(data), "\n\n")
	files, want = map[string]string{}, map[string]string{}
	for line := range strings.Lines(cases) {
		name := fmt.Sprintf("%d.t", len(files))
		verdict, script, _ := strings.Cut(line, " ")
		files[name], want["s :: "+name] = bashTest(script), verdict
	}
	return files, want
}

func bashTest(script string) string {
	return "RUN: " + strings.ReplaceAll(strings.TrimSpace(script), " ¶ ", "\nRUN: ") + "\nCHECK: {{^}}a{{$}}\n"
}

// randomBash strings pieces of bash together, sensibly or not.
func randomBash(random *rand.Rand, depth int) string {
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	if depth == 0 {
		return pick("", "", "", "", "not ", "! ", "not not ", "not --crash ", "env A=1 ", "A=1 ", "not env -u A ", "command ", "time ") +
			pick("true", "false", "echo a", "echo a", "count 1", "count 0", "FileCheck %s", "FileCheck %s --allow-empty", "cat", "grep -c a",
				"cd /", ":", "no-such-program", "sh -c 'kill -9 $$'", "sh -c 'exit 127'", "diff %s %s", "exit 0", "exit 3", "echo 'a",
				`test "$A" -eq 1`, "[[ -z $A ]]", "((A++))", "read A", "set -e", "set +o pipefail", "trap false EXIT", "wait", "$A", "# note") +
			pick("", "", "", "", "", " > %t", " 2>&1", " < %s", " 1>&2", " >& /dev/null", " <<< a", " < %t.missing")
	}
	// Under any runner, it is chance whether a writer dies of a reader that ends early. So these read all.
	reader := pick("", "not ", "env A=1 ") + pick("count 1", "count 0", "FileCheck %s", "cat", "grep -c a") + pick("", " 2>&1", " > %t")
	shape := pick("X | R", "X | R | R", "X && Y", "X || Y", "X; Y", "X |& R", "(X) 2>&1 | R", "{ X; } | R", "if X; then Y; fi",
		"X | { (Y); s=$?; cat; exit $s; }", "for i in 1 2; do X; done; Y", "A=$(X) && Y", "f() { X; }; f | R", "X & wait $! && Y", "X < <(Y)")
	return strings.NewReplacer("X", randomBash(random, random.IntN(depth)), "Y", randomBash(random, random.IntN(depth)), "R", reader).Replace(shape)
}

func TestBashAgreesWithLit(t *testing.T) {
	t.Parallel()
	files, want := bashLines(t)
	random := rand.New(rand.NewPCG(3, 4))
	for i := range 250 {
		script := randomBash(random, 2)
		if i%2 == 0 {
			script += " ¶ " + randomBash(random, 1)
		}
		files[fmt.Sprintf("random-%d.t", i)] = bashTest(script)
	}
	files["lit.cfg"] = "config.test_format = lit.formats.ShTest(True)\n"
	verdicts := newLitProject(t, files).agree(func(name string) string { return files[strings.TrimPrefix(name, "s :: ")] }, ".")
	for name, verdict := range want {
		if verdicts[name] != verdict {
			t.Errorf("lit says %s, not %s, for\n%s", verdicts[name], verdict, files[strings.TrimPrefix(name, "s :: ")])
		}
	}
}

// googleTestSource is where Debian's package googletest puts it.
const googleTestSource = "/usr/src/googletest/googletest"

// mixedProject has a suite each of ShTest, GoogleTest and a format of its own.
func mixedProject(t *testing.T) litProject {
	_, files := readArchive(t, "testdata/mixed.txtar")
	p := newLitProject(t, files)
	if _, err := os.Stat(googleTestSource); err != nil && os.Getenv("RELIT_REQUIRE_LLVM") != "1" {
		t.Skip("needs GoogleTest's source in " + googleTestSource)
	}
	compile := exec.Command(llvmtest.Tool(t, "clang++"), "-I"+googleTestSource, "-I"+googleTestSource+"/include", "-pthread", "-o", "MathTests", "math.cc")
	compile.Dir = filepath.Join(p.dir, "unit")
	if output, err := compile.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return p
}

func TestThreeFormatsInOneRun(t *testing.T) {
	t.Parallel()
	p := mixedProject(t)
	want := map[string]string{
		"s :: pass.t": "PASS", "s :: fail.t": "FAIL", "own :: sums/2": "PASS", "own :: sums/3": "WRONG",
		"unit :: ./MathTests/Sum/Holds": "PASS", "unit :: ./MathTests/Sum/Fails": "FAIL",
		"unit :: ./MathTests/Small/Each/IsPositive/0": "PASS", "unit :: ./MathTests/Small/Each/IsPositive/1": "PASS",
	}
	if got := p.agree(func(string) string { return "" }, "--filter-out=hang", "."); !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}

	// A test that skips itself is no failure, and the rerun line selects a shard.
	status, output := p.relit(append(p.env, "GTEST_FILTER=Sum.Skips"), "--show-skipped", "unit/MathTests/0", "unit/MathTests/1", "--allow-empty-runs")
	if status != 0 || !strings.Contains(output, "Skipped Tests (1):\n  unit :: ./MathTests/Sum/Skips\n") {
		t.Errorf("status %d:\n%s", status, output)
	}

	// The shards hold each selected test once.
	got := map[string]string{}
	for _, shard := range []string{"1", "2"} {
		p.relit(slices.Clip(p.env), "--num-shards=2", "--run-shard="+shard, "--filter=^(own|unit)|fail", "--xunit-xml-output=r.xml", "--filter-out=hang", ".")
		for _, c := range read[xmlReport](p.project, "r.xml", xml.Unmarshal).Cases {
			if _, isKnown := got[c.Name]; isKnown {
				t.Errorf("%s is in both shards", c.Name)
			}
			got[c.Name] = c.Failure
		}
	}
	if names := slices.Sorted(maps.Keys(got)); !slices.Equal(names, []string{"0", "1", "2", "3", "Fails", "Holds", "Skips", "fail.t"}) {
		t.Errorf("the shards hold %v", names)
	}
	if !strings.Contains(got["Fails"], "--gtest_filter=Sum.Fails") || !strings.Contains(got["3"], "is not 3") || got["Holds"] != "" {
		t.Errorf("the failures are %q", got)
	}

	// Each format has a test that never ends.
	status, output = p.relit(slices.Clip(p.env), "-j4", "--timeout=0.5", "--no-gtest-sharding", "-Dhang=1", "--filter=hang|Math", "--xunit-xml-output=r.xml", ".")
	timedOut := 0
	for _, c := range read[xmlReport](p.project, "r.xml", xml.Unmarshal).Cases {
		if strings.Contains(c.Failure, "Reached timeout of 0.5 seconds") {
			timedOut++
		}
	}
	if status != 1 || timedOut != 3 || !strings.Contains(output, "Timed Out Tests (3)") {
		t.Errorf("status %d, %d timeouts:\n%s", status, timedOut, output)
	}
}

// A copy from Python's pipe into a bytes.Buffer would drop all that others write meanwhile.
func TestOutputToABuffer(t *testing.T) {
	t.Parallel()
	p := newLitProject(t, map[string]string{"lit.cfg": "config.test_format = lit.formats.ShTest()\nlit_config.note('hello')\n", "a.t": "RUN: true\n"})
	var out bytes.Buffer
	status := cli.New()(t.Context(), &tool.Call{Name: "relit", Args: []string{"."}, Dir: p.dir, Env: p.env, Stdout: &out, Stderr: &out})
	if status != 0 || !strings.Contains(out.String(), "note: hello") || !strings.Contains(out.String(), "PASS: s :: a.t") {
		t.Errorf("status %d:\n%s", status, &out)
	}
}
