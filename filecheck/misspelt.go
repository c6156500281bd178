package filecheck

import (
	"fmt"
	"io"

	"github.com/relit-project/relit/filecheck/lint"
)

// reportMisspelt lists the directives that FileCheck ignores for their spelling,
// and reports whether there are any. Another prefix may be for another call.
func reportMisspelt(checks []byte, opts Options, out io.Writer) bool {
	file := lint.File{Text: string(checks), Prefixes: opts.CheckPrefixes(), CommentPrefixes: opts.CommentPrefixes, AnyPrefix: true}
	findings := file.Findings()
	for _, f := range findings {
		fmt.Fprintf(out, "checks:%d:%d: %s; %s\n", f.Line, f.Column, f.Cause, f.Fix)
	}
	return len(findings) > 0
}
