package filecheck_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/relit-project/relit/filecheck"
	"github.com/relit-project/relit/internal/llvmtest"
	"github.com/relit-project/relit/tool"
)

type shape struct {
	name, checks, input, flags string
}

// functions returns code with a capture on each line, and its checks.
func functions(count int) (checks, input string) {
	var c, in strings.Builder
	for f := range count {
		fmt.Fprintf(&in, "func f%d(%%r0):\n", f)
		fmt.Fprintf(&c, "// CHECK-LABEL: func f%d({{.*}}):\n", f)
		for i := 1; i < 20; i++ {
			fmt.Fprintf(&in, "    %%r%d = add %%r%d, %d\n", i, i-1, f)
			operand := fmt.Sprintf("[[R%d]]", i-1)
			if i == 1 {
				operand = "%r0"
			}
			fmt.Fprintf(&c, "// CHECK-NEXT:    [[R%d:%%.*]] = add %s, %d\n", i, operand, f)
		}
	}
	return c.String(), in.String()
}

func shapes() []shape {
	rng := rand.New(rand.NewPCG(1, 1))
	lines := make([]string, 60_000)
	for i := range lines {
		lines[i] = fmt.Sprintf("job %[1]x moved to queue %[2]x after %[3]d ms, see %[1]x", rng.Uint64(), rng.Uint32(), rng.IntN(900))
	}
	log := strings.Join(lines, "\n") + "\n"
	// every returns a directive for one line in step, made from the line.
	every := func(step int, directive func(line string) string) string {
		var b strings.Builder
		for i := 0; i < len(lines); i += step {
			b.WriteString(directive(lines[i]) + "\n")
		}
		return b.String()
	}
	literals := every(600, func(line string) string { return "CHECK: " + line })
	job := func(line string) string { return strings.Fields(line)[1] }
	smallChecks, smallInput := functions(1)
	checks, input := functions(1500)
	return []shape{
		{"small", smallChecks, smallInput, ""},
		{"captures", checks, input, ""},
		{"captures-verbose", checks, input, "-vv --dump-input=always"},
		{"many-failures", checks, strings.ReplaceAll(input, "r19 = add", "r19 = sub"), ""},
		{"literals", literals, log, ""},
		{"crlf-and-tabs", literals, strings.NewReplacer("\n", "\r\n", " ", "\t").Replace(log), ""},
		{"ignore-case", strings.ToUpper(literals), log, "--ignore-case"},
		{"full-lines", literals, log, "--match-full-lines"},
		{"no-literal", "CHECK-NOT: {{[0-9]+[g-z]}}\nCHECK-NOT: {{warning|error}}\n", log, ""},
		{"back-references", "CHECK-COUNT-60000: job [[J:[0-9a-f]+]] {{.*}} see [[J]]\n", log, ""},
		{"numbers", "CHECK-COUNT-60000: queue [[#%x,Q:]] after [[#T:]] ms\n", log, ""},
		{"dag", every(20, func(line string) string { return "CHECK-DAG: job " + job(line) }), log, ""},
		{"one-long-line", "CHECK: {{^}}\n" + every(10, func(line string) string { return "CHECK-SAME: " + job(line) + " {{[a-z]+}}" }),
			strings.ReplaceAll(log, "\n", " "), ""},
	}
}

func benchmarkShapes(b *testing.B, run func(call *tool.Call) int) {
	for _, s := range shapes() {
		b.Run(s.name, func(b *testing.B) {
			call := &tool.Call{Dir: b.TempDir(), Args: strings.Fields("checks --input-file=input " + s.flags), Stderr: io.Discard}
			writeFiles(b, call.Dir, map[string]string{"checks": s.checks, "input": s.input})
			b.SetBytes(int64(len(s.checks) + len(s.input)))
			for b.Loop() {
				if status := run(call); status > 1 || (status == 1) != (s.name == "many-failures") {
					b.Fatalf("exit status %d", status)
				}
			}
		})
	}
}

// BenchmarkMain runs in this process, as the harness does.
func BenchmarkMain(b *testing.B) {
	benchmarkShapes(b, func(call *tool.Call) int { return filecheck.Main(b.Context(), call) })
}

func BenchmarkCommand(b *testing.B) { benchmarkProgram(b, buildCommand(b)) }
func BenchmarkLLVM(b *testing.B)    { benchmarkProgram(b, llvmtest.Tool(b, "FileCheck")) }

func benchmarkProgram(b *testing.B, program string) {
	benchmarkShapes(b, func(call *tool.Call) int {
		cmd := exec.Command(program, call.Args...)
		cmd.Dir = call.Dir
		if err := cmd.Run(); cmd.ProcessState == nil {
			b.Fatal(err)
		}
		return cmd.ProcessState.ExitCode()
	})
}

func buildCommand(b *testing.B) string {
	program := filepath.Join(b.TempDir(), "FileCheck")
	if out, err := exec.Command("go", "build", "-o", program, "../cmd/FileCheck").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	return program
}
