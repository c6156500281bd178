package target

import (
	"strings"

	"github.com/relit-project/relit/replay/internal/ir"
)

// IsFree reports whether an instruction costs nothing in size and latency.
func (t *Machine) IsFree(v *ir.Value) bool {
	switch v.Op {
	case ir.OpPhi, ir.OpFreeze, ir.OpExtractValue:
		return true
	case ir.OpAlloca:
		return v.IsStaticAlloca()
	case ir.OpGEP:
		return t.IsFreeGEP(v, nil)
	case ir.OpCall:
		return t.isFreeIntrinsic(v)
	case ir.OpAnd, ir.OpOr:
		return t.isFreeLogic(v.Operand(0), v.Operand(1))
	case ir.OpSelect:
		return t.isFreeSelect(v)
	case ir.OpExtractElement, ir.OpInsertElement:
		return t.isFreeLaneMove(v)
	case ir.OpShuffleVector:
		return t.isFreeShuffle(v)
	}
	return v.Op.IsCast() && t.isFreeCast(v)
}

// isFreeLogic reports whether an "and" or "or" goes away with the guard that it widens.
func (t *Machine) isFreeLogic(a, b *ir.Value) bool {
	const widenable = "experimental.widenable.condition"
	return a.Intrinsic() == widenable || b.Intrinsic() == widenable
}

func (t *Machine) isFreeSelect(v *ir.Value) bool {
	if !v.Type.IsBool() {
		return false
	}
	cond, ifTrue, ifFalse := v.Operand(0), v.Operand(1), v.Operand(2)
	if ifFalse.IsZero() {
		return t.isFreeLogic(cond, ifTrue)
	}
	return ifTrue.Op == ir.OpConstInt && !ifTrue.IsZero() && t.isFreeLogic(cond, ifFalse)
}

func (t *Machine) isFreeIntrinsic(call *ir.Value) bool {
	switch call.Intrinsic() {
	case "allow.runtime.check", "allow.ubsan.check", "annotation", "ptr.annotation", "var.annotation", "assume",
		"sideeffect", "pseudoprobe", "arithmetic.fence", "invariant.start", "invariant.end", "is.constant",
		"launder.invariant.group", "strip.invariant.group", "lifetime.start", "lifetime.end", "objectsize",
		"experimental.noalias.scope.decl", "experimental.gc.result", "experimental.gc.relocate",
		"experimental.widenable.condition", "threadlocal.address", "ssa.copy", "coro.alloc", "coro.begin",
		"coro.begin.custom.abi", "coro.free", "coro.end", "coro.frame", "coro.size", "coro.align", "coro.suspend",
		"coro.subfn.addr":
		return true
	case "bswap":
		stored := call.HasOneUse() && call.FirstUse().User().Op == ir.OpStore
		return t.swappingMoves && call.Type.IsInt() && (stored || isSoleUseOfLoad(call.Operand(0)))
	case "powi":
		// A power of 1 takes no multiplication.
		exponent := call.Operand(1)
		return t.arch != generic && exponent.Op == ir.OpConstInt && exponent.Int().IsOne()
	case "vector.extract", "vector.insert":
		return t.isFreeSubvectorCall(call)
	}
	return false
}

func isSoleUseOfLoad(v *ir.Value) bool { return v.Op == ir.OpLoad && v.HasOneUse() }

// IsLoweredToCall reports whether a call of f is expected to stay a call in machine code.
func IsLoweredToCall(f *ir.Function) bool {
	if f.Intrinsic != "" {
		return false
	}
	if f.Linkage.IsLocal() {
		return true
	}
	switch f.Name {
	case "floor", "floorf", "ceil", "round", "ffs", "ffsl", "abs", "labs", "llabs":
		return false
	}
	return !isSimpleMath(strings.TrimSuffix(f.Name, "f")) && !isSimpleMath(strings.TrimSuffix(f.Name, "l"))
}

func isSimpleMath(name string) bool {
	switch name {
	case "copysign", "fabs", "fmin", "fmax", "sqrt", "pow", "exp2", "exp10",
		"sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh":
		return true
	}
	return false
}
