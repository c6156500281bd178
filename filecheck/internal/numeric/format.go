package numeric

import (
	"slices"
	"strconv"
	"strings"
)

// A Format says how a number is written. The zero Format is none at all, which
// is that of a literal.
type Format struct {
	// Verb is 'u', 'd', 'x' or 'X'.
	Verb byte
	// Prefixed puts "0x" before the digits.
	Prefixed bool
	// Precision is the least number of digits.
	Precision uint16
}

// Unsigned is the default format.
var Unsigned = Format{Verb: 'u'}

func (f Format) base() int {
	if f.Verb == 'x' || f.Verb == 'X' {
		return 16
	}
	return 10
}

// Regex returns a regex that matches any number in the format.
func (f Format) Regex() string {
	prefix, letters := "", ""
	switch f.Verb {
	case 'd':
		prefix = "-?"
	case 'x':
		letters = "a-f"
	case 'X':
		letters = "A-F"
	}
	if f.Prefixed {
		prefix = "0x"
	}
	digit := "[0-9" + letters + "]"
	if f.Precision == 0 {
		return prefix + digit + "+"
	}
	return prefix + "([1-9" + letters + "]" + digit + "*)?" + digit + "{" + strconv.Itoa(int(f.Precision)) + "}"
}

// Append appends v in the format. It fails if v is negative and the format is not signed.
func (f Format) Append(dst []byte, v Value) (_ []byte, ok bool) {
	if v.isNegative() {
		if f.Verb != 'd' {
			return dst, false
		}
		dst = append(dst, '-')
	}
	if f.Prefixed {
		dst = append(dst, "0x"...)
	}
	start := len(dst)
	dst = v.appendMagnitude(dst, f.base())
	if f.Verb == 'X' {
		copy(dst[start:], strings.ToUpper(string(dst[start:])))
	}
	if missing := int(f.Precision) - (len(dst) - start); missing > 0 {
		dst = slices.Insert(dst, start, slices.Repeat([]byte{'0'}, missing)...)
	}
	return dst, true
}

// Parse returns the value of text that matched [Format.Regex].
func (f Format) Parse(text string) Value {
	text, negative := strings.CutPrefix(text, "-")
	if f.Prefixed {
		text = strings.TrimPrefix(text, "0x")
	}
	v, _ := ParseDigits(text, f.base(), negative)
	return v
}
