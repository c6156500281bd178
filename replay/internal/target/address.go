package target

import "github.com/relit-project/relit/replay/internal/ir"

// An address is global + offset + scale*register, or has a second register in
// place of the global.
type address struct {
	global        *ir.Global
	offset, scale int64
}

// IsFreeGEP reports whether a getelementptr folds into an addressing mode. The
// operands, its pointer and then its indices, stand in for its own; nil leaves
// them as they are.
func (t *Machine) IsFreeGEP(gep *ir.Value, operands []*ir.Value) bool {
	operand := func(i int) *ir.Value {
		if operands == nil {
			return gep.Operand(i)
		}
		return operands[i]
	}
	a := address{global: operand(0).StripPointerCasts().AsGlobal()}
	if len(gep.Ops) == 1 {
		return a.global == nil
	}
	i := 0
	for step := range gep.GEPSteps() {
		i++
		if step.Struct != nil {
			a.offset += int64(t.layout.FieldOffset(step.Struct, step.Field))
			continue
		}
		if step.Type.IsScalable() {
			return false
		}
		stride := int64(t.layout.AllocSize(step.Type))
		switch index := uniformValue(operand(i)); {
		case index != nil && index.Op == ir.OpConstInt:
			a.offset += index.Int().Int64() * stride
		case a.scale != 0:
			return false
		default:
			a.scale = stride
		}
	}
	spare := max(0, 64-t.layout.PointerBits(gep.Type.Scalar().AddrSpace))
	a.offset = a.offset << spare >> spare
	return t.isLegalAddress(a)
}

// uniformValue returns a scalar itself, the value in every lane of a vector, or nil.
func uniformValue(v *ir.Value) *ir.Value {
	if !v.Type.IsVector() {
		return v
	}
	if v.Is(ir.OpShuffleVector) && v.Operand(2).IsZero() {
		if insert := v.Operand(0); insert.Is(ir.OpInsertElement) && insert.Operand(2).IsZero() {
			return insert.Operand(1)
		}
	}
	return v.SplatValue()
}

func (t *Machine) isLegalAddress(a address) bool {
	if t.arch == generic {
		return a.global == nil && a.offset == 0 && (a.scale == 0 || a.scale == 1)
	}
	if a.offset != int64(int32(a.offset)) || a.global != nil && !t.canDisplaceGlobal(a) {
		return false
	}
	switch a.scale {
	case 0, 1, 2, 4, 8:
		return true
	case 3, 5, 9:
		// The index serves as the base register too.
		return a.global != nil
	}
	return false
}

func (p *platform) canDisplaceGlobal(a address) bool {
	// Objects are taken to end at least this far below the top of their 2 GB.
	const headroom = 16 << 20
	switch {
	case p.needsIndirection(a.global):
		return false
	case p.arch == amd64 && (p.codeModel != smallCode || p.relocation == positionIndependent):
		return a.offset == 0 && a.scale <= 1
	case p.codeModel == kernelCode:
		return a.offset >= 0
	}
	return p.codeModel == largeCode || a.offset < headroom
}

// needsIndirection reports whether the address of a global is loaded from a table.
func (p *platform) needsIndirection(g *ir.Global) bool {
	pic := p.relocation == positionIndependent
	if p.codeModel == largeCode && !pic || g.Attachment(ir.MDAbsoluteSymbol) != nil {
		return false
	}
	elsewhere := g.IsDeclaration() || g.Linkage == ir.AvailableExternally
	if g.DSOLocal {
		return p.system == darwinSystem && p.arch == i386 && pic && (elsewhere || g.Linkage == ir.Common)
	}
	switch p.system {
	case elfSystem:
		return p.arch == amd64 || p.relocation != static
	case darwinSystem:
		strong := !elsewhere && (g.Linkage == ir.External || g.Linkage == ir.Appending)
		return !strong && p.relocation != static && p.codeModel != largeCode
	}
	return g.DLLStorage == "dllimport" || g.Linkage == ir.ExternWeak || p.system == mingwSystem && elsewhere && g.Op == ir.OpVariable
}

// effectiveRelocation returns the relocation model that the system really uses.
func (p *platform) effectiveRelocation() relocationModel {
	wide, darwin := p.arch == amd64, p.system == darwinSystem
	switch {
	case wide && (darwin || p.relocation == dynamicNoPIC || p.relocation == defaultRelocation && p.system != elfSystem):
		return positionIndependent
	case p.relocation == static || p.relocation == positionIndependent:
		return p.relocation
	case darwin:
		return dynamicNoPIC
	}
	return static
}
