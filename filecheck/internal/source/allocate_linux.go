package source

import (
	"syscall"
	"unsafe"
)

const hugePage = 2 << 20

// Allocate returns size bytes that are about to be filled. It asks for huge pages
// for a large buffer, since faulting in small ones takes longer than filling them.
func Allocate(size int) []byte {
	b := make([]byte, size)
	skip := int(-uintptr(unsafe.Pointer(unsafe.SliceData(b))) % hugePage)
	if whole := (size - skip) / hugePage * hugePage; whole > 0 {
		_ = syscall.Madvise(b[skip:skip+whole], syscall.MADV_HUGEPAGE) // only a hint
	}
	return b
}
