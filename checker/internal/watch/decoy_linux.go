package watch

import (
	"os"

	"golang.org/x/sys/unix"
)

// Decoy makes a symbolic link to nothing, and reports whether it could. Whoever
// looks for that path, or one under it, finds no file as before, but moves the link's access time.
func Decoy(path string) bool {
	old := unix.NsecToTimeval(longAgo.UnixNano())
	return os.Symlink("no file", path) == nil && unix.Lutimes(path, []unix.Timeval{old, old}) == nil
}

// WasSought reports whether anything has followed a [Decoy].
func WasSought(path string) bool {
	var stat unix.Stat_t
	return unix.Lstat(path, &stat) == nil && stat.Atim != stat.Mtim
}
