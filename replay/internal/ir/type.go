package ir

import (
	"strconv"
	"sync/atomic"
)

// A TypeKind is the family of a [Type].
type TypeKind uint8

// The kinds of type.
const (
	VoidKind TypeKind = iota
	HalfKind
	BFloatKind
	FloatKind
	DoubleKind
	X86FP80Kind
	FP128Kind
	PPCFP128Kind
	LabelKind
	MetadataKind
	TokenKind
	X86AMXKind
	IntKind
	PointerKind
	FuncKind
	StructKind
	ArrayKind
	VectorKind
	TargetKind
)

// SimpleTypeNames holds the keyword of each kind that has only one type.
var SimpleTypeNames = [...]string{
	"void", "half", "bfloat", "float", "double", "x86_fp80", "fp128", "ppc_fp128", "label", "metadata", "token", "x86_amx",
}

// A Type is an LLVM type, interned by its [Context].
type Type struct {
	shape
	Fields []*Type // a struct's fields, or a function's parameters

	Context *Context
	// ID is below NumIDs of the context.
	ID int32
	// fixed is set once a struct is known not to be scalable, since named ones nest without limit.
	fixed  atomic.Bool
	layout *structLayout

	zero, undef, poison atomic.Pointer[Value]
	smallInts           []atomic.Pointer[Value]
}

// A shape is what tells one type from another, apart from its fields.
type shape struct {
	Kind     TypeKind
	Packed   bool // of a struct
	Opaque   bool // a named struct with no body
	Numbered bool // a named struct whose Name is a number
	Variadic bool // of a function
	Scalable bool // of a vector

	AddrSpace uint32 // of a pointer
	Bits      int    // of an integer or floating-point type
	Len       uint64 // of an array or vector
	Elem      *Type  // the element of an array or vector, or a function's result
	Name      string // of a named struct; for a target type, its whole spelling
}

// IsVoid reports whether t is void.
func (t *Type) IsVoid() bool { return t.Kind == VoidKind }

// IsInt reports whether t is a scalar integer.
func (t *Type) IsInt() bool { return t.Kind == IntKind }

// IsBool reports whether t is i1.
func (t *Type) IsBool() bool { return t.Kind == IntKind && t.Bits == 1 }

// IsFloat reports whether t is a scalar floating-point type.
func (t *Type) IsFloat() bool { return t.Kind >= HalfKind && t.Kind <= PPCFP128Kind }

// IsPointer reports whether t is a scalar pointer.
func (t *Type) IsPointer() bool { return t.Kind == PointerKind }

// IsVector reports whether t is a fixed or scalable vector.
func (t *Type) IsVector() bool { return t.Kind == VectorKind }

// IsAggregate reports whether t is a struct or an array.
func (t *Type) IsAggregate() bool { return t.Kind == StructKind || t.Kind == ArrayKind }

// Scalar returns the element of a vector, and any other type itself.
func (t *Type) Scalar() *Type {
	if t.Kind == VectorKind {
		return t.Elem
	}
	return t
}

// WithScalar returns scalar, as a vector of t's shape if t is one.
func (t *Type) WithScalar(scalar *Type) *Type {
	if t.Kind == VectorKind {
		return t.Context.Vector(scalar, t.Len, t.Scalable)
	}
	return scalar
}

// NumElems returns how many elements a struct, array or vector has.
func (t *Type) NumElems() uint64 {
	if t.Kind == StructKind {
		return uint64(len(t.Fields))
	}
	return t.Len
}

// ElemAt returns the type of element i of a struct, array or vector.
func (t *Type) ElemAt(i uint64) *Type {
	if t.Kind == StructKind {
		return t.Fields[i]
	}
	return t.Elem
}

// IsSized reports whether values of type t can be stored in memory.
func (t *Type) IsSized() bool {
	switch t.Kind {
	case VoidKind, LabelKind, MetadataKind, TokenKind, FuncKind:
		return false
	case ArrayKind:
		return t.Elem.IsSized()
	case StructKind:
		return !t.Opaque
	}
	return true
}

// IsScalable reports whether the size of t is a multiple of vscale. The structs in
// t must have their bodies by now.
func (t *Type) IsScalable() bool {
	switch t.Kind {
	case ArrayKind:
		return t.Elem.IsScalable()
	case StructKind:
		// The fields of a struct are all scalable or all fixed.
		if len(t.Fields) == 0 || t.fixed.Load() {
			return false
		}
		scalable := t.Fields[0].IsScalable()
		t.fixed.Store(!scalable)
		return scalable
	}
	return t.Scalable
}

func (t *Type) String() string { return string(t.Append(nil)) }

// Append appends the type as it is written in IR.
func (t *Type) Append(out []byte) []byte {
	switch t.Kind {
	case IntKind:
		return strconv.AppendInt(append(out, 'i'), int64(t.Bits), 10)
	case PointerKind:
		out = append(out, "ptr"...)
		if t.AddrSpace != 0 {
			out = append(strconv.AppendUint(append(out, " addrspace("...), uint64(t.AddrSpace), 10), ')')
		}
		return out
	case FuncKind:
		out = appendTypes(append(t.Elem.Append(out), " ("...), t.Fields)
		if t.Variadic {
			if len(t.Fields) > 0 {
				out = append(out, ", "...)
			}
			out = append(out, "..."...)
		}
		return append(out, ')')
	case StructKind:
		switch {
		case t.Numbered:
			return append(append(out, '%'), t.Name...)
		case t.Name != "":
			return AppendName(append(out, '%'), t.Name)
		}
		return t.AppendBody(out)
	case ArrayKind:
		out = strconv.AppendUint(append(out, '['), t.Len, 10)
		return append(t.Elem.Append(append(out, " x "...)), ']')
	case VectorKind:
		out = append(out, '<')
		if t.Scalable {
			out = append(out, "vscale x "...)
		}
		out = strconv.AppendUint(out, t.Len, 10)
		return append(t.Elem.Append(append(out, " x "...)), '>')
	case TargetKind:
		return append(out, t.Name...)
	}
	return append(out, SimpleTypeNames[t.Kind]...)
}

// AppendBody appends the fields of a struct, even if it has a name.
func (t *Type) AppendBody(out []byte) []byte {
	if t.Opaque {
		return append(out, "opaque"...)
	}
	if t.Packed {
		out = append(out, '<')
	}
	if len(t.Fields) == 0 {
		out = append(out, "{}"...)
	} else {
		out = append(appendTypes(append(out, "{ "...), t.Fields), " }"...)
	}
	if t.Packed {
		out = append(out, '>')
	}
	return out
}

func appendTypes(out []byte, types []*Type) []byte {
	for i, t := range types {
		if i > 0 {
			out = append(out, ", "...)
		}
		out = t.Append(out)
	}
	return out
}
