package irprint

import (
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"strconv"
	"strings"

	"github.com/relit-project/relit/replay/internal/apint"
	"github.com/relit-project/relit/replay/internal/ir"
)

func (w *writer) float(t *ir.Type, encoded apint.Int) {
	if letter := ir.HexFloatLetters[t.Kind]; letter != "" {
		digits := fmt.Sprintf("%0*X", t.Bits/4, encoded.Big())
		if t.Bits == 128 {
			digits = digits[16:] + digits[:16]
		}
		w.texts("0x", letter, digits)
		return
	}
	// LLVM prints six significant digits if they give the value back exactly.
	pattern := ir.WidenToDouble(t, encoded.Uint64())
	value := math.Float64frombits(pattern)
	if magnitude := math.Abs(value); !math.IsInf(value, 0) && spells(strconv.FormatFloat(magnitude, 'e', 5, 64), magnitude) {
		if short := sixDigits(magnitude); spells(short, magnitude) {
			w.textIf(math.Signbit(value), "-")
			w.text(strings.Replace(short, "e", "0e", 1))
			return
		}
	}
	w.out = fmt.Appendf(w.out, "0x%X", pattern)
}

func spells(text string, value float64) bool {
	again, _ := strconv.ParseFloat(text, 64)
	return again == value
}

// sixDigits spells a finite value that is not negative as LLVM does. It first cuts
// the exact decimal expansion down to a little over 20 bits. If that leaves just
// six digits, there is no seventh to round by, so 1e-06, which is a hair below
// its name, becomes 9.99999e-07.
func sixDigits(value float64) string {
	rounded := strconv.FormatFloat(value, 'e', 5, 64)
	if value == 0 {
		return rounded
	}
	fraction, exponent := math.Frexp(value)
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
	if len(kept) != 6 {
		return rounded
	}
	return fmt.Sprintf("%s.%se%+03d", kept[:1], kept[1:], 5+cut+min(0, exponent))
}
