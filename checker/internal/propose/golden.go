package propose

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/relit-project/relit/checker/internal/builtin"
	"github.com/relit-project/relit/checker/internal/compare"
	"github.com/relit-project/relit/filecheck/repair"
	"github.com/relit-project/relit/internal/linediff"
)

// golden replaces one golden, on which all its comparisons must agree.
func golden(_ context.Context, wants []*Want) ([]repair.Edit, error) {
	first := wants[slices.IndexFunc(wants, (*Want).Stale)]
	data := first.wanted()
	for _, w := range wants {
		if w != first && (w.IsSurplus != first.IsSurplus || !bytes.Equal(w.wanted(), data)) {
			pair := slices.DeleteFunc(slices.Clone(wants), func(other *Want) bool { return other != w && other != first })
			return nil, disagreement(pair[0], pair[1])
		}
		if err := cmp.Or(w.refuseWorkFolder(data), w.refuseSourceFolder(data)); err != nil {
			return nil, err
		}
	}
	o := first.Origin
	losesRunLines := bytes.Contains(o.File, []byte("RUN:")) && !bytes.Contains(data, []byte("RUN:"))
	if o.Container == compare.WholeFile && (o.Path == first.Test || losesRunLines) {
		return nil, fmt.Errorf("%s: %s is a test, not a golden", first.Place(), first.Expectation())
	}
	text, err := pack(o, data)
	if err != nil {
		return nil, fmt.Errorf("%s: %s cannot hold the output: %w", first.Place(), first.Expectation(), err)
	}
	e := repair.Edit{Start: o.Part.Start, End: o.Part.End, Text: string(text)}
	switch {
	case first.IsSurplus && o.Container == compare.WholeFile && isLinked(o.Path, first.Folder):
		return nil, fmt.Errorf("%s: the output has no %s, which is reached through a link; remove the link", first.Place(), first.Expectation())
	case first.IsSurplus:
		e.Text, e.Doubt = "", first.Expectation()+" would be deleted, as the output has no such file"
		if o.Container != compare.WholeFile {
			e.Start = o.MarkerStart()
		}
	case len(bytes.TrimSpace(data)) == 0 && len(bytes.TrimSpace(first.Expected)) > 0:
		e.Doubt = "the output is empty, so " + first.Expectation() + " would lose all its text"
	case first.IsCopy:
		e.Doubt = fmt.Sprintf("the test has not changed %s, so that may not be the output", first.Args[0])
	case isCollapse(first.Expected, data):
		e.Doubt = first.Expectation() + " would lose all its lines for a few others, as when a program fails"
	}
	return []repair.Edit{e}, nil
}

// isCollapse reports whether a text has given way to one that is a fifth as long or less, with no line in common.
func isCollapse(old, new []byte) bool {
	const ratio = 5
	if bytes.Count(old, []byte("\n")) < ratio*max(1, bytes.Count(new, []byte("\n"))) || len(old) < len(new) {
		return false
	}
	edits := linediff.Edits(linediff.Lines(old), linediff.Lines(new))
	return len(edits) == 1 && edits[0].NewEnd-edits[0].NewStart == len(linediff.Lines(new))
}

// isLinked reports whether there is a symbolic link on the way from a folder down to a file.
func isLinked(path, folder string) bool {
	for ; len(path) > len(folder); path = filepath.Dir(path) {
		if _, err := os.Readlink(path); err == nil {
			return true
		}
	}
	return false
}

// wanted returns the golden with which the comparison would pass. Lines that the
// command already takes as equal stay as they are.
func (w *Want) wanted() []byte {
	switch {
	case !w.Stale():
		return w.Expected
	case w.IsSurplus:
		return nil
	case w.Kind == compare.CmpEnv:
		return w.withVariables()
	case w.Kind != compare.Diff:
		return w.Actual
	}
	key := builtin.DiffKey(w.Args)
	if key == nil {
		return w.Actual
	}
	isCRLF := compare.LineEnd(w.Expected) == "\r\n" || w.Origin.Container == compare.SplitFileSection && w.Origin.Part.CRLF
	return splice(w.Expected, w.Actual, key, key, func(line string, _ []string) string {
		converted := strings.Replace(line, "\r\n", "\n", 1)
		if isCRLF {
			converted = strings.Replace(converted, "\n", "\r\n", 1)
		}
		if key(converted) != key(line) {
			return line
		}
		return converted
	})
}

// splice returns the lines of old whose keys are those of lines in new, and the
// other lines of new as spell writes them in place of some old ones.
func splice(old, new []byte, oldKey, newKey func(string) string, spell func(line string, replaced []string) string) []byte {
	oldLines, newLines := linediff.Lines(old), linediff.Lines(new)
	keys := func(lines []string, key func(string) string) []string {
		keys := make([]string, len(lines))
		for i, line := range lines {
			keys[i] = key(line)
		}
		return keys
	}
	out, done := make([]byte, 0, len(new)), 0
	add := func(line string) {
		// A line that was last may not be so any more.
		if len(out) > 0 && out[len(out)-1] != '\n' {
			out = append(out, '\n')
		}
		out = append(out, line...)
	}
	edits := linediff.Edits(keys(oldLines, oldKey), keys(newLines, newKey))
	end := linediff.Edit{OldStart: len(oldLines), OldEnd: len(oldLines)}
	for _, e := range append(edits, end) {
		for _, line := range oldLines[done:e.OldStart] {
			add(line)
		}
		for _, line := range newLines[e.NewStart:e.NewEnd] {
			add(spell(line, oldLines[e.OldStart:e.OldEnd]))
		}
		done = e.OldEnd
	}
	return out
}
