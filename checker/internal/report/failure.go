// Package report presents results: on a terminal as tests finish, in a summary,
// and in the files that CI systems read. The formats are lit's.
package report

import (
	"fmt"
	"strings"

	"github.com/relit-project/relit/checker/internal/fspath"
	"github.com/relit-project/relit/checker/internal/harness"
	"github.com/relit-project/relit/checker/internal/suite"
)

// A Narrator words results for someone who is in a certain folder.
type Narrator struct {
	Dir string
	// Rerun returns the command that runs a test on its own. It may be nil.
	Rerun func(*suite.Test) string
}

// Path shortens a path that lies under Dir.
func (n Narrator) Path(path string) string { return fspath.Shorten(path, n.Dir) }

// Brief says where and why a test did not pass, and how to run it again.
func (n Narrator) Brief(r *harness.Result) string { return n.narrate(r, "", r.Detail) }

// Full is Brief with all of the test's commands and their output, if they were kept.
func (n Narrator) Full(r *harness.Result) string {
	if r.Log == "" {
		return n.Brief(r)
	}
	return n.narrate(r, r.Log, "")
}

func (n Narrator) narrate(r *harness.Result, log, detail string) string {
	var out strings.Builder
	out.WriteString(log)
	if r.Reason != "" {
		out.WriteString(n.Path(r.Test.Path))
		if r.Line > 0 {
			fmt.Fprintf(&out, ":%d", r.Line)
		}
		fmt.Fprintf(&out, ": %s\n", strings.TrimSpace(r.Reason))
	}
	out.WriteString(detail)
	for _, hint := range r.Hints {
		fmt.Fprintf(&out, "hint: %s\n", strings.TrimSuffix(hint, "\n"))
	}
	out.WriteString(r.Update)
	if r.Code.IsFailure() && n.Rerun != nil {
		fmt.Fprintf(&out, "rerun: %s\n", n.Rerun(r.Test))
	}
	return out.String()
}
