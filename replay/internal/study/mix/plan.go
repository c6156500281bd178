// Package mix makes the builds that lie between two others: each follows the
// second for some decisions, and the first for the rest.
package mix

import (
	"maps"
	"slices"

	"github.com/relit-project/relit/replay/internal/remark/callsite"
	"github.com/relit-project/relit/replay/internal/remark/remarklog"
	"github.com/relit-project/relit/replay/internal/study/replayfile"
	"github.com/relit-project/relit/replay/internal/study/sitediff"
)

// A Change is a key that only one of the two logs inlines.
type Change struct {
	// Entry is from the log that inlines it.
	replayfile.Entry
	// Added is set if that log is B.
	Added bool
}

// A Plan describes the replay files that lie between two logs.
type Plan struct {
	Diff    *sitediff.Result
	Changes []Change
	// Obstacles counts the inlines of each log that no file can hold.
	Obstacles [2]int

	entries  [2][]replayfile.Entry
	changeOf map[replayfile.Key]int
}

// NewPlan compares two logs, whose chains it puts in the given format.
func NewPlan(a, b *remarklog.Log, format callsite.Format) (*Plan, error) {
	a.Coarsen(format)
	b.Coarsen(format)
	p := &Plan{Diff: sitediff.Compare(a, b), changeOf: map[replayfile.Key]int{}}
	for side, log := range p.Diff.Logs {
		entries, obstacles, err := replayfile.Entries(log, format)
		if err != nil {
			return nil, err
		}
		p.entries[side] = entries
		p.Obstacles[side] = len(obstacles)
	}
	p.restoreNames()

	inA, inB := inlinedKeys(p.entries[sitediff.A]), inlinedKeys(p.entries[sitediff.B])
	for side, entries := range p.entries {
		added := sitediff.Side(side) == sitediff.B
		for _, e := range entries {
			if _, seen := p.changeOf[e.Key]; !seen && inB[e.Key] == added && inA[e.Key] != added {
				p.changeOf[e.Key] = 0
				p.Changes = append(p.Changes, Change{e, added})
			}
		}
	}
	slices.SortStableFunc(p.Changes, func(a, b Change) int { return remarklog.Compare(a.Remark, b.Remark) })
	for i, c := range p.Changes {
		p.changeOf[c.Key] = i
	}
	return p, nil
}

// restoreNames adds to each entry a line with the exact names of a log that the
// comparison renamed, so that a file fits either build.
func (p *Plan) restoreNames() {
	for _, renamed := range p.Diff.Renamed {
		if len(renamed) == 0 {
			continue
		}
		exact := map[string]string{}
		for _, name := range slices.Sorted(maps.Keys(renamed)) {
			exact[renamed[name]] = name
		}
		for _, entries := range p.entries {
			for i, e := range entries {
				r := *e.Remark
				r.Rename(exact)
				if r.Callee != e.Remark.Callee || r.Caller != e.Remark.Caller || r.Site != e.Remark.Site {
					entries[i].Text += "\n" + remarklog.StrictLine(&r)
				}
			}
		}
	}
}

// inlinedKeys holds the verdict that replay would give each key.
func inlinedKeys(entries []replayfile.Entry) map[replayfile.Key]bool {
	keys := make(map[replayfile.Key]bool, len(entries))
	for _, e := range entries {
		keys[e.Key] = e.Remark.Inlined
	}
	return keys
}

// Requires lists, for each change, those that must be made with it to keep a
// nested site out of any file that lacks its parent.
func (p *Plan) Requires() [][]int {
	type site struct {
		caller, chain string
		added         bool
	}
	at := make(map[site][]int, len(p.Changes))
	for i, c := range p.Changes {
		here := site{c.Remark.Caller, c.Key.Site, c.Added}
		at[here] = append(at[here], i)
	}
	requires := make([][]int, len(p.Changes))
	for child, c := range p.Changes {
		for inner, outer := c.Key.Site, callsite.Outer(c.Key.Site); outer != ""; inner, outer = outer, callsite.Outer(outer) {
			candidates := at[site{c.Remark.Caller, outer, c.Added}]
			if len(candidates) == 0 {
				continue
			}
			// Several calls can share a chain. The parent's callee holds the next frame in.
			frame, _, _ := callsite.ParseFrame(callsite.Innermost(inner))
			parent := candidates[max(0, slices.IndexFunc(candidates, func(i int) bool { return p.Changes[i].Key.Callee == frame.Function }))]
			if c.Added {
				requires[child] = append(requires[child], parent)
			} else {
				requires[parent] = append(requires[parent], child)
			}
			break
		}
	}
	return requires
}

// A Decision is a call on which the two builds disagree, with the nested and moved
// changes that follow from it. Those are about calls that only one build has, so
// they mean nothing apart from it. Any set of decisions is a sound mix.
type Decision struct {
	*sitediff.Change
	// Changes holds indexes into [Plan.Changes].
	Changes []int
}

// Decisions divides the plan's changes, in the order of the callers.
func (p *Plan) Decisions() (decisions []Decision) {
	index := map[*sitediff.Change]int{}
	claimed := make([]bool, len(p.Changes))
	for _, c := range p.Diff.Changes {
		// Calls that share a key can differ in number, and still give the same file.
		change, differs := p.changeOf[replayfile.Key{Callee: c.Inline.Callee, Site: c.Inline.Site}]
		if !differs || claimed[change] {
			continue
		}
		claimed[change] = true
		c = c.Decision()
		if _, known := index[c]; !known {
			index[c] = len(decisions)
			decisions = append(decisions, Decision{Change: c})
		}
		d := &decisions[index[c]]
		d.Changes = append(d.Changes, change)
	}
	slices.SortStableFunc(decisions, func(a, b Decision) int { return remarklog.Compare(a.Inline, b.Inline) })
	return decisions
}

// File returns the replay file that follows B for the flagged changes, and A for everything else.
func (p *Plan) File(made []bool) (text []byte) {
	for side, entries := range p.entries {
		for _, e := range entries {
			if i, differs := p.changeOf[e.Key]; (differs && made[i]) == (sitediff.Side(side) == sitediff.B) {
				text = append(append(text, e.Text...), '\n')
			}
		}
	}
	return text
}
