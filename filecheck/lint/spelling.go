package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/relit-project/relit/internal/editdistance"
)

var suffixes = []string{"NEXT", "SAME", "EMPTY", "LABEL", "NOT", "DAG"}

const digits = "0123456789"

// cutSuffix splits a word into a prefix and a well-formed suffix with its hyphen, if it has one.
func cutSuffix(word string) (prefix, suffix string) {
	i := strings.LastIndexByte(word, '-')
	switch {
	case i <= 0:
	case slices.Contains(suffixes, word[i+1:]):
		return word[:i], word[i:]
	case i+1 < len(word) && strings.Trim(word[i+1:], digits) == "" && strings.HasSuffix(word[:i], "-COUNT"):
		i -= len("-COUNT")
		return word[:i], word[i:]
	}
	return word, ""
}

// isTypo reports whether one slip of the hand turns meant into typed.
func isTypo(typed, meant string) bool {
	switch editdistance.Within(typed, meant, 3) {
	case 0, 1:
		return true
	case 2:
		a, b := []byte(typed), []byte(meant)
		slices.Sort(a)
		slices.Sort(b)
		return slices.Equal(a, b)
	}
	return false
}

// stem returns the longest enabled prefix that a word starts with, in any case.
func (l *linter) stem(word string) (stem string) {
	for _, prefix := range l.Prefixes {
		if len(prefix) > len(stem) && len(word) >= len(prefix) && strings.EqualFold(word[:len(prefix)], prefix) {
			stem = prefix
		}
	}
	return stem
}

// nearestPrefix returns an enabled prefix of which typed may be a misspelling, or "".
func (l *linter) nearestPrefix(typed string) string {
	normal := strings.NewReplacer("_", "-").Replace
	for _, prefix := range l.Prefixes {
		a, b := normal(strings.ToUpper(typed)), normal(strings.ToUpper(prefix))
		// Prefixes that differ in a number are siblings.
		if a == b || len(b) > 3 && isTypo(a, b) && strings.TrimRight(a, digits) != strings.TrimRight(b, digits) {
			return prefix
		}
	}
	return ""
}

// readTail returns the suffixes that the text after a prefix is meant as. It is
// exact if only their case and separators are wrong.
func readTail(tail string) (meant []string, exact bool) {
	parts := strings.FieldsFunc(strings.ToUpper(tail), func(c rune) bool { return c == '-' || c == '_' })
	exact = true
	for i := 0; i < len(parts); i++ {
		name := strings.TrimRight(parts[i], digits)
		if count := parts[i][len(name):]; isTypo(name, "COUNT") {
			if count == "" && i+1 < len(parts) && strings.Trim(parts[i+1], digits) == "" {
				i++
				count = parts[i]
			}
			if strings.Trim(count, "0") == "" {
				count = "<number>"
			}
			meant, exact = append(meant, "-COUNT-"+count), exact && name == "COUNT"
			continue
		}
		n := slices.IndexFunc(suffixes, func(suffix string) bool { return name == parts[i] && isTypo(name, suffix) })
		if n < 0 {
			return nil, false
		}
		meant, exact = append(meant, "-"+suffixes[n]), exact && name == suffixes[n]
	}
	return meant, exact
}

// misspelt judges a word with a colon that may be a slip for an enabled directive.
func (l *linter) misspelt(s suspect, pattern string) (Finding, bool) {
	// The suffix starts at any hyphen, or right after a prefix. The longest prefix wins.
	for cut := len(s.word); cut > 0; cut-- {
		typed, tail := s.word[:cut], s.word[cut:]
		isEnabled := slices.Contains(l.Prefixes, typed)
		if !isEnabled && tail != "" && tail[0] != '-' && tail[0] != '_' {
			continue
		}
		meant, exact := readTail(tail)
		prefix := typed
		if !isEnabled {
			prefix = l.nearestPrefix(typed)
		}
		switch {
		case prefix == "", meant == nil && strings.Trim(tail, "-_") != "", !exact && tail[0] != '-' && tail[0] != '_':
			continue
		case l.suffixed[s.word] && !exact: // It is a prefix of its own, such as CHECK-NO.
			return Finding{}, false
		case !isEnabled && !l.isSlip(s, typed, prefix, meant != nil, pattern):
			continue
		case len(meant) > 1:
			return combination(s.word, prefix, meant[0], meant[1]), true
		}
		return Finding{
			Cause: fmt.Sprintf("%s: is not a directive", s.word),
			Fix:   fmt.Sprintf("write %s%s:", prefix, strings.Join(meant, "")),
		}, true
	}
	return Finding{}, false
}

// isSlip reports whether typed is a misspelling of prefix, rather than prose or a prefix of its own.
func (l *linter) isSlip(s suspect, typed, prefix string, hasSuffix bool, pattern string) bool {
	switch {
	case isRemark(typed), isCapitals(typed) && !isTypo(typed, "CHECK") && typed != strings.ToUpper(prefix):
		return false
	case hasSuffix:
		return true
	case !l.isStyled(s) || strings.TrimSpace(pattern) == "" || isInflection(strings.ToUpper(typed)):
		return false
	case isCapitals(typed):
		// CHECK2 and CHECKA are prefixes of their own.
		return !strings.HasPrefix(typed, prefix)
	}
	return !isProse(pattern) && (strings.EqualFold(typed, "CHECK") && (l.isAmongDirectives(s.line) || isCode(pattern) || typed == "check" || len(l.leaders) == 0) ||
		strings.EqualFold(typed, prefix) && l.isAmongDirectives(s.line) && isCode(pattern))
}

func combination(word, prefix, first, second string) Finding {
	fix := fmt.Sprintf("write %s%s: or %[1]s%[3]s:", prefix, first, second)
	if first+second == "-DAG-SAME" {
		fix += ", or join it to the line before with {{.*}}"
	}
	return Finding{Cause: word + ": is not a directive, since suffixes do not combine", Fix: fix}
}

// mispunctuated judges a word that has no colon where it should.
func (l *linter) mispunctuated(s suspect) (Finding, bool) {
	prefix, suffix := cutSuffix(s.word)
	if !slices.Contains(l.Prefixes, prefix) {
		return Finding{}, false
	}
	rest := strings.TrimLeft(s.rest, " \t")
	first, _, hasColon := strings.Cut(rest, ":")
	finding := Finding{Cause: s.word + " has no colon, so it is not a directive", Fix: "write " + s.word + ":"}
	isDistinct := suffix != "" || strings.HasPrefix(prefix, "CHECK")
	switch meant, exact := readTail(first); {
	case hasColon && strings.HasPrefix(first, "{") && strings.HasSuffix(first, "}") && isTypo(strings.ToUpper(strings.Trim(first, "{} ")), "LITERAL"):
		finding = Finding{Cause: s.word + strings.TrimSuffix(s.rest, rest[len(first):]) + ": is not a directive", Fix: "write " + s.word + "{LITERAL}:"}
		return finding, true
	case suffix == "" && !l.isStyled(s):
		return finding, false
	case hasColon && first == "":
		finding.Cause = s.word + " has a blank before its colon, so it is not a directive"
		return finding, isDistinct || len(rest) > 1 && !isProse(rest)
	case hasColon && exact && len(meant) == 1 && suffix == "":
		finding = Finding{Cause: s.word + " " + first + ": is not a directive", Fix: "write " + prefix + meant[0] + ":"}
		return finding, true
	case strings.HasPrefix(s.rest, ";"):
		return finding, isDistinct
	case rest == "":
		return finding, suffix == "-EMPTY"
	case rest == s.rest || isAboutDirectives(rest):
		return finding, false
	case suffix != "":
		return finding, !isProse(rest) || l.isAmongDirectives(s.line) && !strings.HasSuffix(rest, ".")
	case isDistinct:
		return finding, !isProse(rest) && !isCapitals(strings.ReplaceAll(rest, " ", ""))
	}
	return finding, !isProse(rest) && isCode(rest) && l.isAmongDirectives(s.line)
}
