package analysis

import "github.com/relit-project/relit/replay/internal/ir"

// Ephemeral marks, by ID, the instructions that exist only to feed llvm.assume
// and so become no code. An ID past its end is not marked.
func (c *Cache) Ephemeral(f *ir.Function) []bool {
	facts := c.of(f)
	if facts.ephemeral == nil {
		facts.ephemeral = []bool{}
		if assume := c.Module.Function("llvm.assume"); assume != nil && assume.HasUses() {
			facts.ephemeral = findEphemeral(f)
		}
	}
	return facts.ephemeral
}

func findEphemeral(f *ir.Function) []bool {
	marked := make([]bool, f.NumValueIDs())
	var queue []*ir.Value
	queued := map[*ir.Value]bool{}
	mark := func(v *ir.Value) {
		marked[v.ID] = true
		for _, operand := range v.Operands() {
			if operand.IsInstr() && !queued[operand] && !operand.MayHaveSideEffects() && !operand.Op.IsTerminator() {
				queued[operand], queue = true, append(queue, operand)
			}
		}
	}
	for v := range f.Instrs() {
		if v.Intrinsic() == "assume" {
			mark(v)
		}
	}
	// As in LLVM, each candidate gets one look, in breadth-first order.
	for i := 0; i < len(queue); i++ {
		onlyFeedsAssumes := true
		for user := range queue[i].Users() {
			onlyFeedsAssumes = onlyFeedsAssumes && marked[user.ID]
		}
		if onlyFeedsAssumes {
			mark(queue[i])
		}
	}
	return marked
}
