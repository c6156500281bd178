package propose

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/relit-project/relit/checker/internal/compare"
	"github.com/relit-project/relit/checker/internal/fspath"
	"github.com/relit-project/relit/internal/editdistance"
)

// introduce completes the first edit of a golden or a check file that does not
// exist yet. A file may be missing for reasons other than being new.
func (w *Want) introduce(e *Edit) {
	o := w.Origin
	e.Text = o.Marker + e.Text
	name := filepath.Base(cmp.Or(w.Folder, w.ExpectedPath))
	if line := w.lineThatNames(name); line > 0 && !fspath.IsDir(w.Folder) {
		e.AddDoubt(fmt.Sprintf("line %d names %s too, so it may be output that the test no longer makes", line, name))
	}
	if similar := unusedNamesake(o); similar != "" && w.Folder == "" {
		e.AddDoubt(fmt.Sprintf("%s may be a misspelling of %s, which nothing uses", o.Part.Name, similar))
	}
}

// IsNamedAsInput reports whether a command so far, other than a comparison, names the golden.
func (w *Want) IsNamedAsInput() bool { return w.lineThatNames(filepath.Base(w.ExpectedPath)) > 0 }

// lineThatNames returns a line so far that names a file outside any comparison, or 0.
func (w *Want) lineThatNames(file string) int {
	comparison := regexp.MustCompile(`\b(cmp|cmpenv|diff|FileCheck)\b[^|;&]*`)
	name := regexp.MustCompile(`(^|[\s/\\='"<>])` + regexp.QuoteMeta(file) + `($|[\s'"|;&])`)
	for _, step := range w.log.Steps {
		if step.Line <= w.Line && name.MatchString(comparison.ReplaceAllString(step.Command, "")) {
			return step.Line
		}
	}
	return 0
}

// unusedNamesake returns a part whose name is almost that of a new one, and is nowhere but in its marker.
func unusedNamesake(o *compare.Origin) string {
	if o.Container == compare.WholeFile {
		return ""
	}
	opening := o.Marker[:strings.LastIndex(o.Marker, o.Part.Name)]
	for line := range bytes.Lines(o.File) {
		rest, isMarker := strings.CutPrefix(string(line), opening)
		name := strings.TrimSuffix(strings.TrimSpace(rest), " --")
		if isMarker && editdistance.Within(name, o.Part.Name, 3) < 3 && bytes.Count(o.File, []byte(path.Base(name))) == 1 {
			return name
		}
	}
	return ""
}
