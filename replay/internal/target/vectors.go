package target

import "github.com/relit-project/relit/replay/internal/ir"

// isFreeLaneMove decides for an extractelement or insertelement.
func (t *Machine) isFreeLaneMove(v *ir.Value) bool {
	vector, index := v.Operand(0), v.Operand(len(v.Ops)-1)
	if t.arch == generic || vector.Type.Scalable || index.Op != ir.OpConstInt || index.Int().ActiveBits() > 31 {
		return false
	}
	s := t.shapeOf(vector.Type)
	register, _ := t.legalize(s)
	switch extracts := v.Op == ir.OpExtractElement; {
	case extracts && s.isMask() && s.lanes > 1:
		return false
	case !register.isVector():
		return true
	case index.Int().Uint64()%uint64(register.lanes) != 0:
		return false
	case extracts:
		// A floating-point scalar lives in the first lane of a vector register.
		return !s.isInt()
	}
	return vector.IsUndef() && (!s.isInt() || v.Operand(1).Op == ir.OpLoad)
}

func (t *Machine) isFreeShuffle(v *ir.Value) bool {
	if v.Type.Scalable {
		return v.Operand(2).IsUndef()
	}
	var buffer [128]int
	m := maskOf(v, buffer[:0])
	lanes := len(m.picks)
	switch {
	case m.isBlank() || lanes >= m.sourceLanes && m.isIdentity():
		return true
	case t.arch == generic:
		return false
	}
	source := t.shapeOf(v.Operand(0).Type)
	register, count := t.legalize(source)
	if v.Operand(0).IsConst() && v.Operand(1).IsConst() {
		return true
	}
	if lane, ok := m.extraction(); ok && register.isVector() && lane%register.lanes == 0 {
		return true
	}
	if s, ok := m.insertion(); ok {
		if !register.isVector() && lanes == m.sourceLanes && s.end-s.start == 1 && m.picks[s.start]%lanes == s.start {
			return true
		}
		if aligned, free := t.insertsRegisters(source.withLanes(lanes), s); aligned {
			return free
		}
	}
	if lanes > m.sourceLanes {
		// The sources are first padded to the length of the result.
		for i, pick := range m.picks {
			if pick >= m.sourceLanes {
				m.picks[i] += lanes - m.sourceLanes
			}
		}
		m.sourceLanes = lanes
		register, count = t.legalize(source.withLanes(lanes))
	}
	switch {
	case !register.isVector():
		return !source.isMask()
	case m.isBroadcast(lanes == int(v.Operand(0).Type.Len)):
		return t.loadsBroadcast(v, register)
	}
	return count > 1 && register.bits == v.Type.Elem.Bits && m.copiesRegisters(register.lanes)
}

// loadsBroadcast reports whether a load can fill the lanes in place of a shuffle.
func (t *Machine) loadsBroadcast(shuffle *ir.Value, register shape) bool {
	first, second := shuffle.Operand(0), shuffle.Operand(1)
	if t.sse3 && !t.avx2 && register == (shape{ir.DoubleKind, 64, 2}) {
		return first.Op == ir.OpLoad || second.Op == ir.OpLoad
	}
	return isSoleUseOfLoad(first) && (t.avx2 || t.vectorBits >= 256 && register.bits >= 32)
}

// insertsRegisters reports whether the lanes that are put into a vector start a
// register of their own kind, and whether they just replace whole registers.
func (t *Machine) insertsRegisters(vector shape, s span) (aligned, free bool) {
	whole, _ := t.legalize(vector)
	part, _ := t.legalize(vector.withLanes(s.end - s.start))
	aligned = whole.isVector() && part.isVector() && s.start%part.lanes == 0 && whole.lanes%part.lanes == 0
	return aligned, aligned && whole.lanes == part.lanes && (s.end-s.start)%part.lanes == 0
}

// isFreeSubvectorCall decides for llvm.vector.extract and llvm.vector.insert.
func (t *Machine) isFreeSubvectorCall(call *ir.Value) bool {
	vector, index := call.Operand(0).Type, call.Operand(call.NumArgs()-1)
	if t.arch == generic || vector.Scalable || index.Op != ir.OpConstInt {
		return false
	}
	s, lane := t.shapeOf(vector), int(index.Int().Limited(vector.Len))
	register, _ := t.legalize(s)
	switch {
	case !register.isVector():
		return true
	case call.NumArgs() == 2:
		return lane%register.lanes == 0
	}
	_, free := t.insertsRegisters(s, span{lane, lane + int(call.Operand(1).Type.Len)})
	return free
}
