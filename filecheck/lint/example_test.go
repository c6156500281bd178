package lint_test

import (
	"fmt"

	"github.com/relit-project/relit/filecheck/lint"
)

func Example() {
	file := lint.File{Text: "; CHECK: define\n; CHECK-LABLE: @main\n", Prefixes: []string{"CHECK"}}
	for _, f := range file.Findings() {
		fmt.Printf("%d:%d: %s; %s\n", f.Line, f.Column, f.Cause, f.Fix)
	}
	// Output: 2:3: CHECK-LABLE: is not a directive; write CHECK-LABEL:
}
