package filecheck

import (
	"bytes"
	"io"
	"os"

	"github.com/edsrzf/mmap-go"

	"github.com/relit-project/relit/tool"
)

// contents holds the bytes of a file. They are private, so they may be overwritten.
type contents struct {
	bytes  []byte
	mapped mmap.MMap
}

func (c *contents) release() {
	if c.mapped != nil {
		_ = c.mapped.Unmap() // fails only for a bad mapping
	}
}

// mapThreshold is the size from which mapping a file is cheaper than copying it.
const mapThreshold = 1 << 20

// load reads a file named on the command line.
func load(call *tool.Call, name string) (contents, error) {
	if name == stdinArg {
		return read(call.Stdin)
	}
	file, err := os.Open(call.Path(name))
	if err != nil {
		return contents{}, err
	}
	defer file.Close()
	return read(file)
}

func read(r io.Reader) (contents, error) {
	size := 0
	switch r := r.(type) {
	case nil:
		return contents{}, nil
	case interface{ Len() int }:
		size = r.Len()
	case *os.File:
		if info, err := r.Stat(); err == nil && info.Mode().IsRegular() {
			size = int(info.Size())
		}
		if size >= mapThreshold && isAtStart(r) {
			if mapped, err := mmap.Map(r, mmap.COPY, 0); err == nil {
				return contents{mapped, mapped}, nil
			}
		}
	}
	if size == 0 {
		data, err := io.ReadAll(r)
		return contents{bytes: data}, err
	}
	buffer := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	_, err := buffer.ReadFrom(r)
	return contents{bytes: buffer.Bytes()}, err
}

func isAtStart(file *os.File) bool {
	offset, err := file.Seek(0, io.SeekCurrent)
	return err == nil && offset == 0
}
