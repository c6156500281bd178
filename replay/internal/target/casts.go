package target

import "github.com/relit-project/relit/replay/internal/ir"

func (t *Machine) isFreeCast(v *ir.Value) bool {
	from, to := v.Operand(0).Type, v.Type
	if t.arch == generic || to.Scalable {
		return t.isFreeByLayout(v.Op, from, to)
	}
	switch v.Op {
	case ir.OpTrunc:
		return !to.IsVector() || t.isFreeVectorTrunc(t.shapeOf(from), t.shapeOf(to))
	case ir.OpZExt, ir.OpSExt:
		return t.isFreeExtension(v, t.shapeOf(from), t.shapeOf(to))
	case ir.OpAddrSpaceCast:
		// Higher address spaces are segments, or pointers of another width.
		const firstSpecial = 256
		return max(from.Scalar().AddrSpace, to.Scalar().AddrSpace) < firstSpecial && t.shapeOf(from) == t.shapeOf(to)
	case ir.OpBitCast:
		a, countA := t.legalize(t.shapeOf(from))
		b, countB := t.legalize(t.shapeOf(to))
		return from == to || countA == countB && a.size() == b.size() && from.IsInt() == to.IsInt()
	}
	return t.isFreeByLayout(v.Op, from, to)
}

// isFreeByLayout decides from the data layout alone.
func (t *Machine) isFreeByLayout(op ir.Op, from, to *ir.Type) bool {
	a, b := t.shapeOf(from), t.shapeOf(to)
	switch op {
	case ir.OpIntToPtr:
		return a.bits <= b.bits && t.layout.IsLegalInt(a.bits)
	case ir.OpPtrToInt:
		return a.bits <= b.bits && t.layout.IsLegalInt(b.bits)
	case ir.OpPtrToAddr:
		return t.layout.IsLegalInt(b.bits)
	case ir.OpTrunc:
		return !to.Scalable && t.layout.IsLegalInt(b.size())
	}
	return op == ir.OpBitCast && from == to
}

func (t *Machine) isFreeExtension(v *ir.Value, from, to shape) bool {
	a, countA := t.legalize(from)
	b, countB := t.legalize(to)
	if v.Op == ir.OpZExt && !a.isVector() && !b.isVector() && a.bits == 32 && b.bits == 64 {
		return true // writing half a register clears the rest
	}
	if v.Operand(0).Op != ir.OpLoad || countA != countB || from.isVector() {
		return false
	}
	// The load does the extending.
	if v.Op == ir.OpSExt && from.bits == 1 || v.Op == ir.OpZExt && (from.bits == 2 || from.bits == 4) {
		return false
	}
	return isPowerOfTwo(from.bits) && isPowerOfTwo(to.bits)
}

// isFreeVectorTrunc reports whether the lanes stay in the same kind of register.
// LLVM also finds a few truncations to 3, 32 or 64 lanes of i1 free, through gaps
// in its cost tables. That is not modelled.
func (t *Machine) isFreeVectorTrunc(from, to shape) bool {
	a, _ := t.legalize(from)
	b, _ := t.legalize(to)
	return a == b || !a.isVector() && !b.isVector()
}
