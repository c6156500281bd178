package freq

import (
	"bytes"
	"fmt"
	"math/big"
	"math/bits"
	"strconv"
	"strings"
)

// printedDigits is how many significant digits a printed frequency has.
const printedDigits = 5

// String writes a in decimal, as print<block-freq> does.
func (a scaled) String() string {
	switch {
	case a.digits == 0:
		return "0.0"
	case a.magnitude() >= 64 || a.magnitude() < -64 || a.exponent <= -120:
		return a.scientific()
	case a.exponent >= 0 || a.digits<<max(64+a.exponent, 0) == 0:
		return strconv.FormatUint(a.integer(), 10) + ".0"
	}

	// A leading zero catches the carry from rounding.
	text := append(strconv.AppendUint([]byte{'0'}, a.integer(), 10), '.')
	point := len(text)
	significant := len(bytes.TrimLeft(text[:point-1], "0"))

	// The fraction in 128 bits. Digits stop once what is left is below its error.
	extraBits := max(-64-a.exponent, 0)
	hi, lo := a.digits<<max(64+a.exponent, 0)>>extraBits, a.digits<<(64-extraBits)
	lo &^= 0xff
	for slack := uint64(1); ; {
		if extraBits--; extraBits >= 0 {
			slack *= 5
		} else {
			slack *= 10
		}
		var digit, spill, carry uint64
		spill, lo = bits.Mul64(lo, 10)
		digit, hi = bits.Mul64(hi, 10)
		hi, carry = bits.Add64(hi, spill, 0)
		text = append(text, '0'+byte(digit+carry))
		if significant > 0 || digit+carry != 0 {
			significant++
		}
		if slack == 0 || hi&^0xf < slack/2 || significant > printedDigits && len(text) > point+1 {
			break
		}
	}

	if keep := max(len(text)-(significant-printedDigits), point+1); keep < len(text) {
		up := text[keep] >= '5'
		text = text[:keep]
		for i := keep - 1; up; i-- {
			if text[i] == '9' {
				text[i] = '0'
			} else if text[i] != '.' {
				text[i]++
				up = false
			}
		}
	}
	return trimFraction(strings.TrimPrefix(string(text), "0"))
}

// scientific cuts the exact decimal expansion down to a little over 17 bits before it
// rounds, as LLVM does. That may leave no further digit to round by.
func (a scaled) scientific() string {
	const keptBits = 17
	power := func(base int64, n int) *big.Int { return new(big.Int).Exp(big.NewInt(base), big.NewInt(int64(n)), nil) }
	twos := bits.TrailingZeros64(a.digits)
	exact, exponent := new(big.Int).SetUint64(a.digits>>twos), a.exponent+twos
	exact.Lsh(exact, uint(max(exponent, 0))).Mul(exact, power(5, max(-exponent, 0)))
	cut := max(0, exact.BitLen()-keptBits) * 59 / 196 // a little under the digits in a bit
	kept := exact.Quo(exact, power(10, cut))
	if extra := len(kept.String()) - printedDigits; extra > 0 {
		kept.Add(kept, new(big.Int).Rsh(power(10, extra), 1))
	}
	text := kept.String()
	mantissa := trimFraction(text[:1] + "." + text[1:min(len(text), printedDigits)])
	return fmt.Sprintf("%sE%+d", mantissa, len(text)-1+cut+min(exponent, 0))
}

// trimFraction drops trailing zeros, but keeps one digit after the point.
func trimFraction(number string) string {
	if number = strings.TrimRight(number, "0"); strings.HasSuffix(number, ".") {
		return number + "0"
	}
	return number
}
