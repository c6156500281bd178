package target

import (
	"strings"

	"github.com/relit-project/relit/replay/internal/ir"
)

// IsFree reports whether an instruction costs nothing in size and latency.
func IsFree(t Machine, v *ir.Value) bool {
	switch v.Op {
	case ir.OpPhi, ir.OpFreeze, ir.OpExtractValue:
		return true
	case ir.OpAlloca:
		return v.IsStaticAlloca()
	case ir.OpGEP:
		return IsFreeGEP(t, v, nil)
	case ir.OpCall:
		return isMarker(v) || t.IsFreeIntrinsic(v)
	case ir.OpAnd, ir.OpOr:
		return isFreeLogic(v.Operand(0), v.Operand(1))
	case ir.OpSelect:
		return isFreeSelect(v)
	case ir.OpExtractElement, ir.OpInsertElement:
		return t.IsFreeLaneMove(v)
	case ir.OpShuffleVector:
		if v.Type.Scalable {
			return v.Operand(2).IsUndef()
		}
		return t.IsFreeShuffle(v)
	}
	return v.Op.IsCast() && t.IsFreeCast(v)
}

// isFreeLogic reports whether an "and" or "or" goes away with the guard that it widens.
func isFreeLogic(a, b *ir.Value) bool {
	const widenable = "experimental.widenable.condition"
	return a.Intrinsic() == widenable || b.Intrinsic() == widenable
}

func isFreeSelect(v *ir.Value) bool {
	if !v.Type.IsBool() {
		return false
	}
	cond, ifTrue, ifFalse := v.Operand(0), v.Operand(1), v.Operand(2)
	if ifFalse.IsZero() {
		return isFreeLogic(cond, ifTrue)
	}
	return ifTrue.Op == ir.OpConstInt && !ifTrue.IsZero() && isFreeLogic(cond, ifFalse)
}

// isMarker reports whether a call is of an intrinsic that becomes no code on any machine.
func isMarker(call *ir.Value) bool {
	switch call.Intrinsic() {
	case "allow.runtime.check", "allow.ubsan.check", "annotation", "ptr.annotation", "var.annotation", "assume",
		"sideeffect", "pseudoprobe", "arithmetic.fence", "invariant.start", "invariant.end", "is.constant",
		"launder.invariant.group", "strip.invariant.group", "lifetime.start", "lifetime.end", "objectsize",
		"experimental.noalias.scope.decl", "experimental.gc.result", "experimental.gc.relocate",
		"experimental.widenable.condition", "threadlocal.address", "ssa.copy", "coro.alloc", "coro.begin",
		"coro.begin.custom.abi", "coro.free", "coro.end", "coro.frame", "coro.size", "coro.align", "coro.suspend",
		"coro.subfn.addr":
		return true
	}
	return false
}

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

// IsFirstPower reports whether a call of llvm.powi takes no multiplication.
func IsFirstPower(powi *ir.Value) bool {
	exponent := powi.Operand(1)
	return exponent.Op == ir.OpConstInt && exponent.Int().IsOne()
}

// IsExtendingLoad reports whether a scalar extension is of a load that can do the
// extending, given that the result takes no more registers.
func IsExtendingLoad(extension *ir.Value) bool {
	loaded := extension.Operand(0)
	from, to := loaded.Type.Bits, extension.Type.Bits
	if extension.Op == ir.OpSExt && from == 1 || extension.Op == ir.OpZExt && (from == 2 || from == 4) {
		return false
	}
	return loaded.Op == ir.OpLoad && IsPowerOfTwo(from) && IsPowerOfTwo(to)
}
