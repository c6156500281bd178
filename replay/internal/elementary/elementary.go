// Package elementary evaluates transcendental functions with correct rounding.
//
// LLVM folds them with the C library of its host, whose results are correctly
// rounded nearly always. Those of Go's math package are often one unit off.
package elementary

import (
	"math"
	"math/big"
	"sync"
)

// precision leaves a wide margin over the hardest doubles to round, and
// anglePrecision still does after an angle near the largest double is reduced.
const precision, anglePrecision = 384, 1400

// guardBits is how far below a sum the terms of a series may stop.
const guardBits = 256

const smallestNormal = 0x1p-1022

func number(x float64) *big.Float { return new(big.Float).SetPrec(precision).SetFloat64(x) }

func add(a, b *big.Float) *big.Float { return new(big.Float).Add(a, b) }
func sub(a, b *big.Float) *big.Float { return new(big.Float).Sub(a, b) }
func mul(a, b *big.Float) *big.Float { return new(big.Float).Mul(a, b) }
func div(a, b *big.Float) *big.Float { return new(big.Float).Quo(a, b) }

// series sums terms, each of which is the last times factor times ratio(n), until
// they fall the given number of bits below the sum.
func series(first, factor *big.Float, bits int, ratio func(n float64) (up, down float64)) *big.Float {
	sum, term, scale := new(big.Float).Set(first), new(big.Float).Set(first), new(big.Float)
	for n := 1.0; term.Sign() != 0 && term.MantExp(nil) > sum.MantExp(nil)-bits; n++ {
		up, down := ratio(n)
		term.Mul(term, factor)
		term.Mul(term, scale.SetFloat64(up))
		term.Quo(term, scale.SetFloat64(down))
		sum.Add(sum, term)
	}
	return sum
}

// oddPowers returns atanh(x) for a sign of 1, and atan(x) for -1. x must be small.
func oddPowers(x *big.Float, sign float64, bits int) *big.Float {
	return series(x, mul(x, x), bits, func(n float64) (up, down float64) { return sign * (2*n - 1), 2*n + 1 })
}

var pi = sync.OnceValue(func() *big.Float {
	atanInverse := func(n float64) *big.Float {
		return oddPowers(div(number(1).SetPrec(anglePrecision), number(n)), -1, anglePrecision)
	}
	return sub(mul(number(16), atanInverse(5)), mul(number(4), atanInverse(239)))
})

var ln2 = sync.OnceValue(func() *big.Float { return mul(number(2), oddPowers(div(number(1), number(3)), 1, guardBits)) })

func ln(x float64) *big.Float {
	fraction, exponent := math.Frexp(x)
	if fraction < math.Sqrt2/2 {
		fraction, exponent = 2*fraction, exponent-1
	}
	ratio := div(sub(number(fraction), number(1)), add(number(fraction), number(1)))
	return add(mul(number(2), oddPowers(ratio, 1, guardBits)), mul(number(float64(exponent)), ln2()))
}

// reduce splits x into a whole number of periods and a rest.
func reduce(x, period *big.Float) (count *big.Int, rest *big.Float) {
	count, _ = div(x, period).Int(nil)
	return count, sub(x, mul(period, new(big.Float).SetInt(count)))
}

func exp(x *big.Float) *big.Float {
	doublings, rest := reduce(x, ln2())
	result := series(number(1), rest, guardBits, func(n float64) (up, down float64) { return 1, n })
	return new(big.Float).SetMantExp(result, int(doublings.Int64()))
}

// sine returns sin(x) for a sign of -1, and sinh(x) for 1.
func sine(x *big.Float, sign float64) *big.Float {
	return series(x, mul(x, x), guardBits, func(n float64) (up, down float64) { return sign, 2 * n * (2*n + 1) })
}

// sin returns the sine of x plus a number of right angles.
func sin(x, rightAngles float64) *big.Float {
	halfTurn := pi()
	_, angle := reduce(add(number(x), mul(halfTurn, number(rightAngles/2))), mul(halfTurn, number(2)))
	return sine(angle.SetPrec(precision), -1)
}

func cosh(x float64) *big.Float { return div(add(exp(number(x)), exp(number(-x))), number(2)) }

func atan(x float64) *big.Float {
	// Halving the angle twice makes the series converge fast.
	t := number(x)
	for range 2 {
		t = div(t, add(number(1), new(big.Float).Sqrt(add(number(1), mul(t, t)))))
	}
	return mul(number(4), oddPowers(t, -1, guardBits))
}

// A function pairs Go's estimate, which is right about special values, with a precise evaluation.
type function struct {
	estimate func(float64) float64
	precise  func(float64) *big.Float
}

var functions = map[string]function{
	"exp":   {math.Exp, func(x float64) *big.Float { return exp(number(x)) }},
	"log":   {math.Log, ln},
	"log2":  {math.Log2, func(x float64) *big.Float { return div(ln(x), ln2()) }},
	"log10": {math.Log10, func(x float64) *big.Float { return div(ln(x), ln(10)) }},
	"sin":   {math.Sin, func(x float64) *big.Float { return sin(x, 0) }},
	"cos":   {math.Cos, func(x float64) *big.Float { return sin(x, 1) }},
	"sinh":  {math.Sinh, func(x float64) *big.Float { return sine(number(x), 1) }},
	"cosh":  {math.Cosh, cosh},
	"atan":  {math.Atan, atan},
	"sqrt":  {math.Sqrt, func(x float64) *big.Float { return new(big.Float).Sqrt(number(x)) }},
}

func isOrdinary(x float64) bool { return x != 0 && !math.IsInf(x, 0) && !math.IsNaN(x) }

// rounded returns the nearest double, and whether that neither overflows nor underflows.
func rounded(x *big.Float) (result float64, ok bool) {
	// Dropping the guard bits restores a result that should be exact.
	result, _ = new(big.Float).SetPrec(guardBits / 2).Set(x).Float64()
	return result, isOrdinary(result) && math.Abs(result) >= smallestNormal
}

// Eval applies the C function with a name to a finite number. ok is false where
// C reports an error of domain or range, and for a name that it does not know.
func Eval(name string, x float64) (result float64, ok bool) {
	f, known := functions[name]
	switch {
	case name == "exp2":
		return Pow(2, x)
	case name == "exp10":
		return Pow(10, x)
	case !known:
		return 0, false
	}
	if result = f.estimate(x); !isOrdinary(result) {
		return result, result == 0 && name != "exp"
	}
	return rounded(f.precise(x))
}

// Pow is like [Eval] for x to the power of y, which may be any numbers.
func Pow(x, y float64) (result float64, ok bool) {
	result = math.Pow(x, y)
	switch {
	case math.IsNaN(result) && (math.IsNaN(x) || math.IsNaN(y)):
		if !math.IsNaN(x) {
			return y, true
		} else if math.Abs(math.Mod(y, 2)) == 1 {
			return math.Abs(x), true // the GNU C library flips the sign of a negative NaN
		}
		return x, true
	case !isOrdinary(x) || !isOrdinary(y):
		return result, x != 0 || y >= 0 || !isOrdinary(y)
	case !isOrdinary(result):
		return result, false
	}
	magnitude, ok := rounded(exp(mul(ln(math.Abs(x)), number(y))))
	return math.Copysign(magnitude, result), ok
}
