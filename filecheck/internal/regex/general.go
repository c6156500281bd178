package regex

import (
	"slices"
	"strings"
)

// findGeneral returns the first match at or after from of any pattern without
// back-references. Its time is at worst the text's length times the pattern's size.
func (m *Matcher) findGeneral(from int) (start, end int) {
	start, end = m.locate(newDFA(m.compileWhole(), true), from)
	if start >= 0 && len(m.marks) > 0 {
		m.divide(start, end)
	}
	return start, end
}

// locate returns the leftmost-longest match of the program behind d. The
// automaton finds the line, and a simulation that tracks origins does the rest.
//
// Like LLVM, it takes a position where every thread is back among the starting
// states for one where no match is under way. So (a*|b)c finds only the c of "bc".
func (m *Matcher) locate(d *dfa, from int) (start, end int) {
	firstEnd := m.appendEnds(nil, d, from)
	if len(firstEnd) == 0 {
		return -1, -1
	}
	if m.traits&spansLines == 0 {
		from += strings.LastIndexByte(m.text[from:firstEnd[0]], '\n') + 1
	}
	start, end = -1, -1
	c, fresh := d.closure, newClosure(d.closure.program)
	fresh.expand([]thread{{}}, 0)
	isUnderWay := func(t thread) bool { _, isFresh := fresh.owner(t.pc); return !isFresh }
	var threads []thread // by origin, so that the leftmost owns an instruction
	for pos := from; pos <= len(m.text); pos++ {
		if start < 0 {
			if !slices.ContainsFunc(threads, isUnderWay) {
				threads = threads[:0]
			}
			threads = append(threads, thread{origin: pos})
		}
		c.expand(threads, boundaryAt(m.text, pos))
		if t, ok := c.owner(c.matchPC()); ok {
			start, end = t.origin, pos
		}
		threads = c.advance(threads[:0], byteAt(m.text, pos))
		if start >= 0 {
			threads = slices.DeleteFunc(threads, func(t thread) bool { return t.origin > start })
		}
		if !m.spend(len(c.threads)) {
			return -1, -1
		}
		if start >= 0 && len(threads) == 0 {
			break
		}
	}
	return start, end
}

// divide shares the match text[start:end] among the terms and sets the marks.
// Each term takes the longest text after which the others can still reach end.
func (m *Matcher) divide(start, end int) {
	viable := m.viableEnds(start, end)
	pos := start
	var ends []int
	for i := 0; i < len(m.terms) && m.err == nil; i++ {
		t := &m.terms[i]
		switch {
		case t.op == opMark:
			m.best[t.arg] = pos
		case t.min == t.max:
			pos += t.min
		case t.op == opRun:
			pos = m.scan(t.set, pos, min(end, pos+t.max))
			for !viable[i].has(end - pos) {
				pos--
			}
		default:
			ends = m.appendEnds(ends[:0], m.dfaFor(t), pos)
			for _, e := range ends {
				if e <= end && viable[i].has(end-e) {
					pos = e
				}
			}
		}
	}
}

// viableEnds returns a set for each term of varying width. It has n if the
// terms after it match exactly the n bytes before end.
func (m *Matcher) viableEnds(start, end int) []bitSet {
	p, entries := m.compileBackward(m.terms)
	viable := make([]bitSet, len(m.terms))
	c := newClosure(p)
	threads := []thread{{}}
	for pos := end; pos >= start && m.spend(len(c.threads)+len(entries)); pos-- {
		c.expand(threads, boundaryAt(m.text, pos))
		for i, pc := range entries {
			if _, ok := c.owner(pc); ok && m.terms[i].min != m.terms[i].max {
				viable[i].add(end - pos)
			}
		}
		threads = c.advance(threads[:0], byteAt(m.text, pos-1))
	}
	return viable
}

type bitSet []uint64

func (s bitSet) has(n int) bool { return n/64 < len(s) && s[n/64]>>(n%64)&1 != 0 }

func (s *bitSet) add(n int) {
	for len(*s) <= n/64 {
		*s = append(*s, 0)
	}
	(*s)[n/64] |= 1 << (n % 64)
}
