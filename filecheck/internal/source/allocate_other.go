//go:build !linux

package source

// Allocate returns size bytes that are about to be filled.
func Allocate(size int) []byte { return make([]byte, size) }
