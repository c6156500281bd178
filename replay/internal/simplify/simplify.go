// Package simplify finds an existing value that an instruction is equal to.
package simplify

import "github.com/relit-project/relit/replay/internal/ir"

// Instr returns a simpler value that can replace an instruction, or nil.
func Instr(l *ir.Layout, instr *ir.Value) *ir.Value { return nil }

// WithOperands is Instr as if the instruction had other operands.
func WithOperands(l *ir.Layout, instr *ir.Value, operands []*ir.Value) *ir.Value { return nil }

// BinOp simplifies two-operand arithmetic.
func BinOp(l *ir.Layout, op ir.Op, a, b *ir.Value, flags ir.Flags) *ir.Value { return nil }

// FNeg simplifies a floating-point negation.
func FNeg(l *ir.Layout, a *ir.Value, flags ir.Flags) *ir.Value { return nil }

// CmpGivenCond is WithOperands where cond is known to be true, or false if inverted.
func CmpGivenCond(l *ir.Layout, cmp *ir.Value, operands []*ir.Value, cond *ir.Value, inverted bool) *ir.Value {
	return nil
}
