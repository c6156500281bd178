package irparse

import (
	"sync"

	"github.com/relit-project/relit/replay/internal/ir"
)

var opcodes = sync.OnceValue(func() map[string]ir.Op {
	ops := make(map[string]ir.Op, ir.OpParam)
	for op := ir.OpRet; op < ir.OpParam; op++ {
		ops[op.String()] = op
	}
	ops["tail"], ops["musttail"], ops["notail"] = ir.OpCall, ir.OpCall, ir.OpCall
	return ops
})

// instruction reads from an opcode up to the attachments. After an error the
// result may be nil or incomplete.
func (p *parser) instruction() *ir.Value {
	word, start := p.text, p.start
	op := opcodes()[word]
	if p.tok != tWord || op == ir.OpInvalid {
		p.fail("expected instruction opcode")
		return nil
	}
	p.advance()
	switch {
	case op.IsCall():
		return p.call(op, word)
	case op.IsTerminator():
		return p.terminator(op)
	case op.IsEHPad():
		return p.pad(op)
	case op >= ir.OpAlloca && op <= ir.OpAtomicRMW && op != ir.OpGEP:
		return p.memoryInstruction(op, start)
	}
	flags := p.operatorFlags()
	v := p.operation(op)
	if op == ir.OpPhi && p.tok == ',' {
		flags = 0 // LLVM's reader loses the flags of a phi that has attachments
	}
	if v != nil {
		v.Flags = flags
	} else {
		p.failAt(start, "invalid operands for %s", op)
	}
	return v
}

func (p *parser) operatorFlags() (flags ir.Flags) {
	for p.tok == tWord {
		var more ir.Flags
		// A type nearly always comes next, so rule those out cheaply.
		if word := p.text; word != "ptr" && len(word) > 2 && word[1] > '9' {
			for _, flag := range ir.OperatorFlags {
				if flag.Word == word {
					more = flag.Flags
				}
			}
		}
		if more == 0 {
			break
		}
		flags |= more
		p.advance()
	}
	return flags
}

// continues reads a comma that is followed by another operand or clause. It
// leaves a comma that starts the attachments.
func (p *parser) continues() bool {
	if p.tok != ',' {
		return false
	}
	comma := p.start
	if next := p.span(p.next, blankChar); next < len(p.src) && p.src[next] == '!' {
		return false
	}
	p.advance()
	if p.tok == tMeta { // a comment stood between them
		p.seek(comma)
		return false
	}
	return true
}

// operandList reads "type value, ...". The next call reuses the slice.
func (p *parser) operandList() []*ir.Value {
	p.operands = append(p.operands[:0], p.typedValue())
	for p.continues() {
		p.operands = append(p.operands, p.typedValue())
	}
	return p.operands
}

// operation reads an instruction that only computes a value. It returns nil if
// the operands do not suit it.
func (p *parser) operation(op ir.Op) *ir.Value {
	start := p.start
	switch {
	case op == ir.OpGEP:
		source := p.valueType()
		p.expect(',', "after getelementptr's type")
		operands := p.operandList()
		p.checkGEP(source, operands, start)
		v := p.arena.NewInstr(op, ir.GEPResultType(operands), operands...)
		v.SetElemType(source)
		return v
	case op.IsCast():
		from := p.typedValue()
		p.expectWord("to", "after cast value")
		to := p.valueType()
		p.checkCast(op, from.Type, to, start)
		return p.arena.NewInstr(op, to, from)
	case op.IsBinary() || op.IsComparison():
		return p.binary(op)
	case op == ir.OpPhi:
		return p.phi()
	case op == ir.OpExtractValue || op == ir.OpInsertValue:
		return p.aggregateAccess(op)
	case op == ir.OpVAArg:
		list := p.typedValue()
		p.expect(',', "after vaarg operand")
		return p.arena.NewInstr(op, p.valueType(), list)
	}
	v := p.typed(op, p.operandList()...)
	if v != nil && op == ir.OpShuffleVector {
		v.SetOperand(2, withPoisonLanes(v.Operand(2)))
	}
	return v
}

// withPoisonLanes returns a shuffle mask with poison in place of undef.
func withPoisonLanes(mask *ir.Value) *ir.Value {
	if mask.IsUndef() {
		return ir.Poison(mask.Type)
	}
	var lanes []*ir.Value
	for _, lane := range mask.Operands() {
		lanes = append(lanes, lane)
		if lane.IsUndef() {
			lanes[len(lanes)-1] = ir.Poison(lane.Type)
		}
	}
	if lanes == nil {
		return mask
	}
	return ir.Aggregate(mask.Type, lanes)
}

func (p *parser) typed(op ir.Op, operands ...*ir.Value) *ir.Value {
	if t := resultType(op, operands); t != nil {
		return p.arena.NewInstr(op, t, operands...)
	}
	return nil
}

func (p *parser) binary(op ir.Op) *ir.Value {
	var pred ir.Pred
	if !op.IsBinary() {
		names := ir.PredNames[:ir.EQ]
		if op == ir.OpICmp {
			pred, names = ir.EQ, ir.PredNames[ir.EQ:]
		}
		i := p.acceptOneOf(names)
		if i < 0 {
			p.fail("expected %s predicate (e.g. '%s')", op, names[1])
		}
		pred += ir.Pred(i)
	}
	left := p.typedValue()
	p.expect(',', "after the first operand")
	v := p.typed(op, left, p.value(left.Type))
	if v != nil {
		v.Pred = pred
	}
	return v
}

func (p *parser) phi() *ir.Value {
	t := p.valueType()
	values, blocks := p.operands[:0], make([]*ir.Block, 0, 2)
	for more := p.tok == '['; more; more = p.continues() {
		p.expect('[', "in phi value list")
		values = append(values, p.value(t))
		p.expect(',', "in phi value list")
		blocks = append(blocks, p.value(p.ctx.Label).AsBlock())
		p.expect(']', "in phi value list")
	}
	p.operands = values
	if !t.IsSized() {
		return nil
	}
	v := p.arena.NewInstr(ir.OpPhi, t, values...)
	v.SetPhiBlocks(blocks)
	return v
}

func (p *parser) aggregateAccess(op ir.Op) *ir.Value {
	operands := []*ir.Value{p.typedValue()}
	if op == ir.OpInsertValue {
		p.expect(',', "after insertvalue operand")
		operands = append(operands, p.typedValue())
	}
	var indices []uint32
	for p.continues() {
		indices = append(indices, uint32(p.unsigned(32)))
	}
	t := indexedType(operands[0].Type, indices)
	if t == nil || indices == nil || op == ir.OpInsertValue && t != operands[1].Type {
		return nil
	}
	if op == ir.OpInsertValue {
		t = operands[0].Type
	}
	v := p.arena.NewInstr(op, t, operands...)
	v.SetIndices(indices)
	return v
}
