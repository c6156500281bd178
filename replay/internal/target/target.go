// Package target is what the engines ask of a target, and the rules that hold for
// all targets. The implementations are in its subfolders, and package backend
// chooses among them.
package target

import "github.com/relit-project/relit/replay/internal/ir"

// A Target serves the functions of one module, from one goroutine.
type Target interface {
	// For returns the machine that a function is compiled for. Functions that
	// are compiled alike get equal machines.
	For(f *ir.Function) Machine
	// CanInline reports whether the callee's code may run as part of the caller.
	CanInline(caller, callee *ir.Function) bool
}

// A Machine is a processor with a set of features. It answers only for what differs
// between machines: ask [IsFree], [IsFreeGEP] and [SwitchClusters] about an instruction.
type Machine interface {
	// CanAddress reports whether a load or store can take an address as it is.
	CanAddress(Address) bool
	IsFreeCast(cast *ir.Value) bool
	// IsFreeLaneMove decides for an extractelement or insertelement.
	IsFreeLaneMove(move *ir.Value) bool
	// IsFreeShuffle decides for a shuffle of fixed length.
	IsFreeShuffle(shuffle *ir.Value) bool
	// IsFreeIntrinsic decides for a call, which may be of any function.
	IsFreeIntrinsic(call *ir.Value) bool
	// IsExpensiveFloat reports whether floating-point arithmetic with a result of
	// the given type is likely to become a library call.
	IsExpensiveFloat(*ir.Type) bool
	// Switches returns nil if each case of a switch takes a test.
	Switches() *SwitchRules
	// CallPenalty returns the extra cost of a call that runs in host, a function of
	// this machine. The call is in host, or in a callee that would be inlined there.
	CallPenalty(host *ir.Function, call *ir.Value, usual int) int
}

// The attributes that choose a function's machine.
const (
	CPUKey      = "target-cpu"
	TuneKey     = "tune-cpu"
	FeaturesKey = "target-features"
)

// SameProcessor reports whether two functions name the same processor and features
// in the same words.
func SameProcessor(a, b *ir.Function) bool {
	same := func(key string) bool {
		x, inA := a.Attrs.Fn.Lookup(key)
		y, inB := b.Attrs.Fn.Lookup(key)
		return x == y && inA == inB
	}
	return a.Attrs.Fn == b.Attrs.Fn || same(CPUKey) && same(FeaturesKey)
}

// A Catalog builds one machine for each Spec, which holds the attributes that matter.
type Catalog[Spec comparable, M any] struct {
	specOf  func(*ir.AttrSet) Spec
	build   func(Spec) *M
	byAttrs map[*ir.AttrSet]*M
	bySpec  map[Spec]*M
}

// NewCatalog returns an empty catalog.
func NewCatalog[Spec comparable, M any](specOf func(*ir.AttrSet) Spec, build func(Spec) *M) *Catalog[Spec, M] {
	return &Catalog[Spec, M]{specOf, build, map[*ir.AttrSet]*M{}, map[Spec]*M{}}
}

// Of returns the machine of a function.
func (c *Catalog[Spec, M]) Of(f *ir.Function) *M {
	machine := c.byAttrs[f.Attrs.Fn]
	if machine != nil {
		return machine
	}
	spec := c.specOf(f.Attrs.Fn)
	machine = c.bySpec[spec]
	if machine == nil {
		machine = c.build(spec)
		c.bySpec[spec] = machine
	}
	c.byAttrs[f.Attrs.Fn] = machine
	return machine
}
