package oserror

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestMessage(t *testing.T) {
	_, missing := os.ReadFile(filepath.Join(t.TempDir(), "missing"))
	for want, err := range map[string]error{
		"No such file or directory": missing,
		"Is a directory":            &fs.PathError{Op: "read", Path: ".", Err: syscall.EISDIR},
		"Permission denied":         &fs.PathError{Op: "open", Path: "x", Err: syscall.EACCES},
		"file already closed":       &fs.PathError{Op: "read", Path: "x", Err: fs.ErrClosed},
		"other":                     errors.New("other"),
	} {
		if got := Message(err); got != want {
			t.Errorf("Message(%v) = %q, want %q", err, got, want)
		}
	}
}
