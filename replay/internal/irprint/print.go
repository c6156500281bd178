// Package irprint writes IR as LLVM 22 prints it.
package irprint

import (
	"io"

	"github.com/relit-project/relit/replay/internal/ir"
	"github.com/relit-project/relit/replay/internal/parallel"
)

// Module writes a whole module.
func Module(to io.Writer, m *ir.Module) error {
	if m.ReadAllNodes != nil {
		m.ReadAllNodes()
	}
	types := namedTypes(m)
	out := &output{to: to, numbering: newNumbering(m)}
	for _, f := range m.Functions {
		out.addFunction(f)
	}

	// A part that is queued comes to some tens of kilobytes, and at most a few megabytes.
	const valuesPerPart, mostValues, nodesPerPart = 400, 50_000, 400
	out.stream(func(w *writer) { w.moduleHead(types) })
	for rest := m.Functions; len(rest) > 0; {
		count, size := 0, 0
		for ; count < len(rest) && size < valuesPerPart; count++ {
			size += 1 + rest[count].NumValueIDs()
		}
		functions := rest[:count]
		rest = rest[count:]
		if part := func(w *writer) { w.functions(functions) }; size > mostValues {
			out.stream(part)
		} else {
			out.queue(part)
		}
	}
	out.stream((*writer).moduleTail)
	for first := 0; first < len(out.nodes); first += nodesPerPart {
		out.queue(func(w *writer) { w.nodeDefinitions(first, min(first+nodesPerPart, len(out.nodes))) })
	}
	out.flush()
	return out.err
}

// An output writes the parts of a module in order, and holds little text at a time.
type output struct {
	*numbering
	to  io.Writer
	err error // the first from a write

	queued  []func(*writer)
	buffers [32][]byte
}

func (o *output) write(text []byte) {
	if o.err == nil {
		_, o.err = o.to.Write(text)
	}
}

// queue adds a small part to the batch that is rendered on all cores.
func (o *output) queue(part func(*writer)) {
	if o.queued = append(o.queued, part); len(o.queued) == len(o.buffers) {
		o.flush()
	}
}

func (o *output) flush() {
	parallel.Each(len(o.queued), func() *writer { return &writer{numbering: o.numbering} }, func(w *writer, i int) {
		w.out = o.buffers[i][:0]
		o.queued[i](w)
		o.buffers[i] = w.out
	})
	for _, buffer := range o.buffers[:len(o.queued)] {
		o.write(buffer)
	}
	o.queued = o.queued[:0]
}

// stream writes a part that may be large while it is rendered.
func (o *output) stream(part func(*writer)) {
	o.flush()
	w := &writer{numbering: o.numbering, out: o.buffers[0][:0], spill: o.write}
	part(w)
	o.write(w.out)
	o.buffers[0] = w.out
}
