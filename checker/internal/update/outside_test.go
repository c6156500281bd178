package update

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/relit-project/relit/checker/internal/harness"
)

func TestGoldenOutsideTheTreeIsHeld(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the home folder is not $HOME")
	}
	home := t.TempDir()
	t.Setenv("HOME", home)
	tree{
		"notes":               "old\n",
		"project/golden":      "old\n",
		"project/t/far.test":  "RUN: emit a | diff %S/../../notes -\n",
		"project/t/near.test": "RUN: emit a | diff %S/../golden -\n",
		"project/t/link.test": "RUN: emit a | diff %S/link -\n",
		"linked":              "old\n",
		"project/t/new.test":  "RUN: emit a | diff %S/folder/new -\n",
		"elsewhere/other":     "old\n",
	}.write(t, home)
	if err := os.Symlink("../../linked", filepath.Join(home, "project", "t", "link")); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink("../../elsewhere", filepath.Join(home, "project", "t", "folder")); err != nil {
		t.Fatal(err)
	}
	h := open(t, filepath.Join(home, "project", "t"), map[string]string{"a": "new\n"})
	defer h.Close()
	want := map[string]harness.Outcome{"far.test": harness.Held, "link.test": harness.Held, "new.test": harness.Held, "near.test": harness.Updated}
	Run(t.Context(), h, h.Tests, Options{}, func(r *harness.Result) {
		if r.Outcome != want[r.Test.RelPath] {
			t.Errorf("%s is %s: %s", r.Test.RelPath, r.Outcome, r.Update)
		}
	})
	if text, _ := os.ReadFile(filepath.Join(home, "notes")); string(text) != "old\n" {
		t.Errorf("the file is now %q", text)
	}
}
