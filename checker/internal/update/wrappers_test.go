package update

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/relit-project/relit/checker/internal/shell"
)

func TestRelativeScriptIsThatOfItsFolder(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("scripts are not programs")
	}
	dir := t.TempDir()
	tree{"a.test": "RUN: true\n", "one/run": "#!/bin/sh\n", "two/run": "#!/bin/sh\n"}.write(t, dir)
	h := open(t, dir, nil)
	defer h.Close()
	var u updater
	for _, folder := range []string{"one", "two"} {
		want := filepath.Join(dir, folder, "run")
		if err := os.Chmod(want, 0o755); err != nil {
			t.Fatal(err)
		}
		got := u.scriptRunBy(h.Tests[0], shell.Planned{Args: []string{"./run"}, Dir: filepath.Dir(want)})
		if filepath.Clean(got) != want {
			t.Errorf("./run in %s is %q", folder, got)
		}
	}
}
