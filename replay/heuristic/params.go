// Package heuristic holds the two ways to change how relit's inliner decides:
// the numbers in [Params], and an [Advisor] written in Go.
package heuristic

import "math"

// NoLimit is the value of a threshold that should not lower any other.
const NoLimit = math.MaxInt32

// Params are the thresholds and costs of the cost model. A call is inlined if
// its cost is below its threshold. Start from [DefaultParams]. Each comment
// names the flag of opt that overrides the field.
type Params struct {
	// Threshold applies when no other does: -inline-threshold.
	Threshold int
	// HintThreshold raises it for an inlinehint or hot callee: -inlinehint-threshold.
	HintThreshold int
	// ColdCalleeThreshold lowers it for a cold callee: -inlinecold-threshold.
	ColdCalleeThreshold int
	// OptSizeThreshold and MinSizeThreshold lower it in a caller marked optsize
	// or minsize. Giving -inline-threshold sets both to NoLimit.
	OptSizeThreshold, MinSizeThreshold int
	// HotCallThreshold replaces it where a profile says that the call is hot:
	// -hot-callsite-threshold.
	HotCallThreshold int
	// ColdCallThreshold lowers it for a cold call: -inline-cold-callsite-threshold.
	ColdCallThreshold int
	// ColdCallPercent is the frequency, in percent of the caller's entry, below
	// which a call with no profile is cold: -cold-callsite-rel-freq.
	ColdCallPercent int
	// LocallyHotThreshold, if set, replaces the threshold for a call that runs
	// LocallyHotFactor times as often as its caller's entry:
	// -locally-hot-callsite-threshold and -hot-callsite-rel-freq.
	LocallyHotThreshold *int
	LocallyHotFactor    uint64

	// InstrCost is the cost of one instruction: -inline-instr-cost.
	InstrCost int
	// CallPenalty is the extra cost of a call: -inline-call-penalty.
	CallPenalty int
	// MemoryAccessCost is the extra cost of a load or store: -inline-memaccess-cost.
	MemoryAccessCost int
	// AsmInstrCost is the cost of one instruction of inline assembly: -inline-asm-instr-cost.
	AsmInstrCost int
	// LastCallBonus comes off the cost of the only call of a local function,
	// since inlining it lets the function be deleted.
	LastCallBonus int
	// SingleBlockBonusPercent raises the threshold for a callee with no branches.
	SingleBlockBonusPercent int
	// VectorBonusPercent raises it for a callee that is mostly vector code.
	VectorBonusPercent int

	// MaxStackSize, if set, is the most stack in bytes that a callee may use:
	// -inline-max-stacksize.
	MaxStackSize *uint64
	// MaxRecursiveStackSize is the same for a caller that calls itself:
	// -recursive-inline-max-stacksize.
	MaxRecursiveStackSize uint64

	// CostBenefit, if set, turns cost-benefit analysis of hot calls on or off.
	// Otherwise it runs with an instrumentation profile only:
	// -inline-enable-cost-benefit-analysis.
	CostBenefit *bool
	// The analysis accepts a call whose saved cycles, times SavingsMultiplier,
	// reach the hot count times its size. It refuses one that falls short even
	// with ProfitableMultiplier: -inline-savings-multiplier and
	// -inline-savings-profitable-multiplier.
	SavingsMultiplier, ProfitableMultiplier int
	// SizeAllowance is the size that the analysis does not charge for: -inline-size-allowance.
	SizeAllowance int
}

// DefaultParams returns the values of LLVM 22.
func DefaultParams() Params {
	return Params{
		Threshold: 225, HintThreshold: 325, ColdCalleeThreshold: 45, OptSizeThreshold: 50, MinSizeThreshold: 5,
		HotCallThreshold: 3000, ColdCallThreshold: 45, ColdCallPercent: 2, LocallyHotFactor: 60,
		InstrCost: 5, CallPenalty: 25, LastCallBonus: 15000, SingleBlockBonusPercent: 50, VectorBonusPercent: 150,
		MaxRecursiveStackSize: 1024, SavingsMultiplier: 8, ProfitableMultiplier: 8, SizeAllowance: 100,
	}
}
