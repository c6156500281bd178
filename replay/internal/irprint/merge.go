package irprint

import (
	"hash/maphash"
	"slices"

	"github.com/relit-project/relit/replay/internal/ir"
)

// A class numbers a set of equal metadata nodes, which LLVM holds as one node.
type class int32

const noClass class = -1

// A merger sorts metadata into classes. Once it has seen a node or location, it
// only reads when asked about it again, so many goroutines may do that.
type merger struct {
	// members has one node or location of each class.
	members []ir.Metadata
	// seen is indexed by [ir.Node.Mark].
	seen   []seenNode
	byHash map[uint64]class
	seed   maphash.Seed

	locs         map[locKey]class
	distinctLocs map[*ir.Loc]class
}

type seenNode struct {
	node  *ir.Node
	class class
}

// A locKey has no padding or pointers, which makes it quick to hash and to store.
type locKey struct {
	line, atomGroup, small uint32
	scope, inlinedAt       class
}

func newMerger() merger {
	return merger{byHash: map[uint64]class{}, seed: maphash.MakeSeed(), locs: map[locKey]class{}, distinctLocs: map[*ir.Loc]class{}}
}

// isDistinct reports whether a node is equal to no other. A tuple that holds
// itself is distinct even if it was not written so.
func isDistinct(node *ir.Node) bool {
	return node.Distinct || node.Kind == "" && slices.Contains(node.Ops(), ir.Metadata(node))
}

func (m *merger) newClass(member ir.Metadata) class {
	m.members = append(m.members, member)
	return class(len(m.members) - 1)
}

// classOf returns noClass for what is neither a node nor a location.
func (m *merger) classOf(md ir.Metadata) class {
	switch md := md.(type) {
	case *ir.Loc:
		return m.locClass(md)
	case *ir.Node:
		return m.nodeClass(md)
	}
	return noClass
}

func (m *merger) locClass(loc *ir.Loc) class {
	if loc == nil {
		return noClass
	}
	if loc.Distinct {
		return classBy(m, m.distinctLocs, loc, loc)
	}
	key := locKey{loc.Line, loc.AtomGroup, uint32(loc.Column) | uint32(loc.AtomRank)<<16, m.nodeClass(loc.ScopeNode), m.locClass(loc.InlinedAt)}
	if loc.Implicit {
		key.small |= 1 << 24
	}
	return classBy(m, m.locs, key, loc)
}

func classBy[K comparable](m *merger, classes map[K]class, key K, loc *ir.Loc) class {
	c, known := classes[key]
	if !known {
		c = m.newClass(loc)
		classes[key] = c
	}
	return c
}

func (m *merger) nodeClass(node *ir.Node) class {
	if mark := int(node.Mark); mark < len(m.seen) && m.seen[mark].node == node {
		return m.seen[mark].class
	}
	// Until its operands are known a node equals only itself, which ends any cycle.
	own := m.newClass(node)
	node.Mark, m.seen = uint32(len(m.seen)), append(m.seen, seenNode{node, own})
	if node.Distinct {
		return own
	}
	for hash := m.hash(node); ; hash++ {
		other, taken := m.byHash[hash]
		if !taken {
			m.byHash[hash] = own
			return own
		}
		if m.equal(node, m.members[other].(*ir.Node)) {
			m.seen[node.Mark].class = other
			return other
		}
	}
}

// liveValue returns nil in place of a value that has been deleted.
func liveValue(md ir.Metadata) *ir.Value {
	if v := ir.ValueOf(md); v != nil && !v.Erased() {
		return v
	}
	return nil
}

func (m *merger) hash(node *ir.Node) uint64 {
	const oddMultiplier = 0x9E3779B97F4A7C15
	hash := uint64(len(node.Kind))
	for _, op := range node.Ops() {
		var part uint64
		switch op := op.(type) {
		case ir.String:
			part = maphash.String(m.seed, string(op))
		case ir.Literal:
			part = maphash.String(m.seed, string(op))
		case *ir.Node, *ir.Loc:
			part = uint64(m.classOf(op)) + 1
		default:
			if v := liveValue(op); v != nil {
				part = uint64(v.ID) << 32
			}
		}
		hash = (hash ^ hash>>29 ^ part + 1) * oddMultiplier
	}
	return hash
}

func (m *merger) equal(a, b *ir.Node) bool {
	return a.Kind == b.Kind && slices.Equal(a.FieldNames(), b.FieldNames()) && slices.EqualFunc(a.Ops(), b.Ops(), m.sameOperand)
}

func (m *merger) sameOperand(a, b ir.Metadata) bool {
	switch a.(type) {
	case *ir.Node, *ir.Loc:
		return m.classOf(a) == m.classOf(b)
	case *ir.Handle, nil:
		return (b == nil || ir.ValueOf(b) != nil) && liveValue(a) == liveValue(b)
	}
	return a == b
}
