//go:build unix

package mapped

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func open(t *testing.T, size int) *os.File {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, bytes.Repeat([]byte("a"), size), 0o666); err != nil {
		t.Fatal(err)
	}
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { file.Close() })
	return file
}

func TestOnlyLargeUnreadFilesAreMapped(t *testing.T) {
	begun := open(t, threshold)
	if _, err := begun.Read(make([]byte, 1)); err != nil {
		t.Fatal(err)
	}
	for name, source := range map[string]io.Reader{"small": open(t, threshold-1), "begun": begun, "stream": new(bytes.Buffer)} {
		if Map(source) != nil {
			t.Errorf("the %s input was mapped", name)
		}
	}
}

func TestTruncationIsAnError(t *testing.T) {
	file := open(t, threshold)
	content := Map(file)
	defer content.Release()
	count := 0
	read := func() error { count = bytes.Count(content, []byte("a")); return nil }
	if err := Guard(read); err != nil || count != threshold {
		t.Fatalf("read %d bytes, with %v", count, err)
	}
	if err := os.Truncate(file.Name(), 0); err != nil {
		t.Fatal(err)
	}
	if err := Guard(read); !errors.Is(err, ErrTruncated) {
		t.Errorf("got %v", err)
	}
}
