package replay_test

import (
	"fmt"
	"io"
	"os"
	"strconv"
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

// BenchmarkShapes runs opt on functions of extreme shapes, at two sizes. Ten times
// the size should take about ten times as long.
func BenchmarkShapes(b *testing.B) {
	const prelude = `
declare void @work(ptr)
declare void @rare() cold
define void @branching(i1 %c) {
  br i1 %c, label %yes, label %no
yes:
  call void @work(ptr null)
  br label %no
no:
  ret void
}
`
	// Each part is repeated with its number in place of #.
	for _, shape := range []struct{ name, passes, start, part, end string }{
		{"calls in one block", "inline", "", "call void @branching(i1 %c)\n", ""},
		{"loops in a row", "print<block-freq>", "", "br label %l#\nl#: br i1 %c, label %l#, label %b#\nb#:\n", "call void @rare()\n"},
		{"endless loops", "print<block-freq>", "", "br i1 %c, label %l#, label %b#\nl#: call void @rare()\nbr label %l#\nb#:\n", ""},
		{"cases of one block", "print<branch-prob>", "switch i32 %x, label %end [\n", "i32 #, label %end\n", "]\nend:\n"},
		{"accesses after an escape", "inline", "call void @work(ptr %p)\n", "call void @work(ptr null)\n", ""},
	} {
		for _, size := range []int{2000, 20000} {
			var text strings.Builder
			text.WriteString(prelude + "define internal void @big(i32 %x, i1 %c, ptr noalias %p) alwaysinline {\n" + shape.start)
			for i := range size {
				text.WriteString(strings.ReplaceAll(shape.part, "#", strconv.Itoa(i)))
			}
			text.WriteString(shape.end + "ret void\n}\ndefine void @main(i32 %x, i1 %c, ptr %p) {\ncall void @big(i32 %x, i1 %c, ptr %p)\nret void\n}")
			b.Run(fmt.Sprint(shape.name, "/", size), func(b *testing.B) {
				for b.Loop() {
					if output, status := runOpt(b, text.String(), "-disable-output", "-passes="+shape.passes); status != 0 {
						b.Fatal(output)
					}
				}
			})
		}
	}
}
