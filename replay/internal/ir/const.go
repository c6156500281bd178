package ir

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/relit-project/relit/replay/internal/apint"
)

// number holds an integer, or the bit pattern of a floating-point constant.
type number struct{ bits apint.Int }

// rangedGEP is the detail of a constant getelementptr that has an inrange clause.
type rangedGEP struct {
	source  *Type
	inRange string
}

// Int returns an integer constant. If t is a vector, every lane has the value.
func Int(t *Type, n apint.Int) *Value { return Splat(t, numberOf(t.Scalar(), OpConstInt, n)) }

// Int64 is [Int] for a signed number, which it truncates to fit.
func Int64(t *Type, n int64) *Value { return Int(t, apint.NewSigned(t.Scalar().Bits, n)) }

// Bool returns true or false as an i1, or a vector of them.
func Bool(t *Type, b bool) *Value {
	if b {
		return Int64(t, 1)
	}
	return Int64(t, 0)
}

// FloatFromBits returns the floating-point constant with a given bit pattern.
func FloatFromBits(t *Type, pattern apint.Int) *Value {
	return Splat(t, numberOf(t.Scalar(), OpConstFloat, pattern))
}

func numberOf(t *Type, op Op, n apint.Int) *Value {
	c := t.Context
	create := func() *Value {
		return &Value{Op: op, class: classPlain, Type: t, ID: c.lastID.Add(1), detail: &number{n}}
	}
	if n.ActiveBits() > 64 {
		return c.intern(append(constKey(nil, op, t), n.Big().Bytes()...), create)
	}
	word := n.Uint64()
	if word < uint64(len(t.smallInts)) {
		return cached(&t.smallInts[word], create)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	v := c.numbers[numberKey{t.id, word}]
	if v == nil {
		v = create()
		c.numbers[numberKey{t.id, word}] = v
	}
	return v
}

func cached(slot *atomic.Pointer[Value], create func() *Value) *Value {
	if slot.Load() == nil {
		slot.CompareAndSwap(nil, create())
	}
	return slot.Load()
}

func singleton(slot *atomic.Pointer[Value], op Op, t *Type) *Value {
	return cached(slot, func() *Value {
		return &Value{Op: op, class: classPlain, Type: t, ID: t.Context.lastID.Add(1)}
	})
}

// Zero returns the all-zero constant of any type.
func Zero(t *Type) *Value {
	switch {
	case t.IsInt():
		return Int64(t, 0)
	case t.IsFloat():
		return FloatFromBits(t, apint.New(t.Bits, 0))
	}
	return singleton(&t.zero, OpConstZero, t)
}

// Undef returns the undef of a type.
func Undef(t *Type) *Value { return singleton(&t.undef, OpUndef, t) }

// Poison returns the poison of a type.
func Poison(t *Type) *Value { return singleton(&t.poison, OpPoison, t) }

func constKey(key []byte, op Op, t *Type) []byte {
	return binary.AppendUvarint(append(key, byte(op)), uint64(t.id))
}

func (c *Context) intern(key []byte, create func() *Value) *Value {
	c.mu.Lock()
	defer c.mu.Unlock()
	v := c.constants[string(key)]
	if v == nil {
		v = create()
		c.constants[string(key)] = v
	}
	return v
}

// newComposite returns a constant made of others, not interned.
func newComposite(op Op, t *Type, operands []*Value) *Value {
	v := &Value{Op: op, class: classPlain, Type: t, ID: t.Context.lastID.Add(1), Ops: make([]Use, len(operands))}
	for i, operand := range operands {
		v.Ops[i] = Use{val: operand, user: v}
		if operand != nil && operand.MentionsGlobal() {
			v.class = classSymbolic
		}
	}
	return v
}

// composite interns a constant made of others. extra tells apart those that
// differ only in flags or detail.
func composite(op Op, t *Type, operands []*Value, flags Flags, d detail, extra []byte) *Value {
	var buffer [64]byte
	key := binary.AppendUvarint(constKey(buffer[:0], op, t), uint64(flags))
	key = binary.AppendUvarint(key, uint64(len(operands)))
	for _, operand := range operands {
		key = binary.AppendUvarint(key, uint64(operand.ID))
	}
	return t.Context.intern(append(key, extra...), func() *Value {
		v := newComposite(op, t, operands)
		v.Flags, v.detail = flags, d
		return v
	})
}

// Bytes returns an array of i8.
func Bytes(c *Context, data string) *Value {
	t := c.Array(c.I8, uint64(len(data)))
	if strings.TrimLeft(data, "\x00") == "" {
		return Zero(t)
	}
	return composite(OpConstBytes, t, nil, 0, text(data), []byte(data))
}

// Aggregate returns the struct, array or fixed vector with the given elements,
// in its simplest form.
func Aggregate(t *Type, elems []*Value) *Value {
	all := func(test func(*Value) bool) bool {
		return !slices.ContainsFunc(elems, func(v *Value) bool { return !test(v) })
	}
	switch {
	case all((*Value).IsZero):
		return Zero(t)
	case all(func(v *Value) bool { return v.Op == OpPoison }):
		return Poison(t)
	case all(func(v *Value) bool { return v.Op == OpUndef }):
		return Undef(t)
	case t.Kind == ArrayKind && t.Elem == t.Context.I8 && all(func(v *Value) bool { return v.Op == OpConstInt }):
		data := make([]byte, len(elems))
		for i, elem := range elems {
			data[i] = byte(elem.Int().Uint64())
		}
		return Bytes(t.Context, string(data))
	}
	return composite(OpConstAggregate, t, elems, 0, nil, nil)
}

// Splat returns the vector of type t with elem in every lane. If t is not a
// vector it returns elem.
func Splat(t *Type, elem *Value) *Value {
	switch {
	case !t.IsVector():
		return elem
	case elem.IsZero() || elem.IsUndef():
		return Aggregate(t, []*Value{elem})
	case t.Scalable:
		return composite(OpConstSplat, t, []*Value{elem}, 0, nil, nil)
	}
	return Aggregate(t, slices.Repeat([]*Value{elem}, int(t.Len)))
}

// Expr returns a constant expression other than getelementptr, without folding it.
func Expr(op Op, t *Type, flags Flags, operands ...*Value) *Value {
	return composite(op, t, operands, flags, nil, nil)
}

// GEPExpr returns a constant getelementptr, without folding it. The operands
// are the pointer and then the indices. inRange is the text inside an inrange
// clause, if there is one.
func GEPExpr(source *Type, flags Flags, inRange string, operands ...*Value) *Value {
	var d detail = source
	if inRange != "" {
		d = rangedGEP{source, inRange}
	}
	extra := append(binary.AppendUvarint(nil, uint64(source.id)), inRange...)
	return composite(OpGEP, GEPResultType(operands), operands, flags, d, extra)
}

// WithOperands returns a constant like v that has other operands, without folding it.
func (v *Value) WithOperands(operands []*Value) *Value {
	switch v.Op {
	case OpConstAggregate:
		return Aggregate(v.Type, operands)
	case OpGEP:
		return GEPExpr(v.ElemType(), v.Flags, v.InRange(), operands...)
	}
	return Expr(v.Op, v.Type, v.Flags, operands...)
}

// NewBlockAddress returns the address of a block that is still to be named with
// [Value.ResolveBlockAddress]. The caller keeps such constants unique.
func NewBlockAddress(function *Value) *Value {
	return newComposite(OpBlockAddress, function.Type, []*Value{function, nil})
}

// ResolveBlockAddress completes a constant from [NewBlockAddress] that is not in use yet.
func (v *Value) ResolveBlockAddress(b *Block) { v.Ops[1].val = &b.Value }

// Int returns the value of an OpConstInt, or the bit pattern of an OpConstFloat.
func (v *Value) Int() apint.Int { return v.detail.(*number).bits }

// Float64 returns the value of a constant of type float or double.
func (v *Value) Float64() float64 {
	if v.Type.Kind == FloatKind {
		return float64(math.Float32frombits(uint32(v.Int().Uint64())))
	}
	return math.Float64frombits(v.Int().Uint64())
}

// Bytes returns the contents of an OpConstBytes.
func (v *Value) Bytes() string { return string(v.detail.(text)) }

// InRange returns the text inside a constant getelementptr's inrange clause, or "".
func (v *Value) InRange() string {
	d, _ := v.detail.(rangedGEP)
	return d.inRange
}

// IsZero reports whether v is a constant whose bits are all zero.
func (v *Value) IsZero() bool {
	return v.Op == OpConstZero || (v.Op == OpConstInt || v.Op == OpConstFloat) && v.Int().IsZero()
}

// IsUndef reports whether v is undef or poison.
func (v *Value) IsUndef() bool { return v.Op == OpUndef || v.Op == OpPoison }

// Element returns element i of a constant struct, array or vector. It returns
// nil if there is no such element, or if v is an expression.
func (v *Value) Element(i uint64) *Value {
	if i >= v.Type.NumElems() {
		return nil
	}
	switch t := v.Type.ElemAt(i); v.Op {
	case OpConstAggregate:
		return v.Operand(int(i))
	case OpConstBytes:
		return Int64(t, int64(v.Bytes()[i]))
	case OpConstSplat:
		return v.Operand(0)
	case OpConstZero:
		return Zero(t)
	case OpUndef:
		return Undef(t)
	case OpPoison:
		return Poison(t)
	}
	return nil
}

// SplatValue returns the constant that fills every lane of a vector, or nil.
func (v *Value) SplatValue() *Value {
	if !v.Type.IsVector() || !v.IsConst() {
		return nil
	}
	first := v.Element(0)
	for _, lane := range v.Operands() {
		if lane != first {
			return nil
		}
	}
	return first
}
