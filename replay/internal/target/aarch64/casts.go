package aarch64

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/relit-project/relit/replay/internal/ir"
	"github.com/relit-project/relit/replay/internal/ir/match"
	"github.com/relit-project/relit/replay/internal/target"
)

func (t *machine) IsFreeCast(v *ir.Value) bool {
	from, to := v.Operand(0).Type, v.Type
	// The layout would let any vector shrink to the size of an integer for nothing.
	if (v.Op != ir.OpTrunc || to.Len <= 1 || to.Elem.IsBool()) && target.IsFreeByLayout(t.layout, v) {
		return true
	}
	if to.Scalable && !t.scalable {
		return false
	}
	a, b := t.place(from), t.place(to)
	sameRegisters := a.count == b.count && a.Size() == b.Size()
	switch v.Op {
	case ir.OpTrunc:
		return sameRegisters || !a.IsVector() && !b.IsVector() && a.Bits > b.Bits
	case ir.OpZExt, ir.OpSExt:
		switch {
		case to.Scalable:
			return v.Operand(0).Op == ir.OpLoad && t.fits(to) && from.Elem.Bits >= 8 && target.IsPowerOfTwo(from.Elem.Bits) ||
				t.isPartOfAverage(v)
		case to.IsVector():
			return t.userWidens(v) || t.isPartOfAverage(v)
		}
		// Writing half a register clears the rest.
		return v.Op == ir.OpZExt && a.Bits == 32 && b.Bits == 64 || t.usersExtend(v) || a.count == b.count && target.IsExtendingLoad(v)
	case ir.OpAddrSpaceCast:
		return target.ShapeOf(t.layout, from) == target.ShapeOf(t.layout, to)
	case ir.OpBitCast:
		return sameRegisters && from.IsInt() == to.IsInt() || to.Scalable && from.Len == to.Len
	}
	return false
}

// usersExtend reports whether each user of a scalar extension can do it on the way: a
// shift by a constant, an address that scales it, or a truncation that undoes it.
func (t *machine) usersExtend(extension *ir.Value) bool {
	for use := range extension.Uses() {
		switch user := use.User(); {
		case user.Op == ir.OpShl && user.Operand(1).Op == ir.OpConstInt:
		case user.Op == ir.OpTrunc && user.Type == extension.Operand(0).Type:
		case user.Op == ir.OpGEP && t.scalesIndex(user, use.Index()):
		default:
			return false
		}
	}
	return true
}

// scalesIndex reports whether operand i counts in steps whose lowest set bit is 2 to 16.
func (t *machine) scalesIndex(gep *ir.Value, i int) bool {
	for step := range gep.GEPSteps() {
		i--
		if i == 0 && !step.Type.IsScalable() {
			shift := bits.TrailingZeros64(t.layout.StoreSize(step.Type))
			return 1 <= shift && shift <= 4
		}
	}
	return false
}

func isExtension(v *ir.Value) bool { return v.Is(ir.OpZExt) || v.Is(ir.OpSExt) }

// userWidens reports whether a vector extension is part of arithmetic that doubles the
// width of both of its operands, or of the second alone.
func (t *machine) userWidens(extension *ir.Value) bool {
	user, wide := target.SoleUser(extension), extension.Type.Elem.Bits
	if user == nil || user.Op != ir.OpAdd && user.Op != ir.OpSub && user.Op != ir.OpMul || !slices.Contains([]int{16, 32, 64}, wide) {
		return false
	}
	width := extension.Operand(0).Type.Elem.Bits
	if common := t.commonWidth(extension, user); common > 0 && 2*common <= wide && common*int(user.Type.Len) > vectorBits/4 {
		return common == width
	}
	second := user.Operand(1)
	if user.Op == ir.OpMul || !isExtension(second) || user.Op == ir.OpAdd && second.Op != extension.Op {
		return false
	}
	// Once it is split over registers, the extension itself may stand in for the second.
	own := extension.Operand(0).Type
	return t.doubles(second.Operand(0).Type, user.Type) || t.place(own).count > 1 && t.doubles(own, user.Type)
}

// doubles reports whether each lane is twice as wide in the registers of one type as in another's.
func (t *machine) doubles(narrow, wide *ir.Type) bool {
	a, b := t.place(narrow), t.place(wide)
	return a.Bits == narrow.Elem.Bits && b.Bits == wide.Elem.Bits && 2*a.Bits == b.Bits && a.count*a.Lanes == b.count*b.Lanes
}

// commonWidth returns the width from which both operands of an extension's user are
// extended in the same way, or 0.
func (t *machine) commonWidth(extension, user *ir.Value) int {
	width := extension.Operand(0).Type.Elem.Bits
	switch other := match.Other(user, user.Op, extension); {
	case other.Is(extension.Op):
		return max(width, other.Operand(0).Type.Elem.Bits)
	case user.Op == ir.OpMul && extension.Op == ir.OpZExt && t.LeadingZeros(other) >= user.Type.Elem.Bits/2:
		return width
	}
	return 0
}

// isPartOfAverage reports whether an extension is a or b in trunc((a + (b + 1)) >> 1),
// which is one instruction.
func (t *machine) isPartOfAverage(extension *ir.Value) bool {
	next := func(v *ir.Value, op ir.Op) *ir.Value {
		if v == nil || !v.HasOneUse() || v.FirstUse().User().Op != op {
			return nil
		}
		return v.FirstUse().User()
	}
	narrow, sum := extension.Operand(0).Type, next(extension, ir.OpAdd)
	sum = cmp.Or(next(sum, ir.OpAdd), sum)
	result, register := next(next(sum, ir.OpLShr), ir.OpTrunc), t.place(narrow)
	if result == nil || result.Type != narrow || register.Bits != narrow.Elem.Bits || register.count*register.Lanes != int(narrow.Len) {
		return false
	}
	for i := range 4 {
		a, inner := sum.Operand(i/2), sum.Operand(1-i/2)
		if inner.Is(ir.OpAdd) && isExtension(a) && inner.Operand(i%2).Is(a.Op) && match.IsInt(inner.Operand(1-i%2), 1) {
			return true
		}
	}
	return false
}
