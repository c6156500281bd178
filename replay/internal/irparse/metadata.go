package irparse

import (
	"math"
	"slices"

	"github.com/relit-project/relit/replay/internal/ir"
)

var nodeKinds = []string{
	"DILocation", "DILocalVariable", "DISubprogram", "DIDerivedType", "DILexicalBlockFile", "DISubroutineType",
	"DILexicalBlock", "DIExpression", "DICompositeType", "DITemplateTypeParameter", "DITemplateValueParameter",
	"DIGlobalVariableExpression", "DIGlobalVariable", "DIImportedEntity", "DIEnumerator", "DISubrange", "DIFile",
	"DIAssignID", "DIArgList", "DINamespace", "DIBasicType", "DILabel", "DICompileUnit", "DIModule", "DIMacro",
	"DIMacroFile", "DIObjCProperty", "DIStringType", "DICommonBlock", "DIGenericSubrange", "DISubrangeType",
	"DIFixedPointType", "GenericDINode",
}

// An indexedNode is a numbered node whose text has been found but not read.
type indexedNode struct {
	md     ir.Metadata
	offset int // of its opening bracket
}

// nodeHead reads up to the opening bracket of a node, and returns its kind.
func (p *parser) nodeHead() (kind string, distinct bool) {
	distinct = p.acceptWord("distinct")
	if p.accept('!') {
		if p.tok != '{' {
			p.fail("expected '{' here")
		}
		return "", distinct
	}
	if kind = p.text; p.tok != tMeta || !slices.Contains(nodeKinds, kind) {
		p.fail("expected metadata type")
	}
	if p.advance(); p.tok != '(' {
		p.fail("expected '(' here")
	}
	return kind, distinct
}

// nodeDefinition indexes "!0 = ...".
func (p *parser) nodeDefinition() {
	id := p.ident()
	p.advance()
	p.expect('=', "here")
	kind, distinct := p.nodeHead()
	if p.nodes.get(id.number) != nil {
		p.failAt(id.offset, "Metadata id is already used")
	}
	entry := indexedNode{offset: p.start}
	if kind == "DILocation" {
		entry.md = p.arena.NewLoc(ir.Loc{Distinct: distinct})
	} else {
		entry.md = p.arena.NewNode(ir.LazyNode(kind, distinct, p.file, entry.offset))
	}
	if p.err == nil && !p.skipNested() {
		p.fail("this metadata node is never closed")
	}
	p.nodes.set(id.number, entry.md)
	p.top.nodes = append(p.top.nodes, entry)
}

// checkNodes finds the faults in indexed nodes, so that reading them later
// cannot fail. It fills in the locations, which are nearly all needed.
func (p *parser) checkNodes(nodes []indexedNode) {
	for _, entry := range nodes {
		p.seek(entry.offset)
		if loc, ok := entry.md.(*ir.Loc); ok {
			p.locationFields(loc)
		} else {
			p.checkOnly = true
			p.nodeOperands()
			p.checkOnly = false
		}
	}
}

// ReadNode implements [ir.NodeSource].
func (f *file) ReadNode(offset int) ([]ir.Metadata, []string) {
	f.lazy.seek(offset)
	return f.lazy.nodeOperands()
}

// nodeOperands reads from a node's opening bracket to its closing one.
func (p *parser) nodeOperands() (ops []ir.Metadata, fields []string) {
	isTuple, closer := p.tok == '{', token(')')
	if isTuple {
		closer = '}'
	}
	// Collecting on the stack lets the results be allocated once, at their size.
	var opsBuffer [16]ir.Metadata
	var fieldsBuffer [16]string
	found, names := opsBuffer[:0], fieldsBuffer[:0]
	p.enter()
	p.advance()
	for first := true; p.more(first, closer, "here"); first = false {
		if p.tok == tLabel && !isTuple {
			names = append(names, p.text)
			p.advance()
		}
		if isTuple {
			found = append(found, p.metadata())
		} else {
			found = append(found, p.fieldValue())
		}
		if len(names) != 0 && len(names) != len(found) {
			p.fail("expected field label here")
		}
	}
	if p.depth--; p.checkOnly {
		return nil, nil
	}
	return append(ops, found...), append(fields, names...)
}

// fieldValue reads an operand of a debug-information node.
func (p *parser) fieldValue() ir.Metadata {
	start := p.start
	switch {
	case p.tok == tString:
		return p.metadataString()
	case p.tok == '{': // the operands of a GenericDINode
		p.skipNested()
	case p.tok == tInt || p.tok == tWord && isLiteralWord(p.text):
		for p.advance(); p.accept('|'); p.advance() {
			if p.tok != tInt && p.tok != tWord {
				p.fail("expected debug info flag")
			}
		}
	default:
		return p.metadata()
	}
	if p.checkOnly || p.err != nil {
		return nil
	}
	return ir.Literal(p.src[start:p.prevEnd])
}

// isLiteralWord tells constants such as DW_TAG_member from types and keywords.
func isLiteralWord(word string) bool { return word[0] <= 'Z' || word == "true" || word == "false" }

func (p *parser) metadataString() ir.Metadata {
	if text := p.stringLiteral(); !p.checkOnly {
		return ir.String(text)
	}
	return nil
}

// metadata reads a reference, a node, a string, a typed value or null.
func (p *parser) metadata() ir.Metadata {
	switch {
	case p.tok == tMeta && p.numbered:
		md := p.nodes.get(p.num)
		if md == nil && p.indexed {
			p.fail("use of undefined metadata '!%d'", p.num)
		}
		p.advance()
		return md
	case p.tok == '!' && p.next < len(p.src) && p.src[p.next] == '"':
		p.advance()
		return p.metadataString()
	case p.tok == '!' || p.tok == tMeta || p.at("distinct"):
		return p.inlineNode()
	case p.acceptWord("null"):
		return nil
	}
	start := p.start
	v := p.typedValue()
	if v.Op == ir.OpMetadata || v.Op == ir.OpBlock {
		p.failAt(start, "invalid metadata-value-metadata roundtrip")
	}
	if p.checkOnly {
		return nil
	}
	return v.Handle()
}

func (p *parser) inlineNode() ir.Metadata {
	start := p.start
	kind, distinct := p.nodeHead()
	if p.err != nil {
		return nil
	}
	if kind == "DILocation" {
		loc := &ir.Loc{Distinct: distinct}
		p.locationFields(loc)
		return loc
	}
	// Nearly every debug record spells out an expression, and few differ.
	source := ""
	if kind == "DIExpression" {
		source = p.src[start:p.after(p.start, ')')]
		if known := p.expressions[source]; known != nil {
			p.seek(start + len(source))
			return known
		}
	}
	ops, fields := p.nodeOperands()
	if p.checkOnly {
		return nil
	}
	node := ir.NewNode(kind, ops, fields)
	if node.Distinct = distinct; source != "" && p.err == nil && p.prevEnd == start+len(source) {
		p.expressions[source] = node
	}
	return node
}

// node reads metadata that must be a node other than a location.
func (p *parser) node() *ir.Node {
	start := p.start
	node, ok := p.metadata().(*ir.Node)
	if !ok && !p.checkOnly {
		p.failAt(start, "expected metadata node")
	}
	return node
}

// location reads metadata that must be a location.
func (p *parser) location() *ir.Loc {
	start := p.start
	loc, ok := p.metadata().(*ir.Loc)
	if !ok && !p.checkOnly {
		p.failAt(start, "expected a DILocation")
	}
	return loc
}

func (p *parser) locationFields(loc *ir.Loc) {
	p.enter()
	p.advance()
	for first := true; p.more(first, ')', "here"); first = false {
		field, start := p.text, p.start
		if !p.accept(tLabel) {
			p.fail("expected field label here")
		}
		switch field {
		case "line":
			loc.Line = uint32(p.unsigned(32))
		case "column":
			loc.Column = uint16(p.unsigned(16))
		case "scope":
			loc.ScopeNode = p.node()
		case "inlinedAt":
			if !p.acceptWord("null") {
				loc.InlinedAt = p.location()
			}
		case "isImplicitCode":
			loc.Implicit = p.keyword("true", "false") == "true"
		case "atomGroup":
			loc.AtomGroup = uint32(min(p.unsigned(64), math.MaxUint32))
		case "atomRank":
			loc.AtomRank = uint8(p.unsigned(8))
		default:
			p.failAt(start, "invalid field '%s'", field)
		}
	}
	if p.depth--; loc.ScopeNode == nil && !p.checkOnly {
		p.failAt(max(0, p.prevEnd-1), "missing required field 'scope'")
	}
}

// checkInlineChains refuses a location that is inlined at itself, at any remove.
func (p *parser) checkInlineChains(nodes []indexedNode) {
	for _, entry := range nodes {
		loc, _ := entry.md.(*ir.Loc)
		for depth := 0; loc != nil; loc = loc.InlinedAt {
			if depth++; depth > MaxInlineDepth {
				p.failAt(entry.offset, "inlinedAt chain is a cycle, or longer than the limit of %d", MaxInlineDepth)
				return
			}
		}
	}
}

// atAttachment reports whether "!kind !node" comes next.
func (p *parser) atAttachment() bool { return p.tok == tMeta && !p.numbered }

// attachment reads "!kind !node" for an instruction or global.
func (p *parser) attachment(v *ir.Value) {
	name, start := p.text, p.start
	if !p.atAttachment() {
		p.fail("expected metadata after comma")
	}
	p.advance()
	switch {
	case !v.IsInstr():
		p.whenIndexed(func() {
			if kind, node := p.mod.Kind(name, start), p.node(); !p.checkOnly {
				v.AttachAnother(kind, node)
			}
		})
	case name == "dbg":
		v.Loc = p.location()
	default:
		v.Attach(p.mod.Kind(name, start), p.node())
	}
}

// whenIndexed passes over text of the top level that may mention later
// definitions, by calling read with checkOnly set. It calls read again at the
// same place once every definition is known.
func (p *parser) whenIndexed(read func()) {
	start := p.start
	p.checkOnly = true
	read()
	p.checkOnly = false
	p.top.later = append(p.top.later, func() {
		p.seek(start)
		read()
	})
}

// namedMetadata reads "!name = !{...}".
func (p *parser) namedMetadata() {
	named := p.mod.AddNamedMetadata(p.text)
	p.advance()
	p.expect('=', "here")
	if p.expect('!', "here"); p.tok != '{' {
		p.fail("expected '{' here")
	}
	p.whenIndexed(func() {
		ops, _ := p.nodeOperands()
		named.Ops = append(named.Ops, ops...)
	})
}
