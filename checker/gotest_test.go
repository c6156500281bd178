package checker_test

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/relit-project/relit/checker"
)

// A test package may well have this flag already.
var ownUpdate = flag.Bool("update", false, "a flag of the package's own")

// TestChild is the test that TestGoTestFlags runs in a process of its own.
func TestChild(t *testing.T) {
	dir := os.Getenv("RELIT_CHILD_SUITE")
	if dir == "" {
		t.Skip("only for TestGoTestFlags")
	}
	t.Logf("own flag: %v", *ownUpdate)
	checker.Test(t, dir, checker.Options{})
}

func TestGoTestFlags(t *testing.T) {
	t.Parallel()
	const stale, fresh = "echo new\ncmp stdout want\n-- want --\nold\n", "echo new\ncmp stdout want\n-- want --\nnew\n"
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{"d/a.txtar": stale, "d/b.txtar": stale, "c.txtar": "[short] skip\nexists never"})
	goTest := func(succeeds bool, want string, args ...string) {
		t.Helper()
		cmd := exec.Command(os.Args[0], append(args, "-test.v")...)
		cmd.Env = append(os.Environ(), "RELIT_CHILD_SUITE="+dir)
		if output, err := cmd.CombinedOutput(); (err == nil) != succeeds || !strings.Contains(string(output), want) {
			t.Errorf("%v gave %v, without %q:\n%s", args, err, want, output)
		}
	}
	goTest(false, `rerun: go test -run '^TestChild$/^d$/^a\.txtar$'`, "-test.run=TestChild/d/a")
	goTest(true, "--- SKIP: TestChild/c.txtar", "-test.run=TestChild/c.txtar", "-test.short")
	goTest(true, "own flag: true", `-test.run=^TestChild$/^d$/^a\.txtar$`, "-update")
	for name, want := range map[string]string{"d/a.txtar": fresh, "d/b.txtar": stale} {
		if text, _ := os.ReadFile(filepath.Join(dir, name)); string(text) != want {
			t.Errorf("%s holds %q, want %q", name, text, want)
		}
	}
}
