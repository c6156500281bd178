// Package sitediff finds the call sites that only one of two builds inlined, and
// works out which of those changes led to which.
package sitediff

import (
	"cmp"
	"hash/maphash"
	"slices"

	"github.com/relit-project/relit/internal/parallel"
	"github.com/relit-project/relit/replay/internal/remark/callsite"
	"github.com/relit-project/relit/replay/internal/remark/remarklog"
	"github.com/relit-project/relit/replay/internal/study/rename"
)

// A Side is one of the two logs.
type Side uint8

// The sides.
const (
	A Side = iota
	B
)

func (s Side) String() string { return [...]string{"A", "B"}[s] }

// Other returns the opposite side.
func (s Side) Other() Side { return 1 - s }

// A Change is a site that only one side inlined.
type Change struct {
	Side   Side
	Inline *remarklog.Remark
	// Refusal is the other side's remark on the same call, if its log has one.
	Refusal *remarklog.Remark
	// Cause is the change that led to this one, in the way that Link says.
	Cause   *Change
	Link    Link
	Effects []*Change
	// Hotness is how often the call ran, by either side's profile.
	Hotness uint64
	// CallerID and CalleeID are equal for equal names. They are hashes long enough not
	// to collide, and spare whoever counts changes a trip into the log for each.
	CallerID, CalleeID uint64
}

// OtherReason says why the other side did not inline the site.
func (c *Change) OtherReason() string {
	switch {
	case c.Refusal != nil:
		return c.Refusal.Explanation()
	case c.Link == Nested:
		return "the enclosing call was not inlined"
	case c.Link == Moved:
		return "inlined earlier, in the function that makes the call"
	}
	return "no remark"
}

// Decision returns the change at which the two builds parted ways over this call.
// A nested or moved call exists in one build only, so that is one of its causes.
func (c *Change) Decision() *Change {
	for c.Cause != nil && c.Link != Repriced {
		c = c.Cause
	}
	return c
}

// A Result is the comparison of two logs.
type Result struct {
	Logs [2]*remarklog.Log
	// Inlined counts each side's inlined sites.
	Inlined [2]int
	// Changes is in the order of [remarklog.Compare].
	Changes []*Change
	// Twins holds, for each remark of B, the index in A of the same inline, or -1.
	Twins []int32
	// Renamed holds, for each log, the names that [Compare] replaced and what with.
	Renamed [2]map[string]string
}

// Roots returns the changes that no other change explains.
func (r *Result) Roots() []*Change {
	return slices.DeleteFunc(slices.Clone(r.Changes), func(c *Change) bool { return c.Cause != nil })
}

// Narrow forgets the inlines that are not wanted. A change whose cause goes becomes a root.
func (r *Result) Narrow(wanted func(*remarklog.Remark) bool) {
	isUnwanted := func(c *Change) bool { return !wanted(c.Inline) }
	r.Changes = slices.DeleteFunc(r.Changes, isUnwanted)
	r.Inlined = [2]int{}
	for _, c := range r.Changes {
		r.Inlined[c.Side]++
		c.Effects = slices.DeleteFunc(c.Effects, isUnwanted)
		if c.Cause != nil && isUnwanted(c.Cause) {
			c.Cause = nil
		}
	}
	for j, i := range r.Twins {
		if i >= 0 && wanted(&r.Logs[B].Remarks[j]) {
			r.Inlined[A]++
			r.Inlined[B]++
		} else {
			r.Twins[j] = -1
		}
	}
}

// Compare compares two logs. A site is a caller, a callee and a chain. Calls that
// share all three are counted, so two such inlines against one are one change.
// A function whose name has another hash in each log is given one name in both.
func Compare(a, b *remarklog.Log) *Result {
	result := &Result{Logs: [2]*remarklog.Log{a, b}}
	callers := result.arrange()
	if slices.ContainsFunc(callers, func(c caller) bool { return c.hasHashedName }) {
		result.Renamed = rename.Match(a, b)
	}
	if len(result.Renamed[A])+len(result.Renamed[B]) > 0 {
		a.Rename(result.Renamed[A])
		b.Rename(result.Renamed[B])
		callers = result.arrange()
	}
	explain(result.Changes, callers)
	return result
}

// findChanges sets Twins and Inlined, and returns the inlines that have no twin.
func (r *Result) findChanges() (decisions []decision) {
	var taken []bool
	r.Twins, taken = pairUp(r.Logs[A].Remarks, r.Logs[B].Remarks)
	r.Inlined = [2]int{}
	for side, log := range r.Logs {
		for i := range log.Remarks {
			if m := &log.Remarks[i]; m.Inlined {
				r.Inlined[side]++
				if Side(side) == A && !taken[i] || Side(side) == B && r.Twins[i] < 0 {
					decisions = append(decisions, decision{m, Side(side), true})
				}
			}
		}
	}
	return decisions
}

func (r *Result) appendRefusals(decisions []decision) []decision {
	decisions = slices.Grow(decisions, len(r.Logs[A].Remarks)+len(r.Logs[B].Remarks)-r.Inlined[A]-r.Inlined[B])
	for side, log := range r.Logs {
		for i := range log.Remarks {
			if m := &log.Remarks[i]; !m.Inlined {
				decisions = append(decisions, decision{m, Side(side), false})
			}
		}
	}
	return decisions
}

// A decision is a missed remark, or an inline that only its side made.
type decision struct {
	*remarklog.Remark
	side     Side
	isChange bool
}

// A caller is a function with changes in it.
type caller struct {
	changes       []*Change
	missed        []decision
	hasHashedName bool
}

var idSeed = maphash.MakeSeed()

func idOf(name string) uint64 { return maphash.String(idSeed, name) }

// readNames sets the IDs of the changes, and hasHashedName.
func (c *caller) readNames() {
	name := c.changes[0].Inline.Caller
	callerID := idOf(name)
	c.hasHashedName = rename.IsHashed(name)
	for _, change := range c.changes {
		change.CallerID, change.CalleeID = callerID, idOf(change.Inline.Callee)
		innermost, _, _ := callsite.ParseFrame(callsite.Innermost(change.Inline.Site))
		c.hasHashedName = c.hasHashedName || rename.IsHashed(change.Inline.Callee) || rename.IsHashed(innermost.Function)
	}
}

// arrange finds the changes, and returns them caller by caller.
func (r *Result) arrange() []caller {
	decisions := r.findChanges()
	changes, store := make([]*Change, len(decisions)), make([]Change, len(decisions))
	r.Changes = changes
	if len(decisions) == 0 {
		return nil
	}
	// The changes come first, and so they do within each caller.
	decisions = r.appendRefusals(decisions)
	groups := remarklog.ByCaller(decisions, func(d decision) string { return d.Caller })
	callers := make([]caller, 0, len(groups))
	for _, group := range groups {
		n := 0
		for ; n < len(group) && group[n].isChange; n++ {
			store[n] = Change{Side: group[n].side, Inline: group[n].Remark, Hotness: group[n].Hotness}
			changes[n] = &store[n]
		}
		if n > 0 {
			callers = append(callers, caller{changes: changes[:n], missed: group[n:]})
			store, changes = store[n:], changes[n:]
		}
	}
	parallel.For(len(callers), func(i int) {
		slices.SortFunc(callers[i].changes, func(x, y *Change) int {
			if c := remarklog.CompareInCaller(x.Inline, y.Inline); c != 0 {
				return c
			}
			return cmp.Or(cmp.Compare(x.Inline.LogIndex, y.Inline.LogIndex), cmp.Compare(x.Inline.LogLine, y.Inline.LogLine), cmp.Compare(x.Side, y.Side))
		})
		callers[i].readNames() // now, while the text is in the cache
	})
	return callers
}

// pairUp matches each inline of b with the earliest free one of a at the same site.
func pairUp(a, b []remarklog.Remark) (twins []int32, taken []bool) {
	free := newTable(len(a))
	for i := len(a) - 1; i >= 0; i-- {
		if a[i].Inlined {
			free.prepend(a[i].Hash, i)
		}
	}

	twins, taken = make([]int32, len(b)), make([]bool, len(a))
	for j := range b {
		twins[j] = -1
		y := &b[j]
		if !y.Inlined {
			continue
		}
		for link := free.head(y.Hash); *link != 0; link = &free.next[*link-1] {
			i := *link - 1
			if x := &a[i]; x.Hash == y.Hash && x.Site == y.Site && x.Callee == y.Callee && x.Caller == y.Caller {
				twins[j] = i
				taken[i] = true
				*link = free.next[i]
				break
			}
		}
	}
	return twins, taken
}
