package regex

import "slices"

type instOp uint8

const (
	instByte      instOp = iota // consumes a or b
	instSet                     // consumes a byte of set
	instFork                    // goes on to the next instruction, or else to target
	instJump                    // goes to target
	instAssert                  // needs the boundary arg
	instMark                    // records the position in slot arg
	instBackRef                 // matches group arg and goes to target; an automaton runs on into a copy of the group
	instLoopStart               // starts the first pass of the loop at depth arg
	instLoopEnd                 // goes back to target, or else on
	instMatch
)

type inst struct {
	op          instOp
	a, b        byte
	arg, target int32
	set         *byteSet
}

func (in *inst) consumes(c byte) bool {
	return in.op == instByte && (c == in.a || c == in.b) || in.op == instSet && in.set[c]
}

// A program is a nondeterministic automaton. It starts at its first instruction,
// and its last is instMatch.
type program struct {
	insts     []inst
	loopDepth int
}

func (p *program) matchPC() int32 { return int32(len(p.insts) - 1) }

type compiler struct {
	program
	fold, backward bool
	depth          int32
	// groups holds the terms of each group so far, if there are back-references.
	groups [][]term
}

// compile returns a program for terms, in the memory of scratch if there is room.
func (m *Matcher) compile(scratch []inst, terms []term) program {
	c := compiler{fold: m.fold}
	c.insts = slices.Grow(scratch[:0], 32)
	if m.traits&hasBackRef != 0 {
		m.groups = append(m.groups[:0], make([][]term, len(m.marks)/2)...)
		c.groups = m.groups
	}
	c.sequence(terms)
	c.emit(inst{op: instMatch})
	return c.program
}

// compileWhole returns a program for the pattern, which is valid until the next call.
func (m *Matcher) compileWhole() program {
	p := m.compile(m.insts, m.terms)
	m.insts = p.insts
	return p
}

// compileBackward returns a program that reads the terms from right to left, and
// for each term the instruction that is reached once those after it have matched.
func (m *Matcher) compileBackward(terms []term) (p program, entries []int32) {
	c := compiler{fold: m.fold, backward: true}
	entries = make([]int32, len(terms))
	for i := range slices.Backward(terms) {
		// No loop leads back to this instruction, as one may to a term's first.
		entries[i] = c.emit(inst{op: instJump, target: c.here() + 1})
		c.term(&terms[i])
	}
	c.emit(inst{op: instMatch})
	return c.program, entries
}

func (c *compiler) here() int32 { return int32(len(c.insts)) }

func (c *compiler) emit(in inst) int32 {
	c.insts = append(c.insts, in)
	return c.here() - 1
}

// land points the instructions at the next one to be emitted.
func (c *compiler) land(pcs ...int32) {
	for _, pc := range pcs {
		c.insts[pc].target = c.here()
	}
}

// nth returns the index to read at step i of n.
func (c *compiler) nth(i, n int) int {
	if c.backward {
		return n - 1 - i
	}
	return i
}

func (c *compiler) sequence(terms []term) {
	for i := range terms {
		t := &terms[c.nth(i, len(terms))]
		c.term(t)
		if c.groups != nil && t.op == opMark && t.arg%2 == 1 {
			open := i
			for terms[open].op != opMark || terms[open].arg != t.arg-1 {
				open--
			}
			c.groups[t.arg/2] = terms[open+1 : i]
		}
	}
}

func (c *compiler) term(t *term) {
	switch t.op {
	case opLiteral:
		for i := range len(t.text) {
			a := t.text[c.nth(i, len(t.text))]
			b := a
			if c.fold && isLetter(a) {
				b ^= caseBit
			}
			c.emit(inst{op: instByte, a: a, b: b})
		}
	case opRun:
		c.run(t)
	case opAssert:
		c.emit(inst{op: instAssert, arg: t.arg})
	case opMark:
		c.emit(inst{op: instMark, arg: t.arg})
	case opBackRef:
		ref := c.emit(inst{op: instBackRef, arg: t.arg})
		c.sequence(c.groups[t.arg])
		c.land(ref)
	case opChoice:
		last := len(t.sub.branches) - 1
		var exits []int32
		for _, branch := range t.sub.branches[:last] {
			fork := c.emit(inst{op: instFork})
			c.sequence(branch)
			exits = append(exits, c.emit(inst{op: instJump}))
			c.land(fork)
		}
		c.sequence(t.sub.branches[last])
		c.land(exits...)
	case opPlus:
		c.loop(func() { c.sequence(t.sub.branches[0]) })
	}
}

func (c *compiler) run(t *term) {
	one := func() { c.emit(inst{op: instSet, set: t.set}) }
	var skips []int32
	copies := t.max
	if t.max == unbounded {
		copies = max(t.min, 1)
	}
	for i := range copies {
		if i >= t.min {
			skips = append(skips, c.emit(inst{op: instFork}))
		}
		if t.max == unbounded && i == copies-1 {
			c.loop(one)
		} else {
			one()
		}
	}
	if t.min == 0 {
		c.emit(inst{op: instJump, target: c.here() + 1}) // a state that only a byte leads to
	}
	c.land(skips...)
}

func (c *compiler) loop(body func()) {
	depth := c.depth
	c.depth++
	c.loopDepth = max(c.loopDepth, int(c.depth))
	start := c.emit(inst{op: instLoopStart, arg: depth})
	body()
	c.emit(inst{op: instLoopEnd, arg: depth, target: start + 1})
	c.depth--
}

// A thread is a place in a program, and where in the text it set out from.
type thread struct {
	pc     int32
	origin int
}

// A closure is the set of instructions that some threads reach without consuming
// a byte. The first thread to reach an instruction owns it.
type closure struct {
	program
	threads []thread
	index   []int32 // into threads, by pc; entries that do not point back are stale
	pending []int32
}

func newClosure(p program) *closure {
	return &closure{program: p, index: make([]int32, len(p.insts)), threads: make([]thread, 0, 8)}
}

func (c *closure) owner(pc int32) (thread, bool) {
	if i := int(c.index[pc]); i < len(c.threads) && c.threads[i].pc == pc {
		return c.threads[i], true
	}
	return thread{}, false
}

// expand makes c the closure of seeds at a position with the boundary b.
func (c *closure) expand(seeds []thread, b boundary) {
	c.threads = c.threads[:0]
	for _, seed := range seeds {
		pending := append(c.pending[:0], seed.pc)
		for len(pending) > 0 {
			pc := pending[len(pending)-1]
			pending = pending[:len(pending)-1]
			if _, seen := c.owner(pc); seen {
				continue
			}
			c.index[pc] = int32(len(c.threads))
			c.threads = append(c.threads, thread{pc, seed.origin})
			switch in := &c.insts[pc]; in.op {
			case instFork, instLoopEnd:
				pending = append(pending, in.target, pc+1)
			case instJump:
				pending = append(pending, in.target)
			case instMark, instBackRef, instLoopStart:
				pending = append(pending, pc+1)
			case instAssert:
				if b&in.arg != 0 {
					pending = append(pending, pc+1)
				}
			}
		}
		c.pending = pending
	}
}

// advance appends the threads that survive the byte next, in the same order.
func (c *closure) advance(survivors []thread, next byte) []thread {
	for _, t := range c.threads {
		if c.insts[t.pc].consumes(next) {
			survivors = append(survivors, thread{t.pc + 1, t.origin})
		}
	}
	return survivors
}
