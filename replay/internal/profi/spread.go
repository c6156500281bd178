package profi

import "slices"

// maxVisits bounds how often the search for cheapest paths re-enters a node from
// which it found no way to the sink.
const maxVisits = 10

type spreadNode struct {
	share       float64 // of one unit of flow sent from the source
	held        int64
	finish      int32 // when the search left the node, if it reaches the sink
	start, end  int32 // its arcs in spreader.arcs
	visits      uint8
	open        bool // being searched, or finished
	reachesSink bool // without passing a node that is being searched
	useful      bool // some cheapest path leads from it to the sink
}

type spreadArc struct {
	arc  int32
	sent int64
}

// spreader holds an acyclic graph of cheapest paths from the source to the sink.
type spreader struct {
	nodes   []spreadNode
	order   []int32 // topological
	arcs    []spreadArc
	minRoom int64
}

func (s *spreader) arcsOf(v int32) []spreadArc { return s.arcs[s.nodes[v].start:s.nodes[v].end] }

// isCheapest reports whether an arc from v lies on a cheapest path and is wide
// enough to be worth using.
func (n *network) isCheapest(v int32, a *arc) bool {
	there := n.distance[a.to]
	return there == n.distance[v]+a.cost && a.room() >= n.spread.minRoom &&
		there <= n.distance[n.sink] && v != n.sink && a.to != n.source
}

// markUseful searches back from the sink, which spares the forward search the dead ends
// that it would enter again and again.
func (n *network) markUseful() {
	nodes := n.spread.nodes
	nodes[n.sink].useful = true
	queue := append(n.queue[:0], n.sink)
	for head := 0; head < len(queue); head++ {
		v := queue[head]
		for _, back := range n.arcs[n.first[v]:n.first[v+1]] {
			if from := back.to; n.distance[from] == n.distance[v]+back.cost && !nodes[from].useful && n.isCheapest(from, &n.arcs[back.reverse]) {
				nodes[from].useful = true
				queue = append(queue, from)
			}
		}
	}
	n.queue = queue
}

func (n *network) searchCheapest(v int32) {
	s := &n.spread
	node := &s.nodes[v]
	node.open = true
	arcs := n.arcs[n.first[v]:n.first[v+1]]
	for i := range arcs {
		a := &arcs[i]
		next := &s.nodes[a.to]
		if !next.useful || !n.isCheapest(v, a) {
			continue
		}
		if !next.open && next.visits < maxVisits {
			next.visits++
			n.searchCheapest(a.to)
		}
		node.reachesSink = node.reachesSink || next.finish != 0
	}
	if !node.reachesSink {
		node.open = false
		return
	}

	node.start = int32(len(s.arcs))
	for i := range arcs {
		if a := &arcs[i]; s.nodes[a.to].finish != 0 && n.isCheapest(v, a) {
			s.arcs = append(s.arcs, spreadArc{arc: n.first[v] + int32(i)})
		}
	}
	node.end = int32(len(s.arcs))
	s.order = append(s.order, v)
	node.finish = int32(len(s.order))
}

// spreadFlow pushes flow along all the cheapest paths with at least minRoom to
// spare, splitting it evenly at each node. It reports whether it filled an arc.
func (n *network) spreadFlow(minRoom int64) (filled bool) {
	s := &n.spread
	clear(s.nodes)
	s.order, s.arcs, s.minRoom = s.order[:0], s.arcs[:0], minRoom
	s.nodes[n.sink].reachesSink = true
	n.markUseful()
	n.searchCheapest(n.source)
	slices.Reverse(s.order)

	amount := n.spreadLimit()
	if amount == 0 {
		return false
	}
	s.nodes[n.source].held = amount
	for _, v := range s.order {
		node, arcs := &s.nodes[v], s.arcsOf(v)
		if v == n.sink {
			node.held = 0
			break
		}
		each := (node.held + int64(len(arcs)) - 1) / int64(len(arcs))
		for i := range arcs {
			a := &n.arcs[arcs[i].arc]
			arcs[i].sent = min(node.held, each, a.room())
			node.held -= arcs[i].sent
			s.nodes[a.to].held += arcs[i].sent
		}
	}
	// Rounding strands some flow on the way, which goes back where it came from.
	for _, v := range slices.Backward(s.order) {
		arcs := s.arcsOf(v)
		for i := range arcs {
			next := &s.nodes[n.arcs[arcs[i].arc].to]
			back := min(next.held, arcs[i].sent)
			next.held -= back
			arcs[i].sent -= back
			s.nodes[v].held += back
		}
	}
	for _, a := range s.arcs {
		n.push(a.arc, a.sent)
		filled = filled || a.sent > 0 && n.arcs[a.arc].room() == 0
	}
	return filled
}

// spreadLimit is the most flow that an exactly even split could carry.
func (n *network) spreadLimit() int64 {
	s := &n.spread
	limit := int64(unlimited)
	s.nodes[n.source].share = 1
	for _, v := range s.order {
		arcs := s.arcsOf(v)
		for _, out := range arcs {
			a := &n.arcs[out.arc]
			share := s.nodes[v].share / float64(len(arcs))
			s.nodes[a.to].share += share
			if a.capacity == unlimited {
				continue
			}
			if most := float64(a.room()) / share; most < float64(limit) {
				limit = int64(most)
			}
		}
	}
	return limit
}
