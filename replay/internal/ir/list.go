package ir

// A list holds the instructions of a block, or the blocks of a function.
type list struct{ first, last *Value }

// link puts the chain first..last before a member, or at the end if that is nil.
func (l *list) link(first, last, before *Value) {
	after := l.last
	if before == nil {
		l.last = last
	} else {
		after, before.prev = before.prev, last
	}
	if after == nil {
		l.first = first
	} else {
		after.next = first
	}
	first.prev, last.next = after, before
}

// unlink takes out the chain first..last.
func (l *list) unlink(first, last *Value) {
	if first.prev == nil {
		l.first = last.next
	} else {
		first.prev.next = last.next
	}
	if last.next == nil {
		l.last = first.prev
	} else {
		last.next.prev = first.prev
	}
	first.prev, last.next = nil, nil
}
