// Package simplify finds an existing value, or a constant, that an instruction
// can be replaced with. It never creates an instruction, and returns nil when
// it finds nothing.
//
// The identities are in the folder rules, in the notation of package rule, and words.go
// gives the meaning of their guards. The rest is for what a pattern cannot say:
// instructions with any number of operands, and searches through other forms of an expression.
//
// LLVM's inliner simplifies what it clones, so to give the same IR and the same later
// costs, this package knows just the identities that LLVM does when it has only a data layout.
package simplify

import (
	"cmp"
	"slices"

	"github.com/relit-project/relit/replay/internal/analysis/facts"
	"github.com/relit-project/relit/replay/internal/analysis/fold"
	"github.com/relit-project/relit/replay/internal/ir"
	"github.com/relit-project/relit/replay/internal/ir/match"
	"github.com/relit-project/relit/replay/internal/ir/operation"
)

// fullBudget bounds how deeply rules may ask about expressions that they make up.
const fullBudget = 3

// A search is one attempt to simplify. It is passed by value.
type search struct {
	facts.Query
	budget int8
	// keepUndef forbids choosing a value for undef, because the same operand
	// stands in several of the expressions that are being tried.
	keepUndef bool
	env       fold.Environment
}

func newSearch(l *ir.Layout, at *ir.Value) search {
	return search{Query: facts.Query{Layout: l, At: at}, budget: fullBudget}
}

// nested returns the search for a made-up expression. It may have no budget left.
func (s search) nested() search {
	s.budget--
	return s
}

func (s search) withoutUndef() search {
	s.keepUndef = true
	return s
}

// isUndef reports whether v may be taken to be any value.
func (s search) isUndef(v *ir.Value) bool { return !s.keepUndef && match.Undef(v) }

// Instr returns a simpler value that can replace an instruction.
func Instr(l *ir.Layout, instr *ir.Value) *ir.Value {
	switch instr.Op {
	case ir.OpAlloca, ir.OpStore:
		return nil
	case ir.OpLoad:
		return load(l, instr, instr.Pointer())
	case ir.OpCall:
		if callee := instr.CalledValue(); callee.Op == ir.OpFunction && callee.AsFunction().Intrinsic == "" {
			return nil
		}
	}
	if instr.Op.IsTerminator() {
		return nil
	}
	var storage [8]*ir.Value
	operands := storage[:0]
	for i := range instr.Ops {
		operands = append(operands, instr.Operand(i))
	}
	// Only an instruction in unreachable code can turn out to be itself.
	if simpler := WithOperands(l, instr, operands); simpler != instr {
		return simpler
	}
	return ir.Poison(instr.Type)
}

// WithOperands is like [Instr], as if the instruction had other operands.
func WithOperands(l *ir.Layout, instr *ir.Value, operands []*ir.Value) *ir.Value {
	return newSearch(l, instr).instr(instr, operands)
}

// BinOp simplifies two-operand arithmetic that is not at any place in a
// function. Only fast-math flags count, and frem ignores those too.
func BinOp(l *ir.Layout, op ir.Op, a, b *ir.Value, flags ir.Flags) *ir.Value {
	if op == ir.OpFRem {
		flags = 0
	}
	return newSearch(l, nil).solve(made(op, flags&ir.FastMath, a, b))
}

// FNeg simplifies a floating-point negation.
func FNeg(a *ir.Value) *ir.Value {
	if a.IsConst() {
		return fold.Neg(a)
	}
	return match.FNeg(a)
}

// CmpGivenCond is like [WithOperands] for a comparison. It takes cond to be true,
// or false if inverted, in what it works out about the comparison's own first
// operand. It is asked at the first of the given operands.
func CmpGivenCond(l *ir.Layout, cmp *ir.Value, operands []*ir.Value, cond *ir.Value, inverted bool) *ir.Value {
	s := newSearch(l, cmp)
	if operands[0].IsInstr() {
		s.At = operands[0]
	}
	s.Given = &facts.Condition{Cond: cond, Holds: !inverted, Subject: cmp.Operand(0)}
	return s.instr(cmp, operands)
}

func (s search) instr(v *ir.Value, operands []*ir.Value) *ir.Value {
	switch v.Op {
	case ir.OpFNeg:
		return FNeg(operands[0])
	case ir.OpGEP:
		return s.gep(v, operands)
	case ir.OpLoad:
		return load(s.Layout, v, operands[0])
	case ir.OpPhi:
		return s.phi(v, operands)
	case ir.OpCall:
		return s.call(v, operands[len(operands)-1], operands[:v.NumArgs()])
	case ir.OpShuffleVector:
		return s.shuffle(v, operands[0], operands[1], operands[2])
	case ir.OpInsertValue, ir.OpExtractValue, ir.OpInsertElement, ir.OpExtractElement:
		return s.element(v, operands)
	case ir.OpICmp, ir.OpFCmp, ir.OpSelect:
	case ir.OpFreeze:
		if facts.WellDefined(operands[0]) {
			return operands[0]
		}
		return nil
	default:
		if v.Op.IsCast() {
			return s.cast(v.Op, operands[0], v.Type)
		} else if !v.Op.IsBinary() {
			return nil
		}
	}
	return s.solve(like(v, operands))
}

// like returns the subject that is an instruction with other operands.
func like(v *ir.Value, operands []*ir.Value) subject {
	x := subject{Operation: operation.ID(v.Op), Pred: v.Pred, Flags: v.Flags, Type: v.Type, It: v}
	copy(x.Operands[:], operands)
	return x
}

// made returns the subject that is made-up arithmetic.
func made(op ir.Op, flags ir.Flags, a, b *ir.Value) subject {
	return subject{Operation: operation.ID(op), Flags: flags, Type: a.Type, Operands: [3]*ir.Value{a, b}}
}

// binary simplifies made-up arithmetic without flags, if it has both its operands.
func (s search) binary(op ir.Op, a, b *ir.Value) *ir.Value {
	if a == nil || b == nil {
		return nil
	}
	return s.solve(made(op, 0, a, b))
}

// turned exchanges two operands. LLVM forgets samesign when it does that.
func turned(x subject) subject {
	x.Operands[0], x.Operands[1] = x.Operands[1], x.Operands[0]
	x.Pred = x.Pred.Swapped()
	x.Flags &^= ir.SameSign
	return x
}

// solve simplifies arithmetic, a comparison or a select. It folds constants, puts a constant on the right, and applies the rules.
func (s search) solve(x subject) *ir.Value {
	op, a, b := x.Operation.Op(), x.Operands[0], x.Operands[1]
	if a.IsConst() && s.env == (fold.Environment{}) {
		if b.IsConst() {
			if folded := s.folded(&x); folded != nil || op.IsComparison() {
				return folded
			}
		} else if op.IsComparison() || x.Operation.Has(operation.Commutes) {
			x = turned(x)
		}
	}
	switch op {
	case ir.OpAnd, ir.OpOr, ir.OpXor:
		return s.apply(&logicRules, &x)
	case ir.OpICmp:
		return s.apply(&compareRules, &x)
	case ir.OpSelect:
		return s.apply(&selectRules, &x)
	case ir.OpFCmp:
		return s.apply(&floatRules, &x)
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv, ir.OpFRem:
		if special := s.specialOperand(x.Operands[:2], x.Flags); special != nil {
			return special
		}
		return s.apply(&floatRules, &x)
	}
	return s.apply(&arithmeticRules, &x)
}

// folded evaluates a subject whose first two operands are constants.
func (s search) folded(x *subject) *ir.Value {
	switch op, a, b := x.Operation.Op(), x.Operands[0], x.Operands[1]; {
	case op.IsComparison():
		return fold.CompareIn(s.Layout, s.function(), x.Pred, a, b)
	case op != ir.OpSelect && s.At != nil && a.Type.Scalar().IsFloat():
		return fold.FloatBinary(s.At, op, a, b)
	case op != ir.OpSelect:
		return fold.Binary(s.Layout, op, a, b)
	case x.Operands[2].IsConst():
		return fold.Select(a, b, x.Operands[2])
	}
	return nil
}

func (s search) function() *ir.Function {
	if s.At == nil {
		return nil
	}
	return s.At.Func()
}

// apply returns what the first fitting rule of a book makes of a subject.
func (s search) apply(b *book, x *subject) *ir.Value {
	x.KeepUndef = s.keepUndef
	if x.Operands[0] != nil {
		x.Width = width(x.Operands[0])
	}
	// An operand of a minimum or maximum may be its result, so it cannot be given another value on the way.
	s.keepUndef = s.keepUndef || x.Operation >= operation.NumOps && x.Operation.Has(operation.Picks)
	return b.First(s, x).As(x.Type)
}

func (s search) call(v, callee *ir.Value, args []*ir.Value) *ir.Value {
	f := callee.AsFunction()
	switch {
	case v.Has(ir.MustTail):
		return nil
	case callee.IsUndef() || callee.IsZero():
		return ir.Poison(v.Type)
	case f == nil || f.Intrinsic == "" || v.Type.IsVoid():
		return nil
	}
	isVariable := func(arg *ir.Value) bool { return !arg.IsConst() && arg.Op != ir.OpMetadata }
	if !slices.ContainsFunc(args, isVariable) && fold.CanFoldCall(v, f) {
		if folded := fold.Call(s.Layout, v, f, args); folded != nil {
			return folded
		}
	}
	x := like(v, args)
	x.Operation = operation.Intrinsic(f.Intrinsic)
	s.budget = fullBudget
	if op, ok := fold.ConstrainedOp(f.Intrinsic); ok {
		s.env = fold.EnvironmentOf(v)
		return s.solve(made(op, v.Flags, args[0], args[1]))
	}
	switch f.Intrinsic {
	case "experimental.constrained.fma":
		s.env = fold.EnvironmentOf(v)
		return s.specialOperand(args[:3], 0)
	case "fma", "fmuladd":
		return s.specialOperand(args, 0)
	case "experimental.constrained.ldexp":
		x.Operation = operation.Intrinsic("ldexp")
		s.env.Strict = true // whatever its arguments say
	default:
		if x.Operation.Has(operation.Spreads) && slices.ContainsFunc(args, match.Poison) {
			return ir.Poison(v.Type)
		}
	}
	if x.Operation.Has(operation.Commutes) && (match.Immediate(args[0]) || args[0].IsConst() && !x.Operation.Has(operation.Picks)) {
		x = turned(x)
	}
	// The comparisons that rules about intrinsics make up have the full budget.
	s.budget++
	return s.apply(&intrinsicRules, &x)
}

// phi returns the one input of a phi that is not ill-defined, if that can stand for the others too.
func (s search) phi(phi *ir.Value, inputs []*ir.Value) *ir.Value {
	var only, blank *ir.Value
	for _, input := range inputs {
		switch {
		case input == phi || input == only:
		case input.Op == ir.OpPoison:
			blank = cmp.Or(blank, input)
		case s.isUndef(input):
			blank = ir.Undef(phi.Type)
		case only != nil:
			return nil
		default:
			only = input
		}
	}
	if only == nil {
		return cmp.Or(blank, ir.Poison(phi.Type))
	}
	if blank == nil || dominatesPhis(only) && s.canBecome(blank, only) {
		return only
	}
	return nil
}

// canBecome reports whether a blank may be taken to be part of, or all of, another value.
func (s search) canBecome(blank, v *ir.Value) bool {
	return blank.Op == ir.OpPoison || s.isUndef(blank) && facts.NeverPoison(v)
}

func allConst(values []*ir.Value) bool {
	return !slices.ContainsFunc(values, func(v *ir.Value) bool { return !v.IsConst() })
}

func allOnes(t *ir.Type) *ir.Value { return ir.Int64(t, -1) }

func width(v *ir.Value) int { return v.Type.Scalar().Bits }
