package heuristic

// An Advisor decides calls for the inline pass in place of the cost model's
// own comparison.
//
// It is not asked about a call that attributes decide, such as alwaysinline or
// noinline, about one that cannot be inlined, or about one that a replay file
// decides. Many runs of opt may share an Advisor, so it must be safe for
// concurrent use.
type Advisor interface {
	Advise(Call) Decision
}

// AdvisorFunc lets a function be an [Advisor].
type AdvisorFunc func(Call) Decision

// Advise calls f.
func (f AdvisorFunc) Advise(call Call) Decision { return f(call) }

// A Call is a direct call that could be inlined.
type Call struct {
	// Caller and Callee are symbol names, so C++ names are mangled.
	Caller, Callee string
	// Location is where the call is written. It is zero with no debug information.
	Location Location
	// Cost and Threshold are the cost model's figures, with Cost computed in full.
	Cost, Threshold int
	// Count is how often the call ran. HasCount is false if no profile says.
	Count    uint64
	HasCount bool
}

// A Location is a place in the source.
type Location struct {
	File         string
	Line, Column int
	// Site is the chain that remarks print after "at callsite", such as
	// "sum:1:5 @ main:3:9".
	Site string
}

// A Verdict says what to do with a call.
type Verdict uint8

// The verdicts.
const (
	// Default leaves the call to the cost model.
	Default Verdict = iota
	// Inline inlines it, with the remark "(cost=always): Reason".
	Inline
	// Keep leaves it alone, with the remark "(cost=never): Reason".
	Keep
)

// A Decision is an advisor's answer. Its zero value defers to the cost model.
type Decision struct {
	Verdict Verdict
	Reason  string
}
