package x86

import (
	"github.com/relit-project/relit/replay/internal/ir"
	"github.com/relit-project/relit/replay/internal/target"
)

func (t *machine) IsFreeLaneMove(v *ir.Value) bool {
	vector, index := v.Operand(0), v.Operand(len(v.Ops)-1)
	if vector.Type.Scalable || index.Op != ir.OpConstInt || index.Int().ActiveBits() > 31 {
		return false
	}
	s := t.shapeOf(vector.Type)
	register, _ := t.legalize(s)
	switch extracts := v.Op == ir.OpExtractElement; {
	case extracts && s.IsMask() && s.Lanes > 1:
		return false
	case !register.IsVector():
		return true
	case index.Int().Uint64()%uint64(register.Lanes) != 0:
		return false
	case extracts:
		// A floating-point scalar lives in the first lane of a vector register.
		return !s.IsInt()
	}
	return vector.IsUndef() && (!s.IsInt() || v.Operand(1).Op == ir.OpLoad)
}

func (t *machine) IsFreeShuffle(v *ir.Value) bool {
	var buffer [128]int
	m := target.MaskOf(v, buffer[:0])
	lanes := len(m.Picks)
	if m.IsTrivial() {
		return true
	}
	source := t.shapeOf(v.Operand(0).Type)
	register, count := t.legalize(source)
	if v.Operand(0).IsConst() && v.Operand(1).IsConst() {
		return true
	}
	if lane, ok := m.Extraction(); ok && register.IsVector() && lane%register.Lanes == 0 {
		return true
	}
	if s, ok := m.Insertion(); ok {
		if !register.IsVector() && lanes == m.SourceLanes && s.End-s.Start == 1 && m.Picks[s.Start]%lanes == s.Start {
			return true
		}
		if aligned, free := t.insertsRegisters(source.WithLanes(lanes), s); aligned {
			return free
		}
	}
	if lanes > m.SourceLanes {
		m = m.Padded()
		register, count = t.legalize(source.WithLanes(lanes))
	}
	switch {
	case !register.IsVector():
		return !source.IsMask()
	case m.IsBroadcast(lanes == int(v.Operand(0).Type.Len)):
		return t.loadsBroadcast(v, register)
	}
	return count > 1 && register.Bits == v.Type.Elem.Bits && m.CopiesRegisters(register.Lanes)
}

// loadsBroadcast reports whether a load can fill the lanes in place of a shuffle.
func (t *machine) loadsBroadcast(shuffle *ir.Value, register shape) bool {
	first, second := shuffle.Operand(0), shuffle.Operand(1)
	if t.sse3 && !t.avx2 && register == (shape{Kind: ir.DoubleKind, Bits: 64, Lanes: 2}) {
		return first.Op == ir.OpLoad || second.Op == ir.OpLoad
	}
	return isSoleUseOfLoad(first) && (t.avx2 || t.vectorBits >= 256 && register.Bits >= 32)
}

// insertsRegisters reports whether the lanes that are put into a vector start a
// register of their own kind, and whether they just replace whole registers.
func (t *machine) insertsRegisters(vector shape, s target.Span) (aligned, free bool) {
	whole, _ := t.legalize(vector)
	part, _ := t.legalize(vector.WithLanes(s.End - s.Start))
	aligned = whole.IsVector() && part.IsVector() && s.Start%part.Lanes == 0 && whole.Lanes%part.Lanes == 0
	return aligned, aligned && whole.Lanes == part.Lanes && (s.End-s.Start)%part.Lanes == 0
}

// isFreeSubvectorCall decides for llvm.vector.extract and llvm.vector.insert.
func (t *machine) isFreeSubvectorCall(call *ir.Value) bool {
	vector, index := call.Operand(0).Type, call.Operand(call.NumArgs()-1)
	if vector.Scalable || index.Op != ir.OpConstInt {
		return false
	}
	s, lane := t.shapeOf(vector), int(index.Int().Limited(vector.Len))
	register, _ := t.legalize(s)
	switch {
	case !register.IsVector():
		return true
	case call.NumArgs() == 2:
		return lane%register.Lanes == 0
	}
	_, free := t.insertsRegisters(s, target.Span{Start: lane, End: lane + int(call.Operand(1).Type.Len)})
	return free
}
