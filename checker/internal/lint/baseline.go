package lint

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/relit-project/relit/checker/internal/fspath"
	"github.com/relit-project/relit/internal/bom"
)

// baselineHeader is the first line of a baseline. Each of the others is
//
//	"PATH" KIND COUNT "SUBJECT"
//
// with Go's quoting, and with the path from the baseline's folder. There are no
// line numbers, so edits that move lines do not matter.
const baselineHeader = "# relit lint baseline, version 1"

// A Baseline holds the number of lines of each finding that has been accepted.
type Baseline map[cause]int

// A cause is what a finding has that does not change when it moves.
type cause struct {
	path    string
	kind    Kind
	subject string
}

func (f Finding) cause() cause {
	// A lit configuration resolves links, and a command line does not.
	path := filepath.Join(fspath.Real(filepath.Dir(f.Path)), filepath.Base(f.Path))
	// Re-indenting a file, or aligning its patterns, makes no new finding.
	return cause{path, f.Kind, strings.Join(strings.Fields(f.Subject), " ")}
}

// Read adds the entries of a file, whose path is absolute.
func (b Baseline) Read(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	lines := strings.Split(string(bom.Trim(data)), "\n")
	if len(data) > 0 && strings.TrimSpace(lines[0]) != baselineHeader {
		return fmt.Errorf("%s:1: a baseline is UTF-8 text that starts with %q", path, baselineHeader)
	}
	dir := fspath.Real(filepath.Dir(path))
	for i, line := range lines {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		var c cause
		var count int
		if _, err := fmt.Sscanf(line, "%q %s %d %q", &c.path, &c.kind, &count, &c.subject); err != nil || count < 1 {
			return fmt.Errorf(`%s:%d: expected "PATH" KIND COUNT "SUBJECT"`, path, i+1)
		}
		c.path = filepath.Join(dir, c.path)
		b[c] = max(b[c], count)
	}
	return nil
}

// Filter returns the findings that the baseline does not account for. One that has gained lines is new.
func (b Baseline) Filter(findings []Finding) (fresh []Finding) {
	if len(b) == 0 {
		return findings
	}
	seen := Baseline{}
	for _, f := range findings {
		c := f.cause()
		seen[c] += f.Count
		if seen[c] > b[c] {
			fresh = append(fresh, f)
		}
	}
	return fresh
}

// Revise returns the new text of the baseline at path, for the findings on some
// tests and folders. It keeps the entries of other files, and those that only a run finds.
func Revise(path string, findings []Finding, linted []string) ([]byte, error) {
	b := Baseline{}
	if err := b.Read(path); err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, err
	}
	isLinted := make(map[string]bool, len(linted))
	for _, path := range linted {
		if real, err := filepath.EvalSymlinks(path); err == nil {
			isLinted[real] = true
		}
	}
	maps.DeleteFunc(b, func(c cause, _ int) bool {
		if _, err := os.Stat(c.path); err != nil {
			return true
		}
		for at := c.path; at != filepath.Dir(at) && c.kind != MissingProgram; at = filepath.Dir(at) {
			if isLinted[at] {
				return true
			}
		}
		return false
	})
	fresh := Baseline{}
	for _, f := range findings {
		fresh[f.cause()] += f.Count
	}
	maps.Copy(b, fresh)

	out := bytes.NewBufferString(baselineHeader + "\n")
	dir := fspath.Real(filepath.Dir(path))
	for _, c := range slices.SortedFunc(maps.Keys(b), func(x, y cause) int {
		return cmp.Or(cmp.Compare(x.path, y.path), cmp.Compare(x.kind, y.kind), cmp.Compare(x.subject, y.subject))
	}) {
		name, err := filepath.Rel(dir, c.path)
		if err != nil {
			return nil, err
		}
		fmt.Fprintf(out, "%q %s %d %q\n", filepath.ToSlash(name), c.kind, b[c], c.subject)
	}
	return out.Bytes(), nil
}
