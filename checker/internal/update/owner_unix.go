//go:build unix

package update

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner gives a replaced file its old owner, which matters when root updates a user's checkout.
func keepOwner(path string, old fs.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok {
		_ = os.Chown(path, int(stat.Uid), int(stat.Gid)) // Others may not, and need not.
	}
}
