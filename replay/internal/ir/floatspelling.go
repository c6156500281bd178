package ir

import "math"

// HexFloatLetters holds the letter that follows "0x" when a constant of a kind
// is written as its own bit pattern. Floats and doubles are written as doubles.
var HexFloatLetters = map[TypeKind]string{
	HalfKind: "H", BFloatKind: "R", X86FP80Kind: "K", FP128Kind: "L", PPCFP128Kind: "M",
}

// A FloatClass is a keyword of the nofpclass attribute.
type FloatClass struct {
	Word string
	Mask uint64
}

// FloatClasses lists the keywords of nofpclass, each before those that it implies.
var FloatClasses = []FloatClass{
	{"all", 0x3FF}, {"nan", 3}, {"snan", 1}, {"qnan", 2}, {"inf", 0x204}, {"ninf", 4}, {"pinf", 0x200},
	{"zero", 0x60}, {"nzero", 0x20}, {"pzero", 0x40}, {"sub", 0x90}, {"nsub", 0x10}, {"psub", 0x80},
	{"norm", 0x108}, {"nnorm", 8}, {"pnorm", 0x100},
}

const doubleFraction = 52

// NarrowDouble returns the bit pattern in type t of a double, if t holds it exactly.
func NarrowDouble(t *Type, double uint64) (pattern uint64, exact bool) {
	var fractionBits int
	switch t.Kind {
	case DoubleKind:
		return double, true
	case FloatKind:
		fractionBits = 23
	case HalfKind:
		fractionBits = 10
	case BFloatKind:
		fractionBits = 7
	default:
		return 0, false
	}
	topExponent := 1<<(t.Bits-1-fractionBits) - 1
	fraction, shift := double&(1<<doubleFraction-1), doubleFraction-fractionBits
	exponent := int(double >> doubleFraction & 0x7FF)
	switch rebased := exponent - 1023 + topExponent/2; {
	case exponent == 0x7FF:
		exponent = topExponent
	case double<<1 == 0:
	case rebased >= topExponent:
		return 0, false
	case rebased <= 0:
		exponent, fraction, shift = 0, fraction|1<<doubleFraction, shift+1-rebased
	default:
		exponent = rebased
	}
	pattern = double>>63<<(t.Bits-1) | uint64(exponent)<<fractionBits | fraction>>shift
	return pattern, fraction>>shift<<shift == fraction
}

// WidenToDouble returns the bit pattern as a double of a float or double. It keeps
// the payload of a NaN, which a conversion by the processor may not.
func WidenToDouble(t *Type, pattern uint64) uint64 {
	if t.Kind == DoubleKind {
		return pattern
	}
	if value := float64(math.Float32frombits(uint32(pattern))); !math.IsNaN(value) {
		return math.Float64bits(value)
	}
	return pattern>>31<<63 | 0x7FF<<doubleFraction | pattern&(1<<23-1)<<(doubleFraction-23)
}
