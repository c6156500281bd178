package simplify

import (
	"math/bits"

	"github.com/relit-project/relit/replay/internal/apint"
	"github.com/relit-project/relit/replay/internal/facts"
	"github.com/relit-project/relit/replay/internal/ir"
	"github.com/relit-project/relit/replay/internal/knownbits"
	"github.com/relit-project/relit/replay/internal/match"
)

func isDivide(op ir.Op) bool { return op == ir.OpSDiv || op == ir.OpUDiv }

// opposites handles a signed division or remainder of a value by its negation, or by 0 or -1.
func opposites(op ir.Op, a, b *ir.Value) *ir.Value {
	switch {
	case op == ir.OpSDiv && facts.AreNegations(a, b, true):
		return allOnes(a.Type)
	case op == ir.OpSRem && (isBoolMask(b) || facts.AreNegations(a, b, false)):
		return ir.Zero(a.Type)
	}
	return nil
}

// isBoolMask reports whether v is a boolean that was extended to 0 or -1.
func isBoolMask(v *ir.Value) bool { return v.Is(ir.OpSExt) && isBool(v.Operand(0)) }

// division handles quotients and remainders.
func (s search) division(op ir.Op, a, b *ir.Value, flags ir.Flags) *ir.Value {
	t, signed := a.Type, op == ir.OpSDiv || op == ir.OpSRem
	divide, noWrap := ir.OpUDiv, ir.NUW
	if signed {
		divide, noWrap = ir.OpSDiv, ir.NSW
	}
	result := func(quotient, remainder *ir.Value) *ir.Value {
		if op == divide {
			return quotient
		}
		return remainder
	}
	switch {
	case s.isUndef(b) || match.Zero(b) || a.Op == ir.OpPoison:
		return ir.Poison(t)
	case s.isUndef(a) || match.Zero(a):
		return ir.Zero(t)
	case a == b:
		return result(ir.Int64(t, 1), ir.Zero(t))
	}
	factor := match.Other(a, ir.OpMul, b)
	switch divisor := s.Bits(b); {
	case divisor.IsZero():
		return ir.Poison(t)
	case divisor.LeadingZeros() == divisor.Width()-1:
		return result(a, ir.Zero(t))
	case factor != nil && (a.Has(noWrap) || match.LeftOf(factor, divide, b) != nil):
		return result(factor, ir.Zero(t))
	case s.budget > 0 && s.nested().isSmaller(a, b, signed):
		return result(ir.Zero(t), a)
	}
	if v := s.ifBranchedEqual(op, a, b); v != nil {
		return v
	}
	if v := s.perChoice(op, a, b); v != nil {
		return v
	}
	c, isConst := match.Int(b)
	switch {
	case op != divide:
		_, multiplier := match.Operands(a, ir.OpMul)
		isMultiple := func(n apint.Int) bool { return signed && n.SRem(c).IsZero() || !signed && n.URem(c).IsZero() }
		if a.Has(noWrap) && (match.RightOf(a, ir.OpShl, b) != nil || isConst && match.EveryInt(multiplier, isMultiple)) {
			return ir.Zero(t)
		}
	case flags&ir.Exact == 0 || !isConst:
	case s.Bits(a).One.TrailingZeros() < c.TrailingZeros():
		return ir.Poison(t)
	case !c.IsPowerOf2() && a.Has(ir.NUW|ir.NSW):
		return match.LeftOf(a, ir.OpMul, b)
	}
	return nil
}

// proves reports whether a made-up comparison simplifies to true.
func (s search) proves(pred ir.Pred, a, b *ir.Value) bool {
	return match.AllOnesExactly(s.icmp(match.Cmp{Pred: pred, A: a, B: b}))
}

// isSmaller reports whether a is less than b in magnitude.
func (s search) isSmaller(a, b *ir.Value, signed bool) bool {
	t := a.Type
	divisor, divisorIsConst := match.Int(b)
	if !signed {
		return divisorIsConst && s.Bits(a).Max(false).ULT(divisor) || s.proves(ir.ULT, a, b)
	}
	if match.LeftOf(a, ir.OpSRem, b) != nil {
		return true
	}
	if n, ok := match.Int(a); ok && !n.IsMinSigned() && (s.proves(ir.SLT, b, ir.Int(t, n.Abs().Neg())) || s.proves(ir.SGT, b, ir.Int(t, n.Abs()))) {
		return true
	}
	if divisorIsConst && divisor.IsMinSigned() {
		return s.proves(ir.NE, a, b)
	}
	return divisorIsConst && s.proves(ir.SGT, a, ir.Int(t, divisor.Abs().Neg())) && s.proves(ir.SLT, a, ir.Int(t, divisor.Abs()))
}

// shiftsTooFar reports whether a constant amount gives poison in every lane.
func (s search) shiftsTooFar(amount *ir.Value) bool {
	if amount.Op == ir.OpConstInt {
		return amount.Int().Amount(width(amount)) == width(amount)
	}
	if amount.Op == ir.OpConstAggregate || amount.Op == ir.OpConstSplat {
		return !match.AnyLane(amount, func(lane *ir.Value) bool { return !s.shiftsTooFar(lane) })
	}
	return s.isUndef(amount)
}

func (s search) shift(op ir.Op, a, amount *ir.Value, flags ir.Flags) *ir.Value {
	t := a.Type
	switch {
	case a.Op == ir.OpPoison:
		return a
	case match.Zero(a):
		return ir.Zero(t)
	case match.Zero(amount) || isBoolMask(amount):
		return a
	case s.shiftsTooFar(amount):
		return ir.Poison(t)
	}
	if v := s.perChoice(op, a, amount); v != nil {
		return v
	}
	switch by := s.Bits(amount); {
	case by.One.Amount(width(a)) == width(a):
		return ir.Poison(t)
	case by.TrailingZeros() >= bits.Len(uint(width(a)-1)):
		return a
	case flags&ir.NSW != 0:
		before := s.Bits(a)
		after := before.Shl(knownbits.Amount{Bits: by}, knownbits.NoWrap{})
		if before.IsNegative() && after.IsNonNegative() || before.IsNonNegative() && after.IsNegative() {
			return ir.Poison(t)
		}
	}
	switch {
	case s.isUndef(a) && flags != 0 && (a != amount || op == ir.OpShl):
		return a
	case s.isUndef(a):
		return ir.Zero(t)
	case op != ir.OpShl:
		return s.shiftRight(op, a, amount, flags)
	}
	switch x, by := match.ShiftedRight(match.With(a, ir.Exact)); {
	case by == amount:
		return x
	case flags&ir.NUW != 0 && match.EveryInt(a, apint.Int.IsNegative):
		return a
	case flags == ir.NUW|ir.NSW && match.IsInt(amount, uint64(width(a)-1)):
		return ir.Zero(t)
	}
	return nil
}

func (s search) shiftRight(op ir.Op, a, amount *ir.Value, flags ir.Flags) *ir.Value {
	unshifted := match.LeftOf(a, ir.OpShl, amount)
	switch {
	case a == amount:
		return ir.Zero(a.Type)
	case flags&ir.Exact != 0 && s.Bits(a).One.Bit(0):
		return a
	case op == ir.OpAShr && (match.AllOnes(a) || match.AllOnes(unshifted)):
		return allOnes(a.Type)
	case unshifted != nil && (op == ir.OpAShr && a.Has(ir.NSW) || op == ir.OpLShr && a.Has(ir.NUW)):
		return unshifted
	case op == ir.OpAShr && s.SignBits(a) == width(a):
		return a
	case op == ir.OpLShr:
		if high, _, by := s.packed(a); high != nil && match.IsInt(amount, uint64(by)) {
			return high.Operand(0)
		}
	}
	return nil
}

// packed recognises "x << by | low", where no bit of x is lost and low fits below it.
func (s search) packed(v *ir.Value) (shifted, low *ir.Value, by int) {
	for shifted, low := range match.Swaps(match.Operands(v, ir.OpOr)) {
		if x, amount := match.WithInt(match.With(shifted, ir.NUW), ir.OpShl); x != nil {
			if by = amount.Amount(width(v)); s.Bits(low).Max(false).ActiveBits() > by {
				break
			}
			return shifted, low, by
		}
	}
	return nil, nil, 0
}
