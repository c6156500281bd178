package replay_test

import (
	"bytes"
	"flag"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/relit-project/relit/internal/linediff"
	"github.com/relit-project/relit/internal/llvmtest"
	"github.com/relit-project/relit/replay"
	"github.com/relit-project/relit/tool"
)

var (
	programs  = flag.Uint64("programs", 150, "how many random programs to inline")
	firstSeed = flag.Uint64("first-seed", 1, "the seed of the first of them")
)

// randomCase returns a module and the arguments to inline it with.
func randomCase(seed uint64) (module string, args []string) {
	random := rand.New(rand.NewPCG(seed, 0))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	return randomProgram(random), strings.Fields("-S -pass-remarks=inline -passes=" +
		pick("inline", "inline", "require<profile-summary>,cgscc(inline)", "inliner-wrapper", "always-inline,cgscc(inline)", "cgscc(devirt<2>(inline))") + " " +
		pick("", "-pass-remarks-missed=inline", "-pass-remarks-missed=inline -pass-remarks-with-hotness") + " " +
		pick("", "", "-inline-threshold=60", "-inline-threshold=400", "-inline-deferral", "-inline-remark-attribute", "-locally-hot-callsite-threshold=500") +
		" -hot-callsite-threshold=400")
}

// runOpt returns both streams as one, and the exit status.
func runOpt(t testing.TB, input string, args ...string) (output string, status int) {
	var both bytes.Buffer
	status = replay.Opt(t.Context(), &tool.Call{Name: "opt", Args: args, Stdin: strings.NewReader(input), Stdout: &both, Stderr: &both})
	return both.String(), status
}

// opt verifies what it writes, so this finds any transformation that breaks the IR.
func TestRandomProgramsStayValid(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*programs; seed++ {
		module, args := randomCase(seed)
		first, status := runOpt(t, module, args...)
		if status != 0 {
			t.Fatalf("seed %d, %v: exit status %d:\n%s", seed, args, status, first)
		}
		if second, _ := runOpt(t, module, args...); second != first {
			t.Fatalf("seed %d, %v: two runs differ", seed, args)
		}
	}
}

func TestRandomProgramsMatchLLVM(t *testing.T) {
	opt := llvmtest.Tool(t, "opt")
	for seed := *firstSeed; seed < *firstSeed+*programs; seed++ {
		module, args := randomCase(seed)
		command := exec.CommandContext(t.Context(), opt, args...)
		command.Stdin = strings.NewReader(module)
		want, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("seed %d: LLVM: %v\n%s", seed, err, want)
		}
		if got, _ := runOpt(t, module, args...); got != string(want) {
			saved := filepath.Join(t.ArtifactDir(), "module.ll")
			if err := os.WriteFile(saved, []byte(module), 0o666); err != nil {
				t.Error(err)
			}
			diff := linediff.Unified("LLVM", "relit", want, []byte(got))
			t.Errorf("seed %d, %v (-artifacts keeps %s):\n%s", seed, args, saved, diff[:min(len(diff), 1500)])
		}
	}
}
