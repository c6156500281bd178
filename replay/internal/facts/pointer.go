package facts

import (
	"slices"

	"github.com/relit-project/relit/replay/internal/apint"
	"github.com/relit-project/relit/replay/internal/ir"
	"github.com/relit-project/relit/replay/internal/match"
)

// aliasedArg returns the argument that a call's result points into the same
// object as. keepNull asks that the result be null only if the argument is.
func aliasedArg(call *ir.Value, keepNull bool) *ir.Value {
	switch name := calledIntrinsic(call); name {
	case "launder.invariant.group", "strip.invariant.group":
		return call.Operand(0)
	case "ptrmask", "threadlocal.address":
		if name == "ptrmask" && !keepNull || name != "ptrmask" && (call.Func() == nil || !call.Func().Has(ir.AttrPresplitCoroutine)) {
			return call.Operand(0)
		}
	}
	return call.ReturnedArg()
}

// UnderlyingObject returns the object that a pointer points into, as far as a few steps show.
func UnderlyingObject(v *ir.Value) *ir.Value {
	const maxSteps = 10
	for range maxSteps {
		var from *ir.Value
		switch v.Op {
		case ir.OpGEP, ir.OpBitCast, ir.OpAddrSpaceCast:
			if v.Operand(0).Type.IsPointer() {
				from = v.Operand(0)
			}
		case ir.OpAlias:
			if !v.AsGlobal().IsInterposable() {
				from = v.Operand(0)
			}
		case ir.OpPhi:
			if len(v.Ops) == 1 {
				from = v.Operand(0)
			}
		case ir.OpCall, ir.OpInvoke, ir.OpCallBr:
			from = aliasedArg(v, false)
		}
		if from == nil {
			break
		}
		v = from
	}
	return v
}

// UnderlyingObjects is like [UnderlyingObject], and follows each input of selects and phis.
func UnderlyingObjects(v *ir.Value) []*ir.Value {
	if v = UnderlyingObject(v); v.Op != ir.OpSelect && v.Op != ir.OpPhi {
		return []*ir.Value{v}
	}
	var objects []*ir.Value
	seen := map[*ir.Value]bool{}
	for pending := []*ir.Value{v}; len(pending) > 0; {
		v, pending = UnderlyingObject(pending[len(pending)-1]), pending[:len(pending)-1]
		switch {
		case seen[v]:
		case v.Op == ir.OpSelect:
			pending = append(pending, v.Operand(1), v.Operand(2))
		case v.Op == ir.OpPhi:
			for _, input := range v.Operands() {
				pending = append(pending, input)
			}
		default:
			objects = append(objects, v)
		}
		seen[v] = true
	}
	return objects
}

// GEPOffset returns the bytes that a getelementptr adds, if its indices are constant.
func GEPOffset(l *ir.Layout, gep *ir.Value) (offset apint.Int, ok bool) {
	return gepOffset(l, gep, match.Int)
}

func gepOffset(l *ir.Layout, gep *ir.Value, valueOf func(index *ir.Value) (apint.Int, bool)) (offset apint.Int, ok bool) {
	width := l.IndexBits(gep.Type)
	offset = apint.Zero(width)
	for step := range gep.GEPSteps() {
		switch index, isConst := valueOf(step.Index); {
		case !isConst || step.Index.Type.IsVector():
			return offset, false
		case index.IsZero():
		case step.Type.IsScalable():
			return offset, false
		case step.Struct != nil:
			offset = offset.Add(apint.New(width, l.FieldOffset(step.Struct, step.Field)))
		default:
			offset = offset.Add(index.SExt(width).Mul(apint.New(width, l.AllocSize(step.Type))))
		}
	}
	return offset, true
}

// A Strip says what [StripOffsets] may look through.
type Strip uint8

// Each choice includes those before it.
const (
	InBoundsOnly Strip = iota
	AnyOffset
	InvariantGroups
)

// StripOffsets splits a pointer into a base and a constant number of bytes.
func StripOffsets(l *ir.Layout, v *ir.Value, through Strip) (base *ir.Value, offset apint.Int) {
	offset = apint.Zero(l.IndexBits(v.Type))
	// The bound guards against cycles, which unreachable code may have.
	for range 1 << 12 {
		var from *ir.Value
		switch v.Op {
		case ir.OpGEP:
			if through == InBoundsOnly && !v.Has(ir.InBounds) {
				break
			}
			if step, ok := GEPOffset(l, v); ok && step.SignedBits() <= offset.Width() {
				from, offset = v.Pointer(), offset.Add(step.SExt(offset.Width()))
			}
		case ir.OpBitCast, ir.OpAddrSpaceCast:
			from = v.Operand(0)
		case ir.OpAlias:
			if !v.AsGlobal().IsInterposable() {
				from = v.Operand(0)
			}
		case ir.OpCall, ir.OpInvoke, ir.OpCallBr:
			if name := v.Intrinsic(); through == InvariantGroups && (name == "launder.invariant.group" || name == "strip.invariant.group") {
				from = v.Operand(0)
			} else {
				from = v.ReturnedArg()
			}
		}
		if from == nil {
			break
		}
		v = from
	}
	return v, offset
}

// pointeeType returns the type of the object that a parameter's attributes say it points to, or nil.
func pointeeType(param *ir.Value) *ir.Type {
	for _, kind := range [...]ir.AttrKind{ir.AttrByVal, ir.AttrByRef, ir.AttrPreallocated, ir.AttrInAlloca, ir.AttrSRet} {
		if attr := param.ParamAttrs().Get(kind); attr != nil && attr.Type.IsSized() {
			return attr.Type
		}
	}
	return nil
}

// DeclaredAlign returns the alignment that the definition of a pointer states.
func DeclaredAlign(l *ir.Layout, v *ir.Value) uint64 {
	var align uint64
	switch v.Op {
	case ir.OpAlloca:
		align = v.Align()
	case ir.OpVariable:
		align = variableAlign(l, v.AsGlobal())
	case ir.OpParam:
		if align = v.ParamAttrs().Int(ir.AttrAlign); align == 0 && v.ParamAttrs().Has(ir.AttrSRet) && pointeeType(v) != nil {
			align = l.ABIAlign(pointeeType(v))
		}
	case ir.OpCall, ir.OpInvoke, ir.OpCallBr:
		if attr := v.RetAttr(ir.AttrAlign); attr != nil {
			align = attr.Int
		}
	case ir.OpLoad:
		align, _ = v.Attachment(ir.MDAlign).IntAt(0)
	case ir.OpConstZero:
		align = 1 << 32
	case ir.OpIntToPtr:
		if address := v.Operand(0); v.IsConst() && address.Op == ir.OpConstInt {
			align = 1 << min(32, address.Int().ZExt(l.PointerBits(v.Type.AddrSpace)).TrailingZeros())
		}
	}
	return max(align, 1)
}

func variableAlign(l *ir.Layout, g *ir.Global) uint64 {
	switch {
	case g.Align() != 0 || !g.ValueType.IsSized():
		return g.Align()
	case g.IsDeclaration() || g.Linkage != ir.External && g.Linkage != ir.Appending && !g.Linkage.IsLocal():
		return l.ABIAlign(g.ValueType)
	case l.Bits(g.ValueType) > 128:
		return max(16, l.PrefAlign(g.ValueType))
	}
	return l.PrefAlign(g.ValueType)
}

// DeclaredBytes returns how many bytes the definition of a pointer says can be
// read through it, and whether that holds only if it is not null.
func DeclaredBytes(l *ir.Layout, v *ir.Value) (bytes uint64, orNull bool) {
	var sure, unlessNull uint64
	switch v.Op {
	case ir.OpParam:
		sure, unlessNull = v.ParamAttrs().Int(ir.AttrDereferenceable), v.ParamAttrs().Int(ir.AttrDereferenceableOrNull)
		if t := pointeeType(v); sure == 0 && t != nil {
			sure = l.StoreSize(t)
		}
	case ir.OpCall, ir.OpInvoke, ir.OpCallBr:
		sets := [2]*ir.AttrSet{v.Call().Attrs.Ret}
		if f := v.Callee(); f != nil {
			sets[1] = f.Attrs.Ret
		}
		for _, set := range sets {
			sure, unlessNull = max(sure, set.Int(ir.AttrDereferenceable)), max(unlessNull, set.Int(ir.AttrDereferenceableOrNull))
		}
	case ir.OpLoad, ir.OpIntToPtr:
		sure, _ = v.Attachment(ir.MDDereferenceable).IntAt(0)
		unlessNull, _ = v.Attachment(ir.MDDereferenceableOrNull).IntAt(0)
	case ir.OpAlloca:
		if match.IsInt(v.Operand(0), 1) {
			sure = l.StoreSize(v.ElemType())
		}
	case ir.OpVariable:
		if g := v.AsGlobal(); g.ValueType.IsSized() {
			return l.StoreSize(g.ValueType), g.Linkage == ir.ExternWeak
		}
	}
	if sure != 0 {
		return sure, false
	}
	return unlessNull, true
}

// Dereferenceable reports whether size bytes can be read through a pointer that has an alignment.
func Dereferenceable(l *ir.Layout, v *ir.Value, size, align uint64) bool {
	const maxSteps = 16
	return dereferenceable(l, v, size, align, &[]*ir.Value{}, maxSteps)
}

func dereferenceable(l *ir.Layout, v *ir.Value, size, align uint64, seen *[]*ir.Value, steps int) bool {
	if steps == 0 || slices.Contains(*seen, v) {
		return false
	}
	*seen = append(*seen, v)
	through := func(from *ir.Value) bool { return dereferenceable(l, from, size, align, seen, steps-1) }
	switch v.Op {
	case ir.OpGEP:
		offset, ok := GEPOffset(l, v)
		size += offset.Uint64()
		return ok && offset.IsNonNegative() && offset.Uint64()%align == 0 && through(v.Pointer())
	case ir.OpSelect:
		return through(v.Operand(1)) && through(v.Operand(2))
	case ir.OpBitCast, ir.OpAddrSpaceCast:
		return through(v.Operand(0))
	}
	if bytes, orNull := DeclaredBytes(l, v); bytes != 0 && bytes >= size && (!orNull || (Query{Layout: l}).NonZero(v)) {
		// What an instruction promises need not hold at the other places that it might be moved to.
		return DeclaredAlign(l, v) >= align && (!v.IsInstr() || v.Op == ir.OpAlloca)
	}
	return v.Op.IsCall() && aliasedArg(v, true) != nil && through(aliasedArg(v, true))
}

// CanReplacePointer reports whether a pointer may be replaced by another that compares equal to it.
func CanReplacePointer(l *ir.Layout, from, to *ir.Value) bool {
	if !from.Type.IsPointer() || to.Op == ir.OpConstZero || to.IsConst() && Dereferenceable(l, to, 1, 1) {
		return true
	}
	return soleObject(from) == soleObject(to)
}

// soleObject returns the one object that all paths to a pointer lead to, or else its [UnderlyingObject].
func soleObject(v *ir.Value) *ir.Value {
	if objects := UnderlyingObjects(v); len(objects) == 1 {
		return objects[0]
	}
	return UnderlyingObject(v)
}

// AnyUnderlyingObject reports whether any of the [UnderlyingObjects] passes a test.
func AnyUnderlyingObject(v *ir.Value, test func(*ir.Value) bool) bool {
	if object := UnderlyingObject(v); object.Op != ir.OpSelect && object.Op != ir.OpPhi {
		return test(object)
	}
	return slices.ContainsFunc(UnderlyingObjects(v), test)
}
