package regex

import (
	"context"
	"slices"
	"unsafe"
)

// A Matcher holds one pattern at a time, and the memory that searches reuse.
// It is not safe for concurrent use.
//
// Call Reset, add the pattern's parts from left to right, and then call Find.
type Matcher struct {
	ctx  context.Context
	fold bool

	terms  []term
	traits traits
	// joined holds literals that were made of several parts. The last term is at
	// its end if joinedFrom is not negative.
	joined     []byte
	joinedFrom int
	inGroup    bool
	hasRegex   bool

	text string
	// marks has two slots for each group. best is marks as of the best match.
	marks, best []int
	// work counts the steps of this search, and reach is how far it has looked.
	work, reach int
	// nextCheck is the work at which to test the limits and ctx again.
	nextCheck int
	err       error

	walker
	finder finder
	dfas   map[*compound]*dfa
}

// NewMatcher returns a Matcher whose searches fail soon after ctx is done. The
// fragments added to it must have been parsed with the same IgnoreCase flag.
func NewMatcher(ctx context.Context, flags Flags) *Matcher {
	return &Matcher{ctx: ctx, fold: flags&IgnoreCase != 0, terms: make([]term, 0, 16), joinedFrom: -1}
}

// Reset starts a new pattern.
func (m *Matcher) Reset() {
	m.terms, m.traits, m.marks = m.terms[:0], 0, m.marks[:0]
	m.joined, m.joinedFrom, m.inGroup, m.hasRegex = m.joined[:0], -1, false, false
}

// Literal adds text that must match exactly.
func (m *Matcher) Literal(text string) {
	if text != "" {
		t := literal(text)
		m.add(&t)
	}
}

// Fragment adds a regex.
func (m *Matcher) Fragment(f *Fragment) {
	m.hasRegex = true
	if f.flags&Capture != 0 {
		m.reserve(f.Groups)
	}
	for i := range f.terms {
		m.add(&f.terms[i])
	}
}

// Open starts the group with the given number. Groups do not nest.
func (m *Matcher) Open(group int) {
	m.reserve(group)
	m.add(&term{op: opMark, arg: int32(2 * group)})
	m.inGroup = true
}

// Close ends the group with the given number.
func (m *Matcher) Close(group int) {
	m.add(&term{op: opMark, arg: int32(2*group + 1)})
	m.inGroup = false
}

// BackRef adds the text that an earlier group matches. Its case must be the same.
func (m *Matcher) BackRef(group int) {
	m.add(&term{op: opBackRef, traits: hasBackRef, arg: int32(group), max: unbounded})
}

// IsEmpty reports whether nothing but empty literals has been added.
func (m *Matcher) IsEmpty() bool { return len(m.terms) == 0 && !m.hasRegex }

func (m *Matcher) reserve(group int) {
	for len(m.marks) < 2*group+2 {
		m.marks = append(m.marks, -1, -1)
	}
}

func (m *Matcher) add(t *term) {
	m.traits |= t.traits
	if m.inGroup && t.traits&hasAssert != 0 {
		// A group's assertions must hold again where it is referred to.
		m.traits |= needsBacktracking
	}
	n := len(m.terms)
	if t.op != opLiteral || n == 0 || m.terms[n-1].op != opLiteral {
		m.terms, m.joinedFrom = append(m.terms, *t), -1
		return
	}
	// One long literal is found and compared faster than its parts.
	last := &m.terms[n-1]
	if m.joinedFrom < 0 {
		m.joinedFrom = len(m.joined)
		m.joined = append(m.joined, last.text...)
	}
	m.joined = append(m.joined, t.text...)
	width := len(m.joined) - m.joinedFrom
	// These bytes stay as they are until Reset drops the term.
	last.text = unsafe.String(&m.joined[m.joinedFrom], width)
	last.min, last.max, last.traits = width, width, last.traits|t.traits
}

// Find returns the span of the leftmost-longest match in text, or -1, -1. The
// error is [ErrTooSlow], or that of the Matcher's context.
func (m *Matcher) Find(text string) (start, end int, err error) {
	m.begin(text)
	switch {
	case len(m.terms) == 1 && m.terms[0].op == opLiteral:
		start, end = m.findLiteral(m.terms[0].text)
	case m.traits&hasBackRef == 0:
		if start, end = m.findByWalking(); m.gaveUp && m.err == nil {
			start, end = m.findGeneral(start)
		}
	case m.traits&needsBacktracking != 0:
		start, end = m.findByBacktracking(0)
	default:
		// The walk tries an alternative's longest match first, not its first branch.
		start, end = m.findByWalking()
		if start >= 0 && m.err == nil && m.traits&hasCompound != 0 && !m.backtrack(m.compile(m.terms), start, end) {
			start, end = m.findByBacktracking(start)
		}
	}
	if m.err != nil {
		return -1, -1, m.err
	}
	return start, end, nil
}

func (m *Matcher) begin(text string) {
	m.text, m.work, m.reach, m.nextCheck, m.err = text, 0, 0, checkInterval, nil
	m.best = slices.Grow(m.best[:0], len(m.marks))[:len(m.marks)]
}

func (m *Matcher) findLiteral(needle string) (start, end int) {
	m.finder.reset(needle, m.fold)
	if start = m.finder.index(m.text, 0); start < 0 {
		return -1, -1
	}
	return start, start + len(needle)
}

// Group returns the span of a group in the last match. It is defined only for a
// group that is not inside an alternative or a repetition.
func (m *Matcher) Group(group int) (start, end int) {
	return m.best[2*group], m.best[2*group+1]
}

// checkInterval is how many steps pass between tests of the limits.
const checkInterval = 1 << 13

// spend counts work, and reports whether the search may go on.
func (m *Matcher) spend(steps int) bool {
	m.work += steps
	return m.work < m.nextCheck || m.withinLimits()
}

func (m *Matcher) withinLimits() bool {
	if m.err == nil {
		m.err = m.ctx.Err()
	}
	if m.err == nil && m.traits&hasBackRef != 0 && (m.work-MaxSteps)/StepsPerByte > m.reach {
		m.err = ErrTooSlow
	}
	if m.err != nil {
		return false
	}
	m.nextCheck = m.work + checkInterval
	return true
}
