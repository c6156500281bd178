package fold_test

import (
	"os"
	"strings"
	"testing"

	"github.com/relit-project/relit/replay"
	"github.com/relit-project/relit/replay/internal/analysis/fold"
	"github.com/relit-project/relit/replay/internal/analysis/rule/ruletest"
	"github.com/relit-project/relit/replay/internal/ir/irparse"
	"github.com/relit-project/relit/replay/internal/ir/irprint"
)

// Each instruction in testdata that is followed by "; =>" folds to what comes
// after that, or to nothing. The results are LLVM 22's.
func TestInstr(t *testing.T) {
	for _, file := range []string{"testdata/little.ll", "testdata/big.ll"} {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		m, err := irparse.Parse(file, string(source), irparse.Options{})
		if err != nil {
			t.Fatal(err)
		}
		f := m.Function("f")
		printer, v := irprint.NewFunctionPrinter(f), f.Entry().First()
		for i, line := range strings.Split(string(source), "\n") {
			_, want, isCase := strings.Cut(line, "; =>")
			if !isCase {
				continue
			}
			got := ""
			if folded := fold.Instr(m.Layout, v); folded != nil {
				got = printer.Operand(folded)
			}
			want = strings.TrimSpace(want)
			if got != want {
				t.Errorf("%s:%d: got %q, want %q", file, i+1, got, want)
			}
			v = v.Next()
		}
	}
}

func TestRulesAreSound(t *testing.T) {
	for _, book := range []string{"arithmetic", "compare", "intrinsic", "select"} {
		ruletest.Prove(t, "rules/"+book+".rules", ruletest.Refines)
	}
}

func TestRandomConstantsAgainstLLVM(t *testing.T) {
	for seed := range ruletest.Seeds() {
		ruletest.Inline(t, replay.Opt, ruletest.OnConstants(seed, 700, ruletest.Read(t, "rules/*.rules")))
	}
}

func TestScalableVectorsAgainstLLVM(t *testing.T) {
	ruletest.Inline(t, replay.Opt, ruletest.Read(t, "testdata/scalable.ll"))
}

func TestOnlyFloatArithmeticIsConstrained(t *testing.T) {
	for name, want := range map[string]bool{"fsub": true, "frem": true, "sub": false, "xor": false, "fneg": false, "": false} {
		if _, ok := fold.ConstrainedOp("experimental.constrained." + name); ok != want {
			t.Errorf("%q: got %v", name, ok)
		}
	}
}
