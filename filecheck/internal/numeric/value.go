// Package numeric holds the integers, formats and expressions of FileCheck's
// numeric blocks, such as [[#%x,ADDR+8]].
package numeric

import (
	"math"
	"math/big"
	"strconv"
)

// MaxBits is the size of the largest product. Past it a multiplication overflows,
// so that repeated squaring cannot exhaust memory.
const MaxBits = 1 << 20

// A Value is an integer of any size. The zero Value is 0.
type Value struct {
	small int64
	large *big.Int // nil if small holds the value; never modified
}

// Int returns the Value n.
func Int(n int64) Value { return Value{small: n} }

func fromBig(n *big.Int) Value {
	if n.IsInt64() {
		return Int(n.Int64())
	}
	return Value{large: n}
}

func (v Value) big() *big.Int {
	if v.large != nil {
		return v.large
	}
	return big.NewInt(v.small)
}

func (v Value) isNegative() bool { return v.small < 0 || v.large != nil && v.large.Sign() < 0 }

// ParseDigits reads the digits that text starts with, and returns how many there were.
func ParseDigits(text string, base int, negative bool) (v Value, length int) {
	for length < len(text) && digitValue(text[length]) < base {
		v.small = v.small*int64(base) + int64(digitValue(text[length]))
		length++
	}
	// Fifteen hexadecimal digits always fit.
	if length > 15 {
		n, _ := new(big.Int).SetString(text[:length], base)
		v = fromBig(n)
	}
	if negative {
		v, _ = Sub.apply(Value{}, v)
	}
	return v, length
}

func digitValue(c byte) int {
	switch lower := c | 0x20; {
	case '0' <= c && c <= '9':
		return int(c - '0')
	case 'a' <= lower && lower <= 'f':
		return int(lower-'a') + 10
	}
	return math.MaxInt
}

// appendMagnitude appends the digits of v, in lower case and without a sign.
func (v Value) appendMagnitude(dst []byte, base int) []byte {
	switch {
	case v.large != nil:
		return new(big.Int).Abs(v.large).Append(dst, base)
	case v.small < 0:
		return strconv.AppendUint(dst, -uint64(v.small), base)
	}
	return strconv.AppendUint(dst, uint64(v.small), base)
}

// apply returns the result of a binary operation, or false if it overflows.
func (op Op) apply(a, b Value) (Value, bool) {
	if a.large == nil && b.large == nil {
		x, y := a.small, b.small
		switch sum, difference := x+y, x-y; {
		case op == Add && (sum > x) == (y > 0):
			return Int(sum), true
		case op == Sub && (difference < x) == (y > 0):
			return Int(difference), true
		}
	}
	x, y := a.big(), b.big()
	switch op {
	case Add:
		return fromBig(new(big.Int).Add(x, y)), true
	case Sub:
		return fromBig(new(big.Int).Sub(x, y)), true
	case Mul:
		if x.BitLen()+y.BitLen() > MaxBits {
			return Value{}, false
		}
		return fromBig(new(big.Int).Mul(x, y)), true
	case Div:
		if y.Sign() == 0 {
			return Value{}, false
		}
		return fromBig(new(big.Int).Quo(x, y)), true
	}
	if (x.Cmp(y) < 0) == (op == Min) {
		return a, true
	}
	return b, true
}
