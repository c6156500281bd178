// Package fold evaluates operations on constants.
package fold

import "github.com/relit-project/relit/replay/internal/ir"

// Instr returns the value of an instruction whose operands are all constants, or nil.
func Instr(l *ir.Layout, instr *ir.Value) *ir.Value { return nil }

// WithOperands returns the value that instr would have with the given constant operands, or nil.
func WithOperands(l *ir.Layout, instr *ir.Value, operands []*ir.Value) *ir.Value { return nil }

// CanFoldCall reports whether Call may have an answer.
func CanFoldCall(call *ir.Value, callee *ir.Function) bool { return false }

// Call returns the result of a call with constant arguments, or nil.
func Call(l *ir.Layout, call *ir.Value, callee *ir.Function, args []*ir.Value) *ir.Value { return nil }

// Compare returns the result of comparing two constants, or nil.
func Compare(l *ir.Layout, pred ir.Pred, a, b *ir.Value) *ir.Value { return nil }

// Cast converts a constant, or returns nil.
func Cast(l *ir.Layout, op ir.Op, v *ir.Value, to *ir.Type) *ir.Value { return nil }

// Load returns what a load of type t from a constant address gives, or nil.
func Load(l *ir.Layout, pointer *ir.Value, t *ir.Type) *ir.Value { return nil }

// Rebuild returns a constant like c that has other operands.
func Rebuild(c *ir.Value, operands []*ir.Value) *ir.Value { return c.WithOperands(operands) }
