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
	// TailKinds is all the tail-call markers.
	TailKinds = Tail | MustTail | NoTail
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

// A Pred is the predicate of a comparison, or the operation of an atomicrmw as
// an index into [RMWNames].
type Pred uint8

// In a floating-point predicate, bit 0 means "true if equal", bit 1 "if
// greater", bit 2 "if less" and bit 3 "if unordered".
const (
	FFalse Pred = iota
	FOEQ
	FOGT
	FOGE
	FOLT
	FOLE
	FONE
	FORD
	FUNO
	FUEQ
	FUGT
	FUGE
	FULT
	FULE
	FUNE
	FTrue

	EQ
	NE
	UGT
	UGE
	ULT
	ULE
	SGT
	SGE
	SLT
	SLE
)

// PredNames holds the keyword of each predicate.
var PredNames = []string{
	"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true",
	"eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle",
}

// RMWNames holds the keyword of each atomicrmw operation.
var RMWNames = []string{
	"xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin", "fadd", "fsub", "fmax", "fmin",
	"fmaximum", "fminimum", "uinc_wrap", "udec_wrap", "usub_cond", "usub_sat",
}

// IsFloat reports whether p belongs to fcmp.
func (p Pred) IsFloat() bool { return p <= FTrue }

// IsSigned reports whether p orders signed integers.
func (p Pred) IsSigned() bool { return p >= SGT }

// IsUnsigned reports whether p orders unsigned integers.
func (p Pred) IsUnsigned() bool { return p >= UGT && p <= ULE }

// IsEquality reports whether p only tells equal from unequal.
func (p Pred) IsEquality() bool {
	return p == EQ || p == NE || p == FOEQ || p == FONE || p == FUEQ || p == FUNE
}

// TrueWhenEqual reports whether comparing a value with itself gives true.
func (p Pred) TrueWhenEqual() bool {
	if p.IsFloat() {
		return p&FUEQ == FUEQ
	}
	return p == EQ || p == UGE || p == ULE || p == SGE || p == SLE
}

// Inverse returns the predicate that gives the opposite answer.
func (p Pred) Inverse() Pred {
	if p.IsFloat() {
		return p ^ FTrue
	}
	return [...]Pred{NE, EQ, ULE, ULT, UGE, UGT, SLE, SLT, SGE, SGT}[p-EQ]
}

// Swapped returns the predicate that gives the same answer on swapped operands.
func (p Pred) Swapped() Pred {
	if p.IsFloat() {
		return p&FUEQ | p&FOGT<<1 | p&FOLT>>1
	}
	return [...]Pred{EQ, NE, ULT, ULE, UGT, UGE, SLT, SLE, SGT, SGE}[p-EQ]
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
