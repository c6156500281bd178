package repair

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/relit-project/relit/filecheck/internal/regex"
	"github.com/relit-project/relit/filecheck/internal/source"
	"github.com/relit-project/relit/filecheck/internal/syntax"
	"github.com/relit-project/relit/filecheck/repair/internal/lex"
	"github.com/relit-project/relit/filecheck/repair/internal/output"
)

// An editor goes through the checks as FileCheck would, and makes each hold on
// the line that the plan gives it. What it writes goes into the job's script.
type editor struct {
	*job
	section *section
	block   *block
	// pos is the end of the last match, which is on line. labelEnd is that of the last label.
	pos, line, labelEnd int
	// previous is the last check that kept its order, and gone holds those since that did not.
	previous *check
	gone     []*check
	// entered is the last function whose first line has a check.
	entered *output.Function
	// arrivals holds the checks that have moved, by their new lines.
	arrivals map[int][]*check
	// origins holds the lines that need a check for the sake of a later one, and that one.
	origins map[int]*check

	// untied holds the checks in which nothing has changed but that values are spelled out.
	untied []*check
	// shortcuts holds those that follow each label, by its count.
	shortcuts map[int][]shortcut

	// current holds the definition that each variable has its value from, by id.
	current []*definition
	// holders and planned find a variable by how its value is mentioned: one that
	// has captured it, and one of this section that is yet to.
	holders map[string]holder
	planned map[string]*definition
	// scope counts the labels passed. A new variable may not have a name that is taken in it, or reserved.
	scope           int
	taken, reserved map[string]bool
	counters        map[string]int

	// These remember what is slow to work out.
	mentionsOf int
	mentions   []output.Mention
	labelled   *output.Function
	labels     map[string]bool
	types      map[string]bool
	isChecked  map[*output.Function]bool
	ownName    *regexp.Regexp
	habits     map[habitKey]*habit
}

// An entry is a directive of the repaired file.
type entry struct {
	wording
	// check is nil for a new directive, which goes after the line of the file called after.
	check *check
	after int
	// prefix is the one that a new directive takes if it can, or must take if isFixed is set.
	prefix  string
	isFixed bool
	// model is a directive to lay a new one out like, or nil.
	model *check
	line  int
	doubt string
}

func (j *job) newEditor() *editor {
	e := &editor{
		job: j, line: -1, mentionsOf: -1, current: make([]*definition, len(j.file.Variables)),
		arrivals: map[int][]*check{}, origins: map[int]*check{}, shortcuts: map[int][]shortcut{},
		holders: map[string]holder{}, planned: map[string]*definition{}, habits: map[habitKey]*habit{},
		taken: map[string]bool{}, reserved: map[string]bool{}, counters: map[string]int{},
	}
	for _, def := range j.predefined {
		e.current[def.id] = def
		e.reserved[def.name] = true
		e.holders[def.value] = holder{definition: def}
	}
	for _, c := range j.checks {
		for _, r := range c.defines {
			if r.def.shared || r.def.numeric {
				e.reserved[r.def.name] = true
			}
		}
	}
	return e
}

func (e *editor) edit() *Error {
	e.script = make([]entry, 0, len(e.checks)+len(e.checks)/16)
	for _, s := range e.sections {
		if s.label != nil {
			if err := e.placeCheck(s.label); err != nil {
				return err
			}
		}
		e.enter(s)
		for _, row := range rows(s.checks) {
			var err *Error
			switch c := row[0]; {
			case c.Kind == syntax.DAG:
				err = e.placeGroup(row)
			case c.isPlaced() && !c.moved:
				err = e.placeCheck(c)
			default:
				c.removed = true
				e.gone = append(e.gone, c)
			}
			if err != nil {
				return err
			}
		}
	}
	e.bridge(nil, e.out.Count()-1)
	e.leaveBlock()
	e.judgeLosses()
	e.judgeUntied()
	return nil
}

// enter starts on the checks after a label.
func (e *editor) enter(s *section) {
	e.section = s
	clear(e.arrivals)
	e.newScope()
	for _, c := range s.checks {
		// Where every line gets a check, one that has moved is simply written anew.
		if c.moved && c.block != nil && c.block.isDense {
			c.moved, c.exact, c.line = false, false, -1
		}
		if c.moved {
			e.arrivals[c.line] = append(e.arrivals[c.line], c)
		}
		for _, r := range c.defines {
			e.taken[r.def.name] = true
			e.expect(r.def)
		}
	}
	e.findOrigins(s)
}

// expect notes the value that a variable of this section is for, in case a new line mentions that first.
func (e *editor) expect(def *definition) {
	key := def.lead + def.value
	if !def.by.exact {
		namesake := e.namesake(e.section, def)
		switch {
		case namesake != "" && !def.isNamedAfter(key):
			key = namesake
		case !def.known && def.wanted != "" && e.suits(def, def.lead+def.wanted) && e.planned[def.lead+def.wanted] == nil:
			key = def.lead + def.wanted
		case !def.known:
			return
		}
	}
	e.planned[key] = def
}

// suits reports whether a variable's name would not mislead as that of a value. A script names each after its value.
func (e *editor) suits(def *definition, word string) bool {
	return !e.page.isGenerated || def.isNamedAfter(word) || lex.VariableName(word) == ""
}

func (e *editor) newScope() {
	e.scope++
	e.planned, e.taken, e.counters = map[string]*definition{}, map[string]bool{}, map[string]int{}
}

func (e *editor) isDense() bool { return e.block != nil && e.block.isDense }

// isThorough reports whether new checks are to cover whole lines and capture every value.
func (e *editor) isThorough() bool { return e.isDense() && e.out.Form.Name != "" }

// content returns the part of a line that a new check spells.
func (e *editor) content(line int) source.Span {
	switch o := &e.file.Options; {
	case o.MatchFullLines && o.StrictWhitespace:
		return e.out.Whole(line)
	case o.MatchFullLines:
		return e.out.Trimmed(e.out.Whole(line))
	}
	return e.out.Content(line)
}

// lineStart returns a regex that matches the indentation of a line.
func (e *editor) lineStart() *regex.Fragment {
	if e.out.Strict {
		return e.regex("^[[:blank:]]*")
	}
	return e.regex("^ *")
}

// lineEnd returns a regex that matches the end of a line from an offset, after which it has only blanks.
func (e *editor) lineEnd(line, from int) *regex.Fragment {
	if from >= e.out.End(line) {
		return e.regex("$")
	}
	return e.regex(strings.TrimPrefix(e.lineStart().Text, "^") + "$")
}

// searchStart returns where FileCheck will start to search for c.
func (e *editor) searchStart(c *check) int {
	if c.Kind == syntax.Label {
		return e.labelEnd
	}
	return e.pos
}

// needsItsLine reports whether anything depends on which of several lines c matches.
func (e *editor) needsItsLine(c *check) bool {
	next := e.following(c)
	return c.isChained() || c.Kind == syntax.Label || c.Kind == syntax.DAG || e.isDense() || next != nil && next.isChained() ||
		slices.ContainsFunc(c.defines, func(r reference) bool { return r.def.uses > 0 })
}

// placeCheck makes c hold on its line, after whatever belongs before it.
func (e *editor) placeCheck(c *check) *Error {
	isTight := e.bridge(c, c.line)
	if c.block != e.block {
		e.leaveBlock()
		e.block = c.block
		if e.block != nil {
			e.block.firstEntry = len(e.script)
		}
	}
	if c.isChained() {
		c.now.kind = e.kindAt(c, isTight)
		if c.now.kind == syntax.Plain && c.index > 0 && e.checks[c.index-1].moved {
			c.suspect("would no longer be chained to the directive before it, which has moved")
		}
	}
	if err := e.word(c, e.room(c)); err != nil {
		return err
	}
	if c.Kind == syntax.Label {
		e.labelEnd = e.pos
	}
	if e.out.StartsFunction(c.line) {
		e.entered = e.out.Owners[c.line]
	}
	e.previous = c
	e.script = append(e.script, entry{wording: c.now, check: c, line: c.line})
	return nil
}

// kindAt returns the kind that a chained directive has on its line.
func (e *editor) kindAt(c *check, isTight bool) syntax.Kind {
	switch {
	case e.line < 0 || !isTight && c.line > e.line+1:
		return syntax.Plain
	case c.line == e.line:
		return syntax.Same
	case c.Kind == syntax.Same:
		return syntax.Next
	}
	return c.Kind
}

// room returns the stretch that c may take without getting in the way of the next check.
func (e *editor) room(c *check) source.Span {
	within := e.stretch(c, c.line, span(e.pos, len(e.out.Text)))
	if c.Count > 1 {
		return within
	}
	for _, next := range e.checks[c.index+1 : min(len(e.checks), c.index+8)] {
		if next.line == c.line && next.Kind != syntax.DAG && next.place.Start > within.Start {
			within.End = min(within.End, max(next.place.Start, c.place.End))
			break
		}
	}
	return within
}

// word leaves c as it is if it holds on its line, and else rewrites it.
func (e *editor) word(c *check, within source.Span) *Error {
	defer e.release(c)
	if c.Kind == syntax.Empty {
		if c.now.kind != syntax.Empty {
			c.now.pattern = "{{^$}}"
		}
		e.pos, e.line = e.out.Start(c.line), c.line
		return nil
	}
	if e.holds(c) {
		return nil
	}
	r, ok := e.rewrite(c, within)
	if !ok {
		return refuse(c.Directive, "no repair was found: %s cannot be made to match line %d of the output", describe(c.Directive), c.line+1)
	}
	if r.place.Start < within.Start && e.needsItsLine(c) {
		e.guide(c, func(from int) bool {
			t, found := e.tryFrom(r.draft, span(from, within.End), c.line)
			return found && t.place.Start >= within.Start
		})
		r.trial, _ = e.tryFrom(r.draft, within, c.line)
	}
	e.adopt(r)
	e.pos = r.place.End
	for c.now.count = 1; c.now.count < c.Count; c.now.count++ {
		t, found := e.tryFrom(r.draft, span(e.pos, max(e.pos, e.section.within.End)), e.out.Count()-1)
		if !found || t.place.Start > c.place.End {
			break
		}
		e.pos = t.place.End
	}
	e.finish(c, span(r.place.Start, e.pos))
	return nil
}

// adopt makes a rewriting the text of its check.
func (e *editor) adopt(r *rewriting) {
	c := r.check
	pattern, literal := e.render(r.draft, c.now.literal, c.Pattern())
	if pattern != e.page.pattern(c.Directive, e.out.Strict) {
		c.now.pattern, c.now.literal = pattern, literal
		c.suspect(r.judge())
		r.noteShortcuts()
		if r.onlyUnties() {
			e.untied = append(e.untied, c)
		}
		e.written = append(e.written, writing{c.line, r.witness, c.index})
	}
	for _, use := range c.uses {
		if !use.def.isBound {
			use.def.isOvertaken = true
		}
	}
	e.accept(r.trial)
}

func (e *editor) accept(t trial) {
	n := 0
	for _, p := range t.parts {
		if p.def != nil && p.regex != nil {
			key := p.key
			if e.out.At(t.captures[n]) != p.value {
				key = ""
			}
			e.bind(p.def, t.captures[n], key)
			n++
		}
	}
}

// release notes that c's uses are behind us.
func (e *editor) release(c *check) {
	for _, r := range c.uses {
		r.def.uses--
	}
}

// holds accepts c as it is, if FileCheck will find it where it is meant to be.
func (e *editor) holds(c *check) bool {
	within := span(e.searchStart(c), e.out.End(e.out.LineOf(max(c.place.End, e.out.Start(min(c.line+c.reach, e.out.Count()-1))))))
	if c.Kind != syntax.Label {
		within.End = min(within.End, e.section.within.End)
	}
	place, found := e.find(c, within, e.live)
	if isEarly := found && place.Start < e.out.Start(c.line); isEarly && e.needsItsLine(c) {
		holdsAfter := func(from int) bool {
			place, found = e.find(c, span(from, within.End), e.live)
			return found && place.Start >= e.out.Start(c.line)
		}
		found = !c.isChained() && c.Kind != syntax.Label && holdsAfter(e.out.Start(c.line)) && e.guide(c, holdsAfter) && holdsAfter(e.pos)
	}
	if !found {
		return false
	}
	c.now.count = e.repeat(c, &place, within.End, e.live)
	values := e.captured(c)
	if !c.exact && e.overreaches(c, values) {
		return false
	}
	for i, r := range c.defines {
		isLive := e.current[r.def.id] == r.def
		if isLive && (c.moved || !c.exact) || e.hasBecomeUse(r.def, r.def.lead+e.out.At(values[i]), c.line) {
			return false
		}
	}
	for i, r := range c.defines {
		e.bind(r.def, values[i], "")
	}
	e.finish(c, place)
	return true
}

// hasBecomeUse reports whether a definition now comes after one of its uses, which has captured the value instead.
func (e *editor) hasBecomeUse(def *definition, key string, line int) bool {
	return def.isOvertaken && (e.current[def.id] == def || e.holderOf(key, line, lex.SigilOf(key) != '%') != nil)
}

func (e *editor) finish(c *check, place source.Span) {
	if c.now.count < c.Count {
		c.suspect("would ask for only " + strconv.Itoa(int(c.now.count)) + " matches")
	}
	if place.Start < e.out.Start(c.line) {
		c.line = e.out.LineOf(place.Start)
	}
	c.place, e.pos, e.line = place, place.End, c.line
	if place.End > e.out.End(c.line) {
		e.line = e.out.LineOf(place.End)
	}
}

// guide adds a directive that takes the search past the earlier matches of c.
func (e *editor) guide(c *check, holdsAfter func(from int) bool) bool {
	for n := c.line - 1; n > e.line && holdsAfter(e.out.End(n)); n-- {
		// A function that is about to get a block needs no guide.
		if f := e.out.Owners[n]; f != nil && e.isComplete && e.lacksChecks(f) && e.deservesChecks(f) {
			e.pos, e.line = e.out.End(n), n
			return true
		}
		if !e.out.IsBlank(n) && e.add(n, c) {
			e.script[len(e.script)-1].doubt = describe(c.Directive) + " now matches an earlier line too, and needs a new directive to get past it"
			return true
		}
	}
	return false
}
