package sitediff

import (
	"strings"

	"github.com/relit-project/relit/replay/internal/callsite"
	"github.com/relit-project/relit/replay/internal/remarklog"
)

// A Link is the way in which one change led to another.
type Link uint8

// The links.
const (
	Unlinked Link = iota
	// Nested: the call lies in code that the cause brought in.
	Nested
	// Moved: the other side inlined the same call earlier, before the function
	// that makes it was itself inlined here.
	Moved
	// Repriced: the cause changed the callee's body, and so its cost.
	Repriced
)

func (l Link) String() string { return [...]string{"", "nested", "moved", "repriced"}[l] }

// explain fills in every change's refusal, cause and effects.
func (r *Result) explain() {
	index := newChainIndex(r.Changes)
	firstIn := make(map[string]*Change)
	for i, c := range r.Changes {
		c.Cause, c.Link = index.causeOf(c)
		if i == 0 || r.Changes[i-1].Inline.Caller != c.Inline.Caller {
			firstIn[c.Inline.Caller] = c
		}
	}
	r.findRefusals(A)
	r.findRefusals(B)
	for _, c := range r.Changes {
		if c.Cause == nil && costDecided(c) {
			if cause := firstIn[c.Inline.Callee]; cause != nil && !follows(cause, c) {
				c.Cause, c.Link = cause, Repriced
			}
		}
		if c.Cause != nil {
			c.Cause.Effects = append(c.Cause.Effects, c)
		}
	}
}

// follows reports whether c is origin or, at any remove, one of its effects.
func follows(c, origin *Change) bool {
	for c != nil && c != origin {
		c = c.Cause
	}
	return c != nil
}

// costDecided reports whether a decision flipped because the callee's cost moved:
// with A's cost, B's threshold would have given A's verdict.
func costDecided(c *Change) bool {
	if c.Refusal == nil {
		return false
	}
	a, b := c.Inline.Price, c.Refusal.Price
	if c.Side == B {
		a, b = b, a
	}
	// A jump this large is the bonus for a last call, which the callee's body
	// has no part in.
	const bonusJump = 10000
	moved := max(a.Cost-b.Cost, b.Cost-a.Cost)
	return a.Kind == remarklog.Measured && b.Kind == remarklog.Measured &&
		moved != 0 && moved < bonusJump && (a.Cost < b.Threshold) == (c.Side == A)
}

// A chainIndex finds changes by their chains.
type chainIndex struct {
	// starts holds the innermost frame of each change, which rules out most
	// parts of a chain at once.
	starts   map[string]bool
	inCaller map[chainKey]*Change // by caller
	ofCallee map[chainKey]*Change // by callee
	anywhere map[chainKey]*Change // by no name
}

type chainKey struct {
	name, chain string
	side        Side
}

func newChainIndex(changes []*Change) *chainIndex {
	n := len(changes)
	x := &chainIndex{make(map[string]bool, n), make(map[chainKey]*Change, n), make(map[chainKey]*Change, n), make(map[chainKey]*Change, n)}
	for _, c := range changes {
		if r := c.Inline; r.Site != "" {
			x.starts[callsite.Innermost(r.Site)] = true
			x.inCaller[chainKey{r.Caller, r.Site, c.Side}] = c
			x.ofCallee[chainKey{r.Callee, r.Site, c.Side}] = c
			x.anywhere[chainKey{"", r.Site, c.Side}] = c
		}
	}
	return x
}

// causeOf looks for a change whose chain is a proper part of c's. Since a cause
// always has the shorter chain, these links form no cycle.
func (x *chainIndex) causeOf(c *Change) (*Change, Link) {
	r := c.Inline
	for outer := callsite.Outer(r.Site); outer != ""; outer = callsite.Outer(outer) {
		if cause := x.inCaller[chainKey{r.Caller, outer, c.Side}]; cause != nil {
			return cause, Nested
		}
	}
	if cause := x.atStartOf(r.Site, x.ofCallee, r.Callee, c.Side.Other()); cause != nil {
		return cause, Moved
	}
	for outer := callsite.Outer(r.Site); outer != ""; outer = callsite.Outer(outer) {
		if cause := x.atStartOf(outer, x.anywhere, "", c.Side); cause != nil {
			return cause, Nested
		}
	}
	return nil, Unlinked
}

// atStartOf finds the change with the longest chain that is a proper prefix of chain.
func (x *chainIndex) atStartOf(chain string, changes map[chainKey]*Change, name string, side Side) (found *Change) {
	for end := 0; ; end += len(callsite.Separator) {
		i := strings.Index(chain[end:], callsite.Separator)
		if i < 0 || end == 0 && !x.starts[chain[:i]] {
			return found
		}
		end += i
		if c := changes[chainKey{name, chain[:end], side}]; c != nil {
			found = c
		}
	}
}

// findRefusals gives each change on one side the other side's last remark against
// the same call. A missed remark has no chain, so its source location stands in.
func (r *Result) findRefusals(side Side) {
	type call struct {
		caller, callee, site string
		line, column         uint32
	}
	callees := map[string]bool{}
	for _, c := range r.Changes {
		if c.Side == side {
			callees[c.Inline.Callee] = true
		}
	}
	refusals := map[call]*remarklog.Remark{}
	other := r.Logs[side.Other()].Remarks
	for i := range other {
		switch m := &other[i]; {
		case m.Inlined || !callees[m.Callee]:
		case m.Site != "":
			refusals[call{m.Caller, m.Callee, m.Site, 0, 0}] = m
		default:
			refusals[call{m.Caller, m.Callee, "", m.Line, m.Column}] = m
			refusals[call{m.Caller, m.Callee, "", 0, m.Column}] = m
		}
	}
	for _, c := range r.Changes {
		if m := c.Inline; c.Side == side && len(refusals) > 0 {
			if c.Refusal = refusals[call{m.Caller, m.Callee, "", m.Line, m.Column}]; c.Refusal == nil && m.Site != "" {
				c.Refusal = refusals[call{m.Caller, m.Callee, m.Site, 0, 0}]
			}
			// Nothing suggests that the call is gone, so its function may have moved in its file.
			if c.Refusal == nil && c.Cause == nil {
				c.Refusal = refusals[call{m.Caller, m.Callee, "", 0, m.Column}]
			}
		}
	}
}
