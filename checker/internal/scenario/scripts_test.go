//go:build unix

package scenario_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/relit-project/relit/checker"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"args": func() { fmt.Println(strings.Join(os.Args[1:], " ")) },
		"exit": func() {
			status, _ := strconv.Atoi(os.Args[1])
			os.Exit(status)
		},
		"count": func() { fmt.Println("the user's count") },
	})
}

var hooks = testscript.Params{
	Setup: func(env *testscript.Env) error {
		env.Setenv("FROM_SETUP", "yes")
		env.Values["t"] = env.T()
		env.T().Log("setting up")
		if _, err := os.Stat(filepath.Join(env.WorkDir, "bad-setup")); err == nil {
			return errors.New("setup refused")
		}
		return nil
	},
	Condition: func(name string) (bool, error) {
		if name != "mine" && name != "feature:mine" {
			return false, errors.New("not one of mine")
		}
		return true, nil
	},
	Cmds: map[string]func(*testscript.TestScript, bool, []string){
		"set": func(ts *testscript.TestScript, _ bool, args []string) { ts.Setenv(args[0], args[1]) },
		"say": func(ts *testscript.TestScript, _ bool, args []string) {
			fmt.Fprintln(ts.Stdout(), strings.Join(args, " "))
		},
		"run":  func(ts *testscript.TestScript, _ bool, args []string) { ts.Check(ts.Exec(args[0], args[1:]...)) },
		"name": func(ts *testscript.TestScript, _ bool, _ []string) { fmt.Fprintln(ts.Stdout(), ts.Name()) },
		"diff": func(ts *testscript.TestScript, _ bool, _ []string) { fmt.Fprintln(ts.Stdout(), "the user's diff") },
		"refuse": func(ts *testscript.TestScript, _ bool, _ []string) {
			ts.Logf("some context")
			ts.Fatalf("refused")
		},
		"complain": func(ts *testscript.TestScript, _ bool, _ []string) { ts.Value("t").(testing.TB).Errorf("complained") },
		"later": func(ts *testscript.TestScript, _ bool, _ []string) {
			ts.Defer(func() { ts.Value("t").(testing.TB).Fatal("too late") })
		},
		"jobs": func(ts *testscript.TestScript, _ bool, _ []string) {
			fmt.Fprintln(ts.Stdout(), len(ts.BackgroundCmds()))
		},
	},
}

// TestChild runs a folder of scripts for the other tests, in a process of its own.
func TestChild(t *testing.T) {
	params := hooks
	params.Dir = os.Getenv("CHILD_SCRIPTS")
	if params.Dir == "" {
		t.Skip("only for the other tests")
	}
	how := os.Getenv("CHILD_HOW")
	params.ContinueOnError = strings.Contains(how, "continue")
	params.RequireExplicitExec, params.RequireUniqueNames = strings.Contains(how, "strict"), strings.Contains(how, "strict")
	switch {
	case strings.Contains(how, "testscript"):
		testscript.Run(t, params)
	case strings.Contains(how, "options"):
		checker.Test(t, params.Dir, checker.Options{Cmds: hooks.Cmds, Setup: hooks.Setup, Condition: hooks.Condition, Env: []string{"EXTRA=1"}})
	default:
		checker.RunScripts(t, params)
	}
}

func write(t *testing.T, suffix string, scripts map[string]string) (dir string) {
	dir = t.TempDir()
	for name, text := range scripts {
		if err := os.WriteFile(filepath.Join(dir, name+suffix), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// expect runs scripts whose names start with their verdicts, and returns the output.
func expect(t *testing.T, dir, how string, flags ...string) string {
	t.Helper()
	cmd := exec.Command(os.Args[0], append(flags, "-test.run=TestChild", "-test.v")...)
	cmd.Env = append(os.Environ(), "CHILD_SCRIPTS="+dir, "CHILD_HOW="+how, "TEST_SRCDIR=/runfiles")
	output, _ := cmd.CombinedOutput()
	verdicts := regexp.MustCompile(`--- (\w+): TestChild/(\S+)`).FindAllStringSubmatch(string(output), -1)
	if entries, _ := os.ReadDir(dir); len(verdicts) != len(entries) {
		t.Fatalf("%s: %d verdicts on %d scripts:\n%s", how, len(verdicts), len(entries), output)
	}
	for _, v := range verdicts {
		if !strings.HasPrefix(v[2], strings.ToLower(v[1])) {
			t.Errorf("%s: %s is %s", how, v[2], v[1])
		}
	}
	if t.Failed() {
		t.Fatalf("%s", output)
	}
	return string(output)
}

// everywhere holds scripts that have one verdict under every runner.
var everywhere = map[string]string{
	"pass-main":        "args -update 'a b'\nstdout '^-update a b$'\n! exec exit 1\n! exit 2",
	"pass-own-wins":    "count 1\nstdout user\nexec count 1\nstdout user\ndiff a b\nstdout user",
	"pass-variables":   "set A b\nexec sh -c 'echo $A $FROM_SETUP'\nstdout '^b yes$'\nenv C=exists\n$C f\nenv C=say\n$C hi\nstdout hi\n-- f$exe --",
	"pass-stdin":       "stdin f\nrun cat\nstdout text\nexec cat\n! stdout .\n-- f --\ntext",
	"pass-conditions":  "[!mine] refuse\n[mine] [!windows] say yes\nstdout yes",
	"pass-jobs":        "! exec sleep 100 &a&\nargs b &\njobs\nstdout 2\nkill -INT a\nwait\nstdout b",
	"pass-name":        "name\nstdout ^pass-name$",
	"pass-arguments":   "say a | b > c\nstdout '^a \\| b > c$'",
	"pass-patterns":    "say a a\nstdout -count=2 a\n! stderr .\ngrep ^x$ f\n! grep y f\n-- f --\nx",
	"pass-stop":        "stop\nrefuse",
	"fail-count":       "say a a\nstdout -count=1 a",
	"fail-refuse":      "say a\nrefuse",
	"fail-complain":    "complain",
	"fail-later":       "later",
	"fail-setup":       "say a\n-- bad-setup --",
	"fail-condition":   "[linxu] say a",
	"fail-unknown":     "nonesuch",
	"fail-exists":      "\n# comment\nexists nonesuch",
	"fail-skip-job":    "exit 3 &\nskip",
	"fail-job-output":  "exec sh -c 'echo in-the-way | tr a-z A-Z; touch ready; exec sleep 100' &\nexec sh -c 'until test -e ready; do sleep 0.01; done'\nrefuse",
	"fail-wait":        "exit 1 &\nwait",
	"fail-unexpected":  "! args",
	"fail-quote":       "say 'a",
	"fail-no-command":  "[mine]",
	"skip-with-reason": "skip 'not here'\nrefuse",
}

func TestScriptsKeepTheirVerdicts(t *testing.T) {
	t.Parallel()
	dir := write(t, ".txtar", everywhere)
	expect(t, dir, "testscript")
	for _, how := range []string{"scripts", "options"} {
		output := expect(t, dir, how)
		for _, want := range []string{
			"fail-refuse.txtar:2: refused", "some context", "fail-exists.txtar:3: $WORK/nonesuch does not exist",
			"fail-setup.txtar: setup refused", "complained", "too late", "IN-THE-WAY", "not here", "setting up",
		} {
			if !strings.Contains(output, want) || strings.Contains(output, "relit:") {
				t.Fatalf("%s: no %q, or traces of the translation, in:\n%s", how, want, output)
			}
		}
	}
}

func TestScriptsAreAsLenientAsTestscript(t *testing.T) {
	t.Parallel()
	dir := write(t, ".txt", map[string]string{
		"pass-empty":     "",
		"pass-missing":   "! exec nonesuch\n! exec sh -c 'kill -9 $$'",
		"pass-operators": "exec echo a > b | nonesuch\nstdout '^a > b \\| nonesuch$'\n! exists b",
		"pass-twice":     "grep second a\n-- a --\nfirst\n-- a --\nsecond\n",
		"pass-crlf":      "grep \\r a\r\n-- a --\r\ntext\r\n",
		"pass-marker":    "grep b a\n-- a --\n-- b -- \n",
		"pass-lint":      "exists a\n-- a --\nCHECK-NXET: data\n-- unused --",
		"pass-same-file": "cmp a ./a\n-- a --",
		"pass-feature":   "[!feature:mine] refuse",
	})
	expect(t, dir, "testscript")
	expect(t, dir, "scripts")
}

func TestParams(t *testing.T) {
	t.Parallel()
	dir := write(t, ".txt", map[string]string{
		"fail-bare":  "args",
		"pass-exec":  "exec args",
		"fail-twice": "-- a --\n-- ./a --",
		"fail-many":  "exists one\nsay a\nstdout two\nrefuse\nsay b",
	})
	expect(t, dir, "testscript strict continue")
	output := expect(t, dir, "strict continue")
	for _, want := range []string{"fail-many.txt:1: $WORK/one", "fail-many.txt:3: no match", "fail-many.txt:4: refused"} {
		if !strings.Contains(output, want) {
			t.Errorf("no %q in:\n%s", want, output)
		}
	}
}

func TestScriptsGainTools(t *testing.T) {
	t.Parallel()
	const checks = "\n-- c --\nCHECK: hello\n"
	dir := write(t, ".txtar", map[string]string{
		"pass-check":     "say hello\nFileCheck c\nstdout hello" + checks,
		"pass-pipes":     "args hello | FileCheck c\nexec echo HELLO | tr A-Z a-z | FileCheck c\nsay hello 2>&1 | FileCheck c" + checks,
		"pass-status":    "! exit 3\n[!mine] say a\nstatus 3\n! exit 4 &a&\nwait a\nstatus 4",
		"pass-variables": "set A hello\nexec sh -c 'echo $A' | FileCheck c\nexec sh -c 'echo $TEST_SRCDIR'\nstdout /runfiles" + checks,
		"pass-stdin":     "stdin c\ncat\nstdout hello\nrun cat\n! stdout .\n-- c --\nhello",
		"pass-own-wins":  "echo | count 7\nstdout user",
		"pass-pipe-job":  "args hello | cat &\nexec echo there &\nwait\nstdout 'hello\\nthere'",
		"pass-cat":       "unix2dos c\ncat c\nstdout \\r\n-- c --\nhello",
		"fail-check":     "say other | FileCheck c" + checks,
		"fail-stale":     "say hello\nset A b | FileCheck c" + checks,
		"fail-typo":      "args hello | Filecheck c" + checks,
		"fail-lint":      "say hello\nFileCheck c" + checks + "CHECK-NXET: never\n",
		"fail-status":    "exit 0\nrun true\nstatus 0",
	})
	expect(t, dir, "scripts")
	expect(t, dir, "options")
	expect(t, write(t, ".txtar", map[string]string{"pass-env": "exec sh -c 'echo $EXTRA'\nstdout 1"}), "options")
}

func TestUpdateFlag(t *testing.T) {
	t.Parallel()
	const script = "say new\ncmp stdout want\n-- want --\n"
	for flag, updates := range map[string]bool{
		"-update": true, "--update": true, "-update=1": true, "--update=T": true, "-relit.accept": true, "-update=false": false,
	} {
		name, want := "fail", script+"old\n"
		if updates {
			name, want = "pass", script+"new\n"
		}
		dir := write(t, ".txt", map[string]string{name: script + "old\n"})
		output := expect(t, dir, "scripts", flag)
		if text, _ := os.ReadFile(filepath.Join(dir, name+".txt")); string(text) != want || strings.Contains(output, "not defined") {
			t.Errorf("%s left %q:\n%s", flag, text, output)
		}
	}
}

// The trials of an update find the commands that testscript.Main has put on PATH.
func TestUpdateRunsRegisteredPrograms(t *testing.T) {
	t.Parallel()
	const script = "exec sh -c 'args new'\ncmp stdout want\n-- want --\n"
	dir := write(t, ".txt", map[string]string{"pass": script + "old\n"})
	output := expect(t, dir, "scripts", "-update")
	if text, _ := os.ReadFile(filepath.Join(dir, "pass.txt")); string(text) != script+"new\n" {
		t.Errorf("left %q:\n%s", text, output)
	}
}

// "go test" caches a pass only if it has the record of what the test has read.
func TestCacheIsKeptOnlyWithoutPrograms(t *testing.T) {
	t.Parallel()
	for script, isKept := range map[string]bool{"echo a": true, "exec true": false, "run true": false} {
		record := filepath.Join(t.TempDir(), "record")
		expect(t, write(t, ".txt", map[string]string{"pass": script}), "scripts", "-test.testlogfile="+record)
		if text, _ := os.ReadFile(record); len(text) > 0 != isKept {
			t.Errorf("%q left a record of %d bytes", script, len(text))
		}
	}
}
