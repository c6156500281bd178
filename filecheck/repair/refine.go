package repair

import (
	"slices"

	"github.com/relit-project/relit/filecheck/internal/syntax"
)

// refine takes a second look at the rows that the alignment has dropped, since a
// check that is lost weakens the test.
func (a *aligner) refine(rows []row) *Error {
	a.dropEmptyBlocks(rows)
	if !slices.ContainsFunc(rows, isDropped) {
		return nil
	}
	claimed := make([]bool, a.out.count())
	for _, r := range rows {
		if c := r[0]; !isDropped(r) && c.Kind != syntax.DAG {
			claimed[a.out.lineOf(c.place.Start)], claimed[a.out.lineOf(c.place.End)] = true, true
		}
	}
	a.moved = map[int][]*check{}
	// The current label's block starts after the line top.
	top := -1
	for start, end := 0, 1; start < len(rows); start, end = end, end+1 {
		if !isDropped(rows[start]) {
			if rows[start][0].Kind == syntax.Label {
				top = a.out.lineOf(rows[start][0].place.Start)
			}
			continue
		}
		for end < len(rows) && isDropped(rows[end]) {
			end++
		}
		// A label that is gone takes its block with it.
		label := slices.IndexFunc(rows[start:end], isLabel)
		if label >= 0 {
			if err := a.refuseMovedBlock(rows[start+label:end], claimed); err != nil {
				return err
			}
		} else if !a.findMoved(rows, start, end, top, claimed) {
			a.replacePinned(rows, start, end, claimed)
		}
	}
	return nil
}

func isDropped(r row) bool { return r[0].fate == dropped }
func isLabel(r row) bool   { return r[0].Kind == syntax.Label }

// dropEmptyBlocks drops a stale label if the rest of its block is gone, since
// the line that it resembles then belongs to something else.
func (a *aligner) dropEmptyBlocks(rows []row) {
	for i, r := range rows {
		if !isLabel(r) || r[0].fate != stale {
			continue
		}
		block := rows[i+1:]
		if end := slices.IndexFunc(block, isLabel); end >= 0 {
			block = block[:end]
		}
		if len(block) > 0 && !slices.ContainsFunc(block, func(r row) bool { return !isDropped(r) }) {
			r[0].fate = dropped
		}
	}
}

// refuseMovedBlock looks for a dropped label that is elsewhere in the output,
// with its block. The checks belong next to code that only a person can move.
func (a *aligner) refuseMovedBlock(rows []row, claimed []bool) *Error {
	const maxGap = 32
	for i, r := range rows {
		if !isLabel(r) {
			continue
		}
		lines, _ := a.rarest(r[0], 0, a.out.count()-1, false)
		for _, n := range lines {
			if claimed[n] || !a.matchesLine(r[0], int(n)) {
				continue
			}
			line, found := int(n), 0
			for _, next := range rows[i+1:] {
				if isLabel(next) {
					break
				}
				end := min(a.out.count()-1, line+maxGap)
				if next[0].isChained() {
					end = min(end, line+1)
				}
				for line <= end && (claimed[line] || !a.matchesLine(next[0], line)) {
					line++
				}
				if found++; line > end {
					found = 0
					break
				}
			}
			if found > 0 {
				return refuse(r[0].Directive, "%s and its block now match on line %d of the output, which is out of order; move the block",
					describe(r[0].Directive), n+1)
			}
		}
	}
	return nil
}

// findMoved gives the dropped rows[start:end] the nearest free lines of their
// block that they match, and reports whether it found any.
func (a *aligner) findMoved(rows []row, start, end, top int, claimed []bool) (found bool) {
	const maxDistance = 256
	here := a.out.lineOf(rows[start][0].place.Start)
	bottom := min(a.out.count(), here+maxDistance)
	for _, r := range rows[end:min(len(rows), end+maxDistance)] {
		if isLabel(r) && !isDropped(r) {
			bottom = min(bottom, a.out.lineOf(r[0].place.Start))
		}
	}
	last := -1
	for _, r := range rows[start:end] {
		c := r[0]
		isFree := func(line int) bool { return line > top && line < bottom && !claimed[line] && a.matchesLine(c, line) }
		line := -1
		switch {
		case c.Count > 1:
		case c.Kind == syntax.Same && last >= 0 && a.matchesLine(c, last):
			line = last
		case c.isChained() && last >= 0 && isFree(last+1):
			line = last + 1
		case c.Kind != syntax.Same && slices.ContainsFunc(a.tokensOf(c).tokens, func(t token) bool { return t.kind >= word }):
			for distance := 1; distance < maxDistance && line < 0; distance++ {
				if isFree(here + distance) {
					line = here + distance
				} else if isFree(here - distance) {
					line = here - distance
				}
			}
		}
		if last = line; line >= 0 {
			a.moved[line], claimed[line], found = append(a.moved[line], c), true, true
		}
	}
	return found
}

// replacePinned gives the dropped rows[start:end] the lines between their
// neighbours, however unlike, if there are exactly as many.
func (a *aligner) replacePinned(rows []row, start, end int, claimed []bool) {
	first, limit := 0, a.out.count()
	if start > 0 {
		first = a.out.lineOf(rows[start-1][0].place.End) + 1
	}
	if end < len(rows) {
		limit = a.out.lineOf(rows[end][0].place.Start)
	}
	if slices.ContainsFunc(rows[max(0, start-1):min(len(rows), end+1)], func(r row) bool { return r[0].Kind == syntax.DAG }) {
		return
	}
	var lines []int
	for line := first; line < limit && len(lines) <= end-start; line++ {
		if !claimed[line] && !a.out.isBlank(line) {
			lines = append(lines, line)
		}
	}
	if len(lines) != end-start || slices.ContainsFunc(rows[start:end], func(r row) bool { return r[0].Kind == syntax.Same }) {
		return
	}
	for i, line := range lines {
		c := rows[start+i][0]
		c.fate, c.place, claimed[line] = stale, span(a.out.start(line), a.out.end(line)), true
	}
}
