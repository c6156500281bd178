package ir

// MemoryEffects says which kinds of memory a function may read and write: two
// bits, [Reads] and [Writes], for each of [MemoryLocations].
type MemoryEffects uint16

// MemoryLocations names the kinds of memory, lowest bits first. The one with no
// name is all other memory.
var MemoryLocations = []string{"argmem", "inaccessiblemem", "errnomem", "", "target_mem0", "target_mem1"}

// MemoryAccessNames names the values of one location's two bits.
var MemoryAccessNames = []string{"none", "read", "write", "readwrite"}

// Masks over MemoryEffects.
const (
	Reads           MemoryEffects = 0x555
	Writes          MemoryEffects = 0xAAA
	AnyMemory                     = Reads | Writes
	ArgMemory       MemoryEffects = 3
	InaccessibleMem MemoryEffects = 3 << 2
)

// Memory returns the effects that a set of function attributes allows.
func (s *AttrSet) Memory() MemoryEffects {
	if attr := s.Get(AttrMemory); attr != nil {
		return MemoryEffects(attr.Int)
	}
	return AnyMemory
}

// Memory returns the effects that a call may have.
func (v *Value) Memory() MemoryEffects {
	effects := v.Call().Attrs.Fn.Memory()
	f := v.CalledValue().AsFunction()
	if f == nil {
		return effects
	}
	allowed := f.Attrs.Fn.Memory()
	if f.Intrinsic != "assume" {
		for _, bundle := range v.Call().Bundles {
			switch bundle.Tag {
			case "ptrauth", "kcfi", "convergencectrl", "deactivation-symbol":
			case "deopt", "funclet":
				allowed |= Reads
			default:
				allowed = AnyMemory
			}
		}
	}
	if v.IsVolatileMemIntrinsic() {
		allowed |= InaccessibleMem
	}
	return effects & allowed
}

// IsVolatileMemIntrinsic reports whether v is a volatile memcpy, memmove or memset.
func (v *Value) IsVolatileMemIntrinsic() bool {
	switch v.Intrinsic() {
	case "memcpy", "memcpy.inline", "memmove", "memset", "memset.inline":
		return !v.Operand(3).IsZero()
	}
	return false
}

// MayRead reports whether an instruction may read memory.
func (v *Value) MayRead() bool {
	switch v.Op {
	case OpLoad, OpVAArg, OpFence, OpCmpXchg, OpAtomicRMW, OpCatchPad, OpCatchRet:
		return true
	case OpCall, OpInvoke, OpCallBr:
		return v.Memory()&Reads != 0
	}
	return v.Op == OpStore && !v.IsUnordered()
}

// MayWrite reports whether an instruction may write memory.
func (v *Value) MayWrite() bool {
	switch v.Op {
	case OpStore, OpVAArg, OpFence, OpCmpXchg, OpAtomicRMW, OpCatchPad, OpCatchRet:
		return true
	case OpCall, OpInvoke, OpCallBr:
		return v.Memory()&Writes != 0
	}
	return v.Op == OpLoad && !v.IsUnordered()
}

// MayThrow reports whether an instruction may unwind out of its function.
func (v *Value) MayThrow() bool {
	switch v.Op {
	case OpCall:
		return !v.HasFnAttr(AttrNoUnwind)
	case OpCleanupRet, OpCatchSwitch:
		return v.UnwindDest() == nil
	case OpInvoke:
		pad := v.UnwindDest().FirstNonPhi()
		return pad != nil && pad.Op == OpLandingPad && !pad.Has(Cleanup) && !catchesAll(pad)
	}
	return v.Op == OpResume
}

func catchesAll(pad *Value) bool {
	for _, clause := range pad.Operands() {
		if isFilter := clause.Type.Kind == ArrayKind; isFilter && clause.Type.Len == 0 || !isFilter && clause.IsZero() {
			return true
		}
	}
	return false
}

// WillReturn reports whether an instruction is sure to finish.
func (v *Value) WillReturn() bool {
	if v.Op.IsCall() {
		return v.HasFnAttr(AttrWillReturn)
	}
	return v.Op != OpStore || !v.Has(Volatile)
}

// MayHaveSideEffects reports whether an instruction does more than compute its result.
func (v *Value) MayHaveSideEffects() bool { return v.MayWrite() || v.MayThrow() || !v.WillReturn() }
