package ir

import (
	"iter"
	"unsafe"
)

// A Use is one operand slot of a value.
type Use struct {
	val  *Value
	user *Value
	next *Use
	link **Use // the pointer that leads here; nil while the use is in no list
}

// Value returns what the slot holds.
func (u *Use) Value() *Value { return u.val }

// User returns the value that owns the slot.
func (u *Use) User() *Value { return u.user }

// Index returns the slot's position among its user's operands.
func (u *Use) Index() int {
	// A search would make a walk over the uses of a value quadratic in the size of a phi or call.
	return int((uintptr(unsafe.Pointer(u)) - uintptr(unsafe.Pointer(&u.user.Ops[0]))) / unsafe.Sizeof(*u))
}

// IsCallee reports whether the slot is the callee of a call.
func (u *Use) IsCallee() bool { return u.user.Op.IsCall() && u == &u.user.Ops[len(u.user.Ops)-1] }

// Set makes the slot hold v, which may be nil.
func (u *Use) Set(v *Value) {
	if u.link != nil {
		u.unlink()
	}
	u.val = v
	if v != nil && v.class <= classSymbolic {
		u.enlist()
	}
}

func (u *Use) enlist() {
	v := u.val
	if v.class == classSymbolic && v.uses == nil {
		for i := range v.Ops {
			v.Ops[i].Set(v.Ops[i].val)
		}
	}
	u.push()
}

func (u *Use) push() {
	v := u.val
	u.next, u.link = v.uses, &v.uses
	if u.next != nil {
		u.next.link = &u.next
	}
	v.uses = u
}

func (u *Use) unlink() {
	*u.link = u.next
	if u.next != nil {
		u.next.link = u.link
	}
	u.next, u.link = nil, nil
	if v := u.val; v.class == classSymbolic && v.uses == nil {
		for i := range v.Ops {
			if v.Ops[i].link != nil {
				v.Ops[i].unlink()
			}
		}
	}
}

// moveTo puts the use in another slot, keeping its place in its list.
func (u *Use) moveTo(slot *Use) {
	*slot = *u
	if slot.link != nil {
		*slot.link = slot
		if slot.next != nil {
			slot.next.link = &slot.next
		}
	}
}

// AddOperand appends an operand.
func (v *Value) AddOperand(operand *Value) {
	n := len(v.Ops)
	if n == cap(v.Ops) {
		grown := make([]Use, n, n+n/2+2)
		for i := range v.Ops {
			v.Ops[i].moveTo(&grown[i])
		}
		v.Ops = grown
	}
	v.Ops = append(v.Ops, Use{user: v})
	v.Ops[n].Set(operand)
}

// DropLastOperand deletes the last operand.
func (v *Value) DropLastOperand() {
	last := len(v.Ops) - 1
	v.Ops[last].Set(nil)
	v.Ops = v.Ops[:last]
}

// ReverseUses reverses the order of the uses of v.
func (v *Value) ReverseUses() {
	rest := v.uses
	for v.uses = nil; rest != nil; {
		u := rest
		rest = u.next
		u.push()
	}
}

// DropOperands clears every operand, so that v no longer uses anything.
func (v *Value) DropOperands() {
	for i := range v.Ops {
		v.Ops[i].Set(nil)
	}
}

// Uses yields the slots that hold v, newest first. The loop may change the
// current one.
func (v *Value) Uses() iter.Seq[*Use] {
	return func(yield func(*Use) bool) {
		for u := v.uses; u != nil; {
			next := u.next
			if !yield(u) {
				return
			}
			u = next
		}
	}
}

// Users yields the user of each of [Value.Uses].
func (v *Value) Users() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for u := range v.Uses() {
			if !yield(u.user) {
				return
			}
		}
	}
}

// HasUses reports whether anything uses v. Metadata does not count.
func (v *Value) HasUses() bool { return v.uses != nil }

// HasOneUse reports whether exactly one slot holds v.
func (v *Value) HasOneUse() bool { return v.uses != nil && v.uses.next == nil }

// FirstUse returns the newest use, or nil.
func (v *Value) FirstUse() *Use { return v.uses }

// ReplaceAllUses makes every user of v, and its [Handle], use another value.
// Replacing a block also renames it in the phis of its successors.
func (v *Value) ReplaceAllUses(with *Value) {
	if v == with {
		return
	}
	if v.handle != nil {
		v.handle.forward, v.handle = with.Handle(), nil
	}
	for v.uses != nil {
		v.uses.Set(with)
	}
	if b := v.AsBlock(); b != nil {
		b.RenameInSuccessorPhis(b, with.AsBlock())
	}
}

// A Handle refers to a value without being a use of it, and follows the value
// through [Value.ReplaceAllUses]. It is also how metadata holds a value.
type Handle struct {
	val     *Value
	forward *Handle
}

// Handle returns a handle on v.
func (v *Value) Handle() *Handle {
	if v.class > classBlock {
		// Constants are shared between goroutines, and are never replaced.
		return &Handle{val: v}
	}
	if v.handle == nil {
		v.handle = &Handle{val: v}
	}
	return v.handle
}

// Value returns the value now. It may have been [Value.Erased].
func (h *Handle) Value() *Value {
	for h.forward != nil {
		h = h.forward
	}
	return h.val
}
