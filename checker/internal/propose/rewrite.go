package propose

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/relit-project/relit/checker/internal/runline"
	"github.com/relit-project/relit/filecheck/repair"
	"github.com/relit-project/relit/internal/linediff"
)

// Nowhere is the Output of an edit whose place in the output is not known.
var Nowhere = repair.Lines{From: -1, To: -1}

// Rewrite returns the edits that give a check file the text which a script has
// made for it. The wants are its uses by FileCheck, and the error is a refusal.
//
// A script's edits are sure, unless they change a RUN line or the input, leave a function unchecked or drop a NOT.
func Rewrite(ctx context.Context, wants []*Want, text []byte) ([]Edit, error) {
	stale := wants[slices.IndexFunc(wants, (*Want).Stale)]
	old, new := linediff.Lines(stale.Origin.File), linediff.Lines(text)
	var edits []Edit
	offset, done := 0, 0
	for _, change := range linediff.Edits(old, new) {
		start := offset + len(strings.Join(old[done:change.OldStart], ""))
		offset, done = start+len(strings.Join(old[change.OldStart:change.OldEnd], "")), change.OldEnd
		e := repair.Edit{Start: start, End: offset, Text: strings.Join(new[change.NewStart:change.NewEnd], ""), Output: Nowhere}
		edits = append(edits, Edit{e, stale})
	}
	folders := stale.ownFolders()
	for i, e := range edits {
		replaced := stale.Origin.File[e.Start:e.End]
		if namesFolder([]byte(e.Text), folders) && !namesFolder(stale.Origin.File, folders) {
			return nil, fmt.Errorf("%s: the script would put a path of this machine in %s", stale.Place(), stale.Expectation())
		}
		if runline.HasKeyword(replaced) || runline.HasKeyword([]byte(e.Text)) {
			edits[i].AddDoubt("the script changes what the test runs")
		}
		if line := lostInput(replaced, text); line != "" {
			edits[i].AddDoubt(fmt.Sprintf("the script changes %q, which is no check", line))
		}
	}
	hasNot := false
	for _, w := range wants {
		command := w.fileCheck()
		if command == nil {
			return nil, fmt.Errorf("%s: FileCheck's options cannot be read again", w.Place())
		}
		options := command.Options
		not := Directives(options.Prefixes, `-NOT\b`)
		hasNot = hasNot || len(options.ImplicitCheckNot) > 0 || countLines(w.Expected, not) > 0
		doubtLoss(edits, text, not, "the script drops a NOT")
		doubtLoss(edits, text, Directives(options.Prefixes, `-LABEL\b`), "the script leaves a function without its checks")
	}
	// A script would drop a NOT that is violated, or write the excluded text into the checks.
	if hasNot {
		var refusal *repair.Error
		if _, err := Edits(ctx, wants); errors.As(err, &refusal) && refusal.ViolatesNot {
			return nil, err
		}
	}
	return edits, nil
}

// checkOrComment matches a line that has a directive of any prefix, or only a comment.
var checkOrComment = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(;|//|#( |$)|\W*[A-Z][\w{}-]*:)`)
})

// lostInput returns one of some lines that the test feeds to its programs, and that text no longer has, or "".
func lostInput(lines, text []byte) string {
	for line := range bytes.Lines(lines) {
		line = bytes.TrimSpace(line)
		if !checkOrComment().Match(line) && !bytes.Contains(text, line) {
			return string(line)
		}
	}
	return ""
}

// countLines counts those with a LABEL or a NOT that directive matches.
func countLines(text []byte, directive *regexp.Regexp) (n int) {
	for line := range bytes.Lines(text) {
		if (bytes.Contains(line, []byte("-LABEL")) || bytes.Contains(line, []byte("-NOT"))) && directive.Match(line) {
			n++
		}
	}
	return n
}

// doubtLoss gives a doubt to each edit that removes more of some directives than
// it adds, if the new text has fewer of them.
func doubtLoss(edits []Edit, text []byte, directive *regexp.Regexp, doubt string) {
	file := edits[0].Want.Origin.File
	if countLines(text, directive) >= countLines(file, directive) {
		return
	}
	for i, e := range edits {
		if countLines([]byte(e.Text), directive) < countLines(file[e.Start:e.End], directive) {
			edits[i].AddDoubt(doubt)
		}
	}
}
