package propose

import (
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/relit-project/relit/checker/internal/compare"
	"github.com/relit-project/relit/checker/internal/fspath"
	"github.com/relit-project/relit/internal/linediff"
)

// maxSuggested is the size of the largest output for which a failure shows the edit.
const maxSuggested = 16 << 20

// Suggestion returns the edit that would make the FileCheck on a failed line
// pass, as a diff, or says why there is none. A golden's command shows its own diff.
func Suggestion(ctx context.Context, wants []*Want, line int) string {
	i := slices.IndexFunc(wants, func(w *Want) bool { return w.Line == line && w.Stale() && w.Kind == compare.FileCheck })
	if i < 0 || wants[i].Origin == nil || wants[i].Doubt != "" || len(wants[i].Actual) > maxSuggested {
		return ""
	}
	w := wants[i]
	text, err := File(ctx, []*Want{w})
	if err != nil {
		// FileCheck has explained its own errors.
		if w.Status != 1 {
			return ""
		}
		return "-update would refuse: " + err.Error() + "\n"
	}
	diff := Diff(fspath.Shorten(w.Origin.Path, w.dir), w.Origin.File, text)
	if diff == "" {
		return ""
	}
	const maxLines = 2000
	if lines := strings.SplitAfter(diff, "\n"); len(lines) > maxLines {
		diff = strings.Join(lines[:maxLines], "") + "[... --dry-run prints the rest ...]\n"
	}
	return "-update would make this edit:\n" + diff
}

// Diff returns the change to a file as git apply reads it.
func Diff(path string, before, after []byte) string {
	name := func(side string) string {
		name := side + strings.TrimPrefix(filepath.ToSlash(path), "/")
		switch {
		case strings.ContainsAny(name, "\"\\\t\r\n"):
			return strconv.Quote(name)
		case strings.Contains(name, " "):
			return name + "\t"
		}
		return name
	}
	return linediff.Unified(name("a/"), name("b/"), before, after)
}
