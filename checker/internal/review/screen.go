package review

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/relit-project/relit/checker/internal/compare"
	"github.com/relit-project/relit/checker/internal/fspath"
	"github.com/relit-project/relit/checker/internal/propose"
	"github.com/relit-project/relit/checker/internal/update"
	"github.com/relit-project/relit/internal/bom"
	"github.com/relit-project/relit/internal/linediff"
)

// A screen shows one edit.
type screen struct {
	style
	head, body []row
	// line is the first that the edit changes.
	line int
	// notice, if set, is shown above the keys.
	notice string
	// top is how many lines of the body are scrolled away, and page how many show.
	top, page int
}

// surround is how many lines are shown on each side of a change.
const surround = 3

func newScreen(q *update.Question, st style) *screen {
	s := &screen{style: st, line: bytes.Count(q.File[:q.Start], []byte("\n")) + 1}
	if q.Doubt != "" {
		s.body = append(s.body, row{span{"doubt: ", yellow}, []span{{q.Doubt, yellow}}})
	}
	s.body = append(s.body, row{span{"for ", dim}, []span{{q.Want.Place() + ": " + q.Want.Command(), dim}}}, row{})
	s.addDiff(q)
	if !q.Want.Kind.IsGolden() && q.Output != propose.Nowhere {
		s.addOutput(q)
	}
	title := fmt.Sprintf("%s:%d", fspath.Shorten(q.Path, st.dir), s.line)
	if q.File == nil {
		title = fspath.Shorten(q.Path, st.dir) + " (new)"
	}
	verdict := span{"sure", green}
	if q.Doubt != "" {
		verdict = span{"doubtful", yellow}
	}
	s.head = []row{{spans: []span{{fmt.Sprintf("Edit %d of %d  ", q.Number, q.Total), plain}, {title + "  ", bold}, verdict}}}
	return s
}

func (s *screen) addDiff(q *update.Question) {
	// A carriage return is shown only if the new lines do not have the file's.
	keepsEnds := compare.LineEnd(q.File) == "\r\n" && strings.Count(q.Text, "\r\n") == strings.Count(q.Text, "\n")
	lines := func(text []byte) []string {
		if keepsEnds {
			text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
		}
		return linediff.Lines(text)
	}
	above, below := lines(bom.Trim(q.File[:q.Start])), lines(q.File[q.End:])
	above, below = above[max(0, len(above)-surround):], below[:min(surround, len(below))]
	old := slices.Concat(above, lines(q.File[q.Start:q.End]), below)
	new := slices.Concat(above, lines([]byte(q.Text)), below)
	first := s.line - len(above)
	add := func(number int, mark string, i ink, spans []span) {
		label := ""
		if mark != "+" {
			label = strconv.Itoa(first + number)
		}
		if mark != " " && !strings.HasSuffix(spans[len(spans)-1].text, "\n") {
			spans = append(spans, span{"  (no newline)", dim})
		}
		s.body = append(s.body, row{span{fmt.Sprintf("%5s %s ", label, mark), i}, spans})
	}
	keep := func(from, to int) {
		for i := from; i < to; i++ {
			add(i, " ", dim, []span{{old[i], plain}})
		}
	}
	for n, hunk := range linediff.Hunks(old, new, surround) {
		if n == 0 {
			s.line = first + hunk.Edits[0].OldStart
		} else {
			s.body = append(s.body, textRow("  ...", dim))
		}
		done := hunk.OldStart
		for _, e := range hunk.Edits {
			keep(done, e.OldStart)
			removed, added := markWords(old[e.OldStart:e.OldEnd], new[e.NewStart:e.NewEnd])
			for i, spans := range removed {
				add(e.OldStart+i, "-", red, spans)
			}
			for _, spans := range added {
				add(0, "+", green, spans)
			}
			done = e.OldEnd
		}
		keep(done, hunk.OldEnd)
	}
}

// markWords returns the lines on each side of a change, with the words that differ marked.
func markWords(old, new []string) (removed, added [][]span) {
	word := regexp.MustCompile(`(?s)\w+|.`)
	oldWords, newWords := word.FindAllString(strings.Join(old, ""), -1), word.FindAllString(strings.Join(new, ""), -1)
	oldInks, newInks := slices.Repeat([]ink{red}, len(oldWords)), slices.Repeat([]ink{green}, len(newWords))
	// Where all has changed, marks would only make it hard to read.
	const maxWords = 20000
	if len(old) > 0 && len(new) > 0 && len(oldWords)+len(newWords) < maxWords {
		for _, e := range linediff.Edits(oldWords, newWords) {
			copy(oldInks[e.OldStart:], slices.Repeat([]ink{red.marked()}, e.OldEnd-e.OldStart))
			copy(newInks[e.NewStart:], slices.Repeat([]ink{green.marked()}, e.NewEnd-e.NewStart))
		}
	}
	return intoLines(oldWords, oldInks), intoLines(newWords, newInks)
}

func intoLines(words []string, inks []ink) (lines [][]span) {
	var line []span
	for i, word := range words {
		line = append(line, span{word, inks[i]})
		if word == "\n" || i+1 == len(words) {
			lines = append(lines, line)
			line = nil
		}
	}
	return lines
}

// addOutput shows the lines of the output that the edit is about, and those around them.
func (s *screen) addOutput(q *update.Question) {
	title := "The output there:"
	if q.Want.Kind == compare.Verify {
		title = "The compiler's report:"
	}
	s.body = append(s.body, row{}, textRow(title, bold))
	lines := linediff.Lines(q.Want.Actual)
	for i := max(0, q.Output.From-surround); i < min(len(lines), q.Output.To+surround); i++ {
		mark, color := " ", plain
		if i >= q.Output.From && i < q.Output.To {
			mark, color = ">", cyan
		}
		s.body = append(s.body, row{span{fmt.Sprintf("%5d %s ", i+1, mark), dim}, []span{{lines[i], color}}})
	}
}

func (s *screen) scroll(key string) {
	s.top += map[string]int{
		"j": 1, "\x1b[B": 1, "\x1bOB": 1, "\r": 1, "k": -1, "\x1b[A": -1, "\x1bOA": -1,
		" ": s.page, "\x1b[6~": s.page, "b": -s.page, "\x1b[5~": -s.page,
	}[key]
}

// draw returns the lines of the screen.
func (s *screen) draw(width, height int) []string {
	keys := row{}
	for _, key := range [][2]string{{"a", "accept"}, {"s", "skip"}, {"A/S", "rest of test"}, {"e", "edit"}, {"q", "quit"}} {
		keys.spans = append(keys.spans, span{key[0], bold}, span{" " + key[1] + "  ", plain})
	}
	head, body, foot := s.wrap(s.head, width), s.wrap(s.body, width), s.wrap([]row{textRow(s.notice, red), keys}, width)
	s.page = max(1, height-len(head)-len(foot)-1)
	s.top = max(0, min(s.top, len(body)-s.page))
	end := min(len(body), s.top+s.page)
	var more []string
	if len(body) > s.page {
		more = s.wrap([]row{textRow(fmt.Sprintf("lines %d-%d of %d; j, k, space and b scroll", s.top+1, end, len(body)), yellow)}, width)
	}
	return slices.Concat(head, body[s.top:end], more, foot)
}
