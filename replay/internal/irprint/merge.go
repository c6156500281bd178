package irprint

import (
	"encoding/binary"
	"slices"

	"github.com/relit-project/relit/replay/internal/ir"
)

// A merger finds the metadata nodes that are equal, which LLVM holds as one.
type merger struct {
	// first maps a node to the first equal one that was seen.
	first     map[*ir.Node]*ir.Node
	identity  map[ir.Metadata]int
	nodeByKey map[string]*ir.Node
	locs      map[ir.Loc]*ir.Loc
}

func newMerger() merger {
	return merger{map[*ir.Node]*ir.Node{}, map[ir.Metadata]int{}, map[string]*ir.Node{}, map[ir.Loc]*ir.Loc{}}
}

// isDistinct reports whether a node is equal to no other. A tuple that holds
// itself is distinct even if it was not written so.
func isDistinct(node *ir.Node) bool {
	return node.Distinct || node.Kind == "" && slices.Contains(node.Ops(), ir.Metadata(node))
}

func (m *merger) canonical(md ir.Metadata) ir.Metadata {
	if loc, ok := md.(*ir.Loc); ok {
		return m.canonicalLoc(loc)
	}
	return m.canonicalNode(md.(*ir.Node))
}

func (m *merger) canonicalLoc(loc *ir.Loc) *ir.Loc {
	if loc == nil || loc.Distinct {
		return loc
	}
	key := *loc
	key.ScopeNode, key.InlinedAt = m.canonicalNode(loc.ScopeNode), m.canonicalLoc(loc.InlinedAt)
	if same := m.locs[key]; same != nil {
		return same
	}
	m.locs[key] = loc
	return loc
}

func (m *merger) canonicalNode(node *ir.Node) *ir.Node {
	if node.Distinct {
		return node
	}
	if same := m.first[node]; same != nil {
		return same
	}
	// Until its key is known a node equals only itself, which ends any cycle.
	m.first[node] = node
	var buffer [128]byte
	key := append(buffer[:0], node.Kind...)
	names := node.FieldNames()
	for i, op := range node.Ops() {
		if names != nil {
			key = append(key, names[i]...)
		}
		key = m.appendOperandKey(key, op)
	}
	if same := m.nodeByKey[string(key)]; same != nil {
		m.first[node] = same
		return same
	}
	m.nodeByKey[string(key)] = node
	return node
}

func (m *merger) appendOperandKey(key []byte, op ir.Metadata) []byte {
	switch op := op.(type) {
	case nil:
		return append(key, 0)
	case ir.String:
		return append(binary.AppendUvarint(append(key, 1), uint64(len(op))), op...)
	case ir.Literal:
		return append(binary.AppendUvarint(append(key, 2), uint64(len(op))), op...)
	case *ir.Handle:
		if op.Value().Erased() {
			return append(key, 0)
		}
		return binary.AppendUvarint(append(key, 3), uint64(op.Value().ID))
	}
	same := m.canonical(op)
	id, known := m.identity[same]
	if !known {
		id = len(m.identity)
		m.identity[same] = id
	}
	return binary.AppendUvarint(append(key, 4), uint64(id))
}
