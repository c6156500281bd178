package knownbits

import (
	"math/bits"

	"github.com/relit-project/relit/replay/internal/apint"
)

// An Amount is what is known of how far a shift goes.
type Amount struct {
	Bits
	NonZero bool
}

// bounds returns the least and greatest amounts that do not give poison.
func (a Amount) bounds(width int) (least, greatest int) {
	least = a.One.Amount(width)
	if least == 0 && a.NonZero {
		least = 1
	}
	if bits.OnesCount(uint(width)) == 1 {
		return least, int(a.Max(false).Uint64() & uint64(width-1))
	}
	return least, a.Max(false).Amount(width - 1)
}

// over returns what the shifts by each possible amount within bounds have in common.
func (a Amount) over(width, least, greatest int, shift func(by int) Bits) Bits {
	result, zero, one := Impossible(width), a.Zero.Uint64(), a.One.Uint64()
	for by := least; by <= greatest && !result.IsUnknown(); by++ {
		if uint64(by)&zero == 0 && uint64(by)&one == one {
			result = result.Common(shift(by))
		}
	}
	return result.orZero()
}

// Shl returns the bits of k << amount.
func (k Bits) Shl(amount Amount, promise NoWrap) Bits {
	width := k.Width()
	least, greatest := amount.bounds(width)
	if k.IsUnknown() {
		k = k.WithLowZeros(least)
		if promise.Unsigned && promise.Signed && least != 0 {
			return k.WithSign(false)
		}
		return k
	}
	// limit lowers the greatest amount. LLVM's arithmetic is unsigned, so -1 is no limit.
	limit := func(n int) {
		if n >= 0 {
			greatest = min(greatest, n)
		}
	}
	mostZeros, mostOnes := k.One.LeadingZeros(), k.Zero.LeadingZeros()
	if promise.Unsigned && promise.Signed {
		limit(mostZeros - 1)
	}
	if promise.Unsigned {
		limit(mostZeros)
	}
	if promise.Signed {
		limit(max(mostZeros, mostOnes) - 1)
	}
	if least == 0 && greatest == width-1 && bits.OnesCount(uint(width)) == 1 {
		result := Unknown(width).WithLowZeros(k.TrailingZeros())
		if k.One.IsAllOnes() || promise.Signed && k.IsNegative() {
			result = result.WithSign(true)
		}
		if promise.Signed && k.IsNonNegative() {
			result = result.WithSign(false)
		}
		return result
	}
	return amount.over(width, least, greatest, func(by int) Bits {
		result := Bits{k.Zero.Shl(by), k.One.Shl(by)}.WithLowZeros(by)
		switch {
		case !promise.Signed:
		case by > k.Zero.LeadingZeros() || promise.Unsigned && by != 0:
			return result.WithSign(false)
		case by > k.One.LeadingZeros():
			return result.WithSign(true)
		}
		return result
	})
}

// Shr returns the bits of k >> amount, arithmetic if signed is set.
func (k Bits) Shr(amount Amount, signed, exact bool) Bits {
	width := k.Width()
	least, greatest := amount.bounds(width)
	if k.IsUnknown() {
		if !signed || least == width {
			return k.WithHighZeros(least)
		}
		return k
	}
	if exact {
		greatest = min(greatest, k.One.TrailingZeros())
	}
	return amount.over(width, least, greatest, func(by int) Bits {
		if signed {
			return Bits{k.Zero.AShr(by), k.One.AShr(by)}
		}
		return Bits{k.Zero.LShr(by).Or(apint.HighBits(width, by)), k.One.LShr(by)}
	})
}
