package cost

import (
	"cmp"

	"github.com/relit-project/relit/replay/internal/analysis/fold"
	"github.com/relit-project/relit/replay/internal/analysis/simplify"
	"github.com/relit-project/relit/replay/internal/ir"
	"github.com/relit-project/relit/replay/internal/num/apint"
)

// evaluate works out what is left of an instruction, given what is known of its
// operands. If it vanishes, result is what later instructions may take it for, or nil.
func (w *walker) evaluate(v *ir.Value) (result *ir.Value, vanishes bool) {
	switch op := v.Op; {
	case op.IsBinary() || op == ir.OpFNeg:
		simpler := w.evaluateArithmetic(v)
		if simpler != nil && !simpler.IsConst() {
			return nil, true
		}
		result = simpler
	case op.IsComparison():
		result = w.evaluateCompare(v)
	case op == ir.OpPhi:
		result = agreedBy(w, v, w.constant)
	case op == ir.OpSelect:
		result = w.evaluateSelect(v)
	case op == ir.OpExtractValue:
		// This alone looks into a value of the caller's that is no constant.
		if aggregate := w.of(v.Operand(0)).folded; aggregate != nil {
			result = simplify.WithOperands(w.model.layout, v, []*ir.Value{aggregate})
		}
	case op.IsCast(), op == ir.OpInsertValue, op == ir.OpGEP && !w.model.KeepConstantGEPs:
		result = w.foldConstants(v)
	}
	return result, result != nil
}

// constantOperands returns the first n operands of v if all become constants.
func (w *walker) constantOperands(v *ir.Value, n int) (operands []*ir.Value, ok bool) {
	w.operands = w.operands[:0]
	for i := range n {
		c := w.constant(v.Operand(i))
		if c == nil {
			return nil, false
		}
		w.operands = append(w.operands, c)
	}
	return w.operands, true
}

func (w *walker) foldConstants(v *ir.Value) *ir.Value {
	if operands, ok := w.constantOperands(v, len(v.Ops)); ok {
		return fold.WithOperands(w.model.layout, v, operands)
	}
	return nil
}

// agreedBy returns a property that the values on all of a phi's live edges share, or zero.
func agreedBy[T comparable](w *walker, phi *ir.Value, property func(*ir.Value) T) (agreed T) {
	var none T
	for i, from := range phi.PhiBlocks() {
		if incoming := phi.Operand(i); incoming != phi && w.isLiveEdge(from, phi.Block) {
			own := property(incoming)
			if own == none || agreed != none && own != agreed {
				return none
			}
			agreed = own
		}
	}
	return agreed
}

// chosenBy returns the arm that a select is known to take, or nil.
func (w *walker) chosenBy(v *ir.Value) *ir.Value {
	switch cond := w.folded(v.Operand(0)); {
	case cond == nil:
	case cond.IsZero():
		return v.Operand(2)
	case cond == ir.Bool(cond.Type, true):
		return v.Operand(1)
	}
	return nil
}

func (w *walker) evaluateSelect(v *ir.Value) *ir.Value {
	switch chosen, ifTrue := w.chosenBy(v), w.constant(v.Operand(1)); {
	case chosen != nil && chosen.IsConst():
		return chosen
	case chosen != nil:
		return nil // LLVM does not ask what that arm has become
	case w.folded(v.Operand(0)) != nil:
		return w.foldConstants(v)
	case ifTrue == w.constant(v.Operand(2)):
		return ifTrue
	}
	return nil
}

// relatedOffsets returns the offsets of the two operands of v if they share a base.
func (w *walker) relatedOffsets(v *ir.Value) (left, right *ir.Value, related bool) {
	a, b := w.of(v.Operand(0)).address, w.of(v.Operand(1)).address
	if a.base == nil || a.base != b.base {
		return nil, nil, false
	}
	width := w.model.layout.IndexBits(a.base.Type)
	t := v.Type.Context.Int(width)
	return ir.Int(t, apint.NewSigned(width, a.offset)), ir.Int(t, apint.NewSigned(width, b.offset)), true
}

func (w *walker) evaluateArithmetic(v *ir.Value) *ir.Value {
	first := w.substitute(v.Operand(0))
	if v.Op == ir.OpFNeg {
		return simplify.FNeg(first)
	}
	if v.Op == ir.OpSub {
		if left, right, related := w.relatedOffsets(v); related {
			w.pointerDifferences++
			return ir.Int(v.Type, left.Int().Sub(right.Int()).SExt(v.Type.Scalar().Bits))
		}
	}
	return simplify.BinOp(w.model.layout, v.Op, first, w.substitute(v.Operand(1)), v.Flags&ir.FastMath)
}

func (w *walker) evaluateCompare(v *ir.Value) *ir.Value {
	if result := cmp.Or(w.foldConstants(v), w.endsRecursion(v)); result != nil || v.Op == ir.OpFCmp {
		return result
	}
	if left, right, related := w.relatedOffsets(v); related {
		w.pointerCompares++
		return ir.Bool(v.Type, !fold.Compare(w.model.layout, v.Pred, left, right).IsZero())
	}
	if isWithNull(v) && v.Pred.IsEquality() && w.isNonNull(v.Operand(0)) {
		return ir.Bool(v.Type, v.Pred == ir.NE)
	}
	return nil
}

func isWithNull(compare *ir.Value) bool {
	right := compare.Operand(1)
	return right.Op == ir.OpConstZero && right.Type.IsPointer()
}

func (w *walker) isNonNull(pointer *ir.Value) bool {
	return w.of(pointer).slot != 0 || pointer.Op == ir.OpParam && w.call.ArgAttr(int(pointer.ID), ir.AttrNonNull) != nil
}

// endsRecursion handles a function that calls itself under a test of a parameter. If the
// new argument is sure to fail that test, it returns the test's result: the recursion is
// then only one level deep.
func (w *walker) endsRecursion(test *ir.Value) *ir.Value {
	param, limit := test.Operand(0), test.Operand(1)
	if w.call.Func() != w.callee || param.Op != ir.OpParam || !limit.IsConst() {
		return nil
	}
	arg := w.call.Operand(int(param.ID))
	held, guards := outcomeOnEntering(w.call.Block, test)
	if !guards || arg == param {
		return nil
	}
	if next := simplify.CmpGivenCond(w.model.layout, test, []*ir.Value{arg, limit}, test, !held); next == ir.Bool(test.Type, !held) {
		return next
	}
	return nil
}

// outcomeOnEntering returns how a test came out, if a branch on it is the only way into a block.
func outcomeOnEntering(b *ir.Block, test *ir.Value) (held, guards bool) {
	pred := b.SinglePred()
	if pred == nil || !pred.Last().IsCondBr() || pred.Last().Operand(0) != test {
		return false, false
	}
	return pred.Last().Succ(0) == b, true
}
