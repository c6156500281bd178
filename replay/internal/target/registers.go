package target

import (
	"math/bits"

	"github.com/relit-project/relit/replay/internal/ir"
)

// A shape is a type as the code generator sees it: pointers are integers.
type shape struct {
	kind  ir.TypeKind
	bits  int // of a scalar, or of one lane
	lanes int // 0 for a scalar
}

func (s shape) isVector() bool { return s.lanes > 0 }
func (s shape) isInt() bool    { return s.kind == ir.IntKind }
func (s shape) isMask() bool   { return s.isVector() && s.bits == 1 }
func (s shape) size() int      { return s.bits * max(1, s.lanes) }

func (s shape) withLanes(lanes int) shape { return shape{s.kind, s.bits, lanes} }

func (t *Machine) shapeOf(typ *ir.Type) shape {
	scalar := typ.Scalar()
	s := shape{kind: scalar.Kind, bits: scalar.Bits}
	if scalar.IsPointer() {
		s.kind, s.bits = ir.IntKind, t.layout.PointerBits(scalar.AddrSpace)
	}
	if typ.IsVector() {
		s.lanes = int(typ.Len)
	}
	return s
}

func isPowerOfTwo(n int) bool { return n&(n-1) == 0 }
func roundUp(n int) int       { return 1 << bits.Len(uint(n-1)) }

func (t *Machine) wordBits() int {
	if t.arch == amd64 {
		return 64
	}
	return 32
}

// isLegal reports whether one x86 register holds exactly the shape.
func (t *Machine) isLegal(s shape) bool {
	if s.isVector() {
		return t.isLegalVector(s)
	}
	switch s.kind {
	case ir.IntKind:
		return s.bits >= 8 && s.bits <= t.wordBits() && isPowerOfTwo(s.bits)
	case ir.HalfKind:
		return t.sse2
	case ir.FloatKind:
		return t.x87 || t.vectorBits > 0
	case ir.DoubleKind:
		return t.x87 || t.sse2
	case ir.X86FP80Kind:
		return t.x87
	case ir.FP128Kind:
		return t.arch == amd64 && t.vectorBits > 0
	}
	return false
}

func (t *Machine) isLegalVector(s shape) bool {
	switch {
	case !isPowerOfTwo(s.size()):
		return false
	case s.isMask():
		return t.masks && s.lanes <= 16 || t.wideMasks && s.lanes <= 64
	case s.size() < 128 || s.size() > t.vectorBits || s.bits < 8 || s.bits > 64:
		return false
	case s.kind == ir.BFloatKind:
		return t.bfloatVectors
	}
	return t.sse2 || s.kind == ir.FloatKind
}

// legalize returns the kind of register that holds a shape, and how many it takes.
func (t *Machine) legalize(s shape) (register shape, count int) {
	for count = 1; !t.isLegal(s); {
		split := false
		if s.isVector() {
			s, split = t.convertVector(s)
		} else {
			s, split = t.convertScalar(s)
		}
		if split {
			count *= 2
		}
	}
	return s, count
}

// convertScalar takes one step towards a legal shape, which may be to split it in two.
func (t *Machine) convertScalar(s shape) (next shape, split bool) {
	switch {
	case s.kind == ir.HalfKind || s.kind == ir.BFloatKind:
		return shape{kind: ir.FloatKind, bits: 32}, false
	case s.kind == ir.PPCFP128Kind:
		return shape{kind: ir.DoubleKind, bits: 64}, false
	case !s.isInt() || s.bits < 8 || !isPowerOfTwo(s.bits):
		return shape{kind: ir.IntKind, bits: max(8, roundUp(s.bits))}, false
	}
	return shape{kind: ir.IntKind, bits: s.bits / 2}, true
}

// convertVector is like convertScalar. It prefers more lanes to wider lanes,
// except for lanes of a width that no register has.
func (t *Machine) convertVector(s shape) (next shape, split bool) {
	half := s.withLanes(s.lanes / 2)
	switch {
	case s.lanes == 1:
		return half, false
	case !isPowerOfTwo(s.lanes):
		return s.withLanes(roundUp(s.lanes)), false
	case s.isMask() && t.masks, s.kind == ir.HalfKind && !t.f16c:
		return half, true
	}
	if s.isInt() && (s.bits < 8 || !isPowerOfTwo(s.bits)) && s.bits < t.wordBits() {
		for width := max(8, roundUp(s.bits)); width <= 64; width *= 2 {
			if promoted := (shape{ir.IntKind, width, s.lanes}); t.isLegal(promoted) {
				return promoted, false
			}
		}
	}
	if widened := s.withLanes(128 / s.bits); s.size() < 128 && t.isLegal(widened) {
		return widened, false
	}
	return half, true
}

// IsExpensiveFloat reports whether floating-point arithmetic with a result of the
// given type is likely to become a library call.
func (t *Machine) IsExpensiveFloat(typ *ir.Type) bool {
	if t.arch == generic {
		return false
	}
	s := t.shapeOf(typ)
	if s.kind == ir.HalfKind && s.isVector() && !t.f16c {
		return true
	}
	return typ.Scalable || !t.isLegal(s) || s.kind == ir.FP128Kind
}
