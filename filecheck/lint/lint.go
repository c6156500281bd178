// Package lint finds the lines of a check file that look like directives, but
// that FileCheck ignores.
//
// Nothing marks a word as meant for FileCheck, so a finding rests on evidence: a
// suffix such as -NEXT, a likeness to a prefix in use, or a line that is laid out
// as the file's directives are and does not read as prose.
package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/relit-project/relit/filecheck/internal/comment"
	"github.com/relit-project/relit/filecheck/internal/syntax"
	"github.com/relit-project/relit/internal/bom"
)

// A File is a check file, with what all of its commands enable.
type File struct {
	Text string
	// Prefixes is empty if FileCheck is never run on the file.
	Prefixes []string
	// Commands holds the prefixes of each command, if there are several.
	Commands [][]string
	// CommentPrefixes are those beside COM and RUN.
	CommentPrefixes []string
	// AnyPrefix is set if commands may enable prefixes that are not listed. Then
	// only a misspelling is a finding.
	AnyPrefix bool
}

// A Finding is a line that checks nothing.
type Finding struct {
	// Line and Column count from one, and Column counts bytes.
	Line, Column int
	Kind         Kind
	// Subject is the prefix of an [UnusedPrefix], and otherwise the text from Column to the end of the line.
	Subject    string
	Cause, Fix string
	// Typed and Meant are set if there is only one reading of a misspelling. Typed is the text at Column.
	Typed, Meant string
}

// A Kind is a reason why a line checks nothing.
type Kind string

// The kinds.
const (
	Misspelt        Kind = "misspelt-directive"
	UnusedPrefix    Kind = "unused-prefix"
	NoFileCheck     Kind = "no-filecheck"
	SecondDirective Kind = "second-directive"
	DeadPattern     Kind = "dead-pattern"
)

// A suspect is the first word of a comment or a line, if it is not a directive.
type suspect struct {
	line int
	// before and rest are the other parts of the line.
	before, word, rest string
}

type linter struct {
	*File
	// leaders holds what comes before directives and RUN lines, in one form for each style.
	leaders map[string]bool
	// roles says what each line is, from the first.
	roles []role
	// suffixed holds the prefixes that occur with a suffix.
	suffixed map[string]bool
	// near remembers the results of nearPrefixes.
	near map[string][]string
	// checksProse remembers the result of hasPlainDirective.
	checksProse func() bool
	findings    []Finding
}

type role uint8

const (
	other role = iota
	blank
	directive
	// A remark is a line that is all comment, and has no suspect.
	remark
)

// Findings returns the file's findings in order.
func (f *File) Findings() []Finding {
	// Without a prefix to go by, a finding needs one of these. Most goldens and inputs have none.
	if len(f.Prefixes) == 0 && !slices.ContainsFunc(append([]string{"CHECK", "COUNT"}, suffixes...), func(word string) bool { return strings.Contains(f.Text, word) }) {
		return nil
	}
	l := &linter{File: f}
	suspects := l.scan()
	l.suffixed = map[string]bool{}
	l.near = map[string][]string{}
	l.checksProse = sync.OnceValue(l.hasPlainDirective)
	for _, s := range suspects {
		if _, ok := s.afterColon(); ok {
			prefix, suffix := cutSuffix(s.word)
			l.suffixed[prefix] = l.suffixed[prefix] || suffix != ""
		}
	}
	for _, s := range suspects {
		if finding, ok := l.judge(s); ok {
			l.add(finding, s)
			l.roles[s.line-1] = directive
		}
	}
	slices.SortStableFunc(l.findings, func(a, b Finding) int { return a.Line - b.Line })
	return l.findings
}

func (l *linter) add(f Finding, at suspect) {
	f.Line = at.line
	f.Column = len(at.before) + 1
	f.Kind = cmp.Or(f.Kind, Misspelt)
	// Copies, so that a finding does not keep the whole file in memory.
	f.Subject = strings.Clone(cmp.Or(f.Subject, at.word+at.rest))
	f.Typed = strings.Clone(f.Typed)
	f.Meant = strings.Clone(f.Meant)
	l.findings = append(l.findings, f)
}

// scan returns the words that may be meant as directives.
func (l *linter) scan() (suspects []suspect) {
	text := bom.Trim(l.Text)
	comments := append([]string{"COM", "RUN"}, l.CommentPrefixes...)
	lines := strings.Count(text, "\n") + 1
	live := make([]int, 0, lines/2)
	if len(l.Prefixes) > 0 {
		live = slices.AppendSeq(live, syntax.DirectiveStarts(text, &syntax.Options{Prefixes: l.Prefixes, CommentPrefixes: comments}))
	}
	l.leaders = map[string]bool{}
	l.roles = make([]role, 0, lines)
	offset := 0
	lastLeader := "\n"
	for line := range strings.Lines(text) {
		at, kind := -1, other
		for ; len(live) > 0 && live[0] < offset+len(line); live = live[1:] {
			at, kind = live[0]-offset, directive
		}
		offset += len(line)
		for line != "" && isBlank[line[len(line)-1]] {
			line = line[:len(line)-1]
		}
		if line == "" {
			kind = blank
		}
		if kind == directive {
			l.readDirective(line, at)
		}
		for from := 0; kind == other; {
			start, end := nextWord(line, from)
			if start < 0 {
				break
			}
			s := suspect{len(l.roles) + 1, line[:start], line[start:end], line[end:]}
			from = end
			if strings.HasPrefix(s.rest, ":") && slices.Contains(comments, s.word) || l.isAlive(&s) {
				at, kind = start, directive
			} else if l.isSuspicious(&s) {
				suspects = append(suspects, s)
				break
			}
		}
		if kind == other && (len(suspects) == 0 || suspects[len(suspects)-1].line <= len(l.roles)) && startsComment(line) {
			kind = remark
		}
		l.roles = append(l.roles, kind)
		if kind == directive && line[:at] != lastLeader {
			lastLeader = line[:at]
			l.leaders[styleOf(lastLeader)] = true
		}
	}
	return suspects
}

func startsComment(line string) bool {
	for _, c := range []byte(line) {
		if !isBlank[c] {
			return opensComment[c]
		}
	}
	return false
}

// styleOf returns the comment leader in before, or the indentation if there is only that.
func styleOf(before string) string {
	if _, leader := comment.Split(before); leader != "" {
		return leader[:1]
	}
	return before
}

// These tables serve the scan, which sees every byte of a tree.
var isBlank, isMark, opensComment = byteSet(" \t\r\n"), byteSet(" \t" + comment.Marks), byteSet(";#/")

func byteSet(members string) (set [256]bool) {
	for _, c := range []byte(members) {
		set[c] = true
	}
	return set
}

// nextWord returns the next word that starts the line or a comment, or -1.
func nextWord(line string, from int) (start, end int) {
	for start = from; start < len(line); start++ {
		if start > 0 {
			for start < len(line) && !opensComment[line[start]] {
				start++
			}
			if start == len(line) || line[start] == '/' && !strings.HasPrefix(line[start:], "//") && !strings.HasPrefix(line[start:], "/*") {
				continue
			}
		}
		for start < len(line) && isMark[line[start]] {
			start++
		}
		for end = start; end < len(line) && syntax.IsWordByte(line[end]); end++ {
		}
		if end > start {
			return start, end
		}
	}
	return -1, -1
}

// isAlive reports whether a word is a directive to one of the commands, though
// another has a longer prefix that would hide it.
func (l *linter) isAlive(s *suspect) bool {
	if _, hasColon := s.afterColon(); !hasColon {
		return false
	}
	prefix := Prefix(s.word)
	return slices.ContainsFunc(l.Commands, func(own []string) bool {
		return slices.Contains(own, prefix) && hider(own, prefix, s.word) == ""
	})
}

// hider returns one of the prefixes that FileCheck would read in a word in place of the shorter one, or "".
func hider(prefixes []string, shorter, word string) string {
	for _, prefix := range prefixes {
		if len(prefix) > len(shorter) && strings.HasPrefix(word, prefix) {
			return prefix
		}
	}
	return ""
}

// isSuspicious rules out most words cheaply.
func (l *linter) isSuspicious(s *suspect) bool {
	next := 0
	for next < len(s.rest) && isBlank[s.rest[next]] {
		next++
	}
	if strings.HasPrefix(s.rest[next:], ":") || strings.HasPrefix(s.rest, "{") {
		return !strings.HasPrefix(s.rest, "::") && (strings.ContainsFunc(s.word, isUpper) || l.stem(s.word) != "" || strings.Contains(s.word, "-"))
	}
	return slices.ContainsFunc(l.Prefixes, func(prefix string) bool { return strings.HasPrefix(s.word, prefix) })
}

func isUpper(c rune) bool { return 'A' <= c && c <= 'Z' }

// afterColon returns what follows the word's colon, and any modifier.
func (s *suspect) afterColon() (pattern string, ok bool) {
	return strings.CutPrefix(strings.TrimPrefix(s.rest, "{LITERAL}"), ":")
}

// isStyled reports whether the word stands where the file's directives do.
func (l *linter) isStyled(s suspect) bool {
	if len(l.leaders) == 0 {
		_, leader := comment.Split(s.before)
		return leader != "" || s.before == ""
	}
	return l.leaders[styleOf(s.before)]
}

// isAmongDirectives reports whether the nearest text above or below a line is a directive.
func (l *linter) isAmongDirectives(line int) bool {
	for _, step := range [...]int{-1, 1} {
		n := line - 1 + step
		for n >= 0 && n < len(l.roles) && l.roles[n] == blank {
			n += step
		}
		if n >= 0 && n < len(l.roles) && l.roles[n] == directive {
			return true
		}
	}
	return false
}

// hasPlainDirective reports whether the file checks for plain prose, which then says nothing of a line.
func (l *linter) hasPlainDirective() bool {
	for i, line := range strings.Split(l.Text, "\n")[:len(l.roles)] {
		if _, pattern, _ := strings.Cut(line, ":"); l.roles[i] == directive && isPlainProse(pattern) {
			return true
		}
	}
	return false
}

// isInComment reports whether a line is part of a longer comment.
func (l *linter) isInComment(line int) bool {
	return line > 1 && l.roles[line-2] == remark || line < len(l.roles) && l.roles[line] == remark
}

func (s *suspect) followsCode() bool {
	code, _ := comment.Split(s.before)
	return strings.TrimSpace(code) != ""
}

func (l *linter) judge(s suspect) (Finding, bool) {
	if pattern, ok := s.afterColon(); ok {
		prefix := Prefix(s.word)
		if longer := hider(l.Prefixes, prefix, s.word); longer != "" && slices.Contains(l.Prefixes, prefix) {
			return Finding{
				Cause: fmt.Sprintf("%s: is not a directive, since it starts with the longer prefix %s", s.word, longer),
				Fix:   "rename the prefix " + longer,
			}, true
		}
		if name, ok := strings.CutSuffix(s.word, "-LITERAL"); ok && slices.Contains(l.Prefixes, Prefix(name)) && !l.suffixed[s.word] {
			return respell(s.word+": is not a directive", s.word, "", name+"{LITERAL}"), true
		}
		if finding, ok := l.misspelt(s, pattern); ok {
			return finding, true
		}
		return l.unused(s, pattern)
	}
	return l.mispunctuated(s)
}

// unused judges a word with a colon that is no misspelling of an enabled directive.
func (l *linter) unused(s suspect, pattern string) (Finding, bool) {
	prefix, suffix := cutSuffix(s.word)
	if l.AnyPrefix || isRemark(prefix) || suffix == "" && isCompilerComment(prefix) || slices.Contains(l.Prefixes, prefix) {
		return Finding{}, false
	}
	isDirective := suffix != "" && (l.isStyled(s) || strings.Contains(prefix, "CHECK") || !isProse(pattern))
	switch {
	case isDirective:
	case strings.TrimSpace(pattern) == "" || isCommand(pattern) || !l.isStyled(s):
	case l.suffixed[prefix] || prefix == "CHECK" || strings.HasPrefix(prefix, "CHECK") && isCapitals(prefix) && !isInflection(prefix):
		isDirective = true
	case len(l.Prefixes) == 0 || !isCapitals(prefix) || isTicket(prefix) || isDrive(prefix, pattern):
	case strings.Contains(pattern, "{{") || strings.Contains(pattern, "[[") || l.isRelative(prefix):
		isDirective = true
	case isHeading(prefix), s.followsCode(), isPhrase(pattern) && (s.line == 1 || l.roles[s.line-2] != directive):
	case isDescription(prefix, pattern) && !l.checksProse():
	case l.isAmongDirectives(s.line):
		isDirective = !isSentence(pattern)
	default:
		isDirective = !isProse(pattern) && !l.isInComment(s.line)
	}
	switch stem, first := cutSuffix(prefix); {
	case !isDirective:
		return Finding{}, false
	case first != "" && suffix != "":
		return combination(s.word, stem, first, suffix), true
	case len(l.Prefixes) == 0:
		return Finding{
			Kind:  NoFileCheck,
			Cause: fmt.Sprintf("%s: checks nothing, since no command runs FileCheck on this file", s.word),
			Fix:   "pass the output to FileCheck, or remove the line",
		}, true
	}
	fix := fmt.Sprintf("add --check-prefix=%s to a command, or remove the line", prefix)
	if meant := l.nearPrefixes(prefix); meant != nil {
		fix = fmt.Sprintf("write %s%s:, or add --check-prefix=%s to a command", meant[0], suffix, prefix)
	}
	return Finding{
		Kind: UnusedPrefix, Subject: prefix,
		Cause: fmt.Sprintf("%s: checks nothing, since no command enables the prefix %s", s.word, prefix), Fix: fix,
	}, true
}

// isRelative reports whether a prefix is of one family with an enabled one, as X86-SSE is with X86-AVX.
func (l *linter) isRelative(prefix string) bool {
	family, _, ok := strings.Cut(prefix, "-")
	return ok && slices.ContainsFunc(l.Prefixes, func(p string) bool { return p == family || strings.HasPrefix(p, family+"-") })
}
