package intrinsic

import (
	"strings"
	"sync"

	"github.com/relit-project/relit/replay/internal/ir"
)

// An entry describes one intrinsic. Its shape has a letter for the result and
// then one for each parameter, and ends in "." if it is variadic:
//
//	v void   b i1   c i8   w i32   l i64   p pointer   m metadata   t token
//	o a pair   ? anything   = the first overloaded type
//	I integer, F floating-point, P pointer, A anything: overloaded, so in the name
type entry struct {
	shape string
	attrs ir.AttrList
}

func flags(kinds ...ir.AttrKind) *ir.AttrSet {
	attrs := make([]ir.Attr, len(kinds))
	for i, kind := range kinds {
		attrs[i].Kind = kind
	}
	return ir.NewAttrSet(attrs...)
}

func touching(set *ir.AttrSet, effects ir.MemoryEffects, kinds ...ir.AttrKind) *ir.AttrSet {
	return set.With(ir.Attr{Kind: ir.AttrMemory, Int: uint64(effects)}).With(flags(kinds...).All()...)
}

var table = sync.OnceValue(func() map[string]*entry {
	entries := map[string]*entry{}
	// add takes the attributes of the function, of its result, and of its parameters.
	add := func(names, shape string, fn, ret *ir.AttrSet, params ...*ir.AttrSet) {
		e := &entry{shape, ir.AttrList{Fn: fn, Ret: ret, Params: params}}
		for name := range strings.FieldsSeq(names) {
			entries[name] = e
		}
	}
	addArithmetic(add)
	addMemory(add)
	addMarkers(add)
	return entries
})

type adder func(names, shape string, fn, ret *ir.AttrSet, params ...*ir.AttrSet)

// wellBehaved returns what nearly every intrinsic promises.
func wellBehaved() *ir.AttrSet {
	return flags(ir.AttrNoCallback, ir.AttrNoFree, ir.AttrNoSync, ir.AttrNoUnwind, ir.AttrWillReturn)
}

func addArithmetic(add adder) {
	pure := touching(wellBehaved(), 0, ir.AttrSpeculatable)
	total := touching(pure, 0, ir.AttrNoCreateUndefOrPoison)
	imm := flags(ir.AttrImmArg)
	add("sqrt sin cos tan asin acos atan sinh cosh tanh log log10 log2 exp exp2 exp10 fabs floor ceil trunc "+
		"rint nearbyint round roundeven canonicalize", "F=", total, nil)
	add("pow atan2 copysign minnum maxnum minimum maximum minimumnum maximumnum", "F==", total, nil)
	add("fma fmuladd", "F===", total, nil)
	add("powi ldexp", "F=I", total, nil)
	add("lround llround lrint llrint fptosi.sat fptoui.sat", "IF", total, nil)
	add("is.fpclass", "?Fw", total, nil, nil, imm)
	add("bswap ctpop bitreverse", "I=", total, nil)
	add("ctlz cttz abs", "I=b", pure, nil, nil, imm)
	add("smax smin umax umin sadd.sat uadd.sat ssub.sat usub.sat", "I==", total, nil)
	add("fshl fshr", "I===", total, nil)
	add("sadd.with.overflow uadd.with.overflow ssub.with.overflow usub.with.overflow smul.with.overflow "+
		"umul.with.overflow", "oI=", total, nil)
	add("ptrmask", "P=I", total, nil)
	add("vscale", "I", pure, nil)
	add("objectsize", "IPbbb", pure, nil, nil, imm, imm, imm)
	add("strip.invariant.group", "P=", pure, nil)
	add("threadlocal.address", "P=", pure, flags(ir.AttrNonNull), flags(ir.AttrNonNull))
	add("type.test", "bpm", pure, nil)

	strict := touching(wellBehaved(), ir.InaccessibleMem, ir.AttrStrictFP)
	for names, shape := range map[string]string{
		"fadd fsub fmul fdiv frem pow atan2": "F==mm",
		"fma fmuladd":                        "F===mm",
		"sqrt sin cos tan asin acos atan sinh cosh tanh log log10 log2 exp exp2 rint nearbyint": "F=mm",
		"ceil floor round roundeven trunc": "F=m",
		"maxnum minnum maximum minimum":    "F==m",
		"fptosi fptoui lround llround":     "IFm",
		"lrint llrint":                     "IFmm",
		"sitofp uitofp":                    "FImm",
		"fptrunc":                          "FFmm",
		"fpext":                            "FFm",
		"fcmp fcmps":                       "?F=mm",
		"powi":                             "F=wmm",
		"ldexp":                            "F=Imm",
	} {
		for name := range strings.FieldsSeq(names) {
			add("experimental.constrained."+name, shape, strict, nil)
		}
	}
}

func addMemory(add adder) {
	imm, kept := flags(ir.AttrImmArg), flags(ir.AttrCaptures)
	read, written := flags(ir.AttrReadOnly, ir.AttrCaptures), flags(ir.AttrWriteOnly, ir.AttrCaptures)
	alone := ir.Attr{Kind: ir.AttrNoAlias}
	mayBeVolatile := wellBehaved().Without(ir.AttrNoSync)
	copies, arguments := touching(mayBeVolatile, ir.ArgMemory), touching(wellBehaved(), ir.ArgMemory)
	add("memcpy memcpy.inline", "vPPIb", copies, nil, written.With(alone), read.With(alone), nil, imm)
	add("memmove", "vPPIb", copies, nil, written, read, nil, imm)
	add("memset memset.inline", "vPcIb", touching(mayBeVolatile, ir.ArgMemory&ir.Writes), nil, written, nil, nil, imm)
	add("lifetime.start lifetime.end", "vP", arguments, nil, kept)
	add("invariant.start", "plP", arguments, nil, imm, kept)
	add("invariant.end", "vplP", arguments, nil, nil, imm, kept)
	add("launder.invariant.group", "P=", touching(wellBehaved(), ir.InaccessibleMem, ir.AttrSpeculatable), nil)
	add("load.relative", "ppI", touching(wellBehaved(), ir.ArgMemory&ir.Reads), nil)
	add("prefetch", "vPwww", touching(wellBehaved(), ir.ArgMemory|ir.InaccessibleMem), nil, read, imm, imm, imm)
	add("stacksave", "P", wellBehaved(), nil)
	add("stackrestore va_start va_end", "vP", wellBehaved(), nil)
	add("va_copy", "vP=", wellBehaved(), nil)

	noUnwind := flags(ir.AttrNoUnwind)
	add("objc.retain objc.autorelease objc.autoreleaseReturnValue objc.retainAutoreleasedReturnValue "+
		"objc.unsafeClaimAutoreleasedReturnValue", "pp", noUnwind, nil, flags(ir.AttrReturned))
	add("objc.release", "vp", noUnwind, nil)
}

func addMarkers(add adder) {
	imm, noUnwind := flags(ir.AttrImmArg), flags(ir.AttrNoUnwind)
	inert, opaque := touching(wellBehaved(), 0), touching(wellBehaved(), ir.InaccessibleMem)
	convergent := touching(inert, 0, ir.AttrConvergent)
	traps := touching(noUnwind, ir.InaccessibleMem&ir.Writes, ir.AttrCold, ir.AttrNoReturn)
	add("assume", "vb", touching(wellBehaved(), ir.InaccessibleMem&ir.Writes), nil, flags(ir.AttrNoUndef))
	add("experimental.noalias.scope.decl", "vm", opaque, nil)
	add("sideeffect", "v", opaque, nil)
	add("pseudoprobe", "vllwl", opaque, nil)
	add("donothing", "v", inert, nil)
	add("expect", "I==", inert, nil)
	add("frameaddress", "Pw", inert, nil, imm)
	add("returnaddress", "pw", inert, nil, imm)
	add("is.constant", "bA", convergent, nil)
	add("experimental.convergence.entry experimental.convergence.anchor experimental.convergence.loop", "t", convergent, nil)
	add("trap", "v", traps, nil)
	add("ubsantrap", "vc", traps, nil, imm)
	add("debugtrap", "v", noUnwind, nil)
	add("eh.typeid.for", "wP", touching(noUnwind, 0), nil)
	add("localescape icall.branch.funnel", "v.", wellBehaved(), nil)
	add("experimental.guard", "vb.", nil, nil)
	add("experimental.deoptimize", "A.", nil, nil)
	add("experimental.widenable.condition", "b", touching(opaque, ir.InaccessibleMem, ir.AttrSpeculatable), flags(ir.AttrNoUndef))
}
