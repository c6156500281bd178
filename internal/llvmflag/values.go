package llvmflag

import (
	"errors"
	"iter"
	"math"
	"strconv"
	"strings"
)

// A value stores the text of one occurrence of an option.
type value interface {
	set(text string) error
}

type (
	boolValue   bool
	intValue    int
	uintValue   uint
	uint64Value uint64
	floatValue  float64
	stringValue string
	listValue   []string
	funcValue   func(string) error
)

func (v *boolValue) set(text string) error {
	switch text {
	case "", "true", "TRUE", "True", "1":
		*v = true
	case "false", "FALSE", "False", "0":
		*v = false
	default:
		return errors.New("'" + text + "' is invalid value for boolean argument! Try 0 or 1")
	}
	return nil
}

func (v *intValue) set(text string) error {
	digits, negative := strings.CutPrefix(text, "-")
	magnitude, ok := parseUnsigned(digits, 32)
	n := int64(magnitude)
	if negative {
		n = -n
	}
	if !ok || n < math.MinInt32 || n > math.MaxInt32 {
		return invalid(text, "integer")
	}
	*v = intValue(n)
	return nil
}

// ParseUint reads the value of an option as [Set.Uint] does, for use in [Set.Func].
func ParseUint(text string) (uint, error) {
	n, ok := parseUnsigned(text, 32)
	if !ok {
		return 0, invalid(text, "uint")
	}
	return uint(n), nil
}

func (v *uintValue) set(text string) error {
	n, err := ParseUint(text)
	if err == nil {
		*v = uintValue(n)
	}
	return err
}

func (v *uint64Value) set(text string) error {
	n, ok := parseUnsigned(text, 64)
	if !ok {
		return invalid(text, "ulong")
	}
	*v = uint64Value(n)
	return nil
}

func (v *floatValue) set(text string) error {
	// As with C's strtod, the empty string is zero and overflow is infinity.
	f, err := strconv.ParseFloat(text, 64)
	if text != "" && errors.Is(err, strconv.ErrSyntax) {
		return invalid(text, "floating point")
	}
	*v = floatValue(f)
	return nil
}

func (v *stringValue) set(text string) error { *v = stringValue(text); return nil }
func (v *listValue) set(text string) error   { *v = append(*v, text); return nil }
func (v funcValue) set(text string) error    { return v(text) }

// parseUnsigned takes the prefixes 0x, 0b, 0o and 0, but not Go's underscores.
func parseUnsigned(text string, bits int) (uint64, bool) {
	n, err := strconv.ParseUint(text, 0, bits)
	return n, err == nil && !strings.Contains(text, "_")
}

func invalid(text, kind string) error {
	return errors.New("'" + text + "' value invalid for " + kind + " argument!")
}

// An enumerated value has a fixed list of names, each with its help.
type enumerated interface {
	names() iter.Seq2[string, string]
}

type enumValue[T any] struct {
	store   func(T)
	choices []Choice[T]
}

func (v *enumValue[T]) set(text string) error {
	for _, c := range v.choices {
		if c.Name == text {
			v.store(c.Value)
			return nil
		}
	}
	return errors.New("Cannot find option named '" + text + "'!")
}

func (v *enumValue[T]) names() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for _, c := range v.choices {
			if !yield(c.Name, c.Help) {
				return
			}
		}
	}
}
