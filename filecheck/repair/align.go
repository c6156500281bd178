package repair

import (
	"cmp"
	"math"
	"slices"

	"github.com/relit-project/relit/filecheck/internal/source"
	"github.com/relit-project/relit/filecheck/internal/syntax"
	"github.com/relit-project/relit/filecheck/repair/internal/output"
)

// The costs of an alignment. A directive that holds where it should costs nothing.
const (
	costStale        = 0.3 // and its distance
	costGone         = 1.1
	costGoneToo      = 0.75 // a directive that is gone with the one before it in its chain
	costPassed       = 0.5  // a match that FileCheck would have to be led to, past another
	costForsaken     = 1.8  // an edit to a directive that holds on an earlier line
	costNoStart      = 0.04 // a label that is not on the first line of a function
	costMisnamed     = 0.35 // a capture of one value, where another has the name of its variable
	costLeftFunction = 10   // the loss of a directive that names a function which is there
	costOpcode       = 0.15 // a line that does something else
	costGoneDAG      = 0.5
	costRejoined     = 0.5 // a -SAME that became a -NEXT, or the reverse
	costStrayed      = 0.35
	costUnwanted     = 0.5 // a capture of another value than its uses want
	infinite         = float32(math.MaxFloat32)
)

// An aligner finds the cheapest way to give a section's checks lines in order.
//
// It takes the checks one by one, and keeps the best alignment so far that ends
// on each line. Each carries its own values of the variables. Those that fall far
// behind the best are dropped, so the work is bounded by counts and never by time.
type aligner struct {
	*job
	*section
	// first is the index of the first check that is not settled, and last is the last line.
	first, last int
	// beam is how far behind the best an alignment may be, and margin how far
	// behind one that ends earlier, if a chain may yet speak for it.
	beam, margin float32
	// skip is the cost of passing over a line between plain directives.
	skip float32
	// isTaken holds the lines of the checks that have moved.
	isTaken map[int]bool
	names   map[*check]bool
}

// A placement is a check on a line.
type placement struct {
	*check
	place    source.Span
	exact    bool
	distance float32
	// changesOpcode is set if the line does something else than the pattern says.
	changesOpcode bool
	values        []source.Span
	previous      *placement
}

// A state is an alignment of the checks so far.
type state struct {
	last *placement
	cost float32
	// The next match starts no earlier than end, which is on line.
	line, end int
	// loose is set if the head of the current chain is gone.
	loose bool
	// isAfterLoss is set if the last check is gone.
	isAfterLoss bool
	// streak counts the latest checks that hold on adjacent lines, or below zero those that do not hold.
	streak int
	// within is the function whose first line a check has matched, until one leaves it.
	within *output.Function
}

func (j *job) isLarge(s *section) bool {
	const manyChecks, manyCells = 5000, 1 << 23
	return len(j.checks) > manyChecks || len(s.checks)*(j.out.LineOf(s.within.End)-j.out.LineOf(s.within.Start)) > manyCells
}

func (j *job) align(s *section) {
	a := &aligner{job: j, section: s, last: j.out.LineOf(s.within.End), beam: 25, margin: 3, names: map[*check]bool{}}
	if j.isLarge(s) {
		a.beam, a.margin = 3, 0.8
		a.skip = 0.1 * min(1, float32(len(s.checks))/float32(1+a.last-j.out.LineOf(s.within.Start)))
	}
	a.isTaken = s.movedLines()
	best := a.searchNarrowFirst()
	a.settle(best.last)
	// A capture takes the first line that suits it. Its uses may know better.
	if a.skip == 0 && j.listenToUses(s) {
		if second := a.searchNarrowFirst(); second.cost < best.cost {
			best = second
		}
		a.reset()
		a.settle(best.last)
	}
}

// searchNarrowFirst spares a small change the wide search. If the best alignment costs less than the beam, the beam has cut off none better.
func (a *aligner) searchNarrowFirst() state {
	const narrow = 0.6
	if a.skip > 0 {
		return a.search()
	}
	quick := *a
	quick.beam, quick.margin = narrow, narrow
	best := quick.search()
	if best.cost < narrow {
		return best
	}
	wide := *a
	wide.beam, wide.margin = min(a.beam, best.cost), min(a.margin, best.cost)
	return wide.search()
}

func (a *aligner) reset() {
	a.first = a.section.checks[0].index
	for _, c := range a.section.checks {
		if !c.moved {
			c.line, c.exact = -1, false
			a.assign(c, nil)
		}
	}
}

// settle gives the checks the places that end with p.
func (a *aligner) settle(p *placement) {
	if p != nil {
		a.first = p.index + 1
	}
	for ; p != nil; p = p.previous {
		a.put(p.check, p.place, p.exact, p.values)
	}
}

func (a *aligner) search() state {
	const inStep = 3
	a.reset()
	start := state{line: a.out.LineOf(a.within.Start), end: a.within.Start, loose: a.label == nil}
	if a.label != nil && a.out.StartsFunction(a.label.line) {
		start.within = a.out.Owners[a.label.line]
	}
	frontier, spare := []state{start}, []state(nil)
	all := slices.DeleteFunc(rows(a.section.checks), func(row []*check) bool { return row[0].moved })
	for i, row := range all {
		best := cheapest(frontier)
		if a.skip > 0 && best.streak >= inStep {
			a.settle(best.last)
			best.last = nil
			frontier = append(frontier[:0], best)
			if a.keepStep(row[0], &frontier[0]) {
				continue
			}
		}
		if a.ctx.Err() != nil {
			break
		}
		var margin float32
		if i+1 < len(all) && all[i+1][0].isChained() || a.skip > 0 {
			margin = a.margin
		}
		if best.streak <= -inStep {
			margin = 3
		}
		if row[0].Kind == syntax.DAG {
			spare = a.stepGroup(row, frontier, spare[:0])
		} else {
			spare = a.step(row[0], frontier, spare[:0], margin)
		}
		frontier, spare = a.prune(spare), frontier
	}
	return cheapest(frontier)
}

func cheapest(states []state) state {
	return slices.MinFunc(states, func(a, b state) int { return cmp.Compare(a.cost, b.cost) })
}

// keepStep settles c on the next line, if it holds there.
func (a *aligner) keepStep(c *check, s *state) bool {
	if c.Kind == syntax.DAG || c.Kind == syntax.Same || c.Count > 1 || c.reach > 0 || s.line == a.last {
		return false
	}
	place, found := a.findOn(c, s.line+1, a.within, settled)
	if found {
		c.line, c.place, c.exact = s.line+1, place, true
		a.assign(c, a.captured(c))
		s.line, s.end, s.within, a.first = c.line, place.End, nil, c.index+1
	}
	return found
}

// prune keeps the best state for each line, if it is within the beam.
func (a *aligner) prune(states []state) []state {
	limit := cheapest(states).cost + a.beam
	states = slices.DeleteFunc(states, func(s state) bool { return s.cost > limit })
	key := func(s state) int {
		if s.loose {
			return 2*s.line + 1
		}
		return 2 * s.line
	}
	slices.SortStableFunc(states, func(a, b state) int { return cmp.Or(key(a)-key(b), cmp.Compare(a.cost, b.cost)) })
	return slices.CompactFunc(states, func(a, b state) bool { return key(a) == key(b) })
}

// valuesAfter returns the values that the variables have after a placement.
func (a *aligner) valuesAfter(last *placement) valuer {
	return func(def *definition) (string, bool) {
		if def.by == nil || def.by.index < a.first || def.by.moved {
			return settled(def)
		}
		for p := last; p != nil && p.index >= def.by.index; p = p.previous {
			if p.check == def.by && p.values != nil {
				value := p.values[slices.IndexFunc(p.defines, func(r reference) bool { return r.def == def })]
				return a.out.At(value), value.End > 0
			}
		}
		return "", false
	}
}

// A jump finds the cheapest state from which to go on to a later line. Passing
// over lines costs open and rate for each, but no more than most.
type jump struct {
	open, rate, most    float32
	latest, near, least *state
}

func (j *jump) add(s *state) {
	if j.near == nil || s.cost < j.near.cost+j.rate*float32(s.line-j.near.line) {
		j.near = s
	}
	if j.least == nil || s.cost < j.least.cost {
		j.least = s
	}
	if j.latest == nil || s.line > j.latest.line || s.cost < j.latest.cost {
		j.latest = s
	}
}

// to returns the state from which a line is reached, and the cost there. Only a
// match is believed after a leap, which is a jump at the highest cost.
func (j *jump) to(line int) (from *state, cost float32, isLeap bool) {
	if j.near == nil {
		return nil, infinite, false
	}
	from, cost = j.near, j.near.cost+j.open+j.rate*float32(line-j.near.line-1)
	if j.least.cost+j.most < cost {
		from, cost, isLeap = j.least, j.least.cost+j.most, true
	}
	if j.latest.line == line-1 && j.latest.cost < cost {
		return j.latest, j.latest.cost, false
	}
	return from, cost, isLeap
}

// step appends the states after c to next.
func (a *aligner) step(c *check, frontier, next []state, margin float32) []state {
	free, chain := jump{rate: a.skip, most: 0.9}, jump{open: 0.28, rate: max(0.06, a.skip), most: 2}
	if c.Kind == syntax.Same {
		chain.open, chain.most = infinite, infinite
	}
	best := infinite
	var matched *state
	consider := func(from *state, cost float32, line int, mustMatch bool) {
		if s, ok := a.advance(c, from, cost, line, mustMatch, best+margin); ok {
			switch {
			case c.isChained():
			case from != matched && s.last.exact:
				matched = from
			case from == matched && s.last.exact:
				s.cost += costPassed
			case from == matched:
				s.cost += costForsaken
			}
			next, best = append(next, s), min(best, s.cost)
		}
	}
	for i, line := 0, frontier[0].line; line <= a.last; line++ {
		if chain.near != nil && a.endsChain(chain.near.line, line) {
			chain.near, chain.least = chain.latest, chain.latest
			if chain.latest.line < line-1 {
				chain.near, chain.least, chain.latest = nil, nil, nil
			}
		}
		from, cost, isLeap := free.to(line)
		if chained, chainCost, leaps := chain.to(line); chainCost <= cost {
			from, cost, isLeap = chained, chainCost, leaps
			if c.Kind == syntax.Same {
				cost, isLeap = cost+costRejoined, true
			}
		}
		isInReach := from != nil && cost < best+margin && (!isLeap || a.skip == 0 || margin > a.margin)
		if isInReach {
			consider(from, cost, line, isLeap)
		}
		before := i
		for ; i < len(frontier) && frontier[i].line == line; i++ {
			s := &frontier[i]
			isTight := c.isChained() && !s.loose
			switch {
			case !isTight:
				consider(s, s.cost, line, false)
				free.add(s)
			case c.Kind == syntax.Same:
				consider(s, s.cost, line, false)
				chain.add(s)
			default:
				consider(s, s.cost+costRejoined, line, true)
				chain.add(s)
			}
			gone := *s
			gone.cost, gone.loose, gone.streak = s.cost+costGone, s.loose || !c.isChained(), min(s.streak, 0)-1
			if s.isAfterLoss && c.isChained() {
				gone.cost = s.cost + costGoneToo
			}
			if a.namesFunction(c) {
				gone.cost += costLeftFunction
			}
			gone.isAfterLoss = true
			next, best = append(next, gone), min(best, gone.cost)
		}
		if !isInReach && i == before {
			if i == len(frontier) {
				break
			}
			line = frontier[i].line - 1
		}
	}
	return next
}

// endsChain reports whether a chain that has come to one line cannot be drawn out
// to another, since its function ends before that.
func (a *aligner) endsChain(from, to int) bool {
	f := a.out.Owners[from]
	return f != nil && from < f.End && to > f.End
}

// advance returns the state with c on a line, if it costs less than limit.
func (a *aligner) advance(c *check, from *state, cost float32, line int, mustMatch bool, limit float32) (state, bool) {
	s := state{within: from.within, streak: min(from.streak, 0) - 1}
	owner := a.out.Owners[line]
	switch isOutside := s.within != nil && owner != s.within; {
	case isOutside && c.isChained() && from.loose:
		return s, false
	case a.out.StartsFunction(line):
		s.within = owner
	case isOutside && owner != nil:
		s.within, cost = nil, cost+costStrayed
	case c.Kind == syntax.Label && len(a.out.Functions) > 0:
		cost += costNoStart
	}
	isShared := line == from.line && from.end > a.out.Start(line) && c.Kind != syntax.Same
	farthest := min(related, limit-cost-costStale)
	if isShared {
		farthest = min(farthest-costStale, related/2)
	}
	if c.Kind == syntax.Same && !from.loose {
		farthest = min(0.8, limit-cost-costStale) // Its line is given, so less likeness will do.
	}
	if mustMatch {
		farthest = -1
	}
	if cost >= limit || a.isTaken[line] || c.Kind == syntax.Empty && line == from.line {
		return s, false
	}
	valueOf := settled
	if len(c.uses) > 0 {
		valueOf = a.valuesAfter(from.last)
	}
	p, ok := a.measure(c, line, span(from.end, a.within.End), valueOf, farthest)
	// A -SAME has gone to the next line only if its line was broken just there.
	if !ok || c.Kind == syntax.Same && line != from.line && !from.loose && p.place.Start > a.out.Content(line).Start {
		return s, false
	}
	switch {
	case !p.exact && a.out.StartsFunction(line) && a.namesFunction(c):
		return s, false
	case !p.exact && isShared:
		cost += 2*costStale + p.distance
	case !p.exact:
		cost += costStale + p.distance
		if p.changesOpcode {
			cost += costOpcode
		}
	case line <= from.line+1:
		s.streak = max(from.streak, 0) + 1
	default:
		s.streak = 0
	}
	for i, r := range c.defines {
		value := a.out.At(p.values[i])
		if r.def.wanted != "" && value != r.def.wanted {
			cost += costUnwanted
		}
		if !p.exact && i == 0 && !r.def.isNamedAfter(value) && a.namesake(a.section, r.def) != "" {
			cost += costMisnamed
		}
	}
	if cost >= limit {
		return s, false
	}
	placed := p
	placed.previous = from.last
	s.last, s.cost, s.line, s.end = &placed, cost, line, p.place.End
	if c.reach > 0 || c.Count > 1 {
		s.line = a.out.LineOf(s.end)
		if c.Count > 1 {
			return a.count(c, s, valueOf), true
		}
	}
	return s, true
}

// namesFunction reports whether a plain check holds on the first line of some function. It can mean no other.
func (a *aligner) namesFunction(c *check) bool {
	if c.Kind != syntax.Plain || a.skip > 0 {
		return false
	}
	if _, known := a.names[c]; !known {
		a.names[c] = slices.ContainsFunc(a.out.Functions, func(f *output.Function) bool {
			place, found := a.findOn(c, f.First, a.within, settled)
			return found && place.Start < f.NameAt.End && f.NameAt.Start < place.End
		})
	}
	return a.names[c]
}

// count extends a state over the further lines of a -COUNT. They may end early.
func (a *aligner) count(c *check, s state, valueOf valuer) state {
	first, found := s.last, int32(1)
	if first.exact {
		found = a.repeat(c, &first.place, a.within.End, valueOf)
	}
	for line := s.line + 1; !first.exact && found < c.Count && line <= a.last; line++ {
		if p, ok := a.measure(c, line, a.within, valueOf, first.distance+0.01); ok {
			first.place.End = p.place.End
			found++
		}
	}
	s.line, s.end = a.out.LineOf(first.place.End), first.place.End
	s.cost += costGone * float32(c.Count-found) / float32(c.Count)
	return s
}

// measure places c on a line, if it matches there or its distance is at most farthest.
func (j *job) measure(c *check, line int, within source.Span, valueOf valuer, farthest float32) (placement, bool) {
	p := placement{check: c}
	p.place, p.exact = j.findOn(c, line, within, valueOf)
	if p.exact {
		p.values = j.captured(c)
		if !j.overreaches(c, p.values) {
			return p, true
		}
	}
	if farthest < 0 && j.load(c, valueOf) || c.Kind == syntax.Empty {
		return p, false
	}
	l, ok := j.compareOn(c, line, within, valueOf, max(farthest, 0.02))
	if !ok || l.distance > max(farthest, 0.02) || l.place.Start > j.out.End(line) {
		return p, false
	}
	// A line that defines another value is about something else, unless a chain leads to it.
	if s := c.shape; s.subject != nil && !c.isChained() {
		value, known, _ := s.subject.expects(valueOf)
		if known && s.subject.cost(j.out.At(l.covered[slices.Index(s.telling, s.subject)]), value, true) > 0 {
			return p, false
		}
	}
	p.place, p.exact, p.distance, p.values = l.place, false, l.distance, make([]source.Span, len(c.defines))
	if i := slices.IndexFunc(c.shape.telling, func(a *atom) bool { return a.isOpcode }); i >= 0 {
		opcode := c.shape.telling[i]
		p.changesOpcode = opcode.cost(j.out.Folded[l.covered[i].Start:l.covered[i].End], "", false) > respelled*opcode.weight
	}
	j.values(c, l, (*atom).defines, func(def *definition, value source.Span) {
		if def.regex != nil && j.covers(def.regex, j.out.At(value)) {
			p.values[slices.IndexFunc(c.defines, func(r reference) bool { return r.def == def })] = value
		}
	})
	return p, true
}

// stepGroup appends the states after a group of DAGs. It takes FileCheck's own
// matches, and leaves the lines of the others to the editor.
func (a *aligner) stepGroup(row []*check, frontier, next []state) []state {
	const tried, large = 4, 1000
	if len(row) > large {
		return append(next, frontier...)
	}
	slices.SortStableFunc(frontier, func(a, b state) int { return cmp.Compare(a.cost, b.cost) })
	for _, from := range frontier[:min(tried, len(frontier))] {
		s := from
		s.streak, s.loose = 0, false
		group := a.group(row, span(from.end, a.within.End))
		for _, c := range row {
			place, found := a.claim(group, c, a.valuesAfter(s.last))
			if !found {
				s.cost += costGoneDAG
				continue
			}
			s.last = &placement{check: c, place: place, exact: true, values: a.captured(c), previous: s.last}
			s.end = max(s.end, place.End)
		}
		s.line = a.out.LineOf(s.end)
		// A match far on may be by chance, and must not push all that follows after it.
		short := s
		short.line, short.end, short.cost = from.line, from.end, s.cost+costGone
		next = append(next, s, short)
	}
	return next
}
