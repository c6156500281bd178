// Package intrinsic knows the signatures and attributes of the target-independent
// intrinsics that the engines reason about. An intrinsic is named by its base, as
// in [ir.Function.Intrinsic]. Others keep the declaration that the input gives.
package intrinsic

import (
	"strings"

	"github.com/relit-project/relit/replay/internal/ir"
)

// Known reports whether the table describes an intrinsic.
func Known(base string) bool { return table()[base] != nil }

// Name returns the full name of an intrinsic with a given signature. It reports
// false if the intrinsic is not known or cannot have that signature.
func Name(base string, signature *ir.Type) (name string, fits bool) {
	e := table()[base]
	if e == nil {
		return "", false
	}
	shape, variadic := strings.CutSuffix(e.shape, ".")
	if variadic != signature.Variadic || len(shape) != 1+len(signature.Fields) {
		return "", false
	}
	name = "llvm." + base
	var first *ir.Type
	for i, t := range append([]*ir.Type{signature.Elem}, signature.Fields...) {
		letter := shape[i]
		if !matches(letter, t, first) {
			return "", false
		}
		if overloaded := letter >= 'A' && letter <= 'Z'; overloaded {
			if name += "." + t.Mangled(); first == nil {
				first = t
			}
		}
	}
	return name, true
}

func matches(letter byte, t, first *ir.Type) bool {
	c := t.Context
	switch letter {
	case 'I':
		return t.Scalar().IsInt()
	case 'F':
		return t.Scalar().IsFloat()
	case 'P':
		return t.Scalar().IsPointer()
	case 'p':
		return t.IsPointer()
	case '=':
		return t == first
	case 'o':
		return t.Kind == ir.StructKind && len(t.Fields) == 2
	case 'A', '?':
		return true
	}
	return t == map[byte]*ir.Type{'v': c.Void, 'b': c.I1, 'c': c.I8, 'w': c.I32, 'l': c.I64, 'm': c.Metadata, 't': c.Token}[letter]
}

// Attrs returns the attributes of a known intrinsic.
func Attrs(base string) ir.AttrList { return table()[base].attrs }

// Declare returns the declaration of a known intrinsic, adding it to the module
// if it is not there. The signature must fit.
func Declare(m *ir.Module, base string, signature *ir.Type) *ir.Function {
	name, _ := Name(base, signature)
	f := m.Function(name)
	if f == nil {
		f = m.DefineFunction(m.NewGlobal(name, m.Context.Ptr), signature)
		f.Attrs = Attrs(base)
	}
	return f
}

// Call returns a call of a known intrinsic, in no block yet.
func Call(m *ir.Module, base string, result *ir.Type, args ...*ir.Value) *ir.Value {
	params := make([]*ir.Type, len(args))
	for i, arg := range args {
		params[i] = arg.Type
	}
	return ir.NewCall(Declare(m, base, m.Context.Func(result, params, false)), args...)
}
