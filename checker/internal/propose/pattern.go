package propose

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/relit-project/relit/filecheck/repair"
	"github.com/relit-project/relit/internal/bom"
	"github.com/relit-project/relit/internal/linediff"
)

// patterns repairs a scenario's stdout, stderr and grep lines. It changes whole
// literal words, or the count, and never what is regular about a pattern.
func patterns(_ context.Context, wants []*Want) (edits []repair.Edit, err error) {
	file := wants[0].Origin.File
	lines := linediff.Lines(bom.Trim(file))
	for run, w := range wants {
		siblings := siblingsOf(lines, w.Line-1)
		e, err := w.repairPattern(lines[w.Line-1], siblings)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", w.Place(), err)
		}
		// Another line of the test is about that output, so this one's is gone.
		if slices.Contains(siblings, e.Text) {
			e.Doubt = "another line checks for the same text already"
		}
		e.Start = len(file) - len(strings.Join(lines[w.Line-1:], ""))
		e.End, e.Run = e.Start+len(lines[w.Line-1]), run
		edits = append(edits, e)
	}
	return edits, nil
}

// siblingsOf returns the other lines in the same run of patterns as the one at an index.
func siblingsOf(lines []string, at int) (siblings []string) {
	for _, step := range []int{-1, 1} {
		for i := at + step; i >= 0 && i < len(lines); i += step {
			if patternCommand().MatchString(lines[i]) {
				siblings = append(siblings, lines[i])
			} else if text := strings.TrimSpace(lines[i]); text != "" && text[0] != '#' {
				break
			}
		}
	}
	return siblings
}

// patternCommand matches a line up to its pattern. The group is the count.
var patternCommand = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(?:\[\S+\]\s+)*(?:!\s+)?(?:stdout|stderr|grep)\s+(?:-count=(\d+)\s+)?`)
})

func (w *Want) repairPattern(line string, siblings []string) (e repair.Edit, err error) {
	pattern, head := w.Args[0], patternCommand().FindStringSubmatchIndex(line)
	re, err := regexp.Compile("(?m)" + pattern)
	if err != nil || head == nil {
		return e, fmt.Errorf("the pattern %#q cannot be read again", pattern)
	}
	if matches := re.FindAllIndex(w.Actual, -1); len(matches) > 0 && head[2] >= 0 {
		e.Text = line[:head[2]] + strconv.Itoa(len(matches)) + line[head[3]:]
		e.Output = w.outputAt(matches[0][0])
		if want, _ := strconv.Atoi(w.Args[1]); len(matches) < want {
			e.Doubt = fmt.Sprintf("%#q now matches only %d times", pattern, len(matches))
		}
		return e, nil
	}
	found := respellings(pattern, w.Actual)
	switch {
	case len(found) == 0:
		return e, fmt.Errorf("nothing in the output resembles %#q", pattern)
	case len(found) > 1:
		e.Doubt = fmt.Sprintf("%d places in the output resemble %#q", len(found), pattern)
	case found[0].isGuess:
		e.Doubt = fmt.Sprintf("little is left of %#q, so its line can only be guessed", pattern)
	}
	for _, c := range found[0].changes {
		if slices.ContainsFunc(siblings, func(sibling string) bool { return c.isTakenBy(sibling, w.Actual) }) {
			e.Doubt = fmt.Sprintf("%s is gone, and another line is about %s already", c.text, c.new)
		}
	}
	folders := w.ownFolders()
	if namesFolder([]byte(found[0].result), folders) && !namesFolder([]byte(pattern), folders) {
		return e, fmt.Errorf("%#q would gain a path of this machine; write ${WORK@R} or ${SRCDIR@R} there", pattern)
	}
	e.Output = w.outputAt(found[0].at)
	e.Text, err = writePattern(line, head[1], pattern, found[0].changes)
	return e, err
}

// isTakenBy reports whether another line of patterns spells out the new text, as a
// numbered name or in the same place of the output.
func (c change) isTakenBy(line string, output []byte) bool {
	from := len(patternCommand().FindString(line))
	pattern := strings.NewReplacer("''", "'", "'", "").Replace(line[from:wordEnd(line, from)])
	if !slices.ContainsFunc(literalsOf(pattern), func(word literal) bool { return word.text == c.new }) {
		return false
	}
	re, err := regexp.Compile("(?m)" + pattern)
	covers := func(match []int) bool { return match[0] <= c.at && c.at < match[1] }
	return c.isRenumbering() || err == nil && slices.ContainsFunc(re.FindAllIndex(output, -1), covers)
}

// wordEnd returns the end of the word of a scenario's line that starts at an offset.
func wordEnd(line string, at int) int {
	for isQuoted := false; at < len(line) && (isQuoted || !strings.ContainsRune(" \t\r\n#", rune(line[at]))); at++ {
		isQuoted = isQuoted != (line[at] == '\'')
	}
	return at
}

func (w *Want) outputAt(offset int) repair.Lines {
	line := bytes.Count(w.Actual[:offset], []byte("\n"))
	return repair.Lines{From: line, To: line + 1}
}

// writePattern makes changes to a pattern as a line has it: from an offset on, and with quotes and variables.
func writePattern(line string, from int, pattern string, changes []change) (string, error) {
	end := wordEnd(line, from)
	original := line[from:end]
	written := original
	for _, c := range slices.Backward(changes) {
		// It is in the same place among the occurrences of its text.
		old := strings.ReplaceAll(c.text, "'", "''")
		pieces := strings.Split(original, old)
		if len(pieces) != strings.Count(pattern, c.text)+1 {
			return "", fmt.Errorf("%q is stale, and comes from a variable", c.text)
		}
		at := len(strings.Join(pieces[:strings.Count(pattern[:c.start], c.text)+1], old))
		text := strings.ReplaceAll(c.spelling(len(pattern)), "'", "''")
		if strings.Count(original[:at], "'")%2 == 0 && strings.ContainsAny(text, " \t'#$") {
			text = "'" + text + "'"
		}
		written = written[:at] + text + written[at+len(old):]
	}
	return line[:from] + written + line[end:], nil
}
