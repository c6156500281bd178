// Package comment finds the comment leader before a directive. FileCheck itself
// has no need to, but a tool that adds, removes or looks for directives has.
package comment

import "strings"

// Marks are what the leaders of the usual languages are made of.
const Marks = "/;#*!@%-<("

// Split cuts the text before a directive where the directive's own comment
// starts. The leader keeps the blanks after it, and is empty if there is none.
func Split(before string) (code, leader string) {
	text := strings.TrimRight(before, " \t")
	start := len(strings.TrimRight(text, Marks))
	switch word := strings.TrimLeft(text, " \t"); {
	case word == "REM" || word == "dnl" || word == "C":
		start = len(text) - len(word)
	case start == len(text):
		return before, ""
	case strings.Contains(text[start:], "//"): // The semicolon of "f();//" is code.
		start += strings.Index(text[start:], "//")
	}
	return before[:start], before[start:]
}

// ForExtension returns the leader of the language that a file's extension stands for, or "".
func ForExtension(extension string) string {
	for leader, extensions := range map[string]string{
		";":  ".ll .asm .lisp .el .clj .wat",
		"//": ".c .h .cc .cpp .cxx .hpp .m .mm .cu .cl .hip .hlsl .glsl .go .rs .swift .java .js .ts .kt .cs .zig .td .mlir .cir .sil .v .sv .proto",
		"#":  ".s .mir .py .sh .rb .pl .yaml .yml .toml .cmake .txtar",
		"--": ".sql .lua .hs",
		"!":  ".f90 .f95",
	} {
		if strings.Contains(" "+extensions+" ", " "+strings.ToLower(extension)+" ") {
			return leader
		}
	}
	return ""
}
