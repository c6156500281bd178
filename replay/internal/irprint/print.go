// Package irprint writes IR as LLVM 22 prints it.
package irprint

import (
	"io"
	"slices"
	"strconv"

	"github.com/relit-project/relit/replay/internal/ir"
	"github.com/relit-project/relit/replay/internal/parallel"
)

// A writer builds text. Several may share one numbering.
type writer struct {
	*numbering
	out []byte

	// The numbers of the current function's unnamed values and blocks, by ID.
	function               *ir.Function
	valueSlots, blockSlots []int32
	// foreign has those of the last other function that was mentioned.
	foreign *writer

	// Neighbouring instructions often have the same location.
	lastNode ir.Metadata
	lastSlot int32
}

func (w *writer) text(text string) { w.out = append(w.out, text...) }

func (w *writer) texts(parts ...string) {
	for _, part := range parts {
		w.text(part)
	}
}

// word writes text and a space, unless the text is empty.
func (w *writer) word(text string) {
	if text != "" {
		w.texts(text, " ")
	}
}

func (w *writer) textIf(condition bool, text string) {
	if condition {
		w.text(text)
	}
}

func (w *writer) number(n uint64)    { w.out = strconv.AppendUint(w.out, n, 10) }
func (w *writer) quoted(text string) { w.out = ir.AppendQuoted(w.out, text) }
func (w *writer) typ(t *ir.Type)     { w.out = t.Append(w.out) }

// comma separates item i of a list from the one before.
func (w *writer) comma(i int) { w.textIf(i > 0, ", ") }

// Module writes a whole module.
func Module(out io.Writer, m *ir.Module) error {
	if m.ReadAllNodes != nil {
		m.ReadAllNodes()
	}
	types := namedTypes(m)
	n := newNumbering(m)
	for _, f := range m.Functions {
		n.addFunction(f)
	}
	// Each part comes to some tens of kilobytes.
	const valuesPerPart, nodesPerPart = 400, 400
	parts := []func(*writer){func(w *writer) { w.moduleHead(types) }}
	for rest := m.Functions; len(rest) > 0; {
		count := 0
		for size := 0; count < len(rest) && size < valuesPerPart; count++ {
			size += 1 + rest[count].NumValueIDs()
		}
		functions := rest[:count]
		parts, rest = append(parts, func(w *writer) { w.functions(functions) }), rest[count:]
	}
	parts = append(parts, (*writer).moduleTail)
	for first := 0; first < len(n.nodes); first += nodesPerPart {
		parts = append(parts, func(w *writer) { w.nodeDefinitions(first, min(first+nodesPerPart, len(n.nodes))) })
	}
	return writeParts(out, n, parts)
}

// writeParts renders a batch of parts at a time on all cores, which bounds the
// text that is held in memory.
func writeParts(out io.Writer, n *numbering, parts []func(*writer)) error {
	var buffers [32][]byte
	for batch := range slices.Chunk(parts, len(buffers)) {
		parallel.Each(len(batch), func() *writer { return &writer{numbering: n} }, func(w *writer, i int) {
			w.out = buffers[i][:0]
			batch[i](w)
			buffers[i] = w.out
		})
		for _, buffer := range buffers[:len(batch)] {
			if _, err := out.Write(buffer); err != nil {
				return err
			}
		}
	}
	return nil
}
