// Package cfg analyses a function's control flow: orders, dominators,
// post-dominators and natural loops.
package cfg

import "github.com/relit-project/relit/replay/internal/ir"

// Graph is a snapshot of a function's blocks and edges. Each analysis is computed on
// first use. A Graph does not follow later changes to the function.
type Graph struct {
	Blocks []*ir.Block // by node
	Succs  Edges       // in the terminator's order, with repeats

	nodes          []Node // by block ID
	preds          Edges
	order          []Node
	dominators     *Tree
	postDominators *Tree
	loops          *Loops
	irreducible    bool
}

// New takes the graph of a function that has a body.
func New(f *ir.Function) *Graph {
	g := &Graph{nodes: make([]Node, f.NumBlockIDs()), Blocks: make([]*ir.Block, 0, f.NumBlockIDs())}
	for b := f.Entry(); b != nil; b = b.NextBlock() {
		g.nodes[b.ID] = Node(len(g.Blocks))
		g.Blocks = append(g.Blocks, b)
	}
	g.Succs = NewEdges(g.Len(), 2*g.Len()-2)
	for _, b := range g.Blocks {
		for succ := range b.Succs() {
			g.Succs.Add(g.nodes[succ.ID])
		}
		g.Succs.EndNode()
	}
	return g
}

// Len is the number of blocks.
func (g *Graph) Len() int { return len(g.Blocks) }

// Node returns the number of a block.
func (g *Graph) Node(b *ir.Block) Node { return g.nodes[b.ID] }

// Preds returns the edges into each block, with repeats.
func (g *Graph) Preds() *Edges {
	if g.preds.first == nil {
		g.preds = g.Succs.Reversed()
	}
	return &g.preds
}

// ReversePostorder lists the reachable blocks. The caller must not change the list.
func (g *Graph) ReversePostorder() []Node {
	if g.order == nil {
		g.order = g.Succs.ReversePostorder()
	}
	return g.order
}

// Dominators returns the dominator tree.
func (g *Graph) Dominators() *Tree {
	if g.dominators == nil {
		g.dominators = newTree(&g.Succs, g.Preds(), 0)
	}
	return g.dominators
}

// PostDominators returns the post-dominator tree, which holds every block.
func (g *Graph) PostDominators() *Tree {
	if g.postDominators == nil {
		g.postDominators = newPostTree(&g.Succs, g.Preds())
	}
	return g.postDominators
}

// Loops returns the natural loops.
func (g *Graph) Loops() *Loops {
	if g.loops != nil {
		return g.loops
	}
	// Only an edge that runs against the order can close a cycle, and most
	// functions have none.
	cyclic := false
	passed := make([]bool, g.Len())
	for _, n := range g.ReversePostorder() {
		passed[n] = true
		for _, succ := range g.Succs.Of(n) {
			if passed[succ] {
				cyclic = true
				g.irreducible = g.irreducible || !g.Dominators().Dominates(succ, n)
			}
		}
	}
	if g.loops = new(Loops); cyclic {
		g.loops = newLoops(g.Preds(), g.dominators)
	}
	return g.loops
}

// Irreducible reports whether some reachable cycle can be entered at two blocks.
func (g *Graph) Irreducible() bool {
	g.Loops()
	return g.irreducible
}
