package ir

// A RecordKind says which debug record a [Record] is.
type RecordKind uint8

// The kinds of debug record.
const (
	RecordValue RecordKind = iota
	RecordDeclare
	RecordDeclareValue
	RecordAssign
	RecordLabel
)

// RecordNames holds what follows "#dbg_" for each kind.
var RecordNames = []string{"value", "declare", "declare_value", "assign", "label"}

// A Record is a debug record, such as #dbg_value.
type Record struct {
	Kind RecordKind
	// Value is a *Handle, a DIArgList node of them, or an empty tuple.
	Value Metadata
	// Variable is the variable, or the label.
	Variable, Expr *Node
	Loc            *Loc
	Assign         *Assignment
	// Next is the record that follows. Lists are joined, but never cut.
	Next *Record
}

// An Assignment is the part that only #dbg_assign has.
type Assignment struct {
	ID      *Node
	Address Metadata
	Expr    *Node
}

// JoinRecords returns the list a followed by b. It changes the last record of a.
func JoinRecords(a, b *Record) *Record {
	if a == nil {
		return b
	}
	if b != nil {
		a.end().Next = b
	}
	return a
}

func (r *Record) end() *Record {
	for r.Next != nil {
		r = r.Next
	}
	return r
}

// prependRecords puts some records ahead of a list. When a run of instructions is
// erased, one growing list moves again and again, and only its new part is walked.
func (f *Function) prependRecords(first *Record, list **Record) {
	moved := &f.lastMoved
	if moved.first != first {
		moved.first, moved.last = first, first
	}
	moved.last = moved.last.end()
	moved.last.Next, *list = *list, first
}
