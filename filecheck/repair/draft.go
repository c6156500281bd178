package repair

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/relit-project/relit/filecheck/internal/regex"
	"github.com/relit-project/relit/filecheck/internal/source"
	"github.com/relit-project/relit/filecheck/repair/internal/lex"
)

// A draft is a pattern that is being written.
type draft struct {
	parts []part
	// isLabel is set if it can hold no variable.
	isLabel bool
	// pins is set if named values are spelled out, and narrows if no capture may use .*.
	pins, narrows bool
}

// A part is plain text or a block.
type part struct {
	// text is as it is written, but plain text is not yet escaped.
	text    string
	isBlock bool
	// A block matches regex if it has one, and else value.
	regex *regex.Fragment
	value string
	// def is the variable that the block defines, and key is how the value is mentioned.
	def *definition
	key string
	// place is what the block is meant to cover, if it must cover just that.
	place source.Span
}

func (d *draft) plain(text string) {
	if text != "" {
		d.parts = append(d.parts, part{text: text})
	}
}

func (d *draft) use(def *definition, value string) {
	text := "[[" + def.name + "]]"
	if def.numeric {
		text = "[[#" + def.name + "]]"
	}
	d.parts = append(d.parts, part{text: text, isBlock: true, value: value})
}

func wildcard(re *regex.Fragment) part {
	return part{text: "{{" + re.Text + "}}", isBlock: true, regex: re}
}

func (d *draft) wildcard(re *regex.Fragment) { d.parts = append(d.parts, wildcard(re)) }

func (d *draft) endsInAnything() bool {
	return len(d.parts) > 0 && d.parts[len(d.parts)-1].text == anything
}

func (d *draft) startsWithUse() bool {
	return len(d.parts) > 0 && d.parts[0].isBlock && d.parts[0].regex == nil
}

// try searches text for a draft. If captures is not nil, it gets the span of each part that defines a variable.
func (e *editor) try(d *draft, text string, captures *[]source.Span) (source.Span, bool) {
	m, o := e.regexes, &e.file.Options
	m.Reset()
	margin := " *"
	if o.StrictWhitespace {
		margin = ""
	}
	if o.MatchFullLines {
		m.Fragment(e.regex("^" + margin))
	}
	groups := 0
	for _, p := range d.parts {
		switch {
		case !p.isBlock && !o.StrictWhitespace && lex.IsBlank(p.text):
			m.Literal(" ")
		case !p.isBlock:
			m.Literal(p.text)
		case p.regex == nil:
			m.Literal(p.value)
		case p.def == nil:
			m.Fragment(p.regex)
		default:
			groups++
			m.Open(groups)
			m.Fragment(p.regex)
			m.Close(groups)
		}
	}
	if o.MatchFullLines {
		m.Fragment(e.regex(margin + "$"))
	}
	if m.IsEmpty() {
		return source.Span{}, false
	}
	start, end, _ := m.Find(text)
	for n := 1; n <= groups && start >= 0 && captures != nil; n++ {
		*captures = append(*captures, span(m.Group(n)))
	}
	return span(start, end), start >= 0
}

// A trial is a match of a draft in the output.
type trial struct {
	*draft
	place    source.Span
	captures []source.Span
}

// tryFrom returns the first match of a draft in part of the output, if each
// capture there covers what it is meant to. On another line that cannot be told.
func (e *editor) tryFrom(d *draft, within source.Span, line int) (t trial, ok bool) {
	t.draft = d
	place, found := e.try(d, e.out.At(within), &t.captures)
	t.place = span(within.Start+place.Start, within.Start+place.End)
	n := 0
	for _, p := range d.parts {
		if !found || p.def == nil || p.regex == nil {
			continue
		}
		t.captures[n] = span(within.Start+t.captures[n].Start, within.Start+t.captures[n].End)
		found = p.place.End == 0 || t.captures[n] == p.place || t.place.Start < e.out.Start(line)
		n++
	}
	return t, found
}

// render returns a draft as it is written. A {LITERAL} directive stays one if it can.
func (e *editor) render(d *draft, literal bool, old string) (pattern string, isLiteral bool) {
	var plain strings.Builder
	var out []byte
	for _, p := range d.parts {
		if !p.isBlock {
			plain.WriteString(p.text)
			continue
		}
		literal = false
		out = join(join(out, escape(plain.String())), p.text)
		plain.Reset()
	}
	text := plain.String()
	if literal && e.page.disarm(text, old) == text && !strings.ContainsFunc(text, isUnprintable) {
		return text, true
	}
	return e.page.disarm(string(join(out, escape(text))), old), false
}

func isUnprintable(r rune) bool { return r < ' ' && r != '\t' || r == 0x7f || r == utf8.RuneError }

// escape returns a pattern for plain text.
func escape(text string) string {
	var out []byte
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		switch c := text[at]; {
		case r == '\n':
			out = join(out, "{{[[:space:]]}}")
		case isUnprintable(r):
			out = join(out, "{{"+strings.Repeat(".", size)+"}}")
		case (c == '{' || c == '[') && at+1 < len(text) && text[at+1] == c:
			out, size = join(out, `{{\`+string(c)+`\`+string(c)+`}}`), 2
		default:
			out = append(out, text[at:at+size]...)
		}
		at += size
	}
	return string(out)
}

// join appends part of a pattern, so that no block starts where the two meet.
func join(out []byte, next string) []byte {
	if n := len(out) - 1; n >= 0 && out[n] == '{' && strings.HasPrefix(next, "{") {
		out = append(out[:n], `{{\{}}`...)
	}
	return append(out, next...)
}

// disarm spells, as a regex, what would make a pattern more than a comment: a
// directive, a RUN line, or the end of a C comment. What old had already stays.
func (p *page) disarm(pattern, old string) string {
	if strings.HasSuffix(pattern, `\`) && !strings.HasSuffix(old, `\`) {
		pattern = string(join([]byte(pattern[:len(pattern)-1]), `{{\\}}`))
	}
	if !strings.ContainsAny(pattern, ":*") && !strings.HasSuffix(pattern, "END.") {
		return pattern
	}
	return p.keywords().ReplaceAllStringFunc(pattern, func(found string) string {
		if strings.HasPrefix(found, "{{") || strings.HasPrefix(found, "[[") || strings.Contains(old, found) {
			return found
		}
		return found[:len(found)-1] + "{{" + regexp.QuoteMeta(found[len(found)-1:]) + "}}"
	})
}

// defined returns the part of a draft that captures the value with a key, and how many capture before it.
func (d *draft) defined(key string) (p *part, before int) {
	i := slices.IndexFunc(d.parts, func(p part) bool { return p.def != nil && p.key == key })
	if i < 0 {
		return nil, 0
	}
	for _, p := range d.parts[:i] {
		if p.def != nil {
			before++
		}
	}
	return &d.parts[i], before
}
