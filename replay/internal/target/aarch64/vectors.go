package aarch64

import (
	"slices"

	"github.com/relit-project/relit/replay/internal/ir"
	"github.com/relit-project/relit/replay/internal/ir/match"
	"github.com/relit-project/relit/replay/internal/target"
)

func (t *machine) IsFreeLaneMove(v *ir.Value) bool {
	vector, index := v.Operand(0).Type, v.Operand(len(v.Ops)-1)
	if index.Op != ir.OpConstInt {
		return false
	}
	register, lane := t.place(vector), index.Int().Uint64()
	if !register.IsVector() {
		return true
	}
	if !vector.Scalable {
		lane %= uint64(register.Lanes)
	}
	// A floating-point scalar lives in the first lane of a vector register.
	return lane == 0 && !vector.Elem.IsInt() || v.Op == ir.OpExtractElement && t.usersMultiplyByLane(v)
}

// usersMultiplyByLane reports whether each user of an extractelement is a multiplication
// that can read the lane where it is. Its other operand must not need the same.
func (t *machine) usersMultiplyByLane(extract *ir.Value) bool {
	kind := extract.Type.Kind
	for user := range extract.Users() {
		if user.Op != ir.OpFMul || kind != ir.FloatKind && kind != ir.DoubleKind && (kind != ir.HalfKind || !t.halves) {
			return false
		}
		if other := match.Other(user, ir.OpFMul, extract); other.Is(ir.OpExtractElement) {
			index := other.Operand(1)
			if index.Op != ir.OpConstInt || index.Int().Uint64()*uint64(other.Type.Bits)%vectorBits != 0 {
				return false
			}
		}
	}
	return extract.HasUses()
}

func (t *machine) IsFreeShuffle(v *ir.Value) bool {
	var buffer [128]int
	m := target.MaskOf(v, buffer[:0])
	if m.IsTrivial() {
		return true
	}
	source, lanes, width := t.place(v.Operand(0).Type), len(m.Picks), v.Type.Elem.Bits
	if lane, extracts := m.Extraction(); extracts {
		lowHalf := source.Size() == vectorBits && 2*lanes == source.Lanes
		return lane == 0 && (lowHalf || slices.Max(m.Picks) < m.SourceLanes)
	}
	if _, inserts := m.Insertion(); inserts || m.IsSplice() {
		return lanes == 4 && m.SourceLanes == 2 && (width == 16 || width == 32) && m.CopiesRegisters(4)
	}
	if lanes > m.SourceLanes {
		m, source = m.Padded(), t.place(v.Type)
	}
	return source.IsVector() && source.count > 1 && !spreadsFirstLane(m, source.Lanes) && source.Bits == width && m.CopiesRegisters(source.Lanes)
}

// spreadsFirstLane reports whether some register of the result asks for its first lane
// alone, which is priced as a broadcast.
func spreadsFirstLane(m target.Mask, lanesPerRegister int) bool {
	for picks := range slices.Chunk(m.Picks, lanesPerRegister) {
		if len(picks) > 1 && picks[0] >= 0 && slices.Max(picks[1:]) < 0 {
			return true
		}
	}
	return false
}

func (t *machine) IsFreeIntrinsic(call *ir.Value) bool {
	switch call.Intrinsic() {
	case "powi":
		return target.IsFirstPower(call)
	case "vector.extract":
		return t.overlays(call.Operand(0).Type, call.Type, call.Operand(1))
	case "vector.insert":
		return t.fits(call.Type) && t.overlays(call.Type, call.Operand(1).Type, call.Operand(2))
	}
	return false
}

// overlays reports whether part of a vector is another name for the start of its register.
func (t *machine) overlays(whole, part *ir.Type, index *ir.Value) bool {
	register := t.place(whole)
	if !index.IsZero() || register.Size() != vectorBits {
		return false
	}
	if whole.Scalable {
		return t.fits(whole) && t.fits(part) && !part.Scalable
	}
	return 2*int(part.Len) == register.Lanes
}
