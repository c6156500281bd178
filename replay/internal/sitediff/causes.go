package sitediff

import (
	"slices"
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
	linkToParents(r.Changes)
	linkAcrossCallers(r.Changes)
	firstIn := make(map[string]*Change)
	for i, c := range r.Changes {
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

// linkToParents links each change to the nearest one on its side that encloses
// it. The changes are in tree order, so those are always on a stack.
func linkToParents(changes []*Change) {
	var stacks [2][]*Change
	for _, c := range changes {
		stack := stacks[c.Side]
		for len(stack) > 0 && !encloses(stack[len(stack)-1].Inline, c.Inline) {
			stack = stack[:len(stack)-1]
		}
		if len(stack) > 0 {
			c.Cause, c.Link = stack[len(stack)-1], Nested
		}
		stacks[c.Side] = append(stack, c)
	}
}

func encloses(outer, inner *remarklog.Remark) bool {
	rest, ok := strings.CutSuffix(inner.Site, outer.Site)
	return ok && strings.HasSuffix(rest, callsite.Separator) && outer.Caller == inner.Caller
}

// linkAcrossCallers finds the causes that lie in a function further in along a
// change's chain. A cause always has the shorter chain, so the links form no cycle.
func linkAcrossCallers(changes []*Change) {
	var index chainIndex
	for _, c := range changes {
		outer := callsite.Outer(c.Inline.Site)
		if c.Cause != nil || outer == "" {
			continue
		}
		if index == nil {
			index = newChainIndex(changes)
		}
		c.Cause = index.atStartOf(c.Inline.Site, func(other *Change) bool {
			return other.Side != c.Side && other.Inline.Callee == c.Inline.Callee
		})
		if c.Cause != nil {
			c.Link = Moved
		}
		for depth := 1; c.Cause == nil && outer != "" && depth < mostTried; depth++ {
			if c.Cause = index.atStartOf(outer, func(other *Change) bool { return other.Side == c.Side }); c.Cause != nil {
				c.Link = Nested
			}
			outer = callsite.Outer(outer)
		}
	}
}

// mostTried bounds the frames of a chain, and the changes with one chain, that
// are searched for a cause. It keeps the time linear on odd logs.
const mostTried = 128

// A chainIndex finds changes by their chains.
type chainIndex map[string][]*Change

func newChainIndex(changes []*Change) chainIndex {
	index := make(chainIndex, len(changes))
	for i, c := range changes {
		if sharing := index[c.Inline.Site]; sharing == nil {
			index[c.Inline.Site] = changes[i : i+1 : i+1]
		} else if len(sharing) < mostTried {
			index[c.Inline.Site] = append(sharing, c)
		}
	}
	return index
}

// atStartOf finds the fitting change whose chain is the longest proper prefix of chain.
func (x chainIndex) atStartOf(chain string, fits func(*Change) bool) (found *Change) {
	end := 0
	for range mostTried {
		length := strings.Index(chain[end:], callsite.Separator)
		if length < 0 {
			break
		}
		sharing := x[chain[:end+length]]
		if i := slices.IndexFunc(sharing, fits); i >= 0 {
			found = sharing[i]
		}
		end += length + len(callsite.Separator)
	}
	return found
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
