package repair

import (
	"slices"
	"sort"
	"strings"
)

// A wish says where in the file some new checks would go. Each is a line to go after.
type wish struct {
	// best is -1 if they have no place of their own.
	best, first, last int
}

// locate gives new blocks, which are in the order of the output, their places.
func (e *editor) locate(blocks []*block) {
	wishes, used := make([]wish, len(blocks)), map[int]bool{}
	for i, b := range blocks {
		w := wish{best: -1}
		w.first, w.last = e.bounds(b.Function)
		if about := e.out.About(b.First, b.End); about != "" {
			w.best = e.beside(about)
		} else if lines := e.page.code().Definitions(b.Name, e.out.Form); len(lines) > 0 {
			// Overloads take their lines in turn.
			line := lines[max(0, slices.IndexFunc(lines, func(line int) bool { return !used[line] }))]
			w.best, used[line] = e.page.code().Above(line), true
		} else {
			// A compiler names a clone or a part of a function after that, as in f.cold.
			stem, _, _ := strings.Cut(b.Name, ".")
			w.best = e.beside(stem)
		}
		wishes[i] = w
	}
	for i, after := range grant(wishes, e.page.end()) {
		blocks[i].after = after
	}
}

// spread takes the first checks of a report to the code that they are about.
func (e *editor) spread() {
	wishes := make([]wish, len(e.script))
	for i, n := range e.script {
		wishes[i] = wish{best: e.beside(e.out.About(n.line, n.line+1)), last: e.page.end()}
		if _, line := e.ownPlace(n.line); line > 0 && wishes[i].best < 0 {
			wishes[i].best = e.page.code().Before(line)
		}
		// A line that says nothing of its place goes on from the one before.
		if wishes[i].best < 0 && i > 0 {
			wishes[i].best = wishes[i-1].best
		}
	}
	for i, after := range grant(wishes, e.page.end()) {
		e.script[i].after = after
	}
}

// beside returns the line after which checks go that are about a function, or -1.
func (e *editor) beside(function string) int {
	lines := e.page.code().Definitions(function, nil)
	if len(lines) == 0 {
		return -1
	}
	return e.page.code().Above(lines[0])
}

// grant returns a place for each wish. FileCheck needs them in order, so as many
// as that allows get their best, and the others go as late as they can.
func grant(wishes []wish, end int) []int {
	var tails []int // tails[n] ends the best run of n+1 wishes whose places rise.
	previous := make([]int, len(wishes))
	for i, w := range wishes {
		if w.best < w.first || w.best > w.last {
			continue
		}
		length := sort.Search(len(tails), func(n int) bool { return wishes[tails[n]].best > w.best })
		previous[i] = -1
		if length > 0 {
			previous[i] = tails[length-1]
		}
		tails = append(tails[:length], i)[:max(length+1, len(tails))]
	}
	granted := -1
	if len(tails) > 0 {
		granted = tails[len(tails)-1]
	}
	places, limit := make([]int, len(wishes)), end
	for i, w := range slices.Backward(wishes) {
		places[i] = max(w.first, min(limit, w.last))
		if i == granted {
			places[i], granted = w.best, previous[i]
		}
		limit = places[i]
	}
	return places
}
