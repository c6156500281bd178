// Package impact adds up what the changes between two builds come to, by caller
// and by callee, and puts the largest first.
package impact

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/relit-project/relit/replay/internal/study/blame"
	"github.com/relit-project/relit/replay/internal/study/objsize"
	"github.com/relit-project/relit/replay/internal/study/sitediff"
)

// A Part is the comparison of one unit of two recorded builds, or of two whole logs.
type Part struct {
	// Unit is empty for two logs.
	Unit string
	*sitediff.Result
	// Sizes are nil unless both sides have an object.
	Sizes [2]objsize.Table

	estimates map[*sitediff.Change]float64
}

// A Measure is what makes one change larger than another.
type Measure string

// The measures.
const (
	Bytes   Measure = "bytes"
	Hotness Measure = "hotness"
	Changes Measure = "changes"
)

// A Total is what changed about one function.
type Total struct {
	Name string
	// Unit is the one that holds a caller. A callee is summed over all units.
	Unit string
	// Only counts the sites that only each side inlined.
	Only [2]int
	// Bytes is the size of the function's own code on each side.
	Bytes [2]int64
	// Effect is the change in bytes that it stands for. For a caller that is the change in
	// its own code. For a callee it is an estimate for all the code that its calls reach.
	Effect int64
	// Hotness is the sum over its changes.
	Hotness uint64
}

// Changes returns the number of differing sites.
func (t *Total) Changes() int { return t.Only[sitediff.A] + t.Only[sitediff.B] }

func (t *Total) add(c *sitediff.Change) {
	t.Only[c.Side]++
	t.Hotness += c.Hotness
}

func (t *Total) size(by Measure) float64 {
	switch by {
	case Bytes:
		return float64(max(t.Effect, -t.Effect))
	case Hotness:
		return float64(t.Hotness)
	}
	return float64(t.Changes())
}

// A Root is a change that no other explains.
type Root struct {
	*sitediff.Change
	Part *Part
	// size takes in its knock-on changes.
	size float64
}

// A Report is the sum of some parts. Its lists have the largest first.
type Report struct {
	Parts     []*Part
	Inlined   [2]int
	Differing int
	Bytes     [2]int64
	// HasSizes and HasHotness say which measures there are, and By which one gave the order.
	HasSizes, HasHotness bool
	By                   Measure

	// Callers has each function with a change in it, or whose size changed.
	Callers, Callees []*Total
	Roots            []Root
}

// Sum makes a report. If by is empty, it takes the first measure that the parts have.
func Sum(parts []*Part, by Measure) *Report {
	r := &Report{Parts: parts}
	for _, p := range parts {
		r.Differing += len(p.Changes)
		r.HasSizes = r.HasSizes || p.Sizes[sitediff.A] != nil
		r.HasHotness = r.HasHotness || slices.ContainsFunc(p.Changes, func(c *sitediff.Change) bool { return c.Hotness > 0 })
		for side := range r.Inlined {
			r.Inlined[side] += p.Inlined[side]
			r.Bytes[side] += p.Sizes[side].Total()
		}
	}
	switch {
	case by != "":
		r.By = by
	case r.Bytes[sitediff.A] > 0 || r.Bytes[sitediff.B] > 0:
		r.By = Bytes
	case r.HasHotness:
		r.By = Hotness
	default:
		r.By = Changes
	}

	largestFirst := func(a, b *Total) int { return cmp.Or(cmp.Compare(b.size(r.By), a.size(r.By)), b.Changes()-a.Changes()) }
	for _, p := range parts {
		r.addCallers(p)
		r.addRoots(p)
	}
	r.addCallees()
	slices.SortStableFunc(r.Callers, largestFirst)
	slices.SortStableFunc(r.Callees, largestFirst)
	slices.SortStableFunc(r.Roots, func(a, b Root) int { return cmp.Compare(b.size, a.size) })
	return r
}

// SetSizes takes the sizes, and shares out their change among the decisions as blame
// does before its first compile. It must come before any narrowing of the result.
func (p *Part) SetSizes(sizes [2]objsize.Table) {
	p.Sizes = sizes
	decisions := slices.DeleteFunc(slices.Clone(p.Changes), func(c *sitediff.Change) bool { return c.Decision() != c })
	if len(decisions) == 0 {
		return
	}
	p.estimates = make(map[*sitediff.Change]float64, len(decisions))
	for i, share := range blame.NewSizeSearch(p.Result, decisions, sizes).Shares() {
		p.estimates[decisions[i]] = share.Bytes
	}
}

func (r *Report) addCallers(p *Part) {
	sized := map[string]*Total{}
	for side, table := range p.Sizes {
		for name, size := range table {
			if sized[name] == nil {
				sized[name] = &Total{Name: name, Unit: p.Unit}
			}
			sized[name].Bytes[side] = size
		}
	}
	var total *Total
	for i, c := range p.Changes {
		if i == 0 || c.CallerID != p.Changes[i-1].CallerID {
			name := c.Inline.Caller
			total = nil
			if len(sized) > 0 {
				total = sized[objsize.Owner(name)]
			}
			if total == nil {
				total = &Total{Name: name, Unit: p.Unit}
				r.Callers = append(r.Callers, total)
			}
		}
		total.add(c)
	}
	for _, name := range slices.Sorted(maps.Keys(sized)) {
		t := sized[name]
		t.Effect = t.Bytes[sitediff.B] - t.Bytes[sitediff.A]
		if t.Changes() > 0 || t.Effect != 0 {
			r.Callers = append(r.Callers, t)
		}
	}
}

func (r *Report) addRoots(p *Part) {
	var sizeOf func(*sitediff.Change) float64
	sizeOf = func(c *sitediff.Change) (size float64) {
		switch r.By {
		case Bytes:
			size = p.estimates[c]
		case Hotness:
			size = float64(c.Hotness)
		case Changes:
			size = 1
		}
		for _, effect := range c.Effects {
			size += sizeOf(effect)
		}
		return size
	}
	for _, c := range p.Roots() {
		r.Roots = append(r.Roots, Root{c, p, math.Abs(sizeOf(c))})
	}
}

func (r *Report) addCallees() {
	totals := map[uint64]*Total{}
	for _, p := range r.Parts {
		for _, c := range p.Changes {
			total := totals[c.CalleeID]
			if total == nil {
				total = &Total{Name: c.Inline.Callee}
				totals[c.CalleeID] = total
				r.Callees = append(r.Callees, total)
			}
			total.add(c)
			total.Effect += int64(math.Round(p.estimates[c]))
		}
	}
	if !r.HasSizes {
		return
	}
	byOwner := map[string]*Total{}
	for _, total := range r.Callees {
		byOwner[objsize.Owner(total.Name)] = total
	}
	for _, p := range r.Parts {
		for side, table := range p.Sizes {
			for name, size := range table {
				if total := byOwner[name]; total != nil {
					total.Bytes[side] += size
				}
			}
		}
	}
}
