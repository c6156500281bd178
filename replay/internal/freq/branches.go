package freq

import (
	"math"

	"github.com/relit-project/relit/replay/internal/cfg"
	"github.com/relit-project/relit/replay/internal/ir"
)

// Probabilities says how likely each edge of a function is to be taken.
type Probabilities struct {
	graph *cfg.Graph
	edges []Probability // in the graph's numbering
	// informed says, by node, that a heuristic applied. It is nil if no block branches.
	informed []bool
}

// NewProbabilities uses the branch weights that a function has, and LLVM's static
// heuristics where it has none.
func NewProbabilities(g *cfg.Graph) *Probabilities {
	p := &Probabilities{graph: g, edges: make([]Probability, g.Succs.Count())}
	branches := false
	for n := range cfg.Node(g.Len()) {
		edges := p.from(n)
		branches = branches || len(edges) > 1
		for i := range edges {
			edges[i] = Ratio(1, uint32(len(edges)))
		}
	}
	if !branches {
		return p
	}
	estimates := newEstimates(g)
	p.informed = make([]bool, g.Len())
	for _, n := range g.ReversePostorder() {
		edges := p.from(n)
		p.informed[n] = len(edges) > 1 &&
			(applyWeights(edges, n, estimates) || estimates.apply(edges, n) || applyCondition(edges, g.Blocks[n].Last()))
	}
	return p
}

func applyCondition(edges []Probability, branch *ir.Value) bool {
	if !branch.IsCondBr() {
		return false
	}
	taken, ok := guessCondition(branch.Operand(0))
	if ok {
		edges[0], edges[1] = taken, Certain-taken
	}
	return ok
}

func (p *Probabilities) from(n cfg.Node) []Probability {
	return p.edges[p.graph.Succs.First(n):p.graph.Succs.First(n+1)]
}

func (p *Probabilities) edge(n cfg.Node, i int) Probability { return p.edges[p.graph.Succs.First(n)+i] }

// between sums the edges from one block to another.
func (p *Probabilities) between(from, to cfg.Node) (sum Probability) {
	succs := p.graph.Succs.Of(from)
	var edges uint32
	for i, succ := range succs {
		if succ == to {
			sum, edges = sum.plus(p.edge(from, i)), edges+1
		}
	}
	if p.informed == nil || !p.informed[from] {
		return Ratio(edges, uint32(len(succs))) // rounded once
	}
	return sum
}

// setRatios makes edges proportional to weights, and reports false if all are zero.
// A weight that has to be scaled down stays at least floor.
func setRatios(edges []Probability, weights []uint32, floor uint32) bool {
	var total uint64
	for _, w := range weights {
		total += uint64(w)
	}
	if total > math.MaxUint32 {
		divisor := total/math.MaxUint32 + 1
		total = 0
		for i, w := range weights {
			weights[i] = max(uint32(uint64(w)/divisor), floor)
			total += uint64(weights[i])
		}
	}
	if total == 0 {
		return false
	}
	for i, w := range weights {
		edges[i] = Ratio(w, uint32(total))
	}
	return true
}

// applyWeights follows a terminator's branch weights, except that an edge which can
// only end in "unreachable" gets the least probability whatever they say.
func applyWeights(edges []Probability, n cfg.Node, e *estimates) bool {
	terminator := e.graph.Blocks[n].Last()
	weights := terminator.BranchWeights()
	if len(weights) != len(edges) || terminator.Op == ir.OpCatchSwitch {
		return false
	}
	succs := e.graph.Succs.Of(n)
	doomed := func(i int) bool { return e.edgeWeight(n, succs[i]) == unreachableWeight }
	live := 0
	for i := range edges {
		if !doomed(i) {
			live++
		}
	}
	if live == 0 {
		return true
	}
	if setRatios(edges, weights, 0); live == len(edges) {
		return true
	}

	var had Probability
	left := Certain
	for i := range edges {
		if doomed(i) {
			edges[i] = min(edges[i], 1)
			left -= edges[i]
		} else {
			had = had.plus(edges[i])
		}
	}
	for i := range edges {
		switch {
		case doomed(i):
		case had == 0:
			edges[i] = left / Probability(live)
		default:
			edges[i] = Probability((uint64(left)*uint64(edges[i]) + uint64(had/2)) / uint64(had))
		}
	}
	return true
}
