// Package irprint writes IR as LLVM 22 prints it.
package irprint

import (
	"io"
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
}

func (w *writer) text(parts ...string) {
	for _, part := range parts {
		w.out = append(w.out, part...)
	}
}

// word writes text and a space, unless the text is empty.
func (w *writer) word(text string) {
	if text != "" {
		w.text(text, " ")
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
	n := newNumbering(m)
	for _, f := range m.Functions {
		n.addFunction(f)
	}
	types := namedTypes(m)
	parts := []func(*writer){func(w *writer) { w.moduleHead(types) }}
	for _, f := range m.Functions {
		parts = append(parts, func(w *writer) {
			w.text("\n")
			w.functionText(f, nil)
		})
	}
	parts = append(parts, (*writer).moduleTail)
	const nodesPerPart = 256
	for first := 0; first < len(n.nodes); first += nodesPerPart {
		parts = append(parts, func(w *writer) { w.nodeDefinitions(first, min(first+nodesPerPart, len(n.nodes))) })
	}
	return writeParts(out, n, parts)
}

// writeParts renders a batch of parts at a time on all cores, which bounds the
// text that is held in memory.
func writeParts(out io.Writer, n *numbering, parts []func(*writer)) error {
	const batchSize = 128
	var (
		buffers [batchSize][]byte
		joined  []byte
	)
	for len(parts) > 0 {
		batch := parts[:min(batchSize, len(parts))]
		parallel.Each(len(batch), func() *writer { return &writer{numbering: n} }, func(w *writer, i int) {
			w.out = buffers[i][:0]
			batch[i](w)
			buffers[i] = w.out
		})
		joined = joined[:0]
		for _, buffer := range buffers[:len(batch)] {
			joined = append(joined, buffer...)
		}
		if _, err := out.Write(joined); err != nil {
			return err
		}
		parts = parts[len(batch):]
	}
	return nil
}

// A FunctionPrinter spells the parts of one function, for messages and dumps.
// The function must not change while it is in use.
type FunctionPrinter struct{ w writer }

// NewFunctionPrinter numbers the values and metadata of f.
func NewFunctionPrinter(f *ir.Function) *FunctionPrinter {
	p := &FunctionPrinter{writer{numbering: newNumbering(f.Module)}}
	p.w.addFunction(f)
	p.w.enter(f)
	return p
}

func (p *FunctionPrinter) render(write func(*writer)) string {
	p.w.out = p.w.out[:0]
	write(&p.w)
	return string(p.w.out)
}

// Function returns the whole function. annotate, if not nil, gives text to put
// before each instruction.
func (p *FunctionPrinter) Function(annotate func(*ir.Value) string) string {
	return p.render(func(w *writer) { w.functionText(w.function, annotate) })
}

// Instr returns an instruction, indented and with no newline.
func (p *FunctionPrinter) Instr(v *ir.Value) string {
	return p.render(func(w *writer) { w.instruction(v) })
}

// Operand returns how an instruction refers to v, such as "%3".
func (p *FunctionPrinter) Operand(v *ir.Value) string {
	return p.render(func(w *writer) { w.operand(v) })
}

// TypedOperand is [FunctionPrinter.Operand] with the type first.
func (p *FunctionPrinter) TypedOperand(v *ir.Value) string {
	return p.render(func(w *writer) { w.typedOperand(v) })
}
