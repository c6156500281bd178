//go:build !unix

package update

import "io/fs"

func keepOwner(string, fs.FileInfo) {}
