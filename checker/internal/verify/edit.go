package verify

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/relit-project/relit/internal/editdistance"
)

// A Change replaces some bytes of a line.
type Change struct {
	// Line counts from 1. Start and End are offsets in it.
	Line, Start, End int
	Text             string
	// Doubt is empty if the change is sure.
	Doubt string
	// Row is the index of the line of the report that it answers.
	Row int
}

// A Source is a file of comments, and one command's findings on it.
type Source struct {
	Mode
	// Lines have no line endings.
	Lines    []string
	Findings []Finding
	// Is reports whether a name in the findings means this file.
	Is func(file string) bool
	// Volatile matches the parts of a message that would be different on another machine.
	Volatile *regexp.Regexp
}

// A gap is a comment, with the diagnostics that it has not got.
type gap struct {
	*comment
	missing []Finding
}

// Changes returns what makes the comments agree with the diagnostics.
func (s *Source) Changes() (changes []Change, err error) {
	gaps, extras, err := s.sort()
	if err != nil {
		return nil, err
	}
	for _, mend := range []func(*gap, []Finding) string{s.reword, s.move, s.regrade} {
		gaps = slices.DeleteFunc(gaps, func(g *gap) bool {
			return s.pair(g, &extras, mend, &changes)
		})
	}
	removed := 0
	for _, g := range gaps {
		doubt := fmt.Sprintf("the %s %q is gone", g.severity, g.text)
		if left := g.count() - len(g.missing); left > 0 {
			g.setCount(left)
			changes = append(changes, g.change(doubt+" in part", g.missing[0]))
			continue
		}
		removed++
		removal := g.change(doubt, g.missing[0])
		removal.Text = ""
		if !s.IsMLIR && len(extras) == 0 && removed == s.countComments() {
			removal.Text = g.prefix + "-no-diagnostics"
		}
		changes = append(changes, removal)
	}
	additions, err := s.add(extras)
	return append(changes, additions...), err
}

func (c *comment) change(doubt string, f Finding) Change {
	return Change{c.line, c.start, c.end, c.String(), doubt, f.row}
}

// sort ties each missing diagnostic to its comment, and returns the unexpected ones apart.
func (s *Source) sort() (gaps []*gap, extras []Finding, err error) {
	numbers := s.lineNumbers()
	for _, f := range s.Findings {
		f.At.Line, f.Comment.Line = s.lineOf(f.At, numbers), s.lineOf(f.Comment, numbers)
		if f.Comment == (Place{}) {
			extras = append(extras, f)
			continue
		}
		if !s.Is(f.Comment.File) || f.Comment.Line < 1 || f.Comment.Line > len(s.Lines) {
			return nil, nil, fmt.Errorf("a comment in another file, %s, is stale too", f.Comment.File)
		}
		isMeant := func(c *comment) bool {
			return c.anchor == f.Comment.Line && c.severity == f.Severity && strings.TrimSpace(c.text) == strings.TrimSpace(f.Text)
		}
		if i := slices.IndexFunc(gaps, func(g *gap) bool { return isMeant(g.comment) && len(g.missing) < g.count() }); i >= 0 {
			gaps[i].missing = append(gaps[i].missing, f)
			continue
		}
		candidates := slices.DeleteFunc(s.commentsFrom(f.Comment.Line), func(c *comment) bool {
			return !isMeant(c) || slices.ContainsFunc(gaps, func(g *gap) bool { return g.line == c.line && g.start == c.start })
		})
		if len(candidates) == 0 {
			return nil, nil, fmt.Errorf("line %d has no comment that expects %q, on one line", f.Comment.Line, f.Text)
		}
		if s.IsMLIR {
			f.At.Line = s.target(candidates[0])
		}
		gaps = append(gaps, &gap{candidates[0], []Finding{f}})
	}
	return gaps, extras, nil
}

// lineNumbers returns the number that clang gives each line, which #line may set.
func (s *Source) lineNumbers() []int {
	directive := regexp.MustCompile(`^\s*#\s*(?:line)?\s+(\d+)`)
	numbers, next := make([]int, len(s.Lines)), 1
	for i, line := range s.Lines {
		numbers[i] = next
		next++
		if m := directive.FindStringSubmatch(line); m != nil && !s.IsMLIR {
			next, _ = strconv.Atoi(m[1])
		}
	}
	return numbers
}

// lineOf returns the line that a place in a report means. Of several with its
// number, that is the first with a comment on it or above it, or else the last.
func (s *Source) lineOf(p Place, numbers []int) int {
	line := p.Line
	for i, number := range numbers {
		if number != p.Line || !s.Is(p.File) {
			continue
		}
		line = i + 1
		if len(s.commentsOn(line))+len(s.commentsOn(max(1, i))) > 0 {
			break
		}
	}
	return line
}

func (s *Source) commentsOn(line int) []*comment {
	return slices.DeleteFunc(commentsOn(s.Lines[line-1], line), func(c *comment) bool { return !slices.Contains(s.Prefixes, c.prefix) })
}

// commentsFrom adds those on the further lines of a comment that starts on a line.
func (s *Source) commentsFrom(anchor int) (comments []*comment) {
	inBlock := false
	for line := anchor; line <= len(s.Lines); line++ {
		for _, c := range s.commentsOn(line) {
			c.anchor = anchor
			comments = append(comments, c)
		}
		text := s.Lines[line-1]
		if opens, closes := strings.LastIndex(text, "/*"), strings.LastIndex(text, "*/"); opens != closes {
			inBlock = opens > closes
		}
		if s.IsMLIR || !inBlock && !strings.HasSuffix(text, `\`) {
			break
		}
	}
	return comments
}

func (s *Source) countComments() (n int) {
	for i := range s.Lines {
		n += len(s.commentsOn(i + 1))
	}
	return n
}

// target returns the line that one of MLIR's comments is about.
func (s *Source) target(c *comment) int {
	_, place, _ := strings.Cut(c.place, "@")
	if step := map[string]int{"above": -1, "below": 1}[place]; step != 0 {
		line := c.line
		for line >= 1 && line <= len(s.Lines) && len(s.commentsOn(line)) > 0 {
			line += step
		}
		return line
	}
	offset := 0
	_, _ = fmt.Sscan(place, &offset) // Without a number it is about its own line.
	return c.line + offset
}

// unrelated is what a way of mending returns for diagnostics that are not the comment's.
const unrelated = "unrelated"

// pair mends a gap with the likest of the unexpected diagnostics that mend takes, and reports whether there was one.
func (s *Source) pair(g *gap, extras *[]Finding, mend func(*gap, []Finding) string, changes *[]Change) bool {
	if len(g.missing) < g.count() {
		return false
	}
	distance := func(f Finding) int {
		line := cmp.Or(g.missing[0].At.Line, f.At.Line) // "@*" is about every line.
		return max(f.At.Line-line, line-f.At.Line)
	}
	unlikeness := func(f Finding) int { return editdistance.Within(f.Text, g.text, 1000) }
	candidates := slices.DeleteFunc(slices.Clone(*extras), func(f Finding) bool { return distance(f) > 0 && !g.matches(f.Text) })
	slices.SortStableFunc(candidates, func(a, b Finding) int {
		return cmp.Or(distance(a)-distance(b), unlikeness(a)-unlikeness(b))
	})
	for _, first := range candidates {
		alike := slices.DeleteFunc(slices.Clone(candidates), func(f Finding) bool { return !f.isLike(first) })
		if len(alike) < g.count() {
			continue
		}
		if !s.IsMLIR { // One of MLIR's comments takes any number.
			alike = alike[:g.count()]
		}
		if doubt := mend(g, alike); doubt != unrelated {
			*changes = append(*changes, g.change(doubt, first))
			*extras = slices.DeleteFunc(*extras, func(f Finding) bool { return slices.Contains(alike, f) })
			return true
		}
	}
	return false
}

func (f Finding) isLike(other Finding) bool {
	return f.At == other.At && f.Severity == other.Severity && f.Text == other.Text
}

func (s *Source) isSamePlace(came, expected Place) bool {
	return (came.Line == expected.Line || expected.Line == 0) && (s.isSameFile(came.File, expected.File) || expected.File == "*")
}

func (s *Source) isSameFile(a, b string) bool { return a == b || s.Is(a) && s.Is(b) }

func (s *Source) reword(g *gap, came []Finding) string {
	if came[0].Severity != g.severity || !s.isSamePlace(came[0].At, g.missing[0].At) {
		return unrelated
	}
	old := g.text
	lost := g.setText(came[0].Text, s.Volatile, s.IsMLIR)
	switch {
	case isUnlike(old, came[0].Text):
		return fmt.Sprintf("the %s %q is gone, and the one in its place is not like it", g.severity, old)
	case lost != "":
		return "the new text has no place for " + lost
	}
	return ""
}

// isUnlike reports whether a text says enough to tell that a message is another: it has four long words, and the message has none of them.
func isUnlike(text, message string) bool {
	words := regexp.MustCompile(`\pL{4,}`).FindAllString(text, -1)
	return len(words) >= 4 && !slices.ContainsFunc(words, func(word string) bool { return strings.Contains(message, word) })
}

// nearby is how many lines a diagnostic may move and surely be about the same code.
const nearby = 8

func (s *Source) move(g *gap, came []Finding) string {
	from, to := g.missing[0].At, came[0].At
	if came[0].Severity != g.severity || to.Line == 0 || !s.isSameFile(from.File, to.File) || !g.matches(came[0].Text) {
		return unrelated
	}
	if s.Is(to.File) && s.isSplitBetween(g.line, min(to.Line, len(s.Lines))) {
		return unrelated
	}
	g.place = s.placeFrom(g.anchor, to, g.place)
	if max(to.Line-from.Line, from.Line-to.Line) > nearby && s.Is(to.File) {
		return fmt.Sprintf("the %s is gone from line %d, and one like it is new on line %d", g.severity, from.Line, to.Line)
	}
	return ""
}

// isSplitBetween reports whether MLIR reads two lines as parts of different inputs.
func (s *Source) isSplitBetween(a, b int) bool {
	isSplit := func(line string) bool { return strings.HasPrefix(line, "// -----") }
	return s.IsMLIR && slices.ContainsFunc(s.Lines[min(a, b):max(a, b)], isSplit)
}

func (s *Source) regrade(g *gap, came []Finding) string {
	if !s.isSamePlace(came[0].At, g.missing[0].At) || !g.matches(came[0].Text) {
		return unrelated
	}
	doubt := fmt.Sprintf("the severity has gone from %s to %s", g.severity, came[0].Severity)
	g.severity = came[0].Severity
	return doubt
}

// placeFrom spells a place for a comment on a line, in the manner of the one that it had.
func (s *Source) placeFrom(line int, to Place, old string) string {
	blank, name, _ := strings.Cut(old, "@")
	switch at := strings.LastIndexByte(name, ':'); {
	case !s.Is(to.File) && at >= 0:
		return fmt.Sprintf("%s@%s:%d", blank, name[:at], to.Line)
	case !s.Is(to.File):
		return fmt.Sprintf("%s@%s:%d", blank, filepath.Base(to.File), to.Line)
	case to.Line == line:
		return ""
	}
	return fmt.Sprintf("%s@%+d", blank, to.Line-line)
}
