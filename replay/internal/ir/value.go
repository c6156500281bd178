package ir

import (
	"iter"
	"math/bits"
)

// A class is the broad family of a value. The op alone does not give it, since
// constant expressions share ops with instructions.
type class uint8

const (
	classInstr class = iota
	classParam
	classBlock
	classGlobal
	classSymbolic // a constant that mentions a global
	classPlain    // any other constant
	classOther    // inline assembly and metadata
)

// A Value is an instruction, parameter, block, global or constant.
type Value struct {
	Op              Op
	Pred            Pred
	Ordering        Ordering
	FailureOrdering Ordering
	class           class
	alignLog        uint8 // one more than the logarithm; 0 if there is no alignment
	erased          bool
	uniform         bool // of a constant vector whose lanes are all the same
	Flags           Flags
	// ID is below NumValueIDs of the function for an instruction or parameter,
	// below its NumBlockIDs for a block, and below NumIDs of the context for a
	// constant. It is not reused.
	ID int32

	Type *Type
	// Ops holds the operands. Change them through [Use.Set].
	Ops []Use
	// Name is empty for a numbered value. Change it through [Value.SetName].
	Name string

	// Block holds the instruction.
	Block      *Block
	prev, next *Value
	// Loc is the instruction's debug location, or nil.
	Loc *Loc
	// Records is the first of the debug records that precede the instruction.
	Records *Record

	attachments *attachment
	uses        *Use
	handle      *Handle
	detail      detail
}

// A detail is what only some ops have. Each has a typed accessor on Value.
type detail interface{ isDetail() }

func (*Type) isDetail()      {}
func (*Block) isDetail()     {}
func (*Global) isDetail()    {}
func (*Function) isDetail()  {}
func (*CallInfo) isDetail()  {}
func (*InlineAsm) isDetail() {}
func (*phiBlocks) isDetail() {}
func (*number) isDetail()    {}
func (indexList) isDetail()  {}
func (text) isDetail()       {}
func (rangedGEP) isDetail()  {}
func (wrapped) isDetail()    {}

type (
	indexList []uint32
	text      string
	wrapped   struct{ md Metadata }
)

// IsInstr reports whether v is an instruction.
func (v *Value) IsInstr() bool { return v.class == classInstr }

// IsConst reports whether v is a constant. Globals are constants.
func (v *Value) IsConst() bool { return v.class >= classGlobal && v.class <= classPlain }

// IsConstExpr reports whether v is a constant with an instruction's op.
func (v *Value) IsConstExpr() bool { return v.IsConst() && v.Op < OpParam }

// IsGlobal reports whether v is a function, variable, alias or ifunc.
func (v *Value) IsGlobal() bool { return v.class == classGlobal }

// IsLocal reports whether v is an instruction or a parameter.
func (v *Value) IsLocal() bool { return v.class <= classParam }

// MentionsGlobal reports whether v is a global, or a constant made from one.
func (v *Value) MentionsGlobal() bool { return v.class == classGlobal || v.class == classSymbolic }

// Erased reports whether v has been deleted, or is a constant made from a global
// that has. Only metadata can still hold such a constant.
func (v *Value) Erased() bool { return v.erased || v.class == classSymbolic && v.hasErasedOperand() }

func (v *Value) hasErasedOperand() bool {
	for _, operand := range v.Operands() {
		if operand != nil && operand.Erased() {
			return true
		}
	}
	return false
}

// Is reports whether v is an instruction, not a constant expression, with the given op.
func (v *Value) Is(op Op) bool { return v.Op == op && v.class == classInstr }

// Has reports whether v has any of the flags.
func (v *Value) Has(flags Flags) bool { return v.Flags&flags != 0 }

// Operand returns operand i.
func (v *Value) Operand(i int) *Value { return v.Ops[i].val }

// SetOperand replaces operand i.
func (v *Value) SetOperand(i int, operand *Value) { v.Ops[i].Set(operand) }

// Operands yields the operands in order.
func (v *Value) Operands() iter.Seq2[int, *Value] {
	return func(yield func(int, *Value) bool) {
		for i := range v.Ops {
			if !yield(i, v.Ops[i].val) {
				return
			}
		}
	}
}

// Align returns the alignment in bytes of a global or memory operation, or 0.
func (v *Value) Align() uint64 { return 1 << v.alignLog >> 1 }

// SetAlign sets the alignment, which is 0 or a power of two.
func (v *Value) SetAlign(bytes uint64) { v.alignLog = uint8(bits.Len64(bytes)) }

// AsBlock returns the block that v is, or nil.
func (v *Value) AsBlock() *Block {
	b, _ := v.detail.(*Block)
	return b
}

// AsGlobal returns the global that v is, or nil.
func (v *Value) AsGlobal() *Global {
	g, _ := v.detail.(*Global)
	return g
}

// AsFunction returns the function that v is, or nil.
func (v *Value) AsFunction() *Function {
	if v.Op != OpFunction {
		return nil
	}
	return v.detail.(*Global).function
}

// Func returns the function that holds an instruction, parameter or block. It
// is nil for other values, and for an instruction that is in no block.
func (v *Value) Func() *Function {
	switch {
	case v.Block != nil:
		return v.Block.Parent
	case v.class == classParam:
		return v.detail.(*Function)
	case v.class == classBlock:
		return v.AsBlock().Parent
	}
	return nil
}

// ParamAttrs returns the attributes of a parameter, whose ID is its position.
func (v *Value) ParamAttrs() *AttrSet { return v.Func().Attrs.Param(int(v.ID)) }

// InlineAsm is the text and options of inline assembly.
type InlineAsm struct {
	SideEffect, AlignStack, Intel, Unwind bool
	Text, Constraints                     string
}

// NewInlineAsm returns assembly as a value that a call can have as its callee.
func NewInlineAsm(c *Context, asm *InlineAsm) *Value {
	return &Value{Op: OpInlineAsm, class: classOther, Type: c.Ptr, detail: asm}
}

// Asm returns the assembly of an OpInlineAsm.
func (v *Value) Asm() *InlineAsm { return v.detail.(*InlineAsm) }

// WrapMetadata returns md as a value that a call can have as an argument.
func WrapMetadata(c *Context, md Metadata) *Value {
	return &Value{Op: OpMetadata, class: classOther, Type: c.Metadata, detail: wrapped{md}}
}

// Unwrap returns the metadata of an OpMetadata, and nil for other values.
func (v *Value) Unwrap() Metadata {
	w, _ := v.detail.(wrapped)
	return w.md
}
