// Package code finds functions and names in the source that a check file holds.
package code

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/relit-project/relit/filecheck/internal/comment"
	"github.com/relit-project/relit/filecheck/repair/internal/form"
	"github.com/relit-project/relit/filecheck/repair/internal/lex"
)

// An Index is what a check file holds besides its directives and comments, which is often the test's input.
type Index struct {
	// lines are as in the file, with the others empty.
	lines []string
	// words lists the lines that hold each word, without its sigil.
	words map[string][]int
}

// Read leaves out of a file's lines the directives, and the comments that start with a leader.
func Read(lines []string, directive *regexp.Regexp, leader string) *Index {
	c := &Index{lines: make([]string, len(lines)+1), words: map[string][]int{}}
	for i, line := range lines {
		line = strings.TrimRight(line, "\r\n")
		if at := directive.FindStringIndex(line); at != nil {
			line, _ = comment.Split(line[:at[0]])
		}
		text := strings.TrimLeft(line, lex.Blanks)
		if strings.HasPrefix(text, ";") || strings.HasPrefix(text, "//") || leader != "" && strings.HasPrefix(text, leader) {
			continue
		}
		c.lines[i+1] = line
		for at, end := 0, 0; at < len(line); at = end {
			end = lex.TokenEnd(line, at)
			if word := lex.Bare(line[at:end]); lex.IsWord(word) {
				c.words[word] = append(c.words[word], i+1)
			}
		}
	}
	return c
}

// Mentions returns how often the code has a word.
func (c *Index) Mentions(word string) int { return len(c.words[lex.Bare(word)]) }

// Has reports whether a line holds code.
func (c *Index) Has(line int) bool { return line < len(c.lines) && !lex.IsBlank(c.lines[line]) }

// Before returns the line after which a comment goes that is about a line. None can follow a backslash.
func (c *Index) Before(line int) int {
	for line > 1 && strings.HasSuffix(c.lines[line-1], `\`) {
		line--
	}
	return line - 1
}

// Definitions returns the lines of the test that may define a function of the output, the likeliest first.
func (c *Index) Definitions(name string, g *form.Grammar) (lines []int) {
	for _, word := range sourceNames(lex.Bare(name)) {
		first := word[:lex.TokenEnd(word, 0)]
		for _, n := range slices.Compact(slices.Clone(c.words[first])) {
			if c.defines(n, word, g) {
				lines = append(lines, n)
			}
		}
		if len(lines) > 0 {
			break
		}
	}
	// A test in the language of the output may quote the source that it came from.
	if own := slices.DeleteFunc(slices.Clone(lines), func(n int) bool { return g == nil || !form.Matches(g.StartRE, c.squeezed(n)) }); len(own) > 0 {
		return own
	}
	return lines
}

// sourceNames returns what a symbol may be called in the source: itself, without a
// leading underscore, or by one of the names that C++ has mangled into it.
func sourceNames(symbol string) []string {
	names := []string{symbol, strings.TrimPrefix(symbol, "_")}
	if rest, ok := strings.CutPrefix(symbol, "?"); ok {
		name, _, _ := strings.Cut(strings.TrimLeft(rest, "?$0123456789"), "@")
		names = append(names, name)
	}
	if _, rest, ok := strings.Cut(symbol, "_Z"); ok {
		isNested := strings.HasPrefix(rest, "N")
		for rest = strings.TrimLeft(rest, "NKL"); rest != "" && lex.IsDigit(rest[0]); {
			after := strings.TrimLeft(rest, "0123456789")
			size, _ := strconv.Atoi(rest[:len(rest)-len(after)]) // One that is too large is out of range below.
			if size == 0 || size > len(after) {
				break
			}
			names, rest = slices.Insert(names, 2, after[:size]), after[size:]
			if !isNested {
				break
			}
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

func (c *Index) squeezed(n int) string { return strings.Join(strings.Fields(c.lines[n]), " ") }

// defines reports whether a line starts the definition of a function, in IR of some kind or in a language like C.
func (c *Index) defines(n int, name string, g *form.Grammar) bool {
	line := c.squeezed(n)
	if g != nil && g.StartRE != nil {
		if at, ok := form.FirstGroup(g.StartRE.FindStringSubmatchIndex(line)); ok {
			return lex.Bare(line[at.Start:at.End]) == name
		}
	}
	if line == "name: "+name {
		return true
	}
	before, after, ok := strings.Cut(strings.ReplaceAll(line, name+" (", name+"("), name+"(")
	if !ok {
		before, after, ok = strings.Cut(line, name+`"(`)
	}
	if !ok || before != "" && lex.IsWordByte(before[len(before)-1]) || strings.ContainsAny(before, "=;") || strings.HasPrefix(before, "declare ") {
		return false
	}
	if strings.HasPrefix(before, "define ") {
		return true
	}
	// A body follows the parameters of a definition, and something ends a call or a declaration first.
	text := after + " " + strings.Join(c.lines[n+1:min(len(c.lines), n+12)], " ")
	end := strings.IndexAny(text, "{;}")
	isNested := strings.Count(before, "(") > strings.Count(before, ")") || strings.Count(before, "{") > strings.Count(before, "}")
	isCall := slices.ContainsFunc(strings.Fields(before), func(word string) bool { return word == "call" || word == "invoke" })
	return end >= 0 && text[end] == '{' && !isNested && !isCall
}

// Above returns the line after which the checks of a function that is defined on a line go.
func (c *Index) Above(n int) int {
	lines := c.lines
	// In IR, checks go inside their function.
	if words := strings.Fields(lines[n]); words[len(words)-1] == "{" && (words[0] == "define" || strings.HasSuffix(words[0], ".func")) {
		return n
	}
	// A definition may start on earlier lines, with a template, an attribute or a type.
	leadsUp := func(line string) bool {
		return !lex.IsBlank(line) && !strings.ContainsAny(line, "{};@") && !strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "---")
	}
	for n > 1 && leadsUp(lines[n-1]) {
		n--
	}
	return n - 1
}
