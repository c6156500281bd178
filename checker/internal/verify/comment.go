package verify

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// A comment is one expectation, such as "expected-error@+1 2 {{text}}".
type comment struct {
	// line counts from 1. The comment is lines[line-1][start:end].
	line, start, end int
	// anchor is the line on which the source's comment starts. Clang reports that, and counts from there.
	anchor           int
	prefix, severity string
	isRegex          bool
	// place is all from the severity to the count, such as " @+1", and rest is
	// all from there to the text, such as " 2 ".
	place, rest string
	// text is between the braces, and braced is with them.
	text, braced string
}

var commentStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`([A-Za-z][\w-]*?)-` + severities + `(-re)?((?: *@[^\s{]+)?)(\s*(?:\d+(?:-\d+|\+)?|\+)?\s*)(\{\{+)`)
})

// commentsOn returns the expectations on a line, whatever their prefixes.
func commentsOn(text string, line int) (comments []*comment) {
	for from := 0; strings.Contains(text[from:], "{{"); {
		m := commentStart().FindStringSubmatchIndex(text[from:])
		if m == nil {
			break
		}
		group := func(i int) string { return text[from+m[2*i] : from+m[2*i+1]] }
		open, body := group(6), from+m[1]
		end := closingOf(text, body, open)
		if end < 0 { // The text itself starts with a brace.
			open, body = "{{", from+m[12]+2
			end = closingOf(text, body, open)
		}
		if end < 0 {
			break
		}
		c := &comment{
			line: line, anchor: line, start: from + m[0], end: end + len(open),
			prefix: group(1), severity: group(2), isRegex: m[6] >= 0,
			place: group(4), rest: group(5), text: text[body:end],
		}
		c.braced = text[body-len(open) : c.end]
		comments = append(comments, c)
		from = c.end
	}
	return comments
}

// closingOf returns where the braces close that were opened before from, or -1.
func closingOf(text string, from int, open string) int {
	closing := strings.Repeat("}", len(open))
	for depth := 1; from < len(text); {
		switch {
		case strings.HasPrefix(text[from:], open):
			depth++
			from += len(open)
		case !strings.HasPrefix(text[from:], closing):
			from++
		case depth == 1:
			return from
		default:
			depth--
			from += len(open)
		}
	}
	return -1
}

func (c *comment) String() string {
	kind := c.prefix + "-" + c.severity
	if c.isRegex {
		kind += "-re"
	}
	return kind + c.place + c.rest + c.braced
}

// count returns how many diagnostics the comment needs at least.
func (c *comment) count() int {
	digits := strings.TrimSpace(c.rest)
	if n, err := strconv.Atoi(digits[:strings.IndexAny(digits+"+", "+-")]); err == nil {
		return n
	}
	return 1
}

func (c *comment) setCount(n int) {
	c.rest = " "
	if n > 1 {
		c.rest = " " + strconv.Itoa(n) + " "
	}
}

// matches reports whether a message has the text.
func (c *comment) matches(message string) bool {
	if !c.isRegex {
		return strings.Contains(message, strings.TrimSpace(c.text))
	}
	pattern := ""
	for rest := c.text; rest != ""; {
		var literal, regex string
		literal, rest, _ = strings.Cut(rest, "{{")
		regex, rest, _ = strings.Cut(rest, "}}")
		pattern += regexp.QuoteMeta(literal) + "(?:" + regex + ")"
	}
	matched, _ := regexp.MatchString(pattern, message) // One that Go cannot read matches nothing.
	return matched
}

// withWildcards returns a message with the comment's regular expressions where
// they have the same surroundings as before, and any one that has no such place.
func (c *comment) withWildcards(message string) (text, lost string) {
	for rest := c.text; c.isRegex && strings.Contains(rest, "{{"); {
		var before, regex string
		before, rest, _ = strings.Cut(rest, "{{")
		regex, rest, _ = strings.Cut(rest, "}}")
		literal, _, _ := strings.Cut(rest, "{{")
		// The surroundings are a mark of punctuation, or else a word.
		before = regexp.MustCompile(`(?:[^\w\s]|\w+)\s*$`).FindString(before)
		after := regexp.MustCompile(`^\s*(?:[^\w\s]|\w+)`).FindString(literal)
		// Before more text, ".*" must leave the later quotes to that.
		flags := ""
		if after != "" {
			flags = "(?U)"
		}
		re, err := regexp.Compile(flags + regexp.QuoteMeta(before) + `(` + regex + `)` + regexp.QuoteMeta(after))
		if err != nil || !re.MatchString(message) {
			lost = "{{" + regex + "}}"
			continue
		}
		m := re.FindStringSubmatchIndex(message)
		text += message[:m[2]] + "{{" + regex + "}}"
		message = message[m[3]:]
	}
	return text + message, lost
}

// setText makes the comment expect a message, but for the parts that its own
// regular expressions or volatile match. It returns any one that it has lost.
func (c *comment) setText(message string, volatile *regexp.Regexp, isMLIR bool) (lost string) {
	c.text, lost = c.withWildcards(message)
	c.text = volatile.ReplaceAllString(c.text, "{{.*}}")
	c.isRegex = c.text != message
	// MLIR takes all up to the end of the line. Clang takes any number of braces,
	// and any part of the message, so those at its ends can go.
	open, closing := "{{", "}}"
	if !isMLIR && !c.isRegex {
		c.text = strings.Trim(message, "{}")
		for strings.Contains(c.text, open) || strings.Contains(c.text, closing) {
			open, closing = open+"{", closing+"}"
		}
	}
	c.braced = open + c.text + closing
	return lost
}
