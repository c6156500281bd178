package callgraph

import "slices"

// updateEdges compares the edges of a node with its body, and applies each
// change. Only edges within the cluster can affect the order, so the others are
// left as they were.
func (w *Walk) updateEdges(n *node) {
	c := w.Current.cluster
	outside := func(e edge) bool { return e.to.cycle == nil || e.to.cycle.cluster != c }
	now := slices.DeleteFunc(w.scan(n.function), outside)
	n.edges = slices.DeleteFunc(n.edges, outside)
	for i, e := range n.edges {
		e.to.edgeIndex = i
	}
	isOld := func(to *node) bool { return to.edgeIndex < len(n.edges) && n.edges[to.edgeIndex].to == to }

	// Every new edge starts as a mention: first those that stay so, then the calls.
	var oldCalls, newCalls []*node
	for _, e := range now {
		if e.isCall && isOld(e.to) {
			oldCalls = append(oldCalls, e.to)
		} else if e.isCall {
			newCalls = append(newCalls, e.to)
		}
	}
	add := func(to *node) { to.edgeIndex, n.edges = len(n.edges), append(n.edges, edge{to: to}) }
	for _, e := range now {
		if !e.isCall && !isOld(e.to) {
			add(e.to)
		}
	}
	for _, to := range newCalls {
		add(to)
	}

	for i, e := range n.edges {
		if e.to.seen != w.stamp {
			w.demote(n, i)
		}
	}
	for _, e := range now {
		if !e.isCall {
			w.demote(n, e.to.edgeIndex)
		}
	}
	for _, to := range append(oldCalls, newCalls...) {
		w.promote(n, to.edgeIndex)
	}
}

// demote makes edge i of n a mere mention, which may split the current cycle.
func (w *Walk) demote(n *node, i int) {
	wasCall, target := n.edges[i].isCall, n.edges[i].to
	old := w.Current
	if n.edges[i].isCall = false; !wasCall || target.cycle != old {
		return
	}
	// The target still reaches every member, so it keeps the old cycle, on top.
	var pieces []*Cycle
	members := old.nodes
	old.nodes, w.spare = append(w.spare[:0], target), members
	split := search{edges: func(n *node) []edge { return n.edges }, callsOnly: true, anchor: old,
		found: func(members []*node) { pieces = append(pieces, old.cluster.newCycle(members)) }}
	if split.among(members); len(pieces) == 0 {
		return
	}
	cycles := &old.cluster.cycles
	*cycles = slices.Insert(*cycles, slices.Index(*cycles, old), pieces...)
	w.enqueue(old)
	w.enqueue(pieces[1:]...)
	w.Current = pieces[0]
}

// promote makes edge i of n a call. If that goes to a later cycle, the order is
// repaired, and any cycles that now reach each other are merged.
func (w *Walk) promote(n *node, i int) {
	if n.edges[i].isCall {
		return
	}
	source, target, c := w.Current, n.edges[i].to.cycle, w.Current.cluster
	from, to := slices.Index(c.cycles, source), slices.Index(c.cycles, target)
	if to > from {
		span := c.cycles[from : to+1]
		// What does not lead back to the source can simply go before it.
		callers := callersAmong(span)
		span = span[partition(span, func(x *Cycle) bool { return !callers[x] }):]
		if callers[target] {
			// Of the rest, what the target does not reach can go after it.
			callees := calleesAmong(span[1:])
			merged := span[:partition(span[1:], func(x *Cycle) bool { return callees[x] })]
			w.merge(slices.Clone(merged), target)
		}
	}
	n.edges[i].isCall = true
	// Cycles that moved below this one must be visited before it is visited again.
	if now := slices.Index(c.cycles, w.Current); now > from {
		w.enqueue(c.cycles[from : now+1]...)
	}
}

func (w *Walk) merge(cycles []*Cycle, into *Cycle) {
	for _, c := range cycles {
		into.adopt(c.nodes...)
		c.nodes, c.retired = nil, true
	}
	all := &into.cluster.cycles
	*all = slices.DeleteFunc(*all, func(c *Cycle) bool { return c.nodes == nil })
	w.Current = into
}

// partition moves the cycles that pass a test to the front, keeping their order
// and that of the others. It returns how many there are.
func partition(cycles []*Cycle, test func(*Cycle) bool) int {
	var passed, failed []*Cycle
	for _, c := range cycles {
		if test(c) {
			passed = append(passed, c)
		} else {
			failed = append(failed, c)
		}
	}
	copy(cycles[copy(cycles, passed):], failed)
	return len(passed)
}

// eachCallee calls do with the cycle at the end of each call from c.
func (c *Cycle) eachCallee(do func(*Cycle)) {
	for _, n := range c.nodes {
		for _, e := range n.edges {
			if e.isCall {
				do(e.to.cycle)
			}
		}
	}
}

// callersAmong returns which of some cycles, in bottom-up order, reach the first.
func callersAmong(cycles []*Cycle) map[*Cycle]bool {
	reaches := map[*Cycle]bool{cycles[0]: true}
	for _, c := range cycles[1:] {
		c.eachCallee(func(callee *Cycle) { reaches[c] = reaches[c] || reaches[callee] })
	}
	return reaches
}

// calleesAmong returns which of some cycles, in bottom-up order, the last reaches.
func calleesAmong(cycles []*Cycle) map[*Cycle]bool {
	reached := map[*Cycle]bool{cycles[len(cycles)-1]: true}
	for _, c := range slices.Backward(cycles) {
		if reached[c] {
			c.eachCallee(func(callee *Cycle) { reached[callee] = true })
		}
	}
	return reached
}
