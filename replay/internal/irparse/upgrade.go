package irparse

import (
	"slices"
	"strings"

	"github.com/relit-project/relit/replay/internal/intrinsic"
	"github.com/relit-project/relit/replay/internal/ir"
)

// declareIntrinsic gives a call of an undeclared intrinsic its callee.
func (p *parser) declareIntrinsic(c undeclaredCall) {
	signature, name := c.call.Call().FuncType, c.id.name
	if current, fits := intrinsic.Name(ir.IntrinsicBase(name), signature); fits {
		name = current
	}
	f := p.mod.Function(name)
	if f == nil && p.mod.Global(name) == nil {
		f = p.mod.DefineFunction(p.mod.NewGlobal(name, p.ctx.Ptr), signature)
		p.top.intrinsics[f] = c.id.offset
	}
	if f == nil || f.Signature != signature {
		p.failAt(c.id.offset, "invalid intrinsic signature")
		return
	}
	c.call.SetOperand(len(c.call.Ops)-1, &f.Value)
}

// upgradeIntrinsics gives each intrinsic its present name, signature and
// attributes, whatever the input declared, and rewrites older calls to match.
func (p *parser) upgradeIntrinsics(top *topLevel) {
	var replaced []*ir.Function
	for _, f := range slices.Clone(p.mod.Functions) {
		if f.Intrinsic == "" || p.err != nil {
			continue
		}
		offset := top.intrinsics[f]
		for use := range f.Uses() {
			if call := use.User(); call.Op.IsCall() && use.IsCallee() && call.Callee() != f {
				p.failAt(offset, "intrinsic '%s' is called with another signature", f.Name)
				return
			}
		}
		if kind, isDebug := strings.CutPrefix(f.Intrinsic, "dbg."); isDebug {
			p.convertDebugCalls(f, kind, offset)
			replaced = append(replaced, f)
		} else if !intrinsic.Known(f.Intrinsic) {
			// Passes infer this, and LLVM forgets it again on reading.
			f.Attrs.Fn = f.Attrs.Fn.Without(ir.AttrMustProgress)
		} else if p.upgradeIntrinsic(f, offset) {
			replaced = append(replaced, f)
		}
	}
	for _, f := range replaced {
		if f.HasUses() {
			p.failAt(top.intrinsics[f], "intrinsic '%s' can only be used as a callee", f.Name)
		}
	}
	p.mod.EraseFunctions(replaced)
}

// upgradeIntrinsic reports whether another declaration has replaced f.
func (p *parser) upgradeIntrinsic(f *ir.Function, offset int) bool {
	drop, add := olderForm(f)
	params := slices.Clone(f.Signature.Fields)
	if drop >= 0 {
		params = slices.Delete(params, drop, drop+1)
	}
	params = append(params, slices.Repeat([]*ir.Type{p.ctx.I1}, add)...)
	signature := p.ctx.Func(f.Signature.Elem, params, f.Signature.Variadic)
	name, fits := intrinsic.Name(f.Intrinsic, signature)
	if !fits {
		p.failAt(offset, "intrinsic '%s' has the wrong signature", f.Name)
		return false
	}
	if name == f.Name && signature == f.Signature {
		f.Attrs = intrinsic.Attrs(f.Intrinsic)
		return false
	}
	p.mod.Rename(f.Global, "")
	current := intrinsic.Declare(p.mod, f.Intrinsic, signature)
	if signature == f.Signature {
		f.ReplaceAllUses(&current.Value)
		return true
	}
	for use := range f.Uses() {
		if use.IsCallee() && use.User().Op == ir.OpCall {
			upgradeCall(use.User(), current, drop, add)
		}
	}
	return true
}

// olderForm says how the arguments of an intrinsic have changed since it was
// declared: which one is gone, if any, and how many flags were added at the end.
func olderForm(f *ir.Function) (drop, add int) {
	switch params := len(f.Params); f.Intrinsic {
	case "lifetime.start", "lifetime.end":
		if params == 2 {
			return 0, 0 // the size
		}
	case "memcpy", "memmove", "memset":
		if params == 5 {
			return 3, 0 // the alignment
		}
	case "ctlz", "cttz":
		return -1, max(0, 2-params)
	case "objectsize":
		return -1, max(0, 4-params)
	}
	return -1, 0
}

func upgradeCall(old *ir.Value, callee *ir.Function, drop, add int) {
	args, attrs := old.Args(), old.Call().Attrs
	if drop >= 0 {
		if dropped := args[drop]; drop == 3 && dropped.Op == ir.OpConstInt && dropped.Int().IsPowerOf2() {
			for i, arg := range args[:2] {
				if arg.Type.IsPointer() {
					attrs = attrs.WithParam(i, attrs.Param(i).With(ir.Attr{Kind: ir.AttrAlign, Int: dropped.Int().Uint64()}))
				}
			}
		}
		args = slices.Delete(args, drop, drop+1)
	}
	args = append(args, slices.Repeat([]*ir.Value{ir.Bool(old.Type.Context.I1, false)}, add)...)
	if drop == 0 {
		// A lifetime marker now takes the stack slot itself, and no attributes carry over.
		if args[0], attrs = args[0].StripPointerCasts(), (ir.AttrList{}); args[0].Op != ir.OpAlloca || args[0].Type != callee.Signature.Fields[0] {
			old.Erase()
			return
		}
	}
	call := old.Block.Insert(ir.NewCall(callee, args...), old)
	call.Loc = old.Loc
	call.SetCallAttrs(attrs)
	call.TakeName(old)
	old.ReplaceAllUses(call)
	old.Erase()
}

// convertDebugCalls turns the calls of an llvm.dbg intrinsic into debug records.
func (p *parser) convertDebugCalls(f *ir.Function, name string, offset int) {
	kind := slices.Index(ir.RecordNames, name)
	for use := range f.Uses() {
		call := use.User()
		if call.Op != ir.OpCall || !use.IsCallee() {
			return
		}
		var args []ir.Metadata
		for _, arg := range call.Args() {
			if arg.Op == ir.OpMetadata { // the oldest dbg.value has an offset too
				args = append(args, arg.Unwrap())
			}
		}
		record := debugRecordOf(ir.RecordKind(kind), ir.NewTuple(args...))
		if record == nil {
			p.failAt(offset, "a call of '%s' has invalid arguments", f.Name)
			return
		}
		if record.Loc = call.Loc; call.Loc != nil {
			call.Records = ir.JoinRecords(call.Records, record)
		}
		call.Erase()
	}
}

func debugRecordOf(kind ir.RecordKind, args *ir.Node) *ir.Record {
	r := &ir.Record{Kind: kind, Value: args.At(0), Variable: args.NodeAt(1), Expr: args.NodeAt(2)}
	valid := r.Variable != nil && r.Expr != nil
	switch kind {
	case ir.RecordValue, ir.RecordDeclare:
	case ir.RecordLabel:
		r = &ir.Record{Kind: kind, Variable: args.NodeAt(0)}
		valid = r.Variable != nil
	case ir.RecordAssign:
		r.Assign = &ir.Assignment{ID: args.NodeAt(3), Address: args.At(4), Expr: args.NodeAt(5)}
		valid = valid && r.Assign.ID != nil && r.Assign.Expr != nil
	default:
		valid = false
	}
	if !valid {
		return nil
	}
	return r
}
