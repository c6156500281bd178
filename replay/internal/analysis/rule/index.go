package rule

import (
	"cmp"
	"math/bits"
	"strings"
	"sync/atomic"

	"github.com/relit-project/relit/replay/internal/ir"
	"github.com/relit-project/relit/replay/internal/ir/operation"
)

// A page holds up to 64 of an operation's rules. Each of its masks has a bit for
// each rule, which is set if that may match a subject with some feature.
type page struct {
	byShape    [8]uint64
	byPred     [ir.SLE + 1]uint64
	byOperand  [3][numKinds]uint64
	anyPred    uint64
	anyOperand [3]uint64
	entries    []entry
	next       *page
}

// An entry is a rule, for the subject as it is or turned round.
type entry struct {
	flags flagTest
	turn  turn
	// compiled is nil until the rule is first a candidate.
	compiled atomic.Pointer[compiled]
	text     string
}

type turn uint8

const (
	inOrder turn = iota
	exchanged
	armsExchanged
	noTurn
)

// positions says which of the subject's operands each of a pattern's stands for.
var positions = [...][3]uint8{inOrder: {0, 1, 2}, exchanged: {1, 0, 2}, armsExchanged: {0, 2, 1}}

// The kind of an operand is its opcode, or OpInvalid if it is missing.
// As second operands, integers of 2 to 64 bits have kinds of their own.
const (
	allOnesKind = operation.NumOps + iota
	zeroKind
	oneKind
	otherKind
	numKinds
)

// The features of a subject's shape.
const (
	hasFlags = 1 << iota
	repeatsOperand
	startsWithBool
)

// open returns the first page of the rules for a subject, with its candidates, or nil if there are none.
func (b *book) open(text string, s *Subject) (p *page, candidates uint64) {
	p = b.chapters[s.Operation].Load()
	if p == nil {
		b.once.Do(func() { b.lines = split(text) })
		p = chapter(b.lines, s.Operation)
		b.chapters[s.Operation].Store(p)
	}
	if p == &blank {
		return nil, 0
	}
	candidates = p.candidates(s)
	if candidates == 0 && p.next == nil {
		return nil, 0
	}
	return p, candidates
}

// blank is the chapter of each operation that has no rules.
var blank page

func kindOf(v *ir.Value) operation.ID {
	if v == nil {
		return 0
	}
	return operation.ID(v.Op)
}

func (p *page) candidates(s *Subject) uint64 {
	a, b := s.Operands[0], s.Operands[1]
	shape := 0
	if s.Flags != 0 {
		shape |= hasFlags
	}
	if a == b {
		shape |= repeatsOperand
	}
	if a != nil && a.Type.Scalar().Bits == 1 {
		shape |= startsWithBool
	}
	second := kindOf(b)
	if second == operation.ID(ir.OpConstInt) && b.Type.Bits > 1 && b.Type.Bits <= 64 {
		second = otherKind
		if n := b.Int().Int64(); n >= -1 && n <= 1 {
			second = operation.ID(int64(zeroKind) + n)
		}
	}
	return p.byShape[shape] & (p.anyPred | p.byPred[s.Pred]) & (p.anyOperand[0] | p.byOperand[0][kindOf(a)]) &
		(p.anyOperand[1] | p.byOperand[1][second]) & (p.anyOperand[2] | p.byOperand[2][kindOf(s.Operands[2])])
}

// chapter indexes the rules for an operation.
func chapter(lines []line, id operation.ID) *page {
	var first, last *page
	name := id.String()
	for _, l := range lines {
		if id.Op().IsComparison() || strings.Contains(l.start, name) || strings.Contains(l.start, ":") {
			for text := range l.choices {
				last = last.addRule(text, id)
				first = cmp.Or(first, last)
			}
		}
	}
	return cmp.Or(first, &blank)
}

// addRule adds the entries of a rule, if it is about an operation. It returns the last page.
func (p *page) addRule(text string, id operation.ID) *page {
	word, _ := cutWord(text[1:])
	h := headOf(word)
	if !h.ops.has(id) {
		return p
	}
	var storage [3]Node
	n := outline(text, &storage)
	p = p.add(text, inOrder, h, n)
	choosesByComparison := id.Op() == ir.OpSelect && len(n.Operands) == 3 && n.Operands[0].IsList && headOf(n.Operands[0].Word).preds != 0
	switch {
	case (id.Op().IsComparison() || id.Op() == ir.OpPhi || id.Has(operation.Commutes)) && h.mayTurn(n):
		return p.add(text, exchanged, h, n)
	case choosesByComparison && !n.Ordered:
		return p.add(text, armsExchanged, h, n)
	}
	return p
}

// add puts an entry on a page or, if that is full or nil, on a new one, which it returns.
func (p *page) add(text string, turn turn, h *head, n Node) *page {
	if p == nil {
		p = &page{}
	} else if len(p.entries) == 64 {
		p.next = &page{}
		p = p.next
	}
	bit := uint64(1) << len(p.entries)
	p.entries = append(p.entries, entry{flags: h.flagTest, turn: turn, text: text})
	for i, position := range positions[turn] {
		kinds := kindsOf(n.Operands, i)
		if kinds == (opSet{}) {
			p.anyOperand[position] |= bit
		}
		for word, rest := range kinds {
			for ; rest != 0; rest &= rest - 1 {
				p.byOperand[position][64*word+bits.TrailingZeros64(rest)] |= bit
			}
		}
	}
	preds := h.preds
	if preds == 0 {
		p.anyPred |= bit
	} else if !strings.Contains(text, "=>") {
		preds = h.holds | h.fails
	}
	for ; preds != 0; preds &= preds - 1 {
		pred := ir.Pred(bits.TrailingZeros32(uint32(preds)))
		if turn == exchanged {
			pred = pred.Swapped()
		}
		p.byPred[pred] |= bit
	}
	needs := shapeOf(h, n.Operands)
	for shape := range p.byShape {
		if shape&needs == needs {
			p.byShape[shape] |= bit
		}
	}
	return p
}

// shapeOf returns the features that a pattern needs.
func shapeOf(h *head, operands []Node) (shape int) {
	if !h.allow(0) {
		shape |= hasFlags
	}
	if len(operands) > 0 && isBool(operands[0].Word) {
		shape |= startsWithBool
	}
	if len(operands) > 1 && operands[0].Word == operands[1].Word && isVariable(operands[0].Word) {
		shape |= repeatsOperand
	}
	return shape
}

// kindsOf returns the kinds that operand i may be of, or none if it may be anything.
func kindsOf(operands []Node, i int) (kinds opSet) {
	switch {
	case i < len(operands) && (operands[i].Word == "!C" || operands[i].Word == "!#const"):
		return opSet{^uint64(0), 1<<(operation.NumOps-64) - 1}
	case i >= len(operands) || !operands[i].IsList && !isConstant(operands[i]):
		return kinds
	case operands[i].IsList:
		ops := headOf(operands[i].Word).ops
		kinds = opSet{ops[0], ops[1] & (1<<(operation.NumOps-64) - 1)}
		if kinds != ops {
			kinds.add(operation.ID(ir.OpCall))
		}
		return kinds
	}
	for word := range strings.SplitSeq(operands[i].Word, "|") {
		first, last := operation.ID(ir.OpConstInt), numKinds-1
		switch strings.TrimSuffix(word, "!") {
		case "#const", "#plain":
			first = 1
		case "undef", "poison":
			first, last = operation.ID(ir.OpUndef), operation.ID(ir.OpConstAggregate)
		case "0", "1", "-1":
			last = operation.NumOps - 1
			kinds.add(allOnesKind + operation.ID(strings.Index("-01", word[:1])))
		}
		for kind := first; kind <= last; kind++ {
			kinds.add(kind)
		}
	}
	return kinds
}
