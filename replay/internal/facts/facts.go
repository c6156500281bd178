// Package facts works out what is known about values.
package facts

import (
	"github.com/relit-project/relit/replay/internal/apint"
	"github.com/relit-project/relit/replay/internal/ir"
)

// IsTriviallyDead reports whether an instruction is unused and has no effect.
func IsTriviallyDead(instr *ir.Value) bool {
	return !instr.HasUses() && !instr.Op.IsTerminator() && !instr.Op.IsEHPad() && !instr.MayHaveSideEffects()
}

// IsSafeToSpeculate reports whether an instruction may run where it otherwise would not.
func IsSafeToSpeculate(l *ir.Layout, instr *ir.Value) bool { return false }

// UnderlyingObject returns the object that a pointer points into.
func UnderlyingObject(v *ir.Value) *ir.Value { return v.StripPointerCasts() }

// UnderlyingObjects is UnderlyingObject, looking through selects and phis too.
func UnderlyingObjects(v *ir.Value) []*ir.Value { return []*ir.Value{UnderlyingObject(v)} }

// LowerObjectSize returns the value of a call to llvm.objectsize, or nil.
func LowerObjectSize(l *ir.Layout, call *ir.Value, mustSucceed bool) *ir.Value { return nil }

// KnownAlign returns an alignment that a pointer is sure to have.
func KnownAlign(l *ir.Layout, pointer *ir.Value) uint64 { return 1 }

// LibFunc returns the name of the library function that f is, or "".
func LibFunc(f *ir.Function) string { return "" }

// TransfersExecution reports whether control is sure to reach what follows an instruction.
func TransfersExecution(instr *ir.Value) bool {
	return instr.Op != ir.OpRet && instr.Op != ir.OpUnreachable && !instr.MayThrow() && instr.WillReturn()
}

// A Strip says what [StripOffsets] may look through.
type Strip uint8

// Each choice includes those before it.
const (
	InBoundsOnly Strip = iota
	AnyOffset
)

// StripOffsets splits a pointer into a base and a constant number of bytes.
func StripOffsets(l *ir.Layout, v *ir.Value, _ Strip) (base *ir.Value, offset apint.Int) {
	return v, apint.Zero(l.IndexBits(v.Type))
}
