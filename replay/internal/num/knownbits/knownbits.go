// Package knownbits follows the bits of an integer that are sure to be 0 or 1
// through arithmetic. Each operation is as precise as LLVM's, and no more.
package knownbits

import "github.com/relit-project/relit/replay/internal/num/apint"

// Bits holds the bits that are known to be clear and those known to be set. A
// bit that is in both is a conflict, which only poison can have.
type Bits struct{ Zero, One apint.Int }

// Unknown returns the Bits of a value that may be anything.
func Unknown(width int) Bits {
	none := apint.Zero(width)
	return Bits{none, none}
}

// Constant returns the Bits of just one value.
func Constant(n apint.Int) Bits { return Bits{n.Not(), n} }

// Impossible returns the Bits of no value at all, from which [Bits.Common] can start.
func Impossible(width int) Bits {
	all := apint.AllOnes(width)
	return Bits{all, all}
}

// Between returns the leading bits that all values from low to high share, unsigned.
func Between(low, high apint.Int) Bits {
	shared := apint.HighBits(low.Width(), low.Xor(high).LeadingZeros())
	return Bits{shared.AndNot(low), shared.And(low)}
}

// Width returns the number of bits.
func (k Bits) Width() int { return k.Zero.Width() }

// IsUnknown reports whether no bit is known.
func (k Bits) IsUnknown() bool { return k.Zero.IsZero() && k.One.IsZero() }

// IsConstant reports whether every bit is known. One is then the value.
func (k Bits) IsConstant() bool { return k.Zero.PopCount()+k.One.PopCount() == k.Width() }

// HasConflict reports whether some bit is both clear and set.
func (k Bits) HasConflict() bool { return k.Zero.Intersects(k.One) }

// IsZero reports whether the value must be 0.
func (k Bits) IsZero() bool { return k.Zero.IsAllOnes() }

// IsNonZero reports whether some bit must be set.
func (k Bits) IsNonZero() bool { return !k.One.IsZero() }

// IsNegative reports whether the sign bit must be set.
func (k Bits) IsNegative() bool { return k.One.IsNegative() }

// IsNonNegative reports whether the sign bit must be clear.
func (k Bits) IsNonNegative() bool { return k.Zero.IsNegative() }

// Min returns the least value, signed or unsigned.
func (k Bits) Min(signed bool) apint.Int {
	if signed && !k.IsNonNegative() {
		return k.One.WithSign(true)
	}
	return k.One
}

// Max returns the greatest value, signed or unsigned.
func (k Bits) Max(signed bool) apint.Int { return k.Not().Min(signed).Not() }

// LeadingZeros counts the top bits that must be clear.
func (k Bits) LeadingZeros() int { return k.Zero.LeadingOnes() }

// LeadingOnes counts the top bits that must be set.
func (k Bits) LeadingOnes() int { return k.One.LeadingOnes() }

// TrailingZeros counts the bottom bits that must be clear.
func (k Bits) TrailingZeros() int { return k.Zero.TrailingOnes() }

// SignBits counts the top bits that must equal the sign bit.
func (k Bits) SignBits() int { return max(1, k.LeadingZeros(), k.LeadingOnes()) }

// Common returns what is known of a value that is either k or other.
func (k Bits) Common(other Bits) Bits { return Bits{k.Zero.And(other.Zero), k.One.And(other.One)} }

// Plus returns what is known of a value that both k and other describe.
func (k Bits) Plus(other Bits) Bits { return Bits{k.Zero.Or(other.Zero), k.One.Or(other.One)} }

// WithZeros adds bits that are known to be clear.
func (k Bits) WithZeros(bits apint.Int) Bits { return Bits{k.Zero.Or(bits), k.One} }

// WithOnes adds bits that are known to be set.
func (k Bits) WithOnes(bits apint.Int) Bits { return Bits{k.Zero, k.One.Or(bits)} }

// WithLowZeros adds that the n lowest bits are clear.
func (k Bits) WithLowZeros(n int) Bits { return k.WithZeros(apint.LowBits(k.Width(), n)) }

// WithHighZeros adds that the n highest bits are clear.
func (k Bits) WithHighZeros(n int) Bits { return k.WithZeros(apint.HighBits(k.Width(), n)) }

// WithHighOnes adds that the n highest bits are set.
func (k Bits) WithHighOnes(n int) Bits { return k.WithOnes(apint.HighBits(k.Width(), n)) }

// WithSign adds the sign bit.
func (k Bits) WithSign(negative bool) Bits {
	if negative {
		return Bits{k.Zero, k.One.WithSign(true)}
	}
	return Bits{k.Zero.WithSign(true), k.One}
}

func (k Bits) hasSign() bool { return k.IsNegative() || k.IsNonNegative() }

// orZero settles on 0 for a result that is always poison.
func (k Bits) orZero() Bits {
	if k.HasConflict() {
		return Constant(apint.Zero(k.Width()))
	}
	return k
}

// OrUnknown forgets everything if there is a conflict.
func (k Bits) OrUnknown() Bits {
	if k.HasConflict() {
		return Unknown(k.Width())
	}
	return k
}

// Not flips every bit.
func (k Bits) Not() Bits { return Bits{k.One, k.Zero} }

// And returns the bits of k & other.
func (k Bits) And(other Bits) Bits { return Bits{k.Zero.Or(other.Zero), k.One.And(other.One)} }

// Or returns the bits of k | other.
func (k Bits) Or(other Bits) Bits { return Bits{k.Zero.And(other.Zero), k.One.Or(other.One)} }

// Xor returns the bits of k ^ other.
func (k Bits) Xor(other Bits) Bits {
	same, differ := k.Common(other), k.Common(other.Not())
	return Bits{same.Zero.Or(same.One), differ.Zero.Or(differ.One)}
}

// ZExt zero-extends or truncates.
func (k Bits) ZExt(width int) Bits { return Bits{k.Zero.Not().ZExt(width).Not(), k.One.ZExt(width)} }

// SExt sign-extends or truncates.
func (k Bits) SExt(width int) Bits { return Bits{k.Zero.SExt(width), k.One.SExt(width)} }

// AnyExt extends with unknown bits, or truncates.
func (k Bits) AnyExt(width int) Bits { return Bits{k.Zero.ZExt(width), k.One.ZExt(width)} }

// Moved shifts left, or right by a negative amount. The bits that come in are unknown.
func (k Bits) Moved(by int) Bits {
	if by < 0 {
		return Bits{k.Zero.LShr(-by), k.One.LShr(-by)}
	}
	return Bits{k.Zero.Shl(by), k.One.Shl(by)}
}

// FunnelLeft is [apint.Int.FunnelLeft].
func (k Bits) FunnelLeft(low Bits, by int) Bits { return k.Moved(by).Plus(low.Moved(by - k.Width())) }

// Parity returns the bits of an xor of values that k each describes, of which there may be an even or an odd number.
func (k Bits) Parity(even, odd bool) Bits {
	switch {
	case !even:
		return k
	case odd:
		return k.Common(k.Xor(k))
	}
	return k.Xor(k)
}

// Extreme returns the bits of the greater or the lesser of k and other.
//
// An operand is chosen only if it reaches the worst value of its rival. At its best it does so
// by some margin, and it cannot give up a bit of that best value that is worth more than the margin.
func (k Bits) Extreme(other Bits, greater, signed bool) Bits {
	result := Impossible(k.Width())
	for _, pair := range [...][2]Bits{{k, other}, {other, k}} {
		operand, rival := pair[0], pair[1]
		low, high := operand.Min(signed), rival.Max(signed)
		best := low
		if greater {
			low, high = rival.Min(signed), operand.Max(signed)
			best = high
		}
		if low.Min(high, signed).Eq(low) {
			needed := apint.LowBits(k.Width(), high.Sub(low).ActiveBits()).Not()
			result = result.Common(operand.Plus(Constant(best).only(needed)))
		}
	}
	return result
}

// only forgets the bits outside a mask.
func (k Bits) only(mask apint.Int) Bits { return Bits{k.Zero.And(mask), k.One.And(mask)} }
