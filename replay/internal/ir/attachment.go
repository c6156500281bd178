package ir

import (
	"iter"
	"slices"
	"sync"

	"github.com/relit-project/relit/replay/internal/ir/hashtable"
)

// An MDKind names the role of a node that is attached to an instruction or a
// global. Attachments print in this order.
type MDKind int32

// The kinds that the engines use. An instruction's !dbg is its Loc instead.
const (
	MDDbg                   MDKind = 0
	MDTBAA                  MDKind = 1
	MDProf                  MDKind = 2
	MDRange                 MDKind = 4
	MDAliasScope            MDKind = 7
	MDNoAlias               MDKind = 8
	MDParallelLoopAccess    MDKind = 10
	MDNonNull               MDKind = 11
	MDDereferenceable       MDKind = 12
	MDDereferenceableOrNull MDKind = 13
	MDMakeImplicit          MDKind = 14
	MDAlign                 MDKind = 17
	MDLoop                  MDKind = 18
	MDAbsoluteSymbol        MDKind = 21
	MDCallees               MDKind = 23
	MDIrrLoop               MDKind = 24
	MDAccessGroup           MDKind = 25
	MDNoUndef               MDKind = 29
	MDAnnotation            MDKind = 30
	MDMemProf               MDKind = 34
	MDCallsite              MDKind = 35
	MDAssignID              MDKind = 38
	MDCaptures              MDKind = 44
)

var fixedKinds = []string{
	"dbg", "tbaa", "prof", "fpmath", "range", "tbaa.struct", "invariant.load", "alias.scope", "noalias",
	"nontemporal", "llvm.mem.parallel_loop_access", "nonnull", "dereferenceable", "dereferenceable_or_null",
	"make.implicit", "unpredictable", "invariant.group", "align", "llvm.loop", "type", "section_prefix",
	"absolute_symbol", "associated", "callees", "irr_loop", "llvm.access.group", "callback",
	"llvm.preserve.access.index", "vcall_visibility", "noundef", "annotation", "nosanitize", "func_sanitize",
	"exclude", "memprof", "callsite", "kcfi_type", "pcsections", "DIAssignID", "coro.outside.frame", "mmra",
	"noalias.addrspace", "callee_type", "nofree", "captures", "alloc_token", "implicit.ref",
}

// A kindTable numbers the attachment names that LLVM does not fix. LLVM orders
// them by their first mention, which parallel parsing learns only at the end.
type kindTable struct {
	mu       sync.Mutex
	names    []string
	mentions []int
	byName   hashtable.Map[MDKind]
}

// Kind returns the kind with a name that was mentioned at an offset of the
// source. It is safe for concurrent use.
func (m *Module) Kind(name string, offset int) MDKind {
	if i := slices.Index(fixedKinds, name); i >= 0 {
		return MDKind(i)
	}
	t := &m.kinds
	t.mu.Lock()
	defer t.mu.Unlock()
	kind := t.byName.Get(name)
	if kind == 0 {
		kind = MDKind(len(fixedKinds) + len(t.names))
		t.names, t.mentions = append(t.names, name), append(t.mentions, offset)
		t.byName.Swap(name, kind)
	}
	first := &t.mentions[int(kind)-len(fixedKinds)]
	*first = min(*first, offset)
	return kind
}

// KindInfo returns the name of a kind, and a number that puts kinds in printing order.
func (m *Module) KindInfo(kind MDKind) (name string, rank int) {
	if i := int(kind) - len(fixedKinds); i >= 0 {
		return m.kinds.names[i], len(fixedKinds) + m.kinds.mentions[i]
	}
	return fixedKinds[kind], int(kind)
}

// An attachment is a cell of an immutable list, newest first.
type attachment struct {
	kind MDKind
	node *Node
	next *attachment
}

func (a *attachment) without(kind MDKind) *attachment {
	switch {
	case a == nil:
		return nil
	case a.kind == kind:
		return a.next.without(kind)
	}
	if rest := a.next.without(kind); rest != a.next {
		return &attachment{a.kind, a.node, rest}
	}
	return a
}

// Attachment returns the node of a kind on an instruction or global, or nil.
func (v *Value) Attachment(kind MDKind) *Node {
	for a := v.attachments; a != nil; a = a.next {
		if a.kind == kind {
			return a.node
		}
	}
	return nil
}

// HasAttachments reports whether v has any attachment.
func (v *Value) HasAttachments() bool { return v.attachments != nil }

// Attach replaces the node of a kind. A nil node removes it.
func (v *Value) Attach(kind MDKind, node *Node) {
	if v.Attachment(kind) != nil {
		v.attachments = v.attachments.without(kind)
	}
	if node != nil {
		v.AttachAnother(kind, node)
	}
}

// AttachAnother adds a node beside any others of its kind, as globals allow.
func (v *Value) AttachAnother(kind MDKind, node *Node) {
	v.attachments = &attachment{kind, node, v.attachments}
}

// CopyAttachments gives v the attachments of another value in place of its own.
func (v *Value) CopyAttachments(from *Value) { v.attachments = from.attachments }

// Attachments yields the attachments, newest first. The loop may change them.
func (v *Value) Attachments() iter.Seq2[MDKind, *Node] {
	return func(yield func(MDKind, *Node) bool) {
		for a := v.attachments; a != nil && yield(a.kind, a.node); {
			a = a.next
		}
	}
}
