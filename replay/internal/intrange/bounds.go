package intrange

import "github.com/relit-project/relit/replay/internal/apint"

// Bounds returns the numbers that [HalfOpen] would make the range from. Both are
// zero for the empty range.
func (r Range) Bounds() (low, end apint.Int) { return r.low, r.end }
