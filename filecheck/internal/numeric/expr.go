package numeric

// An Op is what one step of an expression does.
type Op uint8

// Constant and Variable push a value. The others replace the last two by one.
const (
	Constant Op = iota
	Variable
	Add
	Sub
	Mul
	Div
	Min
	Max
)

// A Step is one operand or operator.
type Step struct {
	Op Op
	// Var identifies a Variable, and Offset is where its name is in the source.
	Var, Offset int32
	// Value is that of a Constant.
	Value Value
}

// An Expr is an expression in postfix order.
type Expr []Step

// Variables gives the values of variables.
type Variables interface {
	// Number returns a variable's value, or false if it has none.
	Number(id int32) (Value, bool)
}

// Eval returns the value of e. If it has none, faults holds each Variable step
// that is undefined and each operator that overflows.
func (e Expr) Eval(vars Variables) (v Value, faults []Step) {
	type operand struct {
		Value
		ok bool
	}
	stack := make([]operand, 0, 8)
	for _, step := range e {
		result := operand{step.Value, true}
		switch step.Op {
		case Constant:
		case Variable:
			result.Value, result.ok = vars.Number(step.Var)
		default:
			a, b := stack[len(stack)-2], stack[len(stack)-1]
			stack = stack[:len(stack)-2]
			if !a.ok || !b.ok {
				stack = append(stack, operand{})
				continue
			}
			result.Value, result.ok = step.Op.apply(a.Value, b.Value)
		}
		if !result.ok {
			faults = append(faults, step)
		}
		stack = append(stack, result)
	}
	return stack[0].Value, faults
}
