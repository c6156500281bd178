package ir

import "github.com/relit-project/relit/replay/internal/apint"

// The integer orderings are declared in pairs, strict first, and in two like
// groups of four, unsigned first.

// IsLess reports whether p is an integer < or <=.
func (p Pred) IsLess() bool { return p >= UGT && (p-UGT)&2 != 0 }

// Strict turns an integer <= or >= into < or >.
func (p Pred) Strict() Pred {
	if p < UGT {
		return p
	}
	return UGT + (p-UGT)&^1
}

// OrEqual turns an integer < or > into <= or >=.
func (p Pred) OrEqual() Pred {
	if p < UGT {
		return p
	}
	return p.Strict() + 1
}

// WithSign returns the signed or unsigned form of an integer ordering.
func (p Pred) WithSign(signed bool) Pred {
	switch {
	case signed && p.IsUnsigned():
		return p + (SGT - UGT)
	case !signed && p.IsSigned():
		return p - (SGT - UGT)
	}
	return p
}

// FalseWhenEqual reports whether comparing a value with itself gives false.
func (p Pred) FalseWhenEqual() bool { return p.Inverse().TrueWhenEqual() }

// Holds applies an integer predicate.
func (p Pred) Holds(a, b apint.Int) bool {
	order := a.Cmp(b, p.IsSigned())
	if order == 0 {
		return p.TrueWhenEqual()
	}
	return p == NE || p != EQ && p.IsLess() == (order < 0)
}
