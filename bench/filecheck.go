package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/relit-project/relit/filecheck"
)

// listing returns assembly of some routines, and checks that name each register they write.
func (b *bench) listing(routines int) (checks, input string) {
	var want, text strings.Builder
	for r := range routines {
		fmt.Fprintf(&text, "routine_%d:\n\tmov\tx0, #%d\n", r, r)
		fmt.Fprintf(&want, "CHECK-LABEL: routine_%d:\nCHECK-NEXT: mov [[R0:x[0-9]+]], #%d\n", r, r)
		for i, length := 1, 4+b.IntN(24); i < length; i++ {
			op, from, n := []string{"add", "sub", "lsl", "eor"}[b.IntN(4)], b.IntN(i), b.IntN(4096)
			fmt.Fprintf(&text, "\t%s\tx%d, x%d, #%d\n", op, i, from, n)
			fmt.Fprintf(&want, "CHECK-NEXT: %s [[R%d:x[0-9]+]], [[R%d]], #%d\n", op, i, from, n)
		}
	}
	return want.String(), text.String()
}

// requestLog returns the lines of a server's log, each with its own ID.
func (b *bench) requestLog(n int) []string {
	lines := make([]string, n)
	for i := range lines {
		lines[i] = fmt.Sprintf("%07d request id=%016x path=/shelf/%d/item/%d status=200 took %d ms\n",
			i, b.Uint64(), b.IntN(90), b.IntN(9000), b.IntN(400))
	}
	return lines
}

func idOf(line string) string { return strings.Fields(line)[2] }

func (b *bench) fileCheck() {
	shape := func(work, checks, input string, status int, flags ...string) {
		args := append([]string{b.write("checks", checks), "--input-file", b.write("input", input)}, flags...)
		b.race(work, command(status, b.ours("FileCheck"), args...), command(status, llvm("FileCheck"), args...))
	}
	for _, routines := range []int{1, 30, sized(3000)} {
		checks, input := b.listing(routines)
		shape(fmt.Sprintf("%d checks with captures", strings.Count(checks, "\n")), checks, input, 0)
	}
	checks, input := b.listing(sized(500))
	shape("A failure at the end, with its dump", checks+"CHECK-NEXT: ret\n", input+"\tbrk\n", 1)
	shape("`--match-full-lines`", checks, input, 0, "--match-full-lines")

	log := b.requestLog(sized(300_000))
	whole := strings.Join(log, "")
	sample := func(format string) string {
		var checks strings.Builder
		for i := 0; i < len(log); i += max(1, len(log)/100) {
			fmt.Fprintf(&checks, format, idOf(log[i]))
		}
		return checks.String()
	}
	shape("100 literals in a log of "+megabytes(len(whole)), sample("CHECK: %s\n"), whole, 0)
	shape("100 regexes in it", sample("CHECK: {{[0-9]+}} request %s {{.*}} took {{[0-9]+}} ms\n"), whole, 0)
	shape("`--ignore-case`", sample("CHECK: REQUEST %s\n"), whole, 0, "--ignore-case")
	shape("`--implicit-check-not` with a regex", sample("CHECK: %s\n"), whole, 0, "--implicit-check-not={{status=[45][0-9]+}}")
	shape("A pattern with no literal", "CHECK: {{[g-z]{9}[0-9]}}\n", whole+"stormtrooks7\n", 0)
	shape("The log as one line", sample("CHECK: %s {{[a-z]+}}=\n"), strings.ReplaceAll(whole, "\n", " "), 0)

	few := log[:min(len(log), sized(2000))]
	var unordered strings.Builder
	for _, i := range b.Perm(len(few))[:len(few)/4+1] {
		fmt.Fprintf(&unordered, "CHECK-DAG: %s path={{[^ ]+}}\n", idOf(few[i]))
	}
	shape(fmt.Sprintf("%d shuffled `CHECK-DAG`s", len(few)/4+1), unordered.String(), strings.Join(few, ""), 0)
	counted := log[:min(len(log), sized(20_000))]
	shape(fmt.Sprintf("%d numeric expressions", len(counted)),
		"CHECK: [[#%.7u,N:]] request\n"+strings.Repeat("CHECK-NEXT: [[#%.7u,N:N+1]] request\n", len(counted)-1), strings.Join(counted, ""), 0)

	checks, input = b.listing(30)
	b.race("From Go: parse and match about 500 checks", contender{do: func() error { return matchInProcess(checks, input) }},
		command(0, llvm("FileCheck"), b.write("checks", checks), "--input-file", b.write("input", input)))
}

func matchInProcess(checks, input string) error {
	parsed, err := filecheck.Parse("checks", []byte(checks), filecheck.Options{})
	if err != nil {
		return err
	}
	result, err := parsed.Match(context.Background(), "input", []byte(input))
	if err == nil && !result.Passed {
		return errors.New("the checks failed")
	}
	return err
}
