// Package mapped reads large files by mapping them into memory, and turns the
// fault that follows if one shrinks meanwhile into an error.
package mapped

import (
	"errors"
	"io"
	"os"
	"runtime/debug"

	"github.com/edsrzf/mmap-go"
)

// Bytes are the content of a file. They must be read under [Guard].
type Bytes mmap.MMap

// threshold is the size from which mapping a file is cheaper than copying it.
const threshold = 128 << 10

// Map returns the content of source if that is a large regular file of which nothing
// has been read. Otherwise it returns nil, and the caller must read source as usual.
func Map(source io.Reader) Bytes {
	file, isFile := source.(*os.File)
	if !isFile {
		return nil
	}
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() || info.Size() < threshold {
		return nil
	}
	if offset, err := file.Seek(0, io.SeekCurrent); err != nil || offset != 0 {
		return nil
	}
	content, _ := mmap.Map(file, mmap.RDONLY, 0) // Reading reports any lasting fault.
	return Bytes(content)
}

// Release ends the mapping, if there is one.
func (b Bytes) Release() {
	if b != nil {
		_ = (*mmap.MMap)(&b).Unmap() // It cannot fail on a whole mapping.
	}
}

// ErrTruncated is the error of [Guard] for a fault.
var ErrTruncated = errors.New("a file was truncated while it was being read")

// Guard returns the result of work, or [ErrTruncated] if it touched a part of a
// mapping that is no longer in the file. It does not cover other goroutines.
func Guard(work func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		cause := recover()
		if _, isFault := cause.(interface{ Addr() uintptr }); isFault {
			err = ErrTruncated
		} else if cause != nil {
			panic(cause)
		}
	}()
	return work()
}
