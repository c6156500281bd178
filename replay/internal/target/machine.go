package target

import (
	"fmt"
	"strings"

	"github.com/relit-project/relit/internal/llvmflag"
	"github.com/relit-project/relit/replay/internal/ir"
)

// Options are the command-line settings that change the target's answers.
type Options struct{ MinJumpTableEntries uint }

// DefaultOptions returns LLVM's defaults.
func DefaultOptions() Options { return Options{MinJumpTableEntries: 4} }

// Register defines the flags that set o.
func (o *Options) Register(s *llvmflag.Set) {
	s.Uint(&o.MinJumpTableEntries, "min-jump-table-entries", "Fewest cases that get a jump table").Hidden()
}

// Machines gives the machine of each function of a module.
type Machines struct{ only Machine }

// A Machine is a processor with a set of features.
type Machine struct {
	arch   Arch
	layout *ir.Layout
}

// NewMachines returns an error if the module's architecture is not modelled.
func NewMachines(m *ir.Module, _ Options) (*Machines, error) {
	if ArchOf(m.Triple) == Other {
		arch, _, _ := strings.Cut(m.Triple, "-")
		return nil, fmt.Errorf("the architecture '%s' is not modelled", arch)
	}
	return &Machines{Machine{ArchOf(m.Triple), m.Layout}}, nil
}

// For returns the machine that a function is compiled for.
func (ms *Machines) For(*ir.Function) *Machine { return &ms.only }

// CanInline reports whether the caller's machine can run the callee's code.
func (ms *Machines) CanInline(caller, callee *ir.Function) bool {
	a, b := caller.Attrs.Fn, callee.Attrs.Fn
	return a.Value("target-cpu") == b.Value("target-cpu") && a.Value("target-features") == b.Value("target-features")
}

// IsFree reports whether an instruction costs nothing in size and latency.
func (t *Machine) IsFree(v *ir.Value) bool {
	switch v.Op {
	case ir.OpPhi, ir.OpExtractValue, ir.OpFreeze, ir.OpIntToPtr, ir.OpPtrToInt:
		return true
	case ir.OpTrunc:
		return v.Type.IsInt()
	case ir.OpZExt, ir.OpSExt:
		return t.arch != Generic && (v.Operand(0).Op == ir.OpLoad || v.Op == ir.OpZExt && v.Type.Bits == 64 && v.Operand(0).Type.Bits == 32)
	case ir.OpCall:
		return strings.HasPrefix(v.Intrinsic(), "lifetime.") || v.Intrinsic() == "assume"
	}
	return false
}

// IsFreeGEP is [Machine.IsFree] for a getelementptr whose pointer and indices are replaced.
func (t *Machine) IsFreeGEP(_ *ir.Value, operands []*ir.Value) bool { return len(operands) == 1 }

// IsExpensiveFloat reports whether arithmetic on a type becomes a library call.
func (t *Machine) IsExpensiveFloat(typ *ir.Type) bool { return typ.Kind == ir.FP128Kind }

// SwitchClusters estimates how a switch is lowered.
func (t *Machine) SwitchClusters(sw *ir.Value, _ func() bool) (clusters, jumpTableSize int) {
	return sw.NumCases(), 0
}

// IsLoweredToCall reports whether a call of f stays a call in machine code.
func IsLoweredToCall(f *ir.Function) bool { return f.Intrinsic == "" }
