package repair

import (
	"slices"
	"strings"

	"github.com/relit-project/relit/filecheck/internal/regex"
	"github.com/relit-project/relit/filecheck/internal/source"
	"github.com/relit-project/relit/filecheck/internal/syntax"
	"github.com/relit-project/relit/filecheck/repair/internal/lex"
	"github.com/relit-project/relit/filecheck/repair/internal/output"
)

// A shape is a pattern cut into the units that an edit keeps or replaces whole.
type shape struct {
	atoms []atom
	// telling holds the atoms that count towards likeness, and weight is their total.
	telling []*atom
	weight  float32
	// subject is the use that says what the line defines, as in "[[X]] = " or "[[X]]:", and mark is what follows it.
	subject, mark *atom
}

// An atom is a token of plain text, or a block with the start of the word that it is in.
type atom struct {
	// text is in the case that words are compared in, and raw is as it was typed.
	// For a block they hold its lead, such as the "%" of "%[[X]]".
	text, raw string
	piece     *syntax.Piece
	// regex is what a block can cover. For a use, it is that of the definition.
	regex *regex.Fragment
	// def is the variable that the block defines or uses.
	def *definition
	// sigil is set for a block that stands for an operand, and wide for one that stands for any words.
	sigil byte
	wide  bool
	// openStart and openEnd are set if the word may be part of a longer one in the output.
	openStart, openEnd bool
	// hasTail is set for a block that more of its word follows.
	hasTail bool
	// isOpcode is set for the word that says what a line does, and isAlone for the only word of a pattern.
	isOpcode, isAlone bool
	// isSymbol is set for a global or a quoted name, which says what the line is about.
	isSymbol bool
	// isQuoted is set for a word that is all of a string.
	isQuoted bool
	weight   float32
	// replacing is the cost of another word in its place. One word is never more than half of a pattern.
	replacing   float32
	filterIndex int
	filterBit   uint64
}

func (a *atom) isBlock() bool { return a.piece != nil }
func (a *atom) isBlank() bool { return a.piece == nil && lex.IsSpace(a.text[0]) }
func (a *atom) isUse() bool   { return a.piece != nil && a.piece.Kind == syntax.Use }
func (a *atom) defines() bool { return a.def != nil && !a.isUse() && a.piece.Kind != syntax.BackRef }

func (a *atom) anchorsStart() bool {
	return a.regex != nil && !a.isUse() && strings.HasPrefix(a.regex.Text, "^")
}

func (a *atom) anchorsEnd() bool {
	if a.regex == nil || a.isUse() {
		return false
	}
	return strings.HasSuffix(a.regex.Text, "$") && !strings.HasSuffix(a.regex.Text, `\$`) && !strings.Contains(a.regex.Text, "|")
}

// isWord reports whether the atom stands for a word.
func (a *atom) isWord() bool {
	if a.isBlock() {
		return !a.wide || a.def != nil
	}
	return lex.IsWord(a.text)
}

// isName reports whether the atom is a word that is unlikely to be on a line by chance, as a register, a number or a type may be.
func (a *atom) isName() bool {
	return !a.isBlock() && len(a.text) > 3 && lex.IsWord(a.text) && !lex.IsNumber(a.text) && (lex.SigilOf(a.text) == 0 || a.isSymbol)
}

func (j *job) shapeOf(c *check) *shape {
	if c.shape != nil {
		return c.shape
	}
	s := &shape{atoms: make([]atom, 0, 4+len(c.Pattern())/3)}
	lead := ""
	for n := range c.Pieces {
		piece := &c.Pieces[n]
		if piece.Kind != syntax.Text {
			s.atoms, lead = append(s.atoms, j.blockAtom(c, piece, lead)), ""
			continue
		}
		text := j.page.raw(c.Directive, j.out.Strict, piece.Start, piece.End)
		if n+1 < len(c.Pieces) {
			lead = lex.LeadOf(text)
			if j.blockAtom(c, &c.Pieces[n+1], lead).wide {
				lead = ""
			}
			text = text[:len(text)-len(lead)]
		}
		for at, end := 0, 0; at < len(text); at = end {
			end = lex.TokenEnd(text, at)
			s.atoms = append(s.atoms, atom{text: lex.Fold(text[at:end], j.file.Options.IgnoreCase), raw: text[at:end]})
		}
	}
	s.weigh()
	c.shape = s
	return s
}

func (j *job) blockAtom(c *check, piece *syntax.Piece, lead string) atom {
	a := atom{text: lex.Fold(lead, j.file.Options.IgnoreCase), raw: lead, piece: piece, regex: j.regexOf(piece)}
	for _, r := range c.defines {
		if r.piece == piece || piece.Kind == syntax.BackRef && r.def.id == piece.Var {
			a.def, a.regex = r.def, r.def.regex
		}
	}
	for _, r := range c.uses {
		if r.piece == piece && piece.Kind == syntax.Use {
			a.def, a.regex = r.def, r.def.regex
		}
	}
	// A wildcard after the start of a name, as in "@foo{{.*}}", stands for whatever follows.
	if piece.Kind != syntax.Pattern || len(lead) < 2 || !lex.IsWord(lead) {
		a.sigil = lex.SigilOf(lead)
	}
	if a.regex != nil && lead == "" {
		start := strings.TrimLeft(a.regex.Text, `(`)
		a.sigil = lex.SigilOf(strings.TrimPrefix(start, `\`))
		if start != "" && (start[0] == '^' || start[0] == '$') {
			a.sigil = 0
		}
	}
	if a.sigil == 0 && a.regex != nil && (a.def == nil || a.def.lead == "") {
		isNot := func(c byte) bool {
			return strings.Contains(a.regex.Text, "[^") && !strings.Contains(a.regex.Text, string(c))
		}
		a.wide = strings.Contains(a.regex.Text, ".*") || strings.Contains(a.regex.Text, ".+") || isNot(' ') ||
			a.regex.SpansLines || j.covers(a.regex, "") || j.covers(a.regex, " ")
	}
	if !a.wide && lead != "" {
		a.sigil = lex.SigilOf(lead)
	}
	return a
}

// weigh says how much each atom tells of which line the pattern means.
func (s *shape) weigh() {
	wantsOpcode, words := true, 0
	for i := range s.atoms {
		a := &s.atoms[i]
		a.openStart = i == 0 || s.atoms[i-1].isBlock()
		a.openEnd = i == len(s.atoms)-1 || s.atoms[i+1].isBlock() || a.isBlock() && lex.IsWord(s.atoms[i+1].text)
		a.hasTail = a.isBlock() && i+1 < len(s.atoms) && (lex.IsWord(s.atoms[i+1].text) || s.atoms[i+1].isBlock() && !s.atoms[i+1].wide)
		isTail := i > 0 && !a.isBlock() && lex.IsWord(a.text) && s.atoms[i-1].isBlock() && !s.atoms[i-1].wide && lex.SigilOf(a.text) == 0
		switch {
		case a.isBlank() || isTail:
			continue
		case a.isUse():
			a.weight = 1
			rest := s.atoms[i+1 : min(len(s.atoms), i+3)]
			n := slices.IndexFunc(rest, func(a atom) bool { return !a.isBlank() })
			if n >= 0 && a.def.by != nil && (words == 0 && rest[n].text == ":" || words <= 1 && rest[n].text == "=") {
				a.weight, a.wide, s.subject, s.mark = 3, false, a, &rest[n]
			}
		case a.wide:
		case a.isBlock():
			a.weight = 0.4
		case !lex.IsWord(a.text):
			a.weight = 0.2
			// A pattern that starts among the operands has no opcode.
			wantsOpcode = wantsOpcode && (a.text != "," || slices.ContainsFunc(s.atoms[i:], func(a atom) bool { return a.text == "=" }))
		case lex.IsNumber(a.text):
			a.weight = 0.6
		case a.text[0] == '@' && !lex.IsNumber(a.text[1:]) || i > 0 && s.atoms[i-1].text == "'":
			a.weight, a.isSymbol = 2, true
		case wantsOpcode && lex.SigilOf(a.text) == 0:
			a.weight, a.isOpcode, wantsOpcode = 2, true, false
		default:
			a.weight = 1
		}
		a.isQuoted = i > 0 && i+1 < len(s.atoms) && s.atoms[i-1].text == `"` && s.atoms[i+1].text == `"`
		a.filterIndex, a.filterBit = output.FilterBit(a.text)
		s.telling, s.weight = append(s.telling, a), s.weight+a.weight
		if a.isWord() {
			words++
		}
	}
	for _, a := range s.telling {
		a.isAlone = words == 1
		a.replacing = min(a.weight, s.weight/2)
	}
}

// covers reports whether a regex matches all of text.
func (j *job) covers(re *regex.Fragment, text string) bool {
	if re.Text == ".*" {
		return !strings.Contains(text, "\n")
	}
	j.regexes.Reset()
	j.regexes.Fragment(re)
	start, end, _ := j.regexes.Find(text)
	return start == 0 && end == len(text)
}

// regex returns a parsed regex that is known to be valid.
func (j *job) regex(text string) *regex.Fragment {
	if j.parsed[text] == nil {
		j.parsed[text], _ = regex.Parse(text, j.file.Options.RegexFlags())
	}
	return j.parsed[text]
}

// A likeness says how near a pattern comes to a stretch of the output.
type likeness struct {
	// distance is 0 if all of the pattern is there, and 1 if none of it is.
	distance float32
	place    source.Span
	// covered holds the word that each telling atom stands for, or an empty span. It lasts until the next comparison.
	covered []source.Span
}

const (
	// related is the greatest distance at which a line can be the one that a pattern meant.
	related = 0.56
	// extraWeight is what a word counts that is in the line and not in the pattern.
	extraWeight = 0.2
	// maxCells bounds the table for one pattern and one line.
	maxCells = 1 << 22
)

// compareOn measures c against the words that a match which starts on a line can take.
func (j *job) compareOn(c *check, line int, within source.Span, valueOf valuer, limit float32) (likeness, bool) {
	return j.compare(c, j.out.WordsAt(line, j.stretch(c, line, within)), valueOf, limit)
}

// compare measures c against some words, or returns false if the distance is above limit.
func (j *job) compare(c *check, w *output.Words, valueOf valuer, limit float32) (likeness, bool) {
	s := j.shapeOf(c)
	width := len(w.Places) + 1
	if s.weight == 0 || width == 1 || width*len(s.telling) > maxCells || s.leastMissing(w) > limit*s.weight {
		return likeness{}, false
	}
	// Row i holds the least cost of the first i atoms up to each word. Those before the first are free.
	j.table = slices.Grow(j.table[:0], width*(len(s.telling)+1))[:width*(len(s.telling)+1)]
	clear(j.table[:width])
	for i, a := range s.telling {
		above, row := j.table[i*width:][:width], j.table[(i+1)*width:][:width]
		value, known, wide := a.expects(valueOf)
		row[0] = above[0] + a.weight
		least := row[0]
		for k, place := range w.Places {
			word := j.out.Folded[place.Start:place.End]
			if wide {
				row[0], row[k+1] = above[0], min(row[k], above[k+1], above[0])
			} else {
				row[k+1] = min(above[k+1]+a.weight, row[k]+extra(word), above[k]+a.cost(word, value, known))
			}
			least = min(least, row[k+1])
		}
		if least > limit*s.weight {
			return likeness{}, false
		}
	}
	l := j.trace(s, w, valueOf)
	if s.subject != nil {
		// A line that defines nothing cannot be the one, however like the rest of it is.
		i := slices.Index(s.telling, s.subject)
		name, mark := l.covered[i], l.covered[i+1]
		if name.End == 0 || mark.End == 0 || !lex.IsBlank(j.out.Text[name.End:mark.Start]) || s.mark.text == ":" && name != w.Places[0] {
			return l, false
		}
	}
	return l, true
}

func extra(word string) float32 {
	if lex.IsWord(word) {
		return extraWeight
	}
	return extraWeight / 4
}

// leastMissing returns a bound on the cost from below, by the words that are surely not there.
func (s *shape) leastMissing(w *output.Words) (missing float32) {
	var heaviest float32
	for _, a := range s.telling {
		switch {
		case a.isBlock() || w.Filter[a.filterIndex]&a.filterBit != 0:
		case a.openStart || a.openEnd:
		default:
			missing, heaviest = missing+a.weight, max(heaviest, a.weight)
		}
	}
	// A word that is respelled costs a part of its weight. Two are allowed for.
	return max(missing*respelled, missing-2*heaviest*(1-respelled))
}

const (
	// respelled is the share of its weight that a word costs if it has changed only a little.
	respelled = 0.35
	never     = 100
)

// expects returns the word that a use stands for, if that is known, and whether the atom may cover several.
func (a *atom) expects(valueOf valuer) (word string, known, wide bool) {
	if !a.isUse() {
		return "", false, a.wide
	}
	value, known := valueOf(a.def)
	if !known {
		return "", false, a.wide
	}
	word = a.text + value
	return word, true, a.weight <= 1 && (word == "" || lex.TokenEnd(word, 0) < len(word))
}

// cost returns the cost of letting the atom stand for a word.
func (a *atom) cost(word, value string, known bool) float32 {
	switch {
	case !a.isBlock() && word == a.text:
		return 0
	case !lex.IsWord(word) && (a.sigil == 0 || lex.SigilOf(word) != a.sigil) || !a.isBlock() && !lex.IsWord(a.text):
		return never
	case !a.isBlock():
		return a.wordCost(word)
	case known && (strings.EqualFold(word, value) || a.openEnd && strings.HasPrefix(word, value) && !lex.IsDigit(word[len(value)])):
		return 0
	case a.sigil != 0 && word[0] != a.sigil:
		return never
	case known:
		return 0.9 * a.weight
	case !strings.HasPrefix(word, a.text):
		return a.weight / 2
	case a.def != nil && !lex.IsNumber(word[1:]) && !a.def.isNamedAfter(word):
		return 0.1
	}
	return 0
}

// wordCost is cost for a plain word that is not the one given.
func (a *atom) wordCost(word string) float32 {
	isPart := a.openStart && strings.HasSuffix(word, a.text) || a.openEnd && strings.HasPrefix(word, a.text) ||
		a.openStart && a.openEnd && strings.Contains(word, a.text)
	switch {
	case lex.IsNumber(a.text) && lex.IsNumber(word):
		return min(0.7*a.weight, a.replacing)
	case isPart && len(a.text) > 1:
		return 0.05
	case lex.IsRespelled(a.text, word):
		return respelled * a.weight
	case lex.SameClass(a.text, word):
		return a.replacing
	}
	return never
}

func (d *definition) isNamedAfter(word string) bool {
	name, word := strings.TrimPrefix(d.name, "$"), strings.TrimLeft(word, "%@.")
	for i := 0; len(name) == len(word) && i < len(name); i++ {
		if name[i]|0x20 != word[i]|0x20 && name[i] != '_' {
			return false
		}
	}
	return len(name) == len(word)
}

// trace reads the cheapest path from the table.
func (j *job) trace(s *shape, w *output.Words, valueOf valuer) likeness {
	width := len(w.Places) + 1
	last := j.table[len(s.telling)*width:]
	k := slices.Index(last, slices.Min(last))
	j.covering = append(j.covering[:0], make([]source.Span, len(s.telling))...)
	l := likeness{distance: last[k] / s.weight, covered: j.covering}
	for i := len(s.telling) - 1; i >= 0 && k > 0; {
		a, above, row := s.telling[i], j.table[i*width:], j.table[(i+1)*width:]
		value, known, wide := a.expects(valueOf)
		place := w.Places[k-1]
		switch {
		case !wide && row[k] == above[k-1]+a.cost(j.out.Folded[place.Start:place.End], value, known):
			l.covered[i], l.place = place, span(place.Start, max(place.End, l.place.End))
			i, k = i-1, k-1
		case wide && row[k] == above[k] || !wide && row[k] == above[k]+a.weight:
			i--
		default:
			k--
		}
	}
	if l.place.End == 0 {
		l.distance, l.place = 1, span(w.Places[0].Start, w.Places[0].Start)
	}
	return l
}

// values returns what each block that test accepts stands for, by the last comparison.
func (j *job) values(c *check, l likeness, test func(*atom) bool, yield func(*definition, source.Span)) {
	for i, a := range c.shape.telling {
		word := l.covered[i]
		if a.def == nil || !test(a) || a.hasTail || !strings.HasPrefix(j.out.Folded[word.Start:word.End], a.text) {
			continue
		}
		word.Start += len(a.text)
		if lex.IsWord(j.out.Text[min(word.Start, word.End):word.End]) {
			yield(a.def, word)
		}
	}
}
