package lint_test

import (
	"strings"
	"testing"

	"github.com/relit-project/relit/filecheck/lint"
)

// fixes maps a line to the start of its fix, or to "" if it is no finding.
var fixes = map[string]string{
	"; CHECK-LABLE: @f(":                         "write CHECK-LABEL:",
	"; CHECK-NEX: a":                             "write CHECK-NEXT:",
	"; CHECK-Next: a":                            "write CHECK-NEXT:",
	"; CHECKNEXT: a":                             "write CHECK-NEXT:",
	"; CHECK_NEXT: a":                            "write CHECK-NEXT:",
	"; CHECK--NEXT: a":                           "write CHECK-NEXT:",
	"; CHECK NEXT: a":                            "write CHECK-NEXT:",
	"; CHECK-: a":                                "write CHECK:",
	"; CHEKC-NOT: a":                             "write CHECK-NOT:",
	"; CHEKC-LABLE: a":                           "write CHECK-LABEL:",
	"; CHEK: the end is near":                    "write CHECK:",
	"; check-next: a":                            "write CHECK-NEXT:",
	"; check: a":                                 "write CHECK:",
	"; Check: ret i32 0":                         "write CHECK:",
	"; x86-next: ret":                            "write X86-NEXT:",
	"; X86-SAEM: ret":                            "write X86-SAME:",
	"; CHECK-COUNT: a":                           "write CHECK-COUNT-<number>:",
	"; CHECK-COUNT3: a":                          "write CHECK-COUNT-3:",
	"; CHECK-DAG-SAME: a":                        "write CHECK-DAG: or CHECK-SAME:",
	"; CHECK-NEXT-COUNT-2: a":                    "write CHECK-NEXT: or CHECK-COUNT-2:",
	"; CHECK{LITERL}: a":                         "write CHECK{LITERAL}:",
	"; CHECK-NEXT : a":                           "write CHECK-NEXT:",
	"; CHECK : a":                                "write CHECK:",
	"; CHECK-NEXT; a":                            "write CHECK-NEXT:",
	"; CHECK-NOT call":                           "write CHECK-NOT:",
	"; CHECK-EMPTY":                              "write CHECK-EMPTY:",
	"; CHECK ret void":                           "write CHECK:",
	"; CHECK hello":                              "write CHECK:",
	"ret void ; CHECK-NXT: a":                    "write CHECK-NEXT:",
	";CHECK-NXT:a\r":                             "write CHECK-NEXT:",
	"; CHECK-FOO: a":                             "add --check-prefix=CHECK-FOO",
	"; CHECK64: a":                               "add --check-prefix=CHECK64",
	"; ARM: mov r0, r1":                          "add --check-prefix=ARM",
	"; X64: retq":                                "add --check-prefix=X64",
	"; UNUSED: this is never run":                "add --check-prefix=UNUSED",
	"; arm-NEXT: bx":                             "add --check-prefix=arm",
	"; CHECK-NXT: b":                             "write CHECK-NEXT:",
	"; CHECK-NEXT-LITERAL: b":                    "write CHECK-NEXT{LITERAL}:",
	"; CHECK-NET: b":                             "write CHECK-NEXT: or CHECK-NOT:",
	"; CHECK-NOT: b CHECK-NOT: c":                "give it a line of its own",
	"; CHECK: b ; CHECK: c":                      "give it a line of its own",
	`; CHECK-NOT: r{{\d+}}`:                      "write [0-9]",
	`; CHECK-NOT: {{.*}}[[X:a[\w]+]]`:            "write [[:alnum:]_]",
	`; CHECK-NOT: a{{\s*}}b`:                     "",
	`; CHECK-NOT: {{a|\d}} \d {{\\d[^\s][\w.]}}`: "",
	`; CHECK-NOT{LITERAL}: {{\d}}`:               "",
	`; CHECK-NOT: {{%\d+ = (add|sub)}}`:          "write [0-9]",
	`; CHECK-NOT: {{(\d+|[\w\s])x}}`:             "write [0-9]",
	`; CHECK-NOT: {{(a\d)*b(\s){0,2}c}}`:         "",
	"; X86: a CHECK-NOT: b":                      "give it a line of its own",
	`; CHECK: puts(" CHECK: b")`:                 "",
	"; CHECK: ; CHECK: shown":                    "",
	"; CHECK: a X86: b":                          "",
	"; X86: for X86: b":                          "",
	"; DEBUG_VALUE: f <- $r3":                    "",
	"; CHECK: a B-NXT: b":                        "",
	"; X86-COUNT-2{LITERAL}: a":                  "",
	"; COM: CHECK-LABLE: a":                      "",
	"; NOTE: x = 1":                              "",
	"; TODO-X86: fold":                           "",
	"; FIXME(me): CHECK-LABLE":                   "",
	"; WARNING: fragile":                         "",
	`; D:\src\a.c`:                               "",
	"; PR1234: crash":                            "",
	"; ABI: the result is in memory.":            "",
	"; ABI: passes in registers":                 "",
	"; TLS: the offset is in a register":         "",
	"; ABI: not valid for this target":           "add --check-prefix=ABI",
	"; ABI: passes in r0":                        "add --check-prefix=ABI",
	"; Check: that it is gone.":                  "",
	"; Check that x is 1: it is":                 "",
	"; Note: x":                                  "",
	"; CHECK lines follow":                       "",
	"; CHECK-NEXT is not used here.":             "",
	"; X86 only":                                 "",
	"; RUNX: tool %s | FileCheck %s":             "",
	"; https://example.com":                      "",
	"check:":                                     "",
	"BB1: ; preds = %0":                          "",
	"  CHECK(x == 1);":                           "",
	"; std::vector":                              "",
}

func TestFindings(t *testing.T) {
	for line, want := range fixes {
		file := lint.File{Text: "; CHECK: start\n" + line + "\n", Prefixes: []string{"CHECK", "X86"}}
		got := ""
		for _, f := range file.Findings() {
			got += f.Fix
			if f.Line != 2 {
				t.Errorf("%q: got line %d", line, f.Line)
			}
		}
		if !strings.HasPrefix(got, want) || want == "" && got != "" {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}

func TestCorrections(t *testing.T) {
	for line, want := range map[string]string{
		"CHECK-LABLE: a": "CHECK-LABEL: a", "check-next{LITERAL}: a": "CHECK-NEXT{LITERAL}: a", "CHECK-NEXT  : a": "CHECK-NEXT: a",
		"CHECK NEXT: a": "CHECK-NEXT: a", "CHECK-NEXT; a": "CHECK-NEXT: a", "CHECK-NOT a": "CHECK-NOT: a", "CHECK {LITERL}: a": "CHECK{LITERAL}: a",
		"CHECK-NET: a": "", "CHECK-COUNT: a": "", "CHECK-DAG-SAME: a": "", "OLD-NEXT: a": "", "leftc-NEXT: a": "",
	} {
		findings := (&lint.File{Text: "CHECK: start\n" + line, Prefixes: []string{"CHECK", "LEFTA", "LEFTB"}}).Findings()
		got := ""
		if len(findings) == 1 && findings[0].Typed != "" {
			got = findings[0].Meant + strings.TrimPrefix(line, findings[0].Typed)
		}
		if len(findings) != 1 || got != want {
			t.Errorf("%q: got %+v, want %q", line, findings, want)
		}
	}
}

func TestEachCommandHasItsOwnPrefixes(t *testing.T) {
	file := lint.File{Text: "CHECK: a\nCHECK-NEXT: b\nCHECK-N: c\n", Prefixes: []string{"CHECK", "CHECK-N"}}
	if findings := file.Findings(); len(findings) != 1 || findings[0].Fix != "rename the prefix CHECK-N" {
		t.Errorf("with one command, got %+v", findings)
	}
	file.Text += "CHECK-N: d CHECK: e\n"
	file.Commands = [][]string{{"CHECK"}, {"CHECK-N"}}
	if findings := file.Findings(); findings != nil {
		t.Errorf("with two commands, got %+v", findings)
	}
}

func TestHeadingIsNoFinding(t *testing.T) {
	file := lint.File{Text: "# CHECK: a\n\n# LD1Q: vector base + unscaled offset\n# CHECK: b\n# It turns\n# IN: a.b\n# OUT: c.d\n#\nnop # R0: 1\n# CHECK: c\n", Prefixes: []string{"CHECK"}}
	if findings := file.Findings(); findings != nil {
		t.Errorf("got %+v", findings)
	}
}

func TestProseIsAFindingWhereProseIsChecked(t *testing.T) {
	file := lint.File{Text: "# CHECK: wrote the file\n# LOUD: opening it for writing\n", Prefixes: []string{"CHECK"}}
	if findings := file.Findings(); len(findings) != 1 || findings[0].Subject != "LOUD" {
		t.Errorf("got %+v", findings)
	}
}

func FuzzFindings(f *testing.F) {
	for line := range fixes {
		f.Add("; CHECK: start\n"+line, "X86")
	}
	f.Fuzz(func(t *testing.T, text, prefix string) {
		lines := strings.Split(text, "\n")
		for _, prefixes := range [][]string{nil, {"CHECK", "A" + prefix}} {
			for _, f := range (&lint.File{Text: text, Prefixes: prefixes}).Findings() {
				if f.Line < 1 || f.Line > len(lines) || f.Column < 1 || f.Column > len(lines[f.Line-1]) {
					t.Errorf("%+v is outside the text", f)
				}
			}
		}
	})
}

func BenchmarkFindings(b *testing.B) {
	file := lint.File{Text: strings.Repeat("entry:\n  %r = add i32 %a, 1 ; Adds one.\n; CHECK: add i32 [[A]], 1\n", 10000), Prefixes: []string{"CHECK"}}
	b.SetBytes(int64(len(file.Text)))
	for b.Loop() {
		file.Findings()
	}
}
