package simplify

import (
	"github.com/relit-project/relit/replay/internal/analysis/facts"
	"github.com/relit-project/relit/replay/internal/ir"
	"github.com/relit-project/relit/replay/internal/ir/match"
	"github.com/relit-project/relit/replay/internal/ir/operation"
)

// The searches in this file restate an expression, and succeed if every part of
// the new form simplifies.

// try simplifies an operation that a rule has made up, if there is budget for it.
func (s search) try(x subject) *ir.Value {
	a, b := x.Operands[0], x.Operands[1]
	switch {
	case s.budget == 0 || b != nil && a.Type != b.Type:
		return nil
	case b == nil:
		return s.cast(x.Operation.Op(), a, x.Type)
	case x.Operation.Op() == ir.OpICmp:
		x.Type = a.Type.WithScalar(a.Type.Context.I1)
	default:
		x.Type = a.Type
	}
	return s.nested().solve(x)
}

// regroup lets one operand of an associative operation merge with a member of
// the other, which is the same operation. The adjacent members are tried first.
func (s search) regroup(x subject) *ir.Value {
	op := x.Operation.Op()
	for _, choice := range [...]struct{ group, member int }{{0, 1}, {1, 0}, {0, 0}, {1, 1}} {
		group, i := x.Operands[choice.group], choice.member
		if !group.Is(op) || s.budget == 0 {
			continue
		}
		members := [2]*ir.Value{group.Operand(0), group.Operand(1)}
		var pair [2]*ir.Value
		pair[1-i], pair[i] = members[i], x.Operands[1-choice.group]
		members[i] = s.nested().binary(op, pair[0], pair[1])
		if members[i] == group.Operand(i) {
			return group
		}
		if whole := s.nested().binary(op, members[0], members[1]); whole != nil {
			return whole
		}
	}
	return nil
}

// distribute tries "(x inner y) op z" as "(x op z) inner (y op z)".
func (s search) distribute(op ir.Op, group, z *ir.Value) *ir.Value {
	if s.budget == 0 {
		return nil
	}
	s = s.nested()
	x, y := group.Operand(0), group.Operand(1)
	left := s.withoutUndef().binary(op, x, z)
	if left == nil {
		return nil
	}
	right := s.withoutUndef().binary(op, y, z)
	if right != nil && match.Partner(x, y, left) == right {
		return group
	}
	return s.binary(group.Op, left, right)
}

// choosing returns a subject without its flags, and which operand is the first with
// an opcode. A comparison is turned so that this is its first.
func choosing(x subject, op ir.Op) (_ subject, i int) {
	x.Flags &= ir.SameSign
	switch {
	case x.Operands[0].Op == op:
		return x, 0
	case x.Operation.Op().IsComparison():
		return turned(x), 0
	}
	return x, 1
}

func with(x subject, i int, operand *ir.Value) subject {
	x.Operands[i] = operand
	return x
}

// computes reports whether an instruction is the very operation that a subject stands for.
func computes(v *ir.Value, x subject) bool {
	op, a, b := x.Operation.Op(), x.Operands[0], x.Operands[1]
	if op.IsComparison() {
		return match.AnyCmp(v).SameAs(match.Cmp{Pred: x.Pred, A: a, B: b})
	}
	return v.Flags&^ir.FastMath == 0 && (match.Is(v, op, a, b) || x.Operation.Has(operation.Commutes) && match.Is(v, op, b, a))
}

// eachArm moves an operation into the arms of a select, and sees whether that leaves a choice to make.
func (s search) eachArm(x subject) *ir.Value {
	if s.budget == 0 {
		return nil
	}
	s = s.nested()
	x, i := choosing(x, ir.OpSelect)
	cond, first, second := match.Arms(x.Operands[i])
	if x.Operation.Op().IsComparison() {
		return s.compareArms(cond, with(x, i, first), with(x, i, second))
	}
	ifTrue, ifFalse := s.solve(with(x, i, first)), s.solve(with(x, i, second))
	switch {
	case ifTrue == ifFalse || s.isUndef(ifTrue):
		return ifFalse
	case ifTrue == first && ifFalse == second:
		return x.Operands[i]
	case s.isUndef(ifFalse), ifFalse == nil && computes(ifTrue, with(x, i, second)):
		return ifTrue
	case ifTrue == nil && computes(ifFalse, with(x, i, first)):
		return ifFalse
	}
	return nil
}

// compareArms simplifies "cond ? first : second" for two comparisons, in each of which cond is known.
func (s search) compareArms(cond *ir.Value, first, second subject) *ir.Value {
	var results [2]*ir.Value
	for i, arm := range [...]subject{first, second} {
		results[i] = s.solve(arm)
		if results[i] == cond || results[i] == nil && computes(cond, arm) {
			results[i] = ir.Bool(cond.Type, i == 0)
		}
		if results[i] == nil {
			return nil
		}
	}
	ifTrue, ifFalse := results[0], results[1]
	var joined *ir.Value
	switch {
	case ifTrue == ifFalse:
		return ifTrue
	case cond.Type != first.Type:
	case match.Zero(ifTrue) && match.One(ifFalse):
		joined = s.binary(ir.OpXor, cond, allOnes(cond.Type))
	case match.Zero(ifFalse) && facts.ImpliesPoison(ifTrue, cond):
		joined = s.binary(ir.OpAnd, cond, ifTrue)
	case match.One(ifTrue) && facts.ImpliesPoison(ifFalse, cond):
		joined = s.binary(ir.OpOr, cond, ifFalse)
	}
	return joined
}

// dominatesPhis reports whether v is available in every block, which is all that can be told without dominators.
func dominatesPhis(v *ir.Value) bool {
	return !v.IsInstr() || v.Block != nil && v.Block.IsEntry() && !v.Op.IsTerminator()
}

// eachInput returns the one result that an operation has for each input of a phi operand.
func (s search) eachInput(x subject) (common *ir.Value) {
	x, i := choosing(x, ir.OpPhi)
	phi := x.Operands[i]
	if s.budget == 0 || !dominatesPhis(x.Operands[1-i]) {
		return nil
	}
	for edge, input := range phi.Operands() {
		if input == phi {
			continue
		}
		s.At = phi.PhiBlocks()[edge].Last()
		result := s.nested().solve(with(x, i, input))
		if result == nil || common != nil && result != common {
			return nil
		}
		common = result
	}
	return common
}
