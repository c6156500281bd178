package checker_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/relit-project/relit/checker"
)

func writeFiles(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func run(t testing.TB, options checker.Options, paths ...string) []checker.Result {
	t.Helper()
	results, err := checker.Run(t.Context(), options, paths...)
	if err != nil {
		t.Fatal(err)
	}
	return results
}
