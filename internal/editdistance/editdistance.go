// Package editdistance measures how alike two byte strings are.
//
// It differs from the usual libraries in comparing bytes, as LLVM does, and in
// stopping early at a limit, which a search for the nearest string relies on.
package editdistance

// Within returns the Levenshtein distance between a and b if it is less than
// limit, and otherwise limit.
func Within(a, b string, limit int) int {
	if len(a) > len(b) {
		a, b = b, a
	}
	if len(b)-len(a) >= limit {
		return limit
	}
	if a == "" {
		return len(b)
	}
	var small [128]int
	row := small[:0]
	// Cells further than limit from the diagonal cannot be under the limit.
	for i := 1; i <= len(a); i++ {
		first, last := max(1, i-limit), min(len(b), i+limit)
		for len(row) <= last {
			row = append(row, min(len(row), limit))
		}
		diagonal, left := row[first-1], min(i, limit)
		row[first-1] = left
		best := left
		for j := first; j <= last; j++ {
			if a[i-1] != b[j-1] {
				diagonal++
			}
			left = min(diagonal, left+1, row[j]+1, limit)
			diagonal, row[j] = row[j], left
			best = min(best, left)
		}
		if best >= limit {
			return limit
		}
	}
	return row[len(b)]
}
