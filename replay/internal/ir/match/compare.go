package match

import (
	"github.com/relit-project/relit/replay/internal/ir"
	"github.com/relit-project/relit/replay/internal/num/apint"
)

// A Cmp is a comparison, which need not exist as an instruction. The zero Cmp,
// whose A is nil, is no match.
type Cmp struct {
	Pred ir.Pred
	// SameSign is set if the result is poison unless A and B have the same sign.
	SameSign bool
	A, B     *ir.Value
}

// ICmp returns the integer comparison that v is.
func ICmp(v *ir.Value) Cmp { return comparison(v, ir.OpICmp) }

// FCmp returns the floating-point comparison that v is.
func FCmp(v *ir.Value) Cmp { return comparison(v, ir.OpFCmp) }

// AnyCmp returns the comparison of either kind that v is.
func AnyCmp(v *ir.Value) Cmp {
	if Op(v, ir.OpFCmp) {
		return FCmp(v)
	}
	return ICmp(v)
}

func comparison(v *ir.Value, op ir.Op) Cmp {
	if !Op(v, op) {
		return Cmp{}
	}
	return Cmp{v.Pred, v.Has(ir.SameSign), v.Operand(0), v.Operand(1)}
}

// Swapped returns the same comparison with its operands exchanged.
func (c Cmp) Swapped() Cmp { return Cmp{c.Pred.Swapped(), c.SameSign, c.B, c.A} }

// Inverse returns the comparison with the opposite result.
func (c Cmp) Inverse() Cmp { return Cmp{c.Pred.Inverse(), c.SameSign, c.A, c.B} }

// From returns the same comparison with x on the left, or no match if x is not an operand.
func (c Cmp) From(x *ir.Value) Cmp {
	switch x {
	case c.A:
		return c
	case c.B:
		return c.Swapped()
	}
	return Cmp{}
}

// SameAs reports whether two comparisons differ at most in the order of their operands.
func (c Cmp) SameAs(d Cmp) bool {
	return c.A != nil && (c.Pred == d.Pred && c.A == d.A && c.B == d.B || c.Pred == d.Pred.Swapped() && c.A == d.B && c.B == d.A)
}

// SignTest reports whether c tells negative values of A from the others, and
// for which it is true.
func (c Cmp) SignTest() (trueIfNegative, ok bool) {
	n, ok := Int(c.B)
	if !ok || c.Pred.IsEquality() {
		return false, false
	}
	if c.Pred.IsUnsigned() {
		n = n.Xor(apint.MinSigned(n.Width()))
	}
	if c.Pred.Strict() == c.Pred == c.Pred.IsLess() {
		return c.Pred.IsLess() == c.Pred.IsSigned(), n.IsZero()
	}
	return c.Pred.IsLess() == c.Pred.IsSigned(), n.IsAllOnes()
}

// A MinMax is the lesser or greater of two integers. The zero MinMax is no match.
type MinMax struct {
	// Pred is the strict comparison that holds between the chosen operand and the other.
	Pred ir.Pred
	A, B *ir.Value
}

// MinMaxPred returns the [MinMax.Pred] of an intrinsic, if it has one.
func MinMaxPred(intrinsic string) (pred ir.Pred, ok bool) {
	switch intrinsic {
	case "smax":
		return ir.SGT, true
	case "smin":
		return ir.SLT, true
	case "umax":
		return ir.UGT, true
	case "umin":
		return ir.ULT, true
	}
	return 0, false
}

// Extreme returns the minimum or maximum that v is, as an intrinsic or a select.
func Extreme(v *ir.Value) MinMax {
	if v == nil {
		return MinMax{}
	}
	if pred, ok := MinMaxPred(v.Intrinsic()); ok {
		return MinMax{pred, v.Operand(0), v.Operand(1)}
	}
	cond, ifTrue, ifFalse := Arms(v)
	c := ICmp(cond)
	switch {
	case c.A == nil || c.Pred.IsEquality():
	case c.A == ifTrue && c.B == ifFalse:
		return MinMax{c.Pred.Strict(), c.A, c.B}
	case c.A == ifFalse && c.B == ifTrue:
		return MinMax{c.Pred.Inverse().Strict(), c.A, c.B}
	}
	return MinMax{}
}

// Limit returns the value that the operation with a [MinMax.Pred] always chooses.
func Limit(pred ir.Pred, width int) apint.Int {
	if pred.IsLess() {
		return apint.Lowest(width, pred.IsSigned())
	}
	return apint.Highest(width, pred.IsSigned())
}
