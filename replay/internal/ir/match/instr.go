package match

import (
	"iter"

	"github.com/relit-project/relit/replay/internal/ir"
	"github.com/relit-project/relit/replay/internal/num/apfloat"
	"github.com/relit-project/relit/replay/internal/num/apint"
)

// Op reports whether v is an instruction with the op.
func Op(v *ir.Value, op ir.Op) bool { return v != nil && v.Is(op) }

// With returns v if it has all the flags, and otherwise nil.
func With(v *ir.Value, flags ir.Flags) *ir.Value {
	if v == nil || v.Flags&flags != flags {
		return nil
	}
	return v
}

// Operands returns the first two operands of an instruction with the op.
func Operands(v *ir.Value, op ir.Op) (a, b *ir.Value) {
	if !Op(v, op) {
		return nil, nil
	}
	return v.Operand(0), v.Operand(1)
}

// Binary returns the operands of any two-operand arithmetic instruction.
func Binary(v *ir.Value) (a, b *ir.Value) {
	if v == nil || !v.Op.IsBinary() {
		return nil, nil
	}
	return Operands(v, v.Op)
}

// First returns the first operand of an instruction or constant expression with the op.
func First(v *ir.Value, op ir.Op) *ir.Value {
	if v == nil || v.Op != op {
		return nil
	}
	return v.Operand(0)
}

// Swaps yields a, b and then b, a. It yields nothing if a is nil.
func Swaps(a, b *ir.Value) iter.Seq2[*ir.Value, *ir.Value] {
	return func(yield func(a, b *ir.Value) bool) {
		for i, x, y := 0, a, b; a != nil && i < 2 && yield(x, y); i++ {
			x, y = y, x
		}
	}
}

// RightOf returns y if v is "x op y".
func RightOf(v *ir.Value, op ir.Op, x *ir.Value) *ir.Value {
	if a, b := Operands(v, op); a == x {
		return b
	}
	return nil
}

// Other returns y if v is "x op y" or "y op x".
func Other(v *ir.Value, op ir.Op, x *ir.Value) *ir.Value {
	a, b := Operands(v, op)
	return Partner(a, b, x)
}

// Partner returns the other of a and b if one of them is x.
func Partner(a, b, x *ir.Value) *ir.Value {
	switch x {
	case a:
		return b
	case b:
		return a
	}
	return nil
}

// Is reports whether v is "x op y".
func Is(v *ir.Value, op ir.Op, x, y *ir.Value) bool { return y != nil && RightOf(v, op, x) == y }

// IsEither reports whether v is "x op y" or "y op x".
func IsEither(v *ir.Value, op ir.Op, x, y *ir.Value) bool { return y != nil && Other(v, op, x) == y }

// WithInt returns x and c if v is "x op c" for an integer c.
func WithInt(v *ir.Value, op ir.Op) (x *ir.Value, c apint.Int) {
	x, right := Operands(v, op)
	if c, ok := Int(right); ok {
		return x, c
	}
	return nil, c
}

// Not returns x if v is ~x.
func Not(v *ir.Value) *ir.Value {
	switch a, b := Operands(v, ir.OpXor); {
	case a == nil:
	case AllOnes(a):
		return b
	case AllOnes(b):
		return a
	}
	return nil
}

// Neg returns x if v is 0 - x.
func Neg(v *ir.Value) *ir.Value {
	if a, b := Operands(v, ir.OpSub); Zero(a) {
		return b
	}
	return nil
}

// FNeg returns x if v negates the floating-point number x.
func FNeg(v *ir.Value) *ir.Value {
	a, b := Operands(v, ir.OpFSub)
	if InClass(a, apfloat.NegZero) || InClass(a, apfloat.Zeros) && v.Has(ir.NoSignedZeros) {
		return b
	}
	return First(v, ir.OpFNeg)
}

// Address returns p if v is the address of the pointer p as an integer.
func Address(v *ir.Value) *ir.Value {
	if p := First(v, ir.OpPtrToAddr); p != nil {
		return p
	}
	return First(v, ir.OpPtrToInt)
}

// Arg returns the first argument of a call to an intrinsic.
func Arg(v *ir.Value, intrinsic string) *ir.Value {
	if v == nil || v.Intrinsic() != intrinsic {
		return nil
	}
	return v.Operand(0)
}

// Args returns the first two arguments of a call to an intrinsic.
func Args(v *ir.Value, intrinsic string) (a, b *ir.Value) {
	a = Arg(v, intrinsic)
	if a == nil {
		return nil, nil
	}
	return a, v.Operand(1)
}

// Arms returns the operands of a select.
func Arms(v *ir.Value) (cond, ifTrue, ifFalse *ir.Value) {
	if !Op(v, ir.OpSelect) {
		return nil, nil, nil
	}
	return v.Operand(0), v.Operand(1), v.Operand(2)
}

// Logical returns the operands of a boolean and or or, which op selects. It
// may be written as a select.
func Logical(v *ir.Value, op ir.Op) (a, b *ir.Value) {
	if v == nil || !v.Type.Scalar().IsBool() {
		return nil, nil
	}
	switch cond, ifTrue, ifFalse := Arms(v); {
	case cond == nil || cond.Type != v.Type:
	case op == ir.OpAnd && ifFalse.IsZero():
		return cond, ifTrue
	case op == ir.OpOr && AllOnesExactly(ifTrue):
		return cond, ifFalse
	}
	return Operands(v, op)
}

// Extracted returns the aggregate of which v is the given field.
func Extracted(v *ir.Value, field uint32) *ir.Value {
	if Op(v, ir.OpExtractValue) && len(v.Indices()) == 1 && v.Indices()[0] == field {
		return v.Operand(0)
	}
	return nil
}

// Splatted returns the scalar that fills every lane of a vector.
func Splatted(v *ir.Value) *ir.Value {
	if v.IsConst() {
		return v.SplatValue()
	}
	if !Op(v, ir.OpShuffleVector) || !Op(v.Operand(0), ir.OpInsertElement) || !Zero(v.Operand(0).Operand(2)) ||
		AnyLane(v.Operand(2), func(lane *ir.Value) bool { return !lane.IsZero() && !lane.IsUndef() }) {
		return nil
	}
	return v.Operand(0).Operand(1)
}

// MaskLane returns the source lane that a shuffle mask picks for lane i, or -1 for poison.
func MaskLane(mask *ir.Value, i int) int {
	if lane := mask.Element(uint64(i)); lane.Op == ir.OpConstInt {
		return int(lane.Int().Uint64())
	}
	return -1
}

// Recurrence reports whether a phi has two inputs, a start and an update that
// combines the phi itself with a step.
func Recurrence(phi *ir.Value) (update, start, step *ir.Value) {
	if len(phi.Ops) != 2 {
		return nil, nil, nil
	}
	for update, start := range Swaps(phi.Operand(0), phi.Operand(1)) {
		if update.IsInstr() && update.Op.IsBinary() {
			if step := Other(update, update.Op, phi); step != nil {
				return update, start, step
			}
		}
	}
	return nil, nil, nil
}
