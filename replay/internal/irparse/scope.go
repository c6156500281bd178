package irparse

import "strconv"

// numbered maps numbers to entries. Numbers are nearly always small and dense,
// but the input may use any.
type numbered[T comparable] struct {
	dense  []T
	sparse map[uint64]T
}

func (t *numbered[T]) get(n uint64) (entry T) {
	if n < uint64(len(t.dense)) {
		entry = t.dense[n]
	}
	var none T
	if entry == none && t.sparse != nil {
		return t.sparse[n]
	}
	return entry
}

func (t *numbered[T]) set(n uint64, entry T) {
	const longestJump = 4096
	if n > uint64(len(t.dense))+longestJump {
		if t.sparse == nil {
			t.sparse = map[uint64]T{}
		}
		t.sparse[n] = entry
		return
	}
	if missing := int(n) + 1 - len(t.dense); missing > 0 {
		t.dense = append(t.dense, make([]T, missing)...)
	}
	t.dense[n] = entry
}

// An ident is a name or a number, with the place where it was written.
type ident struct {
	name     string // empty if numbered
	number   uint64
	numbered bool
	offset   int
}

func (l *lexer) ident() ident {
	if l.numbered {
		return ident{number: l.num, numbered: true, offset: l.start}
	}
	return ident{name: l.text, offset: l.start}
}

func (id ident) String() string {
	if id.numbered {
		return strconv.FormatUint(id.number, 10)
	}
	return id.name
}

// A scope maps the identifiers of one sigil to entries.
type scope[T comparable] struct {
	names   map[string]T
	numbers numbered[T]
	// undefined holds the first mention of each entry that has no definition yet.
	undefined map[T]ident
}

func (s *scope[T]) get(id ident) T {
	if id.numbered {
		return s.numbers.get(id.number)
	}
	return s.names[id.name]
}

func (s *scope[T]) set(id ident, entry T) {
	if id.numbered {
		s.numbers.set(id.number, entry)
		return
	}
	if s.names == nil {
		s.names = map[string]T{}
	}
	s.names[id.name] = entry
}

// mention adds an entry that is used before its definition.
func (s *scope[T]) mention(id ident, entry T) {
	s.set(id, entry)
	s.await(id, entry)
}

// await notes that an entry still needs a definition.
func (s *scope[T]) await(id ident, entry T) {
	if s.undefined == nil {
		s.undefined = map[T]ident{}
	}
	s.undefined[entry] = id
}

// define records that an entry from mention is now defined. It reports false if
// the entry had a definition already.
func (s *scope[T]) define(entry T) bool {
	_, pending := s.undefined[entry]
	delete(s.undefined, entry)
	return pending
}

func (s *scope[T]) firstUndefined() (first ident, found bool) {
	for _, id := range s.undefined {
		if !found || id.offset < first.offset {
			first, found = id, true
		}
	}
	return first, found
}

// reset empties the scope and keeps its storage.
func (s *scope[T]) reset() {
	// Clearing costs as much as the map's largest size, so drop a large one.
	if clear(s.undefined); len(s.names) > 256 {
		s.names = nil
	}
	clear(s.names)
	s.numbers = numbered[T]{dense: s.numbers.dense[:0]}
}
