package apint

import "math/big"

func (a Int) viaBig(op func(z, x, y *big.Int) *big.Int, b Int) Int {
	return FromBig(a.width, op(new(big.Int), a.Big(), b.Big()))
}

func (a Int) viaSignedBig(op func(z, x, y *big.Int) *big.Int, b Int) Int {
	return FromBig(a.width, op(new(big.Int), a.SignedBig(), b.SignedBig()))
}

// Add returns a + b.
func (a Int) Add(b Int) Int {
	if a.wide != nil {
		return a.viaBig((*big.Int).Add, b)
	}
	return New(a.width, a.word+b.word)
}

// Sub returns a - b.
func (a Int) Sub(b Int) Int {
	if a.wide != nil {
		return a.viaBig((*big.Int).Sub, b)
	}
	return New(a.width, a.word-b.word)
}

// Mul returns a * b.
func (a Int) Mul(b Int) Int {
	if a.wide != nil {
		return a.viaBig((*big.Int).Mul, b)
	}
	return New(a.width, a.word*b.word)
}

// And returns a & b.
func (a Int) And(b Int) Int {
	if a.wide != nil {
		return a.viaBig((*big.Int).And, b)
	}
	return New(a.width, a.word&b.word)
}

// Or returns a | b.
func (a Int) Or(b Int) Int {
	if a.wide != nil {
		return a.viaBig((*big.Int).Or, b)
	}
	return New(a.width, a.word|b.word)
}

// Xor returns a ^ b.
func (a Int) Xor(b Int) Int {
	if a.wide != nil {
		return a.viaBig((*big.Int).Xor, b)
	}
	return New(a.width, a.word^b.word)
}

// UDiv returns the unsigned quotient. b must not be zero.
func (a Int) UDiv(b Int) Int {
	if a.wide != nil {
		return a.viaBig((*big.Int).Quo, b)
	}
	return New(a.width, a.word/b.word)
}

// URem returns the unsigned remainder. b must not be zero.
func (a Int) URem(b Int) Int {
	if a.wide != nil {
		return a.viaBig((*big.Int).Rem, b)
	}
	return New(a.width, a.word%b.word)
}

// SDiv returns the signed quotient. b must not be zero.
func (a Int) SDiv(b Int) Int {
	if a.wide != nil {
		return a.viaSignedBig((*big.Int).Quo, b)
	}
	return NewSigned(a.width, a.Int64()/b.Int64())
}

// SRem returns the signed remainder. b must not be zero.
func (a Int) SRem(b Int) Int {
	if a.wide != nil {
		return a.viaSignedBig((*big.Int).Rem, b)
	}
	return NewSigned(a.width, a.Int64()%b.Int64())
}

// Not returns a with every bit flipped.
func (a Int) Not() Int { return a.Xor(AllOnes(a.width)) }

// Neg returns -a.
func (a Int) Neg() Int { return New(a.width, 0).Sub(a) }

// Shl shifts left. A shift by the width or more gives 0.
func (a Int) Shl(n int) Int {
	if a.wide != nil {
		return FromBig(a.width, new(big.Int).Lsh(a.wide, uint(min(n, a.width))))
	}
	return New(a.width, a.word<<n)
}

// LShr shifts right, filling with zeros.
func (a Int) LShr(n int) Int {
	if a.wide != nil {
		return Int{width: a.width, wide: new(big.Int).Rsh(a.wide, uint(n))}
	}
	return New(a.width, a.word>>n)
}

// AShr shifts right, filling with the sign bit.
func (a Int) AShr(n int) Int {
	if a.wide != nil {
		return FromBig(a.width, new(big.Int).Rsh(a.SignedBig(), uint(n)))
	}
	return NewSigned(a.width, a.Int64()>>n)
}

// Trunc keeps the low width bits.
func (a Int) Trunc(width int) Int { return a.ZExt(width) }

// ZExt zero-extends or truncates to width bits.
func (a Int) ZExt(width int) Int {
	if a.wide != nil {
		return FromBig(width, a.wide)
	}
	return New(width, a.word)
}

// SExt sign-extends or truncates to width bits.
func (a Int) SExt(width int) Int {
	if a.wide != nil {
		return FromBig(width, a.SignedBig())
	}
	return NewSigned(width, a.Int64())
}
