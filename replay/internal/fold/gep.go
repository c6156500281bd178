package fold

import (
	"fmt"
	"slices"

	"github.com/relit-project/relit/replay/internal/apint"
	"github.com/relit-project/relit/replay/internal/facts"
	"github.com/relit-project/relit/replay/internal/ir"
	"github.com/relit-project/relit/replay/internal/match"
)

// GEP returns the value that a getelementptr would have with the given constant operands.
func GEP(l *ir.Layout, like *ir.Value, operands []*ir.Value) *ir.Value {
	if like.ElemType().IsScalable() {
		return nil
	}
	gep := ir.GEPExpr(like.ElemType(), like.Flags, like.InRange(), operands...)
	if !like.ElemType().IsSized() {
		return Expr(gep)
	}
	if widened := withIndexWidth(l, gep); widened != gep {
		return Canonical(l, Expr(widened))
	}
	if offset, ok := facts.GEPOffset(l, gep); ok && gep.Type.IsPointer() {
		return byteOffset(l, gep, offset)
	}
	return Expr(gep)
}

// withIndexWidth converts the indices that count elements to the width of the pointer's offsets.
func withIndexWidth(l *ir.Layout, gep *ir.Value) *ir.Value {
	indexType := gep.Type.Context.Int(l.IndexBits(gep.Type))
	operands := []*ir.Value{gep.Pointer()}
	for step := range gep.GEPSteps() {
		if step.Struct == nil {
			step.Index = Resize(l, step.Index, step.Index.Type.WithScalar(indexType), true)
		}
		operands = append(operands, step.Index)
	}
	if slices.Contains(operands, nil) {
		return gep
	}
	return gep.WithOperands(operands)
}

// A window is the inrange clause of a getelementptr.
type window struct {
	set        bool
	start, end int64
}

// narrow intersects w with the clause of a getelementptr that lies offset bytes earlier.
func (w *window) narrow(gep *ir.Value, offset int64) {
	var start, end int64
	if _, err := fmt.Sscanf(gep.InRange(), "%d, %d", &start, &end); err != nil {
		return
	}
	if start, end = start-offset, end-offset; w.set {
		start, end = max(start, w.start), min(end, w.end)
	}
	if *w = (window{true, start, end}); start >= end {
		w.start, w.end = 0, 0
	}
}

func (w *window) String() string {
	if !w.set {
		return ""
	}
	return fmt.Sprintf("%d, %d", w.start, w.end)
}

// byteOffset restates a chain of getelementptrs as one step in bytes from their base.
func byteOffset(l *ir.Layout, gep *ir.Value, offset apint.Int) *ir.Value {
	var inRange window
	base, flags, wrapped := gep.Pointer(), gep.Flags, false
	if gep.InRange() != "" {
		inRange.narrow(gep, 0)
	}
	for base.Op == ir.OpGEP {
		flags &= base.Flags
		inner, ok := facts.GEPOffset(l, base)
		if !ok {
			break
		}
		if base.InRange() != "" {
			inRange.narrow(base, offset.Int64())
		}
		offset, wrapped = offset.AddChecked(inner, true)
		base = base.Pointer()
	}
	if wrapped && flags&ir.InBounds == 0 {
		flags &^= ir.NUSW
	}
	c := gep.Type.Context
	if address, isAbsolute := match.Int(match.First(base, ir.OpIntToPtr)); (isAbsolute || base.IsZero()) && !l.IsNonIntegral(base.Type) {
		if isAbsolute {
			offset = offset.Add(address.ZExt(offset.Width()))
		}
		return castOrExpr(ir.OpIntToPtr, ir.Int(c.Int(offset.Width()), offset), gep.Type)
	}
	if offset.IsNonNegative() {
		if size, orNull := facts.DeclaredBytes(l, base); size != 0 && !orNull && offset.Limited(size+1) <= size {
			flags |= ir.InBounds | ir.NUSW
		}
		if flags&ir.NUSW != 0 {
			flags |= ir.NUW
		}
	}
	return Expr(ir.GEPExpr(c.I8, flags, inRange.String(), base, ir.Int(c.Int(offset.Width()), offset)))
}

func trivialGEP(gep *ir.Value) *ir.Value {
	switch base := gep.Pointer(); {
	case base.Op == ir.OpPoison:
		return ir.Poison(gep.Type)
	case base.Op == ir.OpUndef:
		return ir.Undef(gep.Type)
	case gep.InRange() != "":
		return nil
	}
	for i, index := range gep.Operands() {
		if i > 0 && !index.IsZero() && !index.IsUndef() {
			return nil
		}
	}
	if gep.Type != gep.Pointer().Type {
		return ir.Splat(gep.Type, gep.Pointer())
	}
	return gep.Pointer()
}

// GlobalOffset splits a constant address, as a pointer or an integer, into a
// global and a number of bytes. The global is nil if it is no such thing.
func GlobalOffset(l *ir.Layout, c *ir.Value) (global *ir.Value, offset apint.Int) {
	switch c.Op {
	case ir.OpPtrToInt, ir.OpPtrToAddr, ir.OpBitCast, ir.OpDSOLocalEquivalent:
		return GlobalOffset(l, c.Operand(0))
	case ir.OpGEP:
		global, offset = GlobalOffset(l, c.Pointer())
		if step, ok := facts.GEPOffset(l, c); ok && global != nil {
			return global, offset.Add(step)
		}
	}
	if c.IsGlobal() {
		return c, apint.Zero(l.IndexBits(c.Type))
	}
	return nil, offset
}
