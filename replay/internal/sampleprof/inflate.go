package sampleprof

import (
	"bytes"
	"io"
	"slices"

	"github.com/klauspost/compress/zlib"
)

var errUncompress = cannotRead("Uncompress failure")

// unpack opens the current section, which is compressed. It returns nil on failure.
func (r *extensibleReader) unpack() (stream io.Reader, size uint64) {
	const bestRatio = 1032 // of the deflate format
	size = r.number()
	packed := r.take(r.number())
	stream, err := zlib.NewReader(bytes.NewReader(packed))
	if err != nil || size > bestRatio*uint64(len(packed)) {
		r.fail(errUncompress)
		return nil, 0
	}
	return stream, size
}

// inflate replaces the current section by its contents.
func (r *extensibleReader) inflate() {
	stream, size := r.unpack()
	if stream == nil {
		return
	}
	r.data = make([]byte, size)
	_, err := io.ReadFull(stream, r.data)
	// The checksum is verified at the end of the stream.
	if extra, endErr := io.Copy(io.Discard, stream); err != nil || endErr != nil || extra != 0 {
		r.fail(errUncompress)
	}
}

// inflateChosen is inflate for the samples section, by far the largest. It keeps only
// the wanted profiles, whose offsets it updates, and stops after the last of them.
func (r *extensibleReader) inflateChosen() {
	stream, size := r.unpack()
	if stream == nil {
		return
	}
	slices.Sort(r.offsets)
	var kept bytes.Buffer
	var at uint64
	for i, start := range r.wanted {
		end := size
		if next, _ := slices.BinarySearch(r.offsets, start+1); next < len(r.offsets) {
			end = r.offsets[next]
		}
		if start >= end || end > size {
			r.fail(errTruncated)
			return
		}
		r.wanted[i] = uint64(kept.Len())
		_, skipErr := io.CopyN(io.Discard, stream, int64(start-at))
		if _, err := io.CopyN(&kept, stream, int64(end-start)); err != nil || skipErr != nil {
			r.fail(errUncompress)
			return
		}
		at = end
	}
	r.data = kept.Bytes()
}
