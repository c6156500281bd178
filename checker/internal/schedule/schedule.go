// Package schedule chooses which of the discovered tests run, and in what order.
package schedule

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/relit-project/relit/checker/internal/pyregexp"
	"github.com/relit-project/relit/checker/internal/suite"
)

// An Order is a way to order tests.
type Order string

// The orders.
const (
	// Smart puts first the tests that failed last time, and then the slowest.
	Smart   Order = "smart"
	Lexical Order = "lexical"
	Random  Order = "random"
)

// Filter returns the tests whose names match keep and not drop, either of which
// may be nil. With a history, it returns only those that failed last time.
func Filter(tests []*suite.Test, keep, drop *pyregexp.Regexp, failedIn *History) []*suite.Test {
	return slices.DeleteFunc(slices.Clone(tests), func(t *suite.Test) bool {
		return (keep != nil && !keep.Match(t.Name)) || (drop != nil && drop.Match(t.Name)) ||
			(failedIn != nil && failedIn.seconds(t) >= 0)
	})
}

// Shard returns every count'th test, from the index'th. The tests must be in
// order of name: any order that depends on history would differ between
// machines, and the shards would then overlap and leave gaps.
func Shard(tests []*suite.Test, index, count int) []*suite.Test {
	var shard []*suite.Test
	for i, t := range tests {
		if i%count == index {
			shard = append(shard, t)
		}
	}
	return shard
}

// Arrange reorders tests that are in order of name.
func Arrange(tests []*suite.Test, order Order, history *History) {
	switch order {
	case Random:
		rand.Shuffle(len(tests), func(i, j int) { tests[i], tests[j] = tests[j], tests[i] })
	case Smart:
		type entry struct {
			test    *suite.Test
			urgency float64
			index   int
		}
		entries := make([]entry, len(tests))
		for i, t := range tests {
			entries[i] = entry{t, history.seconds(t), i}
			if entries[i].urgency < 0 {
				entries[i].urgency = math.MaxInt32 - entries[i].urgency
			}
		}
		slices.SortFunc(entries, func(a, b entry) int { return cmp.Or(cmp.Compare(b.urgency, a.urgency), a.index-b.index) })
		for i, e := range entries {
			tests[i] = e.test
		}
	}
}
