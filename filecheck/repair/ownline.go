package repair

import (
	"bytes"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/relit-project/relit/filecheck/internal/source"
)

// namesOwnFile reports whether a line of a report has the name of the check file.
func (j *job) namesOwnFile(line int) bool {
	return j.out.Form.AboutRE != nil && strings.Contains(j.out.Line(line), filepath.Base(j.page.Name))
}

// holdsOwnPath reports whether a line is part of an entry that has the check file's path. Its quotes
// and line breaks change with the length of that path, so no check of it would hold in another folder.
func (j *job) holdsOwnPath(line int) bool {
	if j.out.Form.AboutRE == nil {
		return false
	}
	return j.namesOwnFile(line) || line > 0 && strings.HasSuffix(j.out.At(j.out.Content(line-1)), ",") && j.holdsOwnPath(line-1)
}

// ownPlace returns the number by which a line of a report names a line of code in the check file, and where that is. It is 0 if there is none.
func (e *editor) ownPlace(line int) (source.Span, int) {
	if !e.namesOwnFile(line) {
		return source.Span{}, 0
	}
	if e.ownName == nil {
		e.ownName = regexp.MustCompile(`(?:^|[\s/\\])` + regexp.QuoteMeta(filepath.Base(e.page.Name)) + `:(\d{1,9})\b`)
	}
	at := e.ownName.FindStringSubmatchIndex(e.out.Line(line))
	if at == nil {
		return source.Span{}, 0
	}
	place := span(e.out.Start(line)+at[2], e.out.Start(line)+at[3])
	number, _ := strconv.Atoi(e.out.At(place)) // Nine digits fit.
	if !e.page.code().Has(number) {
		return source.Span{}, 0
	}
	return place, number
}

const lineMarkStart = "[[@LINE="

// lineMark is how a new pattern spells a line of its own file until it is known how far
// apart the two will be. No other pattern has this text, since FileCheck would reject it.
func lineMark(line int) string { return lineMarkStart + strconv.Itoa(line) + "]]" }

var lineMarks = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[\[@LINE=(\d+)\]\]`) })

// withOldLines returns a repaired text with the numbers that its marks stand for in the output at hand.
func withOldLines(text []byte) []byte {
	if !bytes.Contains(text, []byte(lineMarkStart)) {
		return text
	}
	return lineMarks().ReplaceAll(text, []byte("$1"))
}

// resolveLines turns the marks in some edits of a text into offsets from @LINE. For each line
// after the edits, origins has the one that it came from, or that it was added after.
func resolveLines(text []byte, edits []Edit, origins []int32) {
	var moved map[int32]int
	line, done := 1, 0
	for i := range edits {
		e := &edits[i]
		line, done = line+bytes.Count(text[done:e.Start], []byte("\n")), e.End
		if !strings.Contains(e.Text, lineMarkStart) {
			line += strings.Count(e.Text, "\n")
			continue
		}
		if moved == nil {
			moved = map[int32]int{}
			for n := len(origins); n > 0; n-- {
				moved[origins[n-1]] = n
			}
		}
		var resolved strings.Builder
		for added := range strings.Lines(e.Text) {
			resolved.WriteString(lineMarks().ReplaceAllStringFunc(added, func(mark string) string {
				old, _ := strconv.Atoi(lineMarks().FindStringSubmatch(mark)[1]) // lineMark wrote it.
				return offsetFrom("[[@LINE", moved[int32(old)]-line)
			}))
			line++
		}
		e.Text = resolved.String()
	}
}
