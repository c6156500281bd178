package repair

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/relit-project/relit/filecheck/internal/regex"
	"github.com/relit-project/relit/filecheck/internal/source"
	"github.com/relit-project/relit/filecheck/repair/internal/form"
	"github.com/relit-project/relit/filecheck/repair/internal/lex"
	"github.com/relit-project/relit/filecheck/repair/internal/output"
)

// A holder is the variable that has captured a value, and where.
type holder struct {
	*definition
	function *output.Function
	scope    int
	// region is the one that the value belongs to, or nil.
	region *output.Region
}

// live is the valuer for the checks that the editor has passed. A definition
// that was deleted has no value, even if an earlier one left its name with one.
func (e *editor) live(def *definition) (string, bool) {
	return def.value, def.id < 0 || e.current[def.id] == def
}

// bind notes that a variable has captured the text at a place.
func (e *editor) bind(def *definition, place source.Span, key string) {
	def.value, def.known, def.isBound = e.out.At(place), true, true
	if def.id >= 0 {
		e.current[def.id] = def
	}
	e.taken[def.name] = true
	line := e.out.LineOf(place.Start)
	before := e.out.Text[e.out.Start(line):place.Start]
	lead := lex.LeadOf(before)
	if lex.SigilOf(def.value) != 0 {
		lead = ""
	}
	if key == "" {
		key = lead + def.value
	}
	// A line that opens a region names its results, and then that region's arguments.
	region := e.out.Regions[line]
	if isResult := !strings.Contains(before, "=") && lex.IsBlank(strings.SplitN(before, "%", 2)[0]); !isResult {
		region = cmp.Or(e.out.Opened[line], region)
	}
	e.holders[key] = holder{def, e.out.Owners[line], e.scope, region}
}

// holderOf returns the variable that stands for a value on a line, or nil.
func (e *editor) holderOf(key string, line int, global bool) *definition {
	h, ok := e.holders[key]
	if !ok {
		return nil
	}
	_, isLive := e.live(h.definition)
	inScope, atHome := h.scope == e.scope, h.function == e.out.Owners[line]
	switch {
	case !isLive || !strings.HasSuffix(key, h.value) || !global && h.region != nil && h.region.End > 0 && h.region.End <= line:
		return nil
	case e.file.Options.EnableVarScope && !inScope && h.name[0] != '$':
		return nil
	case global && (inScope || h.shared), atHome && (inScope || h.function != nil), h.by == nil && h.id >= 0:
		return h.definition
	}
	return nil
}

// spell adds a pattern for part of a line to a draft.
func (e *editor) spell(d *draft, line int, within source.Span) {
	if e.mentionsOf != line {
		e.mentionsOf, e.mentions = line, e.out.Mentions(line)
	}
	text, mentions, changing := e.out.Text[:within.End], e.mentions, e.changing(line)
	var own source.Span
	var ownLine int
	if !d.isLabel && len(e.checks) == 0 {
		own, ownLine = e.ownPlace(line)
	}
	for at := within.Start; at < within.End; {
		for len(mentions) > 0 && mentions[0].Whole.Start < at {
			mentions = mentions[1:]
		}
		end := lex.TokenEnd(text, at)
		n := slices.IndexFunc(changing, func(s source.Span) bool { return s.Start < end && at < s.End })
		switch {
		case n >= 0:
			d.plain(text[at:max(at, changing[n].Start)])
			if !d.endsInAnything() {
				d.wildcard(e.regex(".*"))
			}
			end = min(changing[n].End, within.End)
		case ownLine > 0 && own == span(at, end):
			d.parts = append(d.parts, part{text: lineMark(ownLine), isBlock: true, value: e.out.At(own)})
		case len(mentions) > 0 && mentions[0].Whole.Start < end && mentions[0].Whole.End <= within.End:
			m := mentions[0]
			end = m.Whole.End
			if !e.recall(d, line, span(at, end)) || m.Whole.Start == at {
				d.plain(text[at:m.Whole.Start])
				e.mention(d, line, m)
			}
		case !e.recall(d, line, span(at, end)):
			d.plain(text[at:end])
		}
		at = end
	}
}

var version = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(?:clang|LLVM|flang|rustc|GCC:?) (?:version )?(\d+\.\d+\.\d[^"]*)`)
})

// changing returns the parts of a line that differ between runs or between machines.
func (e *editor) changing(n int) (list []source.Span) {
	line, start := e.out.Line(n), e.out.Start(n)
	for _, volatile := range e.page.Volatile {
		for at := 0; volatile != ""; {
			i := strings.Index(line[at:], volatile)
			if i < 0 {
				break
			}
			list = append(list, span(start+at+i, start+at+i+len(volatile)))
			at += i + len(volatile)
		}
	}
	if strings.Contains(line, "version ") {
		if at := version().FindStringSubmatchIndex(line); at != nil {
			list = append(list, span(start+strings.LastIndexByte(line[:at[0]], '"')+1, start+at[3]))
		}
	}
	slices.SortFunc(list, func(a, b source.Span) int { return a.Start - b.Start })
	return list
}

// recall spells a word that is no value of the form, such as a register, by the
// variable that holds it. A bare number or a plain word could be equal by chance.
func (e *editor) recall(d *draft, line int, place source.Span) bool {
	word := e.out.At(place)
	isName := lex.IsWord(word) && !lex.IsNumber(word) && (!lex.IsWordByte(word[0]) || strings.ContainsAny(word, "0123456789_"))
	isMention := slices.ContainsFunc(e.mentions, func(m output.Mention) bool { return m.Whole.Start == place.Start })
	if !isName && !strings.HasPrefix(word, "0x") || isMention {
		return false
	}
	return e.refer(d, line, word, place, word[0] == '@' || word[0] == '0') || e.captureRegister(d, place)
}

// captureRegister captures a word such as x9, if the section captures its like and does not spell this one out.
func (e *editor) captureRegister(d *draft, place source.Span) bool {
	word := e.out.At(place)
	parts := numbered().FindStringSubmatch(word)
	if parts == nil || d.isLabel || d.pins || e.isLarge(e.section) {
		return false
	}
	var model *atom
	for _, c := range e.section.checks {
		for i, a := range e.shapeOf(c).atoms {
			if a.raw == word {
				return false
			}
			if a.defines() && a.regex != nil && a.raw+a.regex.Text == parts[1]+form.Digits {
				model = &c.shape.atoms[i]
			}
		}
	}
	if model != nil {
		d.plain(model.raw)
		e.define(d, &definition{name: e.newName(d, "REG", true), id: -1}, model.regex, word, span(place.Start+len(model.raw), place.End))
	}
	return model != nil
}

// refer spells the text at a place by the variable for a key, if there is one or a check is waiting for one.
func (e *editor) refer(d *draft, line int, key string, place source.Span, global bool) bool {
	const maxBackReference = 8 // LLVM's FileCheck refers back to no more than nine groups.
	text := e.out.At(place)
	if d.isLabel {
		return false
	}
	def, value := e.holderOf(key, line, global), ""
	p, before := d.defined(key)
	switch planned := e.planned[key]; {
	case p != nil:
		def, value = p.def, p.value
	case def != nil:
		value = def.value
	case planned != nil && strings.HasPrefix(key, planned.lead):
		value = key[len(planned.lead):]
		return strings.HasSuffix(text, value) && e.takeOver(d, planned, key, span(place.End-len(value), place.End), place)
	}
	if def == nil || !strings.HasSuffix(text, value) {
		return false
	}
	d.plain(strings.TrimSuffix(text, value))
	if before >= maxBackReference {
		d.wildcard(p.regex)
	} else {
		d.use(def, value)
	}
	return true
}

// takeOver defines an existing variable here, since its own definition is gone or comes later.
func (e *editor) takeOver(d *draft, def *definition, key string, value, word source.Span) bool {
	other := e.current[def.id]
	isFree := other == nil || other != def && other.uses == 0
	if !isFree || def.regex == nil || !e.covers(def.regex, e.out.At(value)) || slices.ContainsFunc(d.parts, func(p part) bool {
		return p.def != nil && p.def.id == def.id
	}) {
		return false
	}
	d.plain(e.out.Text[word.Start:value.Start])
	e.define(d, def, def.regex, key, value)
	return true
}

func (e *editor) define(d *draft, def *definition, re *regex.Fragment, key string, place source.Span) {
	if d.narrows {
		re = e.narrowed(re, place)
	}
	text := "[[" + def.name + ":" + re.Text + "]]"
	if def.numeric {
		text = def.by.Text(def.by.defines[slices.IndexFunc(def.by.defines, func(r reference) bool { return r.def == def })].piece)
	}
	d.parts = append(d.parts, part{text: text, isBlock: true, regex: re, value: e.out.At(place), def: def, key: key, place: place})
}

// narrowed returns a regex that ends in .* or .+ changed so that it covers one operand, if it then still covers a place.
func (e *editor) narrowed(re *regex.Fragment, place source.Span) *regex.Fragment {
	stem := re.Text[:max(0, len(re.Text)-2)]
	if end := re.Text[len(stem):]; (end == ".*" || end == ".+") && !strings.HasSuffix(stem, `\`) {
		if narrow := e.regex(stem + form.OneOperand); e.covers(narrow, e.out.At(place)) {
			return narrow
		}
	}
	return re
}

// mention spells a value: by its variable, by a new capture, or as it is if that is the file's habit.
func (e *editor) mention(d *draft, line int, m output.Mention) {
	name, head := e.out.At(m.Name), e.out.Text[m.Whole.Start:m.Name.Start]
	isBlockName := head == ""
	if isBlockName {
		head = m.Kind.Match[:len(lex.LeadOf(m.Kind.Match[:1]))]
	}
	key := head + name
	isBlock := isBlockName || strings.HasSuffix(e.out.Text[:m.Whole.Start], "label ") || e.namesBlock(line, name)
	if e.refer(d, line, key, m.Whole, m.Kind.Global) || isBlock && !lex.IsNumber(name) && e.refer(d, line, name, m.Whole, false) {
		return
	}
	isNumbered := lex.VariableName(name) == ""
	h := e.habitOf(m.Kind, head)
	model := h.model(isBlock)
	isInside := model != nil && model.text == "" && e.covers(model.regex, key)
	re := e.regex(form.PatternOf(m.Kind))
	switch {
	case e.isType(key) || !isNumbered && (d.pins || !h.capturesName(key) || isBlockName && isInside) || isNumbered && !h.capturesNumbers():
		d.plain(e.out.At(m.Whole))
		return
	case d.isLabel || isBlockName && (isInside || e.holderOf(key, line, false) != nil):
		d.plain(e.out.Text[m.Whole.Start:m.Name.Start])
		d.wildcard(re)
		return
	case isInside:
		re, m.Name = model.regex, m.Whole
	case model != nil && model.text != "" && e.covers(model.regex, name):
		re = model.regex
	case !e.covers(re, name):
		re = e.regex(`"[^"]*"`)
	}
	d.plain(e.out.Text[m.Whole.Start:m.Name.Start])
	base := lex.VariableName(name)
	if isNumbered || m.Kind.Global {
		base = m.Kind.Name
		if isBlock && !m.Kind.Global {
			base = "BB"
		}
	}
	e.define(d, &definition{name: e.newName(d, base, isNumbered || m.Kind.Global), id: -1}, re, key, m.Name)
}

// namesBlock reports whether a name labels a block in the function of a line.
func (e *editor) namesBlock(line int, name string) bool {
	f := e.out.Owners[line]
	if f == nil {
		return false
	}
	if e.labelled != f {
		e.labelled, e.labels = f, map[string]bool{}
		for n := f.Body; n < f.End; n++ {
			if label, _, ok := strings.Cut(e.out.Line(n), ":"); ok && !strings.Contains(label, " ") {
				e.labels[label] = true
			}
		}
	}
	return e.labels[name]
}

// isType reports whether a name that looks local is declared outside all functions, as a type is.
func (e *editor) isType(name string) bool {
	if e.types == nil {
		e.types = map[string]bool{}
		for n := range e.out.Count() {
			if first, _, ok := strings.Cut(e.out.Line(n), " = type "); ok && e.out.Owners[n] == nil {
				e.types[first] = true
			}
		}
	}
	return e.types[name]
}

// newName returns a name for a variable that hides none which is in use.
func (e *editor) newName(d *draft, base string, isNumbered bool) string {
	separator := ""
	if lex.IsDigit(base[len(base)-1]) {
		separator = "_"
	}
	for n := e.counters[base]; ; n++ {
		name := base
		if n > 0 || isNumbered {
			name += separator + strconv.Itoa(n)
		}
		if e.taken[name] || e.reserved[name] {
			e.counters[base] = min(e.counters[base]+1, n)
		} else if !slices.ContainsFunc(d.parts, func(p part) bool { return p.def != nil && p.def.name == name }) {
			return name
		}
	}
}
