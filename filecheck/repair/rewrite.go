package repair

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/relit-project/relit/filecheck/internal/source"
	"github.com/relit-project/relit/filecheck/internal/syntax"
	"github.com/relit-project/relit/filecheck/repair/internal/form"
	"github.com/relit-project/relit/filecheck/repair/internal/lex"
)

// A rewriting is a stale pattern on its way to matching its line.
type rewriting struct {
	*editor
	check *check
	steps []step
	// within is the stretch that the pattern may take, and cover is what it is to match.
	within, cover source.Span

	trial
	// witness is the line as the old pattern described it.
	witness string
	// changesLine is not set if only a definition that the pattern relied on has gone or moved.
	changesLine bool
	// halfway holds the line with just one of its changes undone, for each that the pattern should record.
	halfway []string
	// isWeak is set if the new pattern matches the witness too, and so does not record the change.
	isWeak bool
	// missed counts the lines of halfway that it matches.
	missed int
	// rivals holds other lines that the pattern might mean.
	rivals []vacancy
}

// A style is one way to write the new pattern. Later ones ask for more.
type style struct{ end, start, narrows, pins, whole bool }

var styles = [...]style{
	{}, {end: true}, {start: true}, {narrows: true}, {end: true, narrows: true}, {end: true, start: true, narrows: true},
	{pins: true}, {end: true, start: true, narrows: true, pins: true}, {end: true, start: true, narrows: true, whole: true},
}

// rewrite returns the least strict pattern for c that matches in a stretch of its
// line, and rejects each change to the line that the old one described. It may match earlier too.
func (e *editor) rewrite(c *check, within source.Span) (*rewriting, bool) {
	r := &rewriting{editor: e, check: c, within: within, steps: e.diff(c, within)}
	if !slices.ContainsFunc(r.steps, func(s step) bool { return !s.isLeftOut() }) {
		return r, false
	}
	r.findCover()
	r.findWitness()
	r.findHalfway()
	var least []int
	for _, s := range styles {
		d := r.compose(s)
		_, fits := e.tryFrom(d, within, c.line)
		if !fits {
			s.narrows = true
			d = r.compose(s)
			_, fits = e.tryFrom(d, within, c.line)
		}
		if !fits {
			continue
		}
		t, found := e.tryFrom(d, span(e.searchStart(c), within.End), c.line)
		weak, missed, early := 0, r.matches(d, r.halfway...), 0
		if r.changesLine {
			weak = r.matches(d, r.witness)
		}
		if !found || t.place.Start < within.Start && e.needsItsLine(c) {
			early = 1
		}
		if faults := []int{weak, early, missed}; least == nil || slices.Compare(faults, least) < 0 {
			r.trial, r.isWeak, r.missed, least = t, weak > 0, missed, faults
		}
		if slices.Max(least) == 0 {
			break
		}
	}
	return r, least != nil
}

// findCover works out what the new pattern spans. Words that it loses at either
// end give way to as many others, and a line that is mostly new is written whole.
func (r *rewriting) findCover() {
	c, text := r.check, r.out.Text
	isThere := func(s step) bool { return !s.isLeftOut() && !s.isBlank() }
	first := max(0, slices.IndexFunc(r.steps, isThere))
	last := len(r.steps) - 1
	for last > first && !isThere(r.steps[last]) {
		last--
	}
	countWords := func(steps []step) (n int) {
		for _, s := range steps {
			if s.isWord() {
				n++
			}
		}
		return n
	}
	r.cover = span(r.steps[first].place.Start, r.steps[last].place.End)
	content := r.content(c.line)
	content = r.out.Trimmed(span(max(content.Start, r.within.Start), max(r.within.Start, min(content.End, r.within.End))))
	if r.file.Options.MatchFullLines {
		content = r.content(c.line)
	}
	isNew := slices.ContainsFunc(r.steps, func(s step) bool {
		isScrap := s.isAlone && s.place.End-s.place.Start < 3 // A letter or two would match nearly anywhere.
		return s.isOpcode && (c.isChained() || isScrap) && !s.kept && !lex.IsRespelled(s.text, r.out.At(s.place))
	})
	isGenerated := r.isDense() && (r.page.isGenerated || r.anchors) && !r.out.StartsFunction(c.line)
	if r.file.Options.MatchFullLines || c.Kind != syntax.Label && c.Kind != syntax.Same && (isNew || isGenerated) {
		// A comment's leader alone is not worth taking in, and may differ between targets.
		if r.file.Options.MatchFullLines || r.wordBefore(r.cover.Start, content) < r.cover.Start {
			r.cover.Start = min(r.cover.Start, content.Start)
		}
		r.cover.End = max(r.cover.End, content.End)
		return
	}
	for n := countWords(r.steps[:first]); n > 0 || first > 0 && strings.IndexByte(",)]}>:", text[r.cover.Start]) >= 0; n-- {
		start := r.wordBefore(r.cover.Start, content)
		if start == r.cover.Start {
			break
		}
		r.cover.Start = start
	}
	for n := countWords(r.steps[last+1:]); n > 0; n-- {
		r.cover.End = r.wordAfter(r.cover.End, content)
	}
	if r.endsInNewPhrase() {
		r.cover.End = max(r.cover.End, content.End)
	}
	r.cover.End = r.closeBrackets(r.cover, content.End)
	r.roundOff(content)
}

// endsInNewPhrase reports whether the pattern's last two words, with only a blank between them, have given way to others.
func (r *rewriting) endsInNewPhrase() bool {
	end := r.steps[max(0, len(r.steps)-3):]
	isReplaced := func(s step) bool {
		return s.isWord() && !s.isBlock() && !s.kept && !s.isLeftOut() && !lex.IsNumber(s.text)
	}
	return len(end) == 3 && isReplaced(end[0]) && end[1].isBlank() && isReplaced(end[2])
}

// isRebuilt reports whether the edit does more than put words in the place of others.
func (r *rewriting) isRebuilt() bool {
	for i, s := range r.steps {
		if s.isLeftOut() || i > 0 && s.place.Start != r.steps[i-1].place.End {
			return true
		}
	}
	return false
}

// roundOff takes in a word that is all that the cover lacks at either end of its line, if the pattern
// has changed its build after one that spells out its line. It would be left as a fragment otherwise.
func (r *rewriting) roundOff(content source.Span) {
	before := r.previous
	if !r.isRebuilt() || content.Start == content.End || r.check.Kind != syntax.Next && r.check.Kind != syntax.Plain || before == nil || !before.isPlaced() || r.out.Trimmed(before.place) != r.out.Content(before.line) {
		return
	}
	if end := lex.TokenEnd(r.out.Text, content.Start); end+1 == r.cover.Start && lex.IsWord(r.out.Text[content.Start:end]) && lex.IsSpace(r.out.Text[end]) {
		r.cover.Start = content.Start
	}
	if r.cover.End < content.End && !strings.ContainsAny(r.out.Text[r.cover.End:content.End], lex.Blanks+",") {
		r.cover.End = content.End
	}
}

func (r *rewriting) wordBefore(at int, within source.Span) int {
	start := at
	for next := within.Start; next < at; next = lex.TokenEnd(r.out.Text, next) {
		if lex.IsWord(r.out.Text[next:min(at, lex.TokenEnd(r.out.Text, next))]) {
			start = next
		}
	}
	return start
}

// wordAfter returns the end of the next word, or of the marks that end the stretch.
func (r *rewriting) wordAfter(at int, within source.Span) int {
	for start := at; at < within.End; start = at {
		at = lex.TokenEnd(r.out.Text[:within.End], at)
		if lex.IsWord(r.out.Text[start:at]) {
			break
		}
	}
	return at
}

// closeBrackets returns the end of a cover, past the brackets that it opens and the old pattern did not.
func (r *rewriting) closeBrackets(cover source.Span, limit int) int {
	// Where angles do not pair up, they are shifts, arrows or comparisons.
	line := strings.ReplaceAll(r.out.Line(r.check.line), "->", "")
	hasAngles := strings.Count(line, "<") == strings.Count(line, ">")
	depth := func(text string) (n int) {
		for _, pair := range [...]string{"()", "[]", "{}"} {
			n += strings.Count(text, pair[:1]) - strings.Count(text, pair[1:])
		}
		if hasAngles {
			n += strings.Count(text, "<") - strings.Count(text, ">") + strings.Count(text, "->")
		}
		return n
	}
	open := depth(r.out.At(cover)) - max(0, depth(r.oldText(r.steps)))
	for at := cover.End; open > 0 && at < limit; at++ {
		open += depth(r.out.Text[at : at+1])
		if open == 0 {
			return at + 1
		}
	}
	return cover.End
}

// compose writes the new pattern in one style.
func (r *rewriting) compose(s style) *draft {
	c, cover := r.check, r.cover
	d := &draft{isLabel: c.Kind == syntax.Label, pins: s.pins, narrows: s.narrows}
	line, content := r.out.Trimmed(r.out.Whole(c.line)), r.out.Trimmed(r.within)
	if s.whole {
		cover = span(min(cover.Start, content.Start), max(cover.End, content.End))
	}
	switch {
	case !s.start || r.file.Options.MatchFullLines:
	case c.now.kind == syntax.Same:
		d.wildcard(r.regex("^"))
		cover.Start = r.within.Start
	case cover.Start == line.Start:
		d.wildcard(r.lineStart())
	default:
		cover.Start = min(r.wordBefore(cover.Start, content), cover.Start)
	}
	anchorsEnd := s.end && cover.End >= line.End && !r.file.Options.MatchFullLines
	if s.end && !anchorsEnd {
		cover.End = r.wordAfter(cover.End, r.within)
		field, _, _ := strings.Cut(r.out.Text[cover.End:max(cover.End, content.End)], " ")
		cover.End = r.closeBrackets(cover, cover.End+len(field))
	}
	done := cover.Start
	for _, step := range r.steps {
		if step.isLeftOut() || step.place.Start < cover.Start || step.place.End > cover.End {
			continue
		}
		r.spell(d, c.line, span(done, step.place.Start))
		if !step.kept || !r.keep(d, step) {
			r.replace(d, step)
		}
		done = step.place.End
	}
	r.spell(d, c.line, span(done, cover.End))
	if anchorsEnd && len(d.parts) > 0 && !strings.HasSuffix(d.parts[len(d.parts)-1].text, "$}}") {
		d.wildcard(r.lineEnd(c.line, cover.End))
	}
	return d
}

// keep adds an atom as it was typed, unless it would no longer mean the same.
func (r *rewriting) keep(d *draft, s step) bool {
	if !s.isBlock() {
		d.plain(s.raw)
		return true
	}
	value := span(s.place.Start+len(s.text), s.place.End)
	p := part{text: r.page.raw(r.check.Directive, r.out.Strict, s.piece.Start, s.piece.End), isBlock: true, value: r.out.At(value)}
	key := r.out.At(s.place)
	switch {
	case s.piece.Kind == syntax.BackRef:
		if first, _ := d.defined(key); first == nil || first.def != s.def {
			return false
		}
	case s.defines():
		// A value that has a variable already keeps that one, and a variable keeps its value.
		_, isLive := r.live(s.def)
		isTaken := isLive || r.hasBecomeUse(s.def, key, r.check.line) || slices.ContainsFunc(d.parts, func(p part) bool { return p.def == s.def })
		if isTaken || r.isSwapped(s) || s.sigil == '%' && r.isDense() && r.holderOf(key, r.check.line, false) != nil {
			return false
		}
		p.regex, p.def, p.key = s.regex, s.def, key
		if s.sigil != 0 && s.def.uses > 0 {
			p.place = value
		}
		if narrow := s.regex != nil && d.narrows && s.sigil != 0; narrow && r.narrowed(s.regex, value) != s.regex {
			d.plain(s.raw)
			r.define(d, s.def, s.regex, key, value)
			return true
		}
	case !s.isUse():
		p.regex = s.regex
		if d.narrows && s.regex != nil && r.narrowed(s.regex, value) != s.regex {
			p.regex = r.narrowed(s.regex, value)
			p.text = "{{" + p.regex.Text + "}}"
		}
	}
	d.plain(s.raw)
	if p.text != anything || !d.endsInAnything() {
		d.parts = append(d.parts, p)
	}
	return true
}

// replace adds what stands for the word that has taken an atom's place.
func (r *rewriting) replace(d *draft, s step) {
	line, word := r.check.line, r.out.At(s.place)
	value := span(s.place.Start+len(s.text), s.place.End)
	hasLead := strings.HasPrefix(word, s.raw)
	global := s.sigil != '%'
	switch {
	case !s.isBlock():
		// What was spelled out stays so, but a name does not give way to a mere number.
		if lex.SigilOf(word) != 0 && lex.IsNumber(word[1:]) && !lex.IsNumber(s.text[1:]) || len(r.changing(line)) > 0 || word[0] == '%' && r.isDense() {
			break
		}
		d.plain(word)
		return
	case s.piece.Kind == syntax.Numeric && s.regex == nil:
		if text := r.withOffset(s); text != "" && hasLead {
			d.plain(s.raw)
			d.parts = append(d.parts, part{text: text, isBlock: true, value: r.out.At(value)})
			return
		}
	case s.isUse():
		if r.holderOf(word, line, global) != nil && r.refer(d, line, word, s.place, global) {
			return
		}
		isItsOwn := hasLead && (r.planned[word] == nil && r.suits(s.def, word) || s.def.known && s.def.value == r.out.At(value))
		if p, _ := d.defined(word); p == nil && isItsOwn && !d.pins && r.takeOver(d, s.def, word, value, s.place) {
			return
		}
	case !s.kept && s.piece.Kind != syntax.BackRef && r.generalise(d, s):
		return
	}
	r.spell(d, line, s.place)
}

var numbered = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([%$]?[A-Za-z]{1,4})\d+$`) })

// generalise gives a block whose regex no longer fits one that fits the new word and its like, as x7 is like x8.
func (r *rewriting) generalise(d *draft, s step) bool {
	word := r.out.At(s.place)
	if s.def != nil && s.def.numeric {
		return false
	}
	lead, re := s.raw, "[[:alnum:]_.]+"
	switch parts := numbered().FindStringSubmatch(word); {
	case parts != nil && len(lead) > len(parts[1])-1 && lead != "":
		lead, re = parts[1], form.Digits
	case parts != nil && strings.HasPrefix(parts[1], lead):
		re = regexp.QuoteMeta(parts[1][len(lead):]) + form.Digits
	case s.def == nil || s.def.uses == 0 || !strings.HasPrefix(word, lead) || !r.covers(r.regex(re), word[len(lead):]):
		return false
	}
	d.plain(lead)
	if s.def == nil {
		d.wildcard(r.regex(re))
	} else {
		r.define(d, s.def, r.regex(re), word, span(s.place.Start+len(lead), s.place.End))
	}
	return true
}

var offsetBlock = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\[\[#? *(?:@LINE|\$?[A-Za-z_]\w*))(?: *([-+]) *(\d+))? *\]\]$`)
})

// withOffset returns a block such as [[@LINE+1]] changed so that it has the value at its place, or "".
func (r *rewriting) withOffset(s step) string {
	parts := offsetBlock().FindStringSubmatch(r.check.Text(s.piece))
	if parts == nil || !r.load(r.check, r.live) {
		return ""
	}
	value, _ := r.matcher.Value(r.check.Directive, s.piece)
	old, oldErr := strconv.Atoi(value)
	wanted, wantedErr := strconv.Atoi(strings.TrimPrefix(r.out.At(s.place), s.raw))
	if oldErr != nil || wantedErr != nil {
		return ""
	}
	offset, _ := strconv.Atoi(parts[2] + parts[3]) // No offset is 0.
	return offsetFrom(parts[1], offset+wanted-old)
}

// offsetFrom closes a block such as "[[@LINE" with an offset.
func offsetFrom(start string, offset int) string {
	if offset == 0 {
		return start + "]]"
	}
	return fmt.Sprintf("%s%+d]]", start, offset)
}
