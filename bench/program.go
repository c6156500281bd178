package main

import (
	"fmt"
	"strings"
)

// program returns a module with debug information, in which each function runs a
// loop and calls some earlier ones, and a sample profile for it.
func (b *bench) program(functions int) (module, profile string) {
	var code, metadata, samples strings.Builder
	code.WriteString("target triple = \"x86_64-unknown-linux-gnu\"\n\ndeclare void @observe(ptr)\n")
	nextNode := 4
	node := func(format string, args ...any) int {
		fmt.Fprintf(&metadata, "!%d = "+format+"\n", append([]any{nextNode}, args...)...)
		nextNode++
		return nextNode - 1
	}
	for f := range functions {
		firstLine := 1 + 100*f
		scope := node(`distinct !DISubprogram(name: "step%d", scope: !1, file: !1, line: %d, type: !3, scopeLine: %[3]d, `+
			"spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)", f, firstLine)
		line := 0
		instr := func(format string, args ...any) {
			line++
			at := node("!DILocation(line: %d, column: %d, scope: !%d)", firstLine+line, 3+b.IntN(40), scope)
			fmt.Fprintf(&code, "  %s, !dbg !%d\n", fmt.Sprintf(format, args...), at)
		}
		entries := 1 << b.IntN(16)
		fmt.Fprintf(&code, "\ndefine i32 @step%d(ptr noundef %%data, i32 noundef %%count) #0 !dbg !%d {\nentry:\n", f, scope)
		fmt.Fprintf(&samples, "step%d:%d:%d\n 1: %d\n", f, 50*entries, entries, entries)
		instr("%%empty = icmp slt i32 %%count, 1")
		instr("br i1 %%empty, label %%done, label %%loop")
		code.WriteString("loop:\n  %v0 = phi i32 [ 0, %entry ], [ %next, %loop ]\n")
		length := 2 + b.IntN(12)
		for v := 1; v <= length; v++ {
			switch kind := b.IntN(8); {
			case kind < 2 && f > 0:
				callee := b.IntN(f)
				count := []string{"0", "4", fmt.Sprintf("%%v%d", v-1)}[b.IntN(3)]
				instr("%%v%d = call i32 @step%d(ptr noundef %%data, i32 noundef %s)", v, callee, count)
				fmt.Fprintf(&samples, " %d: step%d:%d\n  1: %d\n", line, callee, 8*entries, 4*entries)
			case kind < 4:
				instr("%%p%d = getelementptr inbounds i32, ptr %%data, i32 %%v%d", v, b.IntN(v))
				instr("%%v%d = load i32, ptr %%p%d, align 4", v, v)
			default:
				instr("%%v%d = %s i32 %%v%d, %d", v, []string{"add", "mul", "xor"}[b.IntN(3)], v-1, 2+b.IntN(99))
			}
		}
		instr("call void @observe(ptr noundef %%data)")
		instr("%%next = add nsw i32 %%v0, 1")
		instr("%%more = icmp slt i32 %%next, %%count")
		fmt.Fprintf(&samples, " %d: %d\n", line, 4*entries)
		instr("br i1 %%more, label %%loop, label %%done")
		fmt.Fprintf(&code, "done:\n  %%result = phi i32 [ 0, %%entry ], [ %%v%d, %%loop ]\n", length)
		instr("ret i32 %%result")
		code.WriteString("}\n")
	}
	return code.String() + `
attributes #0 = { nounwind "use-sample-profile" "target-cpu"="x86-64" }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, isOptimized: true, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "steps.c", directory: ".")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{})
` + metadata.String(), samples.String()
}
