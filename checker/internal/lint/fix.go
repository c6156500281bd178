package lint

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/relit-project/relit/checker/internal/compare"
	"github.com/relit-project/relit/checker/internal/fspath"
	"github.com/relit-project/relit/filecheck"
	"github.com/relit-project/relit/filecheck/lint"
	"github.com/relit-project/relit/internal/bom"
	"github.com/relit-project/relit/tool"
)

// IsFixable reports whether the finding is a misspelling with only one reading.
func (f Finding) IsFixable() bool { return f.Typed != "" && len(f.Tests) > 0 }

// Fix returns a file's text with some of its findings repaired.
func Fix(text []byte, findings []Finding) ([]byte, error) {
	lines := slices.Collect(bytes.Lines(text))
	for _, f := range findings {
		if f.Line > len(lines) {
			return nil, errChanged
		}
		line := lines[f.Line-1]
		at := min(len(line), len(line)-len(bom.Trim(line))+f.Column-1)
		rest, ok := bytes.CutPrefix(line[at:], []byte(f.Typed))
		if !ok {
			return nil, errChanged
		}
		lines[f.Line-1] = slices.Concat(line[:at], []byte(f.Meant), rest)
	}
	return bytes.Join(lines, nil), nil
}

var errChanged = errors.New("the file has changed since it was read")

// Revived requires that some calls of FileCheck, given by their arguments, have read each repaired directive.
func Revived(findings []Finding, commands [][]string) error {
	var enabled []string
	for _, args := range commands {
		if command := parseFileCheck(args, ""); command != nil {
			enabled = append(enabled, command.Options.CheckPrefixes()...)
		}
	}
	for _, f := range findings {
		directive, _, _ := strings.Cut(strings.TrimSuffix(f.Meant, ":"), "{")
		if !slices.Contains(enabled, lint.Prefix(directive)) {
			return fmt.Errorf("no command that reads %s runs here, so it cannot be tried", directive)
		}
	}
	return nil
}

// parseFileCheck returns what FileCheck would make of some arguments, or nil.
func parseFileCheck(args []string, dir string) *filecheck.Command {
	for _, arg := range args {
		// Reading a named pipe would never end.
		if name, ok := strings.CutPrefix(arg, "@"); ok && !fspath.IsFile(fspath.Absolute(name, dir)) {
			return nil
		}
	}
	return compare.ParseFileCheck(tool.Call{Args: args, Dir: dir})
}
