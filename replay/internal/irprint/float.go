package irprint

import (
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"strconv"

	"github.com/relit-project/relit/replay/internal/ir"
)

func (w *writer) float(v *ir.Value) {
	if letter := ir.HexFloatLetters[v.Type.Kind]; letter != "" {
		digits := fmt.Sprintf("%0*X", v.Type.Bits/4, v.Int().Big())
		if v.Type.Bits == 128 {
			digits = digits[16:] + digits[:16]
		}
		w.texts("0x", letter, digits)
		return
	}
	// LLVM prints six significant digits if they give the value back exactly.
	pattern := v.DoubleBits()
	value := math.Float64frombits(pattern)
	short := strconv.FormatFloat(value, 'e', 5, 64)
	sign := int(pattern >> 63)
	if again, _ := strconv.ParseFloat(short, 64); again == value && !math.IsInf(value, 0) && !losesRounding(value, short[sign:]) {
		exponent := sign + len("0.00000")
		w.texts(short[:exponent], "0", short[exponent:])
		return
	}
	w.out = fmt.Appendf(w.out, "0x%X", pattern)
}

// losesRounding reports whether LLVM gets other digits than the correctly rounded
// ones. It first cuts the exact decimal expansion down to a little over 20 bits.
// If that leaves just six digits, there is no seventh to round by, so 1e-06, which
// is a hair below its name, becomes 9.99999e-07.
func losesRounding(value float64, rounded string) bool {
	if value == 0 {
		return false
	}
	fraction, exponent := math.Frexp(math.Abs(value))
	whole := uint64(fraction * (1 << 53))
	zeros := bits.TrailingZeros64(whole)
	exact := new(big.Int).SetUint64(whole >> zeros)
	power := func(base int64, n int) *big.Int { return new(big.Int).Exp(big.NewInt(base), big.NewInt(int64(n)), nil) }
	if exponent += zeros - 53; exponent >= 0 {
		exact.Lsh(exact, uint(exponent))
	} else {
		exact.Mul(exact, power(5, -exponent))
	}
	// 59/196 is a little less than the decimal digits in a bit.
	cut := max(0, exact.BitLen()-20) * 59 / 196
	kept := exact.Quo(exact, power(10, cut)).String()
	return cut > 0 && len(kept) == 6 && kept != rounded[:1]+rounded[2:7]
}
