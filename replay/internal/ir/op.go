package ir

// An Op says what a [Value] is. Comments give the order of its operands.
type Op uint8

// The kinds of value.
const (
	OpInvalid Op = iota

	// Terminators.

	OpRet        // [value]
	OpBr         // dest, or cond, true dest, false dest
	OpSwitch     // cond, default, then a value and a dest for each case
	OpIndirectBr // address, dests...
	OpInvoke     // args..., bundle operands..., normal dest, unwind dest, callee
	OpResume
	OpUnreachable
	OpCleanupRet  // pad, [unwind dest]
	OpCatchRet    // pad, dest
	OpCatchSwitch // parent pad, [unwind dest], handlers...
	OpCallBr      // args..., bundle operands..., dests..., callee

	// Arithmetic.

	OpFNeg
	OpAdd
	OpFAdd
	OpSub
	OpFSub
	OpMul
	OpFMul
	OpUDiv
	OpSDiv
	OpFDiv
	OpURem
	OpSRem
	OpFRem
	OpShl
	OpLShr
	OpAShr
	OpAnd
	OpOr
	OpXor

	// Memory.

	OpAlloca // count
	OpLoad   // pointer
	OpStore  // value, pointer
	OpGEP    // pointer, indices...
	OpFence
	OpCmpXchg   // pointer, expected, new
	OpAtomicRMW // pointer, value

	// Casts.

	OpTrunc
	OpZExt
	OpSExt
	OpFPToUI
	OpFPToSI
	OpUIToFP
	OpSIToFP
	OpFPTrunc
	OpFPExt
	OpPtrToInt
	OpPtrToAddr
	OpIntToPtr
	OpBitCast
	OpAddrSpaceCast

	// Other instructions.

	OpCleanupPad // args..., parent pad
	OpCatchPad   // args..., catchswitch
	OpICmp
	OpFCmp
	OpPhi  // incoming values; see PhiBlocks
	OpCall // args..., bundle operands..., callee
	OpSelect
	OpVAArg
	OpExtractElement
	OpInsertElement
	OpShuffleVector // left, right, constant mask
	OpExtractValue
	OpInsertValue
	OpLandingPad // clauses; those of array type are filters
	OpFreeze

	// Values that are neither instructions nor constants.

	OpParam
	OpBlock
	OpInlineAsm
	OpMetadata // metadata passed to a call

	// Globals.

	OpFunction // personality, prefix, prologue; each may be nil
	OpVariable // initializer, which may be nil
	OpAlias    // aliasee
	OpIFunc    // resolver

	// Other constants.

	OpConstInt
	OpConstFloat
	OpConstZero // null, none or zeroinitializer; never a scalar number
	OpUndef
	OpPoison
	OpConstData      // an array of numbers, not all zero; see Data
	OpConstAggregate // elements of a struct, array or fixed vector
	OpConstSplat     // the element of a scalable vector
	OpBlockAddress   // function, block
	OpDSOLocalEquivalent
	OpNoCFI
)

var opNames = [...]string{
	OpRet:                "ret",
	OpBr:                 "br",
	OpSwitch:             "switch",
	OpIndirectBr:         "indirectbr",
	OpInvoke:             "invoke",
	OpResume:             "resume",
	OpUnreachable:        "unreachable",
	OpCleanupRet:         "cleanupret",
	OpCatchRet:           "catchret",
	OpCatchSwitch:        "catchswitch",
	OpCallBr:             "callbr",
	OpFNeg:               "fneg",
	OpAdd:                "add",
	OpFAdd:               "fadd",
	OpSub:                "sub",
	OpFSub:               "fsub",
	OpMul:                "mul",
	OpFMul:               "fmul",
	OpUDiv:               "udiv",
	OpSDiv:               "sdiv",
	OpFDiv:               "fdiv",
	OpURem:               "urem",
	OpSRem:               "srem",
	OpFRem:               "frem",
	OpShl:                "shl",
	OpLShr:               "lshr",
	OpAShr:               "ashr",
	OpAnd:                "and",
	OpOr:                 "or",
	OpXor:                "xor",
	OpAlloca:             "alloca",
	OpLoad:               "load",
	OpStore:              "store",
	OpGEP:                "getelementptr",
	OpFence:              "fence",
	OpCmpXchg:            "cmpxchg",
	OpAtomicRMW:          "atomicrmw",
	OpTrunc:              "trunc",
	OpZExt:               "zext",
	OpSExt:               "sext",
	OpFPToUI:             "fptoui",
	OpFPToSI:             "fptosi",
	OpUIToFP:             "uitofp",
	OpSIToFP:             "sitofp",
	OpFPTrunc:            "fptrunc",
	OpFPExt:              "fpext",
	OpPtrToInt:           "ptrtoint",
	OpPtrToAddr:          "ptrtoaddr",
	OpIntToPtr:           "inttoptr",
	OpBitCast:            "bitcast",
	OpAddrSpaceCast:      "addrspacecast",
	OpCleanupPad:         "cleanuppad",
	OpCatchPad:           "catchpad",
	OpICmp:               "icmp",
	OpFCmp:               "fcmp",
	OpPhi:                "phi",
	OpCall:               "call",
	OpSelect:             "select",
	OpVAArg:              "va_arg",
	OpExtractElement:     "extractelement",
	OpInsertElement:      "insertelement",
	OpShuffleVector:      "shufflevector",
	OpExtractValue:       "extractvalue",
	OpInsertValue:        "insertvalue",
	OpLandingPad:         "landingpad",
	OpFreeze:             "freeze",
	OpParam:              "param",
	OpBlock:              "block",
	OpInlineAsm:          "asm",
	OpMetadata:           "metadata",
	OpFunction:           "function",
	OpVariable:           "variable",
	OpAlias:              "alias",
	OpIFunc:              "ifunc",
	OpConstInt:           "int",
	OpConstFloat:         "float",
	OpConstZero:          "zeroinitializer",
	OpUndef:              "undef",
	OpPoison:             "poison",
	OpConstData:          "data",
	OpConstAggregate:     "aggregate",
	OpConstSplat:         "splat",
	OpBlockAddress:       "blockaddress",
	OpDSOLocalEquivalent: "dso_local_equivalent",
	OpNoCFI:              "no_cfi",
}

func (op Op) String() string { return opNames[op] }

// IsTerminator reports whether op ends a block.
func (op Op) IsTerminator() bool { return op >= OpRet && op <= OpCallBr }

// IsBinary reports whether op is two-operand arithmetic.
func (op Op) IsBinary() bool { return op >= OpAdd && op <= OpXor }

// IsComparison reports whether op is icmp or fcmp.
func (op Op) IsComparison() bool { return op == OpICmp || op == OpFCmp }

// IsCast reports whether op converts its one operand to another type.
func (op Op) IsCast() bool { return op >= OpTrunc && op <= OpAddrSpaceCast }

// IsCall reports whether op is call, invoke or callbr.
func (op Op) IsCall() bool { return op == OpCall || op == OpInvoke || op == OpCallBr }

// IsEHPad reports whether op starts a block that is reached by unwinding.
func (op Op) IsEHPad() bool {
	return op == OpLandingPad || op == OpCleanupPad || op == OpCatchPad || op == OpCatchSwitch
}
