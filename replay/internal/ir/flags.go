package ir

// Flags are the yes-or-no properties of an instruction or constant expression.
type Flags uint32

// The flags, each of which only some ops have.
const (
	NUW Flags = 1 << iota
	NSW
	Exact
	Disjoint
	NonNeg
	SameSign
	InBounds // always comes with NUSW
	NUSW

	Reassoc
	NoNaNs
	NoInfs
	NoSignedZeros
	AllowReciprocal
	AllowContract
	ApproxFunc

	Volatile
	Weak
	Cleanup // of a landingpad
	InAlloca
	SwiftError
	Tail
	MustTail
	NoTail
	HasUnwindDest // of a catchswitch

	// FastMath is all the floating-point flags.
	FastMath = Reassoc | NoNaNs | NoInfs | NoSignedZeros | AllowReciprocal | AllowContract | ApproxFunc
)

// A FlagWord is the keyword for some flags.
type FlagWord struct {
	Flags Flags
	Word  string
}

// OperatorFlags lists the keywords that follow an opcode, in printing order. A
// word that implies others comes before them.
var OperatorFlags = []FlagWord{
	{FastMath, "fast"}, {Reassoc, "reassoc"}, {NoNaNs, "nnan"}, {NoInfs, "ninf"}, {NoSignedZeros, "nsz"},
	{AllowReciprocal, "arcp"}, {AllowContract, "contract"}, {ApproxFunc, "afn"},
	{InBounds | NUSW, "inbounds"}, {NUSW, "nusw"}, {NUW, "nuw"}, {NSW, "nsw"}, {Exact, "exact"},
	{Disjoint, "disjoint"}, {NonNeg, "nneg"}, {SameSign, "samesign"},
}

// An Ordering is the memory ordering of an atomic operation.
type Ordering uint8

// The orderings, weakest first.
const (
	NotAtomic Ordering = iota
	Unordered
	Monotonic
	Acquire
	Release
	AcqRel
	SeqCst
)

// OrderingNames holds the keyword of each ordering.
var OrderingNames = []string{"", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"}
