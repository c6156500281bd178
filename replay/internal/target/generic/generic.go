// Package generic is the target of a module that has no triple. It knows only the
// data layout.
package generic

import (
	"github.com/relit-project/relit/replay/internal/ir"
	"github.com/relit-project/relit/replay/internal/target"
)

// New returns the target of a module.
func New(m *ir.Module) target.Target { return &machine{m.Layout} }

// One machine serves every function.
type machine struct{ layout *ir.Layout }

func (t *machine) For(*ir.Function) target.Machine { return t }

func (*machine) CanInline(caller, callee *ir.Function) bool {
	return target.SameProcessor(caller, callee)
}

// CanAddress allows a register, or the sum of two.
func (*machine) CanAddress(a target.Address) bool {
	return a.Global == nil && a.Offset == 0 && (a.Scale == 0 || a.Scale == 1)
}

func (t *machine) IsFreeCast(cast *ir.Value) bool { return target.IsFreeByLayout(t.layout, cast) }

func (*machine) IsFreeShuffle(shuffle *ir.Value) bool {
	var buffer [128]int
	return target.MaskOf(shuffle, buffer[:0]).IsTrivial()
}

func (*machine) IsFreeLaneMove(*ir.Value) bool  { return false }
func (*machine) IsFreeIntrinsic(*ir.Value) bool { return false }
func (*machine) IsExpensiveFloat(*ir.Type) bool { return false }
func (*machine) Switches() *target.SwitchRules  { return nil }

func (*machine) CallPenalty(_ *ir.Function, _ *ir.Value, usual int) int { return usual }
