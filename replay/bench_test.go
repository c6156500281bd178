package replay_test

import (
	"io"
	"os"
	"strings"
	"testing"

	"github.com/relit-project/relit/replay"
	"github.com/relit-project/relit/tool"
)

// BenchmarkOpt runs opt with the arguments in $RELIT_BENCH_OPT, for profiling it
// on a module of your own.
func BenchmarkOpt(b *testing.B) {
	args := strings.Fields(os.Getenv("RELIT_BENCH_OPT"))
	if len(args) == 0 {
		b.Skip("set RELIT_BENCH_OPT to the arguments of opt")
	}
	b.ReportAllocs()
	for b.Loop() {
		if status := replay.Opt(b.Context(), &tool.Call{Name: "opt", Args: args, Stdout: io.Discard, Stderr: io.Discard}); status != 0 {
			b.Fatalf("opt exited with %d", status)
		}
	}
}
