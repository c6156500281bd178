package target

import (
	"math"
	"slices"

	"github.com/relit-project/relit/replay/internal/ir"
)

// SwitchClusters estimates how many tests a switch becomes, and the size of its
// jump table if it gets one. favorsSize says whether the profile has the switch's
// block optimized for size. It is called only if the answer matters.
func (t *Machine) SwitchClusters(sw *ir.Value, favorsSize func() bool) (clusters, jumpTableSize int) {
	cases := sw.NumCases()
	if t.arch == generic || cases == 0 {
		return cases, 0
	}
	low := sw.Operand(2).Int()
	high := low
	for value := range sw.Cases() {
		if n := value.Int(); n.SCmp(low) < 0 {
			low = n
		} else if n.SCmp(high) > 0 {
			high = n
		}
	}
	span := high.Sub(low).Limited(math.MaxUint64-1) + 1
	if span <= uint64(t.layout.IndexBits(sw.Type.Context.Ptr)) && t.suitsBitTests(sw) {
		return 1, 0
	}
	f := sw.Func()
	if !t.jumpTables || uint(cases) < max(2, t.minJumpTableEntries) || f.Attrs.Fn.Value("no-jump-tables") == "true" {
		return cases, 0
	}
	// The product wraps around for huge spans, as it does in LLVM.
	dense := func(percent uint) bool { return uint64(cases)*100 >= span*uint64(percent) }
	forSize := dense(t.optSizeJumpTableDensity)
	fits := span <= uint64(t.maxJumpTableSize) && dense(t.jumpTableDensity)
	if fits != forSize && (f.OptForSize() || favorsSize()) {
		fits = forSize
	}
	if fits {
		return 1, int(uint32(span))
	}
	return cases, 0
}

// suitsBitTests reports whether enough cases share few enough destinations.
func (t *Machine) suitsBitTests(sw *ir.Value) bool {
	casesNeeded := [...]int{3, 5, 6}
	var (
		dests  [len(casesNeeded)]*ir.Block
		shares [len(casesNeeded)]uint
		n      int
	)
	for _, dest := range sw.Cases() {
		i := slices.Index(dests[:n], dest)
		if i < 0 {
			if n == len(dests) {
				return false
			}
			i, dests[n], n = n, dest, n+1
		}
		shares[i]++
	}
	return sw.NumCases() >= casesNeeded[n-1] && slices.Max(shares[:]) >= t.minBitTestCases
}
