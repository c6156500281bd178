package ir

import (
	"encoding/binary"
	"slices"
	"sync"
	"sync/atomic"
)

// A Context interns the types and constants of one module.
type Context struct {
	Void, Label, Metadata, Token, Ptr *Type
	I1, I8, I32, I64                  *Type

	simple [len(SimpleTypeNames)]*Type
	ints   [129]atomic.Pointer[Type]
	lastID atomic.Int32

	mu        sync.Mutex
	types     map[string]*Type
	numbers   map[numberKey]*Value
	constants map[string]*Value
}

type numberKey struct {
	typ  int32
	bits uint64
}

// NewContext returns a context that holds only the basic types.
func NewContext() *Context {
	c := &Context{types: map[string]*Type{}, numbers: map[numberKey]*Value{}, constants: map[string]*Value{}}
	floatBits := [len(SimpleTypeNames)]int{HalfKind: 16, BFloatKind: 16, FloatKind: 32, DoubleKind: 64,
		X86FP80Kind: 80, FP128Kind: 128, PPCFP128Kind: 128}
	for kind := range c.simple {
		c.simple[kind] = c.adopt(&Type{Kind: TypeKind(kind), Bits: floatBits[kind]})
	}
	c.Void, c.Label, c.Metadata, c.Token = c.simple[VoidKind], c.simple[LabelKind], c.simple[MetadataKind], c.simple[TokenKind]
	c.Ptr = c.adopt(&Type{Kind: PointerKind})
	c.I1, c.I8, c.I32, c.I64 = c.Int(1), c.Int(8), c.Int(32), c.Int(64)
	return c
}

func (c *Context) adopt(t *Type) *Type {
	t.Context, t.id = c, c.lastID.Add(1)
	if t.Kind == IntKind {
		t.smallInts = make([]atomic.Pointer[Value], 1<<min(t.Bits, 7))
	}
	return t
}

// typeShape is what tells one unnamed type from another.
type typeShape struct {
	kind   TypeKind
	flag   bool
	number uint64
	elem   *Type
	fields []*Type
	name   string
}

func (c *Context) internType(s typeShape) *Type {
	var buffer [64]byte
	key := append(buffer[:0], byte(s.kind), 0)
	if s.flag {
		key[1] = 1
	}
	key = append(binary.AppendUvarint(key, s.number), s.name...)
	if s.elem != nil {
		key = binary.AppendUvarint(key, uint64(s.elem.id))
	}
	for _, field := range s.fields {
		key = binary.AppendUvarint(key, uint64(field.id))
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if t := c.types[string(key)]; t != nil {
		return t
	}
	t := &Type{Kind: s.kind, Elem: s.elem, Fields: slices.Clone(s.fields), Name: s.name}
	switch s.kind {
	case IntKind:
		t.Bits = int(s.number)
	case PointerKind:
		t.AddrSpace = uint32(s.number)
	case FuncKind:
		t.Variadic = s.flag
	case StructKind:
		t.Packed = s.flag
	default:
		t.Len, t.Scalable = s.number, s.flag
	}
	c.types[string(key)] = c.adopt(t)
	return t
}

// Simple returns the one type of a kind listed in [SimpleTypeNames].
func (c *Context) Simple(kind TypeKind) *Type { return c.simple[kind] }

// Int returns the integer type of the given width.
func (c *Context) Int(bits int) *Type {
	if bits >= len(c.ints) {
		return c.internType(typeShape{kind: IntKind, number: uint64(bits)})
	}
	t := c.ints[bits].Load()
	if t == nil {
		t = c.internType(typeShape{kind: IntKind, number: uint64(bits)})
		c.ints[bits].Store(t)
	}
	return t
}

// Pointer returns the pointer type of an address space.
func (c *Context) Pointer(addrSpace uint32) *Type {
	if addrSpace == 0 {
		return c.Ptr
	}
	return c.internType(typeShape{kind: PointerKind, number: uint64(addrSpace)})
}

// Array returns the type [n x elem].
func (c *Context) Array(elem *Type, n uint64) *Type {
	return c.internType(typeShape{kind: ArrayKind, number: n, elem: elem})
}

// Vector returns the type <n x elem> or <vscale x n x elem>.
func (c *Context) Vector(elem *Type, n uint64, scalable bool) *Type {
	return c.internType(typeShape{kind: VectorKind, number: n, elem: elem, flag: scalable})
}

// Struct returns an unnamed struct type.
func (c *Context) Struct(fields []*Type, packed bool) *Type {
	return c.internType(typeShape{kind: StructKind, fields: fields, flag: packed})
}

// Func returns a function type.
func (c *Context) Func(result *Type, params []*Type, variadic bool) *Type {
	return c.internType(typeShape{kind: FuncKind, elem: result, fields: params, flag: variadic})
}

// Target returns the target extension type with the given spelling.
func (c *Context) Target(spelling string) *Type {
	return c.internType(typeShape{kind: TargetKind, name: spelling})
}

// NewNamedStruct returns a new opaque struct, for the caller to fill in.
func (c *Context) NewNamedStruct(name string) *Type {
	return c.adopt(&Type{Kind: StructKind, Name: name, Opaque: true})
}
