// Package pyregexp matches the Python regular expressions that lit suites are
// written with. They use look-around, which Go's regexp lacks.
package pyregexp

import (
	"strconv"
	"strings"

	"github.com/dlclark/regexp2"
)

// A Regexp is a compiled pattern. It is safe for concurrent use.
type Regexp struct{ re *regexp2.Regexp }

// spelling covers what regexp2 writes differently. `\\` is there so that its
// second backslash does not start another escape.
var spelling = strings.NewReplacer(`\\`, `\\`, `\Z`, `\z`, `\<`, `<`, `\'`, `'`)

// Compile parses a pattern.
func Compile(pattern string) (*Regexp, error) {
	re, err := regexp2.Compile(spelling.Replace(pattern), regexp2.RE2)
	if err != nil {
		return nil, err
	}
	return &Regexp{re}, nil
}

// Quote returns a pattern that matches text literally.
func Quote(text string) string { return regexp2.Escape(text) }

// Match reports whether the pattern matches anywhere in text.
func (r *Regexp) Match(text string) bool {
	found, _ := r.re.MatchString(text) // Only a timeout fails, and none is set.
	return found
}

// Replace puts a literal replacement in place of every match.
func (r *Regexp) Replace(text, replacement string) string {
	text, _ = r.re.ReplaceFunc(text, func(regexp2.Match) string { return replacement }, -1, -1)
	return text
}

// Expand is Replace with a template, in which \1 and \g<name> stand for groups.
func (r *Regexp) Expand(text, template string) string {
	text, _ = r.re.ReplaceFunc(text, func(m regexp2.Match) string { return fill(template, &m) }, -1, -1)
	return text
}

func fill(template string, m *regexp2.Match) string {
	var out strings.Builder
	for {
		plain, rest, _ := strings.Cut(template, `\`)
		if rest == "" {
			return out.String() + template
		}
		out.WriteString(plain)
		template = strings.TrimLeft(rest, "0123456789")
		name := rest[:len(rest)-len(template)]
		if tail, ok := strings.CutPrefix(rest, "g<"); ok {
			name, template, _ = strings.Cut(tail, ">")
		}
		if name == "" {
			char, _, tail, err := strconv.UnquoteChar(`\`+rest, 0)
			if err != nil {
				char, tail = '\\', rest
			}
			out.WriteRune(char)
			template = tail
		} else if group := m.GroupByName(name); group != nil {
			out.WriteString(group.String())
		}
	}
}
