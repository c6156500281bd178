package ir

import (
	"cmp"
	"slices"
	"strings"
)

// An Attr is one attribute.
type Attr struct {
	Kind AttrKind
	// Int is the number of align, alignstack and the dereferenceable attributes,
	// the [MemoryEffects] of memory, the [Captures] of captures, and the class
	// mask of nofpclass.
	Int uint64
	// Type is the type of byval and its like.
	Type *Type
	// Low and High are the half-open bounds of range, as integer constants.
	Low, High *Value
	// Key is the key of a string attribute.
	Key string
	// Text is the value of a string attribute. For the kinds that no other field
	// covers, and for nofpclass, it is what stands between the parentheses.
	Text string
}

// Captures says which parts of a pointer may escape. The low four bits are for
// escapes other than through the return value, and the next four for that.
type Captures uint8

// The parts of a pointer.
const (
	CapturesIsNull         Captures = 1
	CapturesAddress        Captures = 3
	CapturesReadProvenance Captures = 4
	CapturesProvenance     Captures = 12
)

// StringAttr returns the attribute "key"="value".
func StringAttr(key, value string) Attr { return Attr{Kind: AttrString, Key: key, Text: value} }

func compareAttrs(a, b Attr) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), strings.Compare(a.Key, b.Key))
}

// An AttrSet is an immutable set of attributes. The empty set is nil.
type AttrSet struct {
	kinds [2]uint64
	// keyLengths has a bit for the length of each key, which rules out most lookups.
	keyLengths uint64
	list       []Attr // in printing order
}

// NewAttrSet returns the set of the given attributes. Of two alike, the later wins.
func NewAttrSet(attrs ...Attr) *AttrSet { return attrSetOf(slices.Clone(attrs)) }

// attrSetOf is [NewAttrSet] for a list that it may keep.
func attrSetOf(list []Attr) *AttrSet {
	if len(list) == 0 {
		return nil
	}
	slices.Reverse(list)
	slices.SortStableFunc(list, compareAttrs)
	s := &AttrSet{list: slices.CompactFunc(list, func(a, b Attr) bool { return compareAttrs(a, b) == 0 })}
	for i := range s.list {
		kind := s.list[i].Kind
		s.kinds[kind/64] |= 1 << (kind % 64)
		s.keyLengths |= 1 << (len(s.list[i].Key) % 64)
	}
	return s
}

// All returns the attributes in printing order. The caller must not change them.
func (s *AttrSet) All() []Attr {
	if s == nil {
		return nil
	}
	return s.list
}

// Has reports whether the set has an attribute.
func (s *AttrSet) Has(kind AttrKind) bool { return s != nil && s.kinds[kind/64&1]>>(kind%64)&1 != 0 }

// Get returns an attribute, or nil.
func (s *AttrSet) Get(kind AttrKind) *Attr {
	if s.Has(kind) {
		for i := range s.list {
			if s.list[i].Kind == kind {
				return &s.list[i]
			}
		}
	}
	return nil
}

// Int returns the number that an attribute carries, or 0 if it is absent.
func (s *AttrSet) Int(kind AttrKind) uint64 {
	if attr := s.Get(kind); attr != nil {
		return attr.Int
	}
	return 0
}

// Lookup returns the value of a string attribute.
func (s *AttrSet) Lookup(key string) (value string, found bool) {
	if s != nil && s.keyLengths>>(len(key)%64)&1 != 0 {
		for i := range s.list {
			if s.list[i].Key == key {
				return s.list[i].Text, true
			}
		}
	}
	return "", false
}

// Value returns the value of a string attribute, or "".
func (s *AttrSet) Value(key string) string {
	value, _ := s.Lookup(key)
	return value
}

// HasKey reports whether the set has a string attribute.
func (s *AttrSet) HasKey(key string) bool {
	_, found := s.Lookup(key)
	return found
}

// With returns the set with attributes added or replaced.
func (s *AttrSet) With(attrs ...Attr) *AttrSet {
	for _, attr := range attrs {
		if !slices.Contains(s.All(), attr) {
			return attrSetOf(slices.Concat(s.All(), attrs))
		}
	}
	return s
}

// Without returns the set less some attributes.
func (s *AttrSet) Without(kinds ...AttrKind) *AttrSet {
	for _, kind := range kinds {
		if s.Has(kind) {
			return s.filter(func(a Attr) bool { return slices.Contains(kinds, a.Kind) })
		}
	}
	return s
}

// WithoutKey returns the set less a string attribute.
func (s *AttrSet) WithoutKey(key string) *AttrSet {
	return s.filter(func(a Attr) bool { return a.Kind == AttrString && a.Key == key })
}

func (s *AttrSet) filter(drop func(Attr) bool) *AttrSet {
	return attrSetOf(slices.DeleteFunc(slices.Clone(s.All()), drop))
}

// ForType returns the set less the attributes that a value of type t cannot have.
func (s *AttrSet) ForType(t *Type) *AttrSet {
	if !t.IsInt() {
		s = s.Without(AttrAllocAlign, AttrSignExt, AttrZeroExt)
	}
	if r := s.Get(AttrRange); r != nil && r.Low.Type != t.Scalar() {
		s = s.Without(AttrRange)
	}
	if !t.IsPointer() {
		s = s.Without(AttrNoAlias, AttrNonNull, AttrReadNone, AttrReadOnly, AttrDereferenceable,
			AttrDereferenceableOrNull, AttrWritable, AttrDeadOnUnwind, AttrInitializes, AttrCaptures,
			AttrDeadOnReturn, AttrNest, AttrSwiftError, AttrPreallocated, AttrInAlloca, AttrByVal, AttrSRet,
			AttrByRef, AttrElementType, AttrAllocPtr)
	}
	if !t.Scalar().IsPointer() {
		s = s.Without(AttrAlign)
	}
	if !t.Scalar().IsFloat() && !t.IsAggregate() {
		s = s.Without(AttrNoFPClass)
	}
	if t.IsVoid() {
		s = s.Without(AttrNoUndef)
	}
	return s
}

// An AttrList holds the attributes of a function or a call.
type AttrList struct {
	Fn, Ret *AttrSet
	// Params may be shorter than the parameter list. It is shared: change it
	// only through [AttrList.WithParam].
	Params []*AttrSet
}

// Param returns the attributes of parameter i.
func (l AttrList) Param(i int) *AttrSet {
	if i < len(l.Params) {
		return l.Params[i]
	}
	return nil
}

// WithParam returns the list with other attributes for parameter i.
func (l AttrList) WithParam(i int, set *AttrSet) AttrList {
	params := make([]*AttrSet, max(i+1, len(l.Params)))
	copy(params, l.Params)
	params[i], l.Params = set, params
	return l
}
