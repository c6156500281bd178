package propose

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/relit-project/relit/checker/internal/compare"
	"github.com/relit-project/relit/checker/internal/verify"
	"github.com/relit-project/relit/filecheck/repair"
	"github.com/relit-project/relit/internal/bom"
	"github.com/relit-project/relit/internal/linediff"
)

// A lineChange is a change to a comment, and the index of the want that it is for.
type lineChange struct {
	verify.Change
	run int
}

// comments repairs the expectations of a compiler that checks its own diagnostics.
func comments(_ context.Context, wants []*Want) ([]repair.Edit, error) {
	part := &wants[0].Origin.Part
	text := bom.Trim(wants[0].Origin.File[part.Start:part.End])
	// The padding of split-file --leading-lines counts towards the compiler's line numbers.
	lines := slices.Concat(make([]string, strings.Count(string(part.Data[:part.Padding]), "\n")), linediff.Lines(text))
	bare := make([]string, len(lines))
	for i, line := range lines {
		bare[i] = strings.TrimRight(line, "\r\n")
	}
	byLine := map[int][]lineChange{}
	for run, w := range wants {
		source := verify.Source{
			Mode: *verify.ModeOf(w.Args), Lines: bare, Findings: verify.Parse(string(w.Actual)), Volatile: w.volatilePaths(),
			Is: func(file string) bool { return file == "" || slices.Contains(w.Names, file) },
		}
		changes, err := source.Changes()
		if err != nil {
			return nil, fmt.Errorf("%s: %s: %w", w.Place(), w.Expectation(), err)
		}
		for _, c := range changes {
			isSame := func(other lineChange) bool {
				return other.Start == c.Start && other.End == c.End && other.Text == c.Text
			}
			overlaps := func(other lineChange) bool { return other.Start < c.End && c.Start < other.End }
			if slices.ContainsFunc(byLine[c.Line], isSame) {
				continue
			}
			if i := slices.IndexFunc(byLine[c.Line], overlaps); i >= 0 {
				return nil, disagreement(wants[byLine[c.Line][i].run], w)
			}
			byLine[c.Line] = append(byLine[c.Line], lineChange{c, run})
		}
	}
	var edits []repair.Edit
	offset := part.End - len(text)
	for i, line := range lines {
		if changes := byLine[i+1]; changes != nil {
			e := changeLine(line, bare[i], compare.LineEnd(text), changes)
			// Without its last line, a continued comment would swallow the code below.
			if e.Text == "" && i > 0 && strings.HasSuffix(bare[i-1], `\`) {
				e.Text = "//" + line[len(bare[i]):]
			}
			e.Start, e.End = offset, offset+len(line)
			edits = append(edits, e)
		}
		offset += len(line)
	}
	return edits, nil
}

// changeLine returns the edit of one line, which is bare without its ending.
func changeLine(line, bare, lineEnd string, changes []lineChange) repair.Edit {
	slices.SortStableFunc(changes, func(a, b lineChange) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	e := Edit{Edit: repair.Edit{Run: changes[0].run, Output: repair.Lines{From: changes[0].Row, To: changes[0].Row + 1}}}
	done, hasRemoval := 0, false
	for _, c := range changes {
		e.Text += bare[done:c.Start] + c.Text
		done = c.End
		if c.Text == "" {
			hasRemoval = true
			done = len(bare) - len(strings.TrimLeft(bare[done:], " "))
		}
		e.AddDoubt(c.Doubt)
	}
	e.Text += bare[done:]
	if hasRemoval { // A comment that is left empty goes too.
		e.Text = strings.TrimRight(regexp.MustCompile(`\s*(?://\s*$|/\*\s*\*/|//\s*( //))`).ReplaceAllString(e.Text, "$1"), " \t")
	}
	if e.Text != "" {
		e.Text = strings.ReplaceAll(e.Text, "\n", lineEnd) + line[len(bare):]
	}
	return e.Edit
}
