package irprint

import "github.com/relit-project/relit/replay/internal/ir"

func (w *writer) instruction(v *ir.Value) {
	w.text("  ")
	if !v.Type.IsVoid() {
		w.operand(v)
		w.text(" = ")
	}
	w.textIf(v.Has(ir.Tail), "tail ")
	w.textIf(v.Has(ir.MustTail), "musttail ")
	w.textIf(v.Has(ir.NoTail), "notail ")
	w.text(v.Op.String())
	w.textIf(v.Ordering != ir.NotAtomic && (v.Op == ir.OpLoad || v.Op == ir.OpStore), " atomic")
	w.textIf(v.Has(ir.Weak), " weak")
	w.textIf(v.Has(ir.Volatile), " volatile")
	w.operatorFlags(v.Flags)
	switch {
	case v.Op.IsCall():
		w.call(v)
	case v.Op.IsTerminator():
		w.terminator(v)
	case v.Op == ir.OpAlloca:
		w.alloca(v)
	case v.Op.IsEHPad():
		w.pad(v)
	case v.Op == ir.OpPhi:
		w.phi(v)
	default:
		w.operation(v)
	}
	w.attachments(v, ", ")
}

func (w *writer) operation(v *ir.Value) {
	switch v.Op {
	case ir.OpICmp, ir.OpFCmp:
		w.texts(" ", ir.PredNames[v.Pred])
	case ir.OpAtomicRMW:
		w.texts(" ", ir.RMWNames[v.Pred])
	case ir.OpLoad:
		w.text(" ")
		w.typ(v.Type)
		w.text(",")
	case ir.OpGEP:
		w.text(" ")
		w.typ(v.ElemType())
		w.text(",")
	}
	w.textIf(len(v.Ops) > 0, " ")
	if v.Op.IsBinary() || v.Op.IsComparison() {
		w.typedOperand(v.Operand(0))
		w.text(", ")
		w.operand(v.Operand(1))
		return
	}
	if v.Op == ir.OpShuffleVector && v.Operand(2).Op == ir.OpConstAggregate {
		// A mask is never written as a splat.
		mask := v.Operand(2)
		w.typedOperands(v, 0, 2)
		w.text(", ")
		w.typ(mask.Type)
		w.text(" <")
		w.typedOperands(mask, 0, len(mask.Ops))
		w.text(">")
		return
	}
	w.typedOperands(v, 0, len(v.Ops))
	switch {
	case v.Op.IsCast():
		w.text(" to ")
		w.typ(v.Type)
	case v.Op == ir.OpVAArg:
		w.text(", ")
		w.typ(v.Type)
	case v.Op == ir.OpExtractValue || v.Op == ir.OpInsertValue:
		for _, index := range v.Indices() {
			w.text(", ")
			w.number(uint64(index))
		}
	case v.Ordering != ir.NotAtomic:
		if scope := v.SyncScope(); scope != "" {
			w.text(" syncscope(")
			w.quoted(scope)
			w.text(")")
		}
		w.texts(" ", ir.OrderingNames[v.Ordering])
		if v.Op == ir.OpCmpXchg {
			w.texts(" ", ir.OrderingNames[v.FailureOrdering])
		}
	}
	w.alignment(v, ", ")
}

func (w *writer) alignment(v *ir.Value, separator string) {
	if v.Align() != 0 {
		w.texts(separator, "align ")
		w.number(v.Align())
	}
}

func (w *writer) addrSpace(before string, space uint32, after string) {
	w.texts(before, "addrspace(")
	w.number(uint64(space))
	w.texts(")", after)
}

func (w *writer) alloca(v *ir.Value) {
	w.textIf(v.Has(ir.InAlloca), " inalloca")
	w.textIf(v.Has(ir.SwiftError), " swifterror")
	w.text(" ")
	w.typ(v.ElemType())
	if count := v.Operand(0); count != ir.Int64(v.Type.Context.I32, 1) {
		w.text(", ")
		w.typedOperand(count)
	}
	w.alignment(v, ", ")
	if v.Type.AddrSpace != 0 {
		w.addrSpace(", ", v.Type.AddrSpace, "")
	}
}

func (w *writer) phi(v *ir.Value) {
	w.text(" ")
	w.typ(v.Type)
	w.text(" ")
	for i, from := range v.PhiBlocks() {
		w.comma(i)
		w.text("[ ")
		w.operand(v.Operand(i))
		w.text(", ")
		w.operand(&from.Value)
		w.text(" ]")
	}
}

// bracketed writes some operands of v as "[a, b]".
func (w *writer) bracketed(v *ir.Value, first, end int) {
	w.text(" [")
	w.typedOperands(v, first, end)
	w.text("]")
}

func (w *writer) terminator(v *ir.Value) {
	n := len(v.Ops)
	switch v.Op {
	case ir.OpSwitch:
		w.text(" ")
		w.typedOperands(v, 0, 2)
		w.text(" [")
		for i := 2; i < n; i += 2 {
			w.text("\n    ")
			w.typedOperands(v, i, i+2)
		}
		w.text("\n  ]")
	case ir.OpIndirectBr:
		w.text(" ")
		w.typedOperand(v.Operand(0))
		w.text(",")
		w.bracketed(v, 1, n)
	case ir.OpCatchRet:
		w.text(" from ")
		w.operand(v.Operand(0))
		w.text(" to ")
		w.typedOperand(v.Operand(1))
	case ir.OpCleanupRet:
		w.text(" from ")
		w.operand(v.Operand(0))
		w.unwindDest(v)
	case ir.OpCatchSwitch:
		w.text(" within ")
		w.operand(v.Operand(0))
		if v.UnwindDest() != nil {
			w.bracketed(v, 2, n)
		} else {
			w.bracketed(v, 1, n)
		}
		w.unwindDest(v)
	default:
		w.textIf(n == 0 && v.Op == ir.OpRet, " void")
		w.textIf(n > 0, " ")
		w.typedOperands(v, 0, n)
	}
}

func (w *writer) unwindDest(v *ir.Value) {
	w.text(" unwind ")
	if v.UnwindDest() == nil {
		w.text("to caller")
	} else {
		w.typedOperand(&v.UnwindDest().Value)
	}
}

// continuation starts the second line of a long instruction.
const continuation = "\n          "

func (w *writer) pad(v *ir.Value) {
	if v.Op != ir.OpLandingPad {
		w.text(" within ")
		w.operand(v.ParentPad())
		w.bracketed(v, 0, len(v.Ops)-1)
		return
	}
	w.text(" ")
	w.typ(v.Type)
	w.textIf(v.Has(ir.Cleanup), continuation+"cleanup")
	for _, clause := range v.Operands() {
		if clause.Type.Kind == ir.ArrayKind {
			w.texts(continuation, "filter ")
		} else {
			w.texts(continuation, "catch ")
		}
		w.typedOperand(clause)
	}
}

func (w *writer) call(v *ir.Value) {
	info, callee := v.Call(), v.CalledValue()
	w.textIf(info.CallingConv != "", " ")
	w.text(info.CallingConv)
	w.spacedAttrs(info.Attrs.Ret)
	if space := callee.Type.AddrSpace; space != 0 || w.module.Layout.ProgramAddrSpace != 0 {
		w.addrSpace(" ", space, "")
	}
	w.text(" ")
	if info.FuncType.Variadic {
		w.typ(info.FuncType)
	} else {
		w.typ(v.Type)
	}
	w.text(" ")
	w.operand(callee)
	w.text("(")
	for i := range info.NumArgs {
		w.comma(i)
		w.typ(v.Operand(i).Type)
		w.spacedAttrs(info.Attrs.Param(i))
		w.text(" ")
		w.operand(v.Operand(i))
	}
	if v.Has(ir.MustTail) && v.Func().Signature.Variadic {
		w.comma(info.NumArgs)
		w.text("...")
	}
	w.text(")")
	w.attrGroup(info.Attrs.Fn)
	next := w.bundles(v)
	if v.Op == ir.OpCall {
		return
	}
	w.texts(continuation, "to ")
	w.typedOperand(v.Operand(next))
	if v.Op == ir.OpInvoke {
		w.unwindDest(v)
	} else {
		w.bracketed(v, next+1, len(v.Ops)-1)
	}
}

// bundles returns the position of the operand that follows them.
func (w *writer) bundles(v *ir.Value) int {
	bundles, next := v.Call().Bundles, v.NumArgs()
	for i, bundle := range bundles {
		w.textIf(i == 0, " [ ")
		w.comma(i)
		w.quoted(bundle.Tag)
		w.text("(")
		w.typedOperands(v, next, next+bundle.Len)
		w.text(")")
		next += bundle.Len
	}
	w.textIf(len(bundles) > 0, " ]")
	return next
}
