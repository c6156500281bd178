package fold

import (
	"math"
	"slices"
	"strings"

	"github.com/relit-project/relit/replay/internal/analysis/facts"
	"github.com/relit-project/relit/replay/internal/ir"
	"github.com/relit-project/relit/replay/internal/ir/match"
	"github.com/relit-project/relit/replay/internal/ir/operation"
	"github.com/relit-project/relit/replay/internal/num/apfloat"
	"github.com/relit-project/relit/replay/internal/num/elementary"
)

// floats returns the floating-point arguments, if each of them is a number and
// each integer argument is one too.
func (c invocation) floats() (x []apfloat.Float, ok bool) {
	for _, arg := range c.args {
		if number, ok := match.Float(arg); ok {
			x = append(x, number)
		} else if arg.Op != ir.OpConstInt && arg.Op != ir.OpMetadata {
			return nil, false
		}
	}
	return x, true
}

func (c invocation) float(x apfloat.Float) *ir.Value { return ir.FloatFromBits(c.args[0].Type, x.Bits) }

var roundings = map[string]apfloat.Rounding{
	"ceil": apfloat.Upward, "floor": apfloat.Downward, "trunc": apfloat.TowardZero, "round": apfloat.NearestAway,
	"roundeven": apfloat.NearestEven,
}

func exactFloat(c invocation) *ir.Value {
	if c.name == "canonicalize" && c.args[0].Op == ir.OpUndef {
		return ir.Zero(c.result)
	}
	x, ok := c.floats()
	switch {
	case !ok:
		return nil
	case c.name == "copysign":
		return c.float(x[0].WithSign(x[1].IsNegative()))
	case c.name == "is.fpclass":
		return ir.Bool(c.result, uint64(x[0].Class())&c.args[1].Int().Uint64() != 0)
	case c.name == "canonicalize":
		return canonicalize(c, x[0])
	case !fitsDouble(x[0]):
		return nil
	case c.name == "fabs":
		return c.float(x[0].WithSign(false))
	}
	whole, _ := x[0].Integral(roundings[c.name])
	return c.float(whole)
}

// fitsDouble reports whether x is of a type for which LLVM folds the functions of C's library.
func fitsDouble(x apfloat.Float) bool { return x.Format.Bits <= 64 && x.Format != apfloat.BFloat }

func canonicalize(c invocation, x apfloat.Float) *ir.Value {
	mode := facts.DenormalsIn(c.call.Func(), c.result)
	switch {
	case x.IsNaN() || x.Format == apfloat.Extended && !x.IsZero():
		return nil
	case mode.Input == facts.KeepDenormal:
		return flushed(c.args[0], mode.Output)
	}
	return flushed(c.args[0], mode.Input)
}

func roundedFloat(c invocation) *ir.Value {
	x, ok := c.floats()
	isConversion := strings.HasSuffix(c.name, ".sat")
	switch {
	case c.args[0].Op == ir.OpPoison && c.name == "frexp":
		return ir.Poison(c.result)
	case c.args[0].IsUndef() && isConversion:
		return ir.Zero(c.result)
	case !ok:
		return nil
	case isConversion:
		n, _ := x[0].ToInt(c.result.Bits, c.name == "fptosi.sat", apfloat.TowardZero)
		return ir.Int(c.result, n)
	case c.name == "ldexp":
		return c.float(x[0].Scale(int(int32(c.args[1].Int().Int64()))))
	case c.name == "frexp":
		exponent := 0
		if x[0].IsFinite() && !x[0].IsZero() {
			exponent = x[0].Exponent() + 1
		}
		return ir.Aggregate(c.result, []*ir.Value{c.float(x[0].Scale(-exponent)), ir.Int64(c.result.Fields[1], int64(exponent))})
	}
	result, _ := x[0].MulAdd(x[1], x[2], apfloat.NearestEven)
	return c.float(result)
}

func floatExtreme(c invocation) *ir.Value {
	for arg, other := range match.Swaps(c.args[0], c.args[1]) {
		if arg.IsUndef() {
			return other
		}
	}
	x, ok := c.floats()
	if !ok {
		return nil
	}
	// The "imum" forms spread any NaN, the "num" forms may spread a signaling one, and the "imumnum" forms none.
	for _, a := range x {
		if strings.HasSuffix(c.name, "imum") && a.IsNaN() {
			return c.float(a.Quiet())
		} else if c.name[3:] == "num" && a.IsSignaling() {
			return nil
		}
	}
	switch {
	case x[0].IsNaN() && x[1].IsNaN():
		return c.float(x[1].Quiet())
	case x[0].IsNaN():
		return c.args[1]
	case x[1].IsNaN():
		return c.args[0]
	}
	return c.float(x[0].Extreme(x[1], c.name[1] == 'a'))
}

// transcendental computes in double precision, as LLVM does, and then rounds to the type.
func transcendental(c invocation) *ir.Value {
	if c.name == "cos" && c.args[0].IsUndef() {
		return ir.Zero(c.result)
	}
	x, ok := c.floats()
	if !ok || !fitsDouble(x[0]) {
		return nil
	}
	from := func(result float64, ok bool) *ir.Value {
		if !ok {
			return nil
		}
		return c.float(x[0].Format.Of(result))
	}
	switch a := x[0].Float64(); {
	case c.name == "powi":
		result, _ := elementary.Pow(a, float64(int32(c.args[1].Int().Int64())))
		return from(result, true)
	case c.name == "pow":
		return from(elementary.Pow(a, x[1].Float64()))
	case c.name == "sincos":
		parts := []*ir.Value{from(elementary.Eval("sin", a)), from(elementary.Eval("cos", a))}
		if slices.Contains(parts, nil) {
			return nil
		}
		return ir.Aggregate(c.result, parts)
	case !x[0].IsFinite():
		return nil
	case strings.HasPrefix(c.name, "log") && a <= 0:
		if a == 0 {
			return from(math.Inf(-1), true)
		}
		return NaN(c.result)
	default:
		return from(elementary.Eval(c.name, a))
	}
}

// sseConvert folds x86's conversions of a vector's first lane to an integer.
func sseConvert(c invocation) *ir.Value {
	const currentRounding = 4
	if len(c.args) == 0 || !c.result.IsInt() {
		return nil // the verifier does not know the prototypes of a target's intrinsics
	}
	x, ok := match.Float(c.args[0].Element(0))
	if !ok || len(c.args) > 1 && !match.IsInt(c.args[1], currentRounding) {
		return nil
	}
	truncates, mode := strings.Contains(c.name, "cvtt"), apfloat.NearestEven
	if truncates {
		mode = apfloat.TowardZero
	}
	if n, status := x.ToInt(c.result.Bits, !strings.Contains(c.name, "usi"), mode); status == 0 || truncates && status == apfloat.Inexact {
		return ir.Int(c.result, n)
	}
	return nil
}

const constrainedPrefix = "experimental.constrained."

// An Environment is what a constrained floating-point intrinsic may assume.
// The zero Environment is that of plain instructions.
type Environment struct {
	Rounding apfloat.Rounding
	// AnyRounding is set if the rounding mode is chosen at run time.
	AnyRounding bool
	// Traps is set if exceptions may matter, and Strict if each one does.
	Traps, Strict bool
}

var roundingArgs = map[ir.Metadata]apfloat.Rounding{
	ir.String("round.downward"): apfloat.Downward, ir.String("round.upward"): apfloat.Upward,
	ir.String("round.towardzero"): apfloat.TowardZero, ir.String("round.tonearestaway"): apfloat.NearestAway,
}

// EnvironmentOf reads the last two arguments of a call to a constrained intrinsic.
func EnvironmentOf(call *ir.Value) Environment {
	rounding, exceptions := call.Operand(call.NumArgs()-2).Unwrap(), call.Operand(call.NumArgs()-1).Unwrap()
	return Environment{
		Rounding: roundingArgs[rounding], AnyRounding: rounding == ir.String("round.dynamic"),
		Traps: exceptions != ir.String("fpexcept.ignore"), Strict: exceptions == ir.String("fpexcept.strict"),
	}
}

func constrained(c invocation) *ir.Value {
	x, ok := c.floats()
	if !ok {
		return nil
	}
	name, env := strings.TrimPrefix(c.name, constrainedPrefix), EnvironmentOf(c.call)
	var result apfloat.Float
	var status apfloat.Status
	switch mode, isFixed := roundings[name]; {
	case name == "fcmp" || name == "fcmps":
		keyword, _ := c.args[2].Unwrap().(ir.String)
		order, pred := x[0].Compare(x[1]), slices.Index(ir.PredNames, string(keyword))
		if env.Strict && (x[0].IsSignaling() || x[1].IsSignaling() || name == "fcmps" && order == apfloat.Unordered) {
			return nil
		}
		return ir.Bool(c.result, int(order)&pred != 0)
	case isFixed || name == "rint" || name == "nearbyint":
		if !isFixed {
			mode = env.Rounding
		}
		result, status = x[0].Integral(mode)
		if !fitsDouble(result) || env.AnyRounding || status == apfloat.Invalid && env.Traps || status != 0 && name == "rint" && env.Strict {
			return nil
		}
		return c.float(result)
	case len(x) == 3:
		result, status = x[0].MulAdd(x[1], x[2], env.Rounding)
	default:
		op, _ := ConstrainedOp(c.name)
		result, status = floatOps[op](x[0], x[1], env.Rounding)
	}
	if status != 0 && (env.AnyRounding || env.Strict) {
		return nil
	}
	return c.float(result)
}

// ConstrainedOp returns the two-operand arithmetic that a constrained intrinsic does.
func ConstrainedOp(intrinsic string) (op ir.Op, ok bool) {
	name, isConstrained := strings.CutPrefix(intrinsic, constrainedPrefix)
	if !isConstrained {
		return 0, false
	}
	id, _ := operation.Named(name)
	return id.Op(), id.Op().IsBinary() && strings.HasPrefix(name, "f")
}
