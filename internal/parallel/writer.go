package parallel

import (
	"io"
	"sync"
)

// A Writer lets goroutines share Out. Writers that may lead to one place share a Turn.
type Writer struct {
	Out  io.Writer
	Turn *sync.Mutex
}

func (w Writer) Write(p []byte) (int, error) {
	w.Turn.Lock()
	defer w.Turn.Unlock()
	return w.Out.Write(p)
}
