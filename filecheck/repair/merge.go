package repair

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/relit-project/relit/filecheck/internal/syntax"
	"github.com/relit-project/relit/internal/linediff"
)

// A runSet is a set of runs, by their indices in rising order.
type runSet []int

func (s runSet) has(run int) bool { return slices.Contains(s, run) }

func (s runSet) without(other runSet) runSet { return slices.DeleteFunc(slices.Clone(s), other.has) }

func (s runSet) within(other runSet) bool { return len(s.without(other)) == 0 }

// A merger joins the scripts of all runs into one revision. Runs that want the
// same text share a prefix, and those that do not are given prefixes of their own.
type merger struct {
	revision
	jobs []*job
	// rewritten holds the blocks that have been dealt with as a whole.
	rewritten map[*block]bool
}

// A party is the runs that want the same directives in one place.
type party struct {
	runs    runSet
	entries []entry
}

// enlist adds a run to the party that wants its entries.
func enlist(parties []party, run int, entries []entry) []party {
	for i, p := range parties {
		if slices.EqualFunc(p.entries, entries, func(a, b entry) bool { return a.wording == b.wording }) {
			parties[i].runs = append(p.runs, run)
			return parties
		}
	}
	return append(parties, party{runSet{run}, entries})
}

// cover returns a few prefixes that give each of some runs just one, and no other run any. It returns nil if it finds none.
func (p *page) cover(runs runSet, preferred string) []string {
	if slices.Equal(p.users[preferred], runs) {
		return []string{preferred}
	}
	for start := range p.prefixes {
		var prefixes []string
		rest := runs
		for _, prefix := range p.prefixes[start:] {
			if p.users[prefix].within(rest) {
				prefixes = append(prefixes, prefix)
				rest = rest.without(p.users[prefix])
			}
		}
		if len(rest) == 0 {
			return prefixes
		}
	}
	return nil
}

func merge(p *page, jobs []*job) (*revision, *Error) {
	m := &merger{revision: revision{page: p, changes: map[int]*change{}, added: map[string]bool{}}, jobs: jobs, rewritten: map[*block]bool{}}
	for _, blocks := range blocksByFunction(jobs) {
		m.mergeFunction(blocks)
	}
	if err := m.mergeChanges(); err != nil {
		return nil, err
	}
	if err := m.mergeAdditions(); err != nil {
		return nil, err
	}
	m.keepPrefixesInUse()
	m.closeUp()
	return &m.revision, nil
}

func (c *check) hasChanged() bool { return c.removed || c.now != wordingOf(c.Directive) }

// mergeChanges edits the directives that are there.
func (m *merger) mergeChanges() *Error {
	wishes := map[int][]*check{}
	for i, j := range m.jobs {
		for _, c := range j.checks {
			if !c.hasChanged() || m.rewritten[c.block] {
				continue
			}
			if wishes[int(c.Line)] == nil {
				wishes[int(c.Line)] = make([]*check, len(m.jobs))
			}
			wishes[int(c.Line)][i] = c
			m.blame(int(c.Line), i, c.outputLines(), c.doubt)
		}
	}
	for _, line := range slices.Sorted(maps.Keys(wishes)) {
		if err := m.mergeChange(line, wishes[line]); err != nil {
			return err
		}
	}
	return nil
}

// mergeChange edits the directive on a line, given the check of each run that changes it. If its runs disagree, it is split.
func (m *merger) mergeChange(line int, checks []*check) *Error {
	changer := slices.IndexFunc(checks, func(c *check) bool { return c != nil })
	c := checks[changer]
	var parties []party
	for _, i := range m.users[c.Prefix()] {
		var entries []entry
		switch own := checks[i]; {
		case own == nil:
			entries = []entry{{wording: wordingOf(c.Directive), model: c, line: max(0, c.line)}}
		case !own.removed:
			entries = []entry{{wording: own.now, model: own, line: own.line}}
		}
		parties = enlist(parties, i, entries)
	}
	if len(parties) == 1 && !c.removed {
		m.rewrite(m.jobs[changer], c)
		return nil
	}
	m.remove(changer, c)
	for _, p := range parties {
		if len(p.entries) > 0 && !m.addFor(p, line) {
			return m.conflict(parties[0].runs[0], parties[1].runs[0], line, c.Prefix())
		}
	}
	return nil
}

// addFor adds a party's entries after a line, and reports whether there are prefixes for just its runs.
func (m *merger) addFor(p party, line int) bool {
	prefixes := m.cover(p.runs, p.entries[0].prefix)
	for _, prefix := range prefixes {
		for _, n := range p.entries {
			if n.isFixed && len(prefixes) == 1 && slices.Equal(m.users[n.prefix], p.runs) {
				m.add(line, m.jobs[p.runs[0]], n.prefix, n)
			} else {
				m.add(line, m.jobs[p.runs[0]], prefix, n)
			}
		}
	}
	return prefixes != nil
}

// mergeAdditions adds the new directives.
func (m *merger) mergeAdditions() *Error {
	wishes := map[int][][]entry{}
	for i, j := range m.jobs {
		isDone := make([]bool, len(j.script))
		for _, b := range j.blocks {
			for n := b.firstEntry; m.rewritten[b] && n < b.endEntry; n++ {
				isDone[n] = true
			}
		}
		for n, e := range j.script {
			if e.check != nil || isDone[n] {
				continue
			}
			if wishes[e.after] == nil {
				wishes[e.after] = make([][]entry, len(m.jobs))
			}
			wishes[e.after][i] = append(wishes[e.after][i], e)
			m.blame(e.after, i, Lines{e.line, e.line + 1}, e.doubt)
		}
	}
	for _, line := range slices.Sorted(maps.Keys(wishes)) {
		for _, p := range m.share(wishes[line]) {
			if prefix := p.entries[0].prefix; !m.addFor(p, line) {
				return m.conflict(p.runs[0], append(m.users[prefix].without(p.runs), p.runs...)[0], line, prefix)
			}
		}
	}
	return nil
}

// share returns in order the parts of what each run wants to add in one place. The
// directives that they all want are parts of their own, if one prefix serves them all.
func (m *merger) share(lists [][]entry) (parts []party) {
	var runs runSet
	var common []string
	keys := make([][]string, len(lists))
	for i, list := range lists {
		if len(list) == 0 {
			continue
		}
		for _, n := range list {
			keys[i] = append(keys[i], n.suffix()+":"+n.pattern)
		}
		if runs == nil {
			common = slices.Clone(keys[i])
		}
		runs = append(runs, i)
		for _, e := range slices.Backward(linediff.Edits(common, keys[i])) {
			common = slices.Delete(common, e.OldStart, e.OldEnd)
		}
	}
	if len(runs) < 2 || len(m.cover(runs, "")) != 1 {
		common = nil
	}
	cut := func(length func(run int) int) {
		var parties []party
		for _, i := range runs {
			if n := length(i); n > 0 {
				parties = enlist(parties, i, lists[i][:n])
				lists[i], keys[i] = lists[i][n:], keys[i][n:]
			}
		}
		parts = append(parts, parties...)
	}
	for _, key := range common {
		cut(func(i int) int { return slices.Index(keys[i], key) })
		cut(func(int) int { return 1 })
	}
	cut(func(i int) int { return len(keys[i]) })
	return parts
}

func (m *merger) conflict(a, b, line int, prefix string) *Error {
	where := "in this file"
	if prefix != "" {
		where = "under the prefix " + prefix
	}
	a, b = min(a, b), max(a, b)
	return &Error{Line: line, Runs: []int{a, b}, Reason: m.Runs[a].Name + " and " + m.Runs[b].Name + " want different text " + where}
}

// keepPrefixesInUse gives a directive that asks for nothing to each prefix that would
// have none, since FileCheck takes that for an error. It takes away those that are needless.
func (m *merger) keepPrefixesInUse() {
	inUse := maps.Clone(m.added)
	for _, j := range m.jobs {
		for _, c := range j.checks {
			if change := m.changes[int(c.Line)]; change == nil || !change.isRemoved {
				inUse[c.Prefix()] = true
			}
		}
	}
	for _, j := range m.jobs {
		for _, d := range j.placeholders {
			if m.added[d.Prefix()] {
				m.remove(j.index, &check{Directive: d})
			}
			inUse[d.Prefix()] = true
		}
	}
	for _, j := range m.jobs {
		isEmpty := !slices.ContainsFunc(j.prefixes, func(prefix string) bool { return inUse[prefix] })
		for _, prefix := range j.prefixes {
			if !inUse[prefix] && !isEmpty && !j.file.Options.AllowUnusedPrefixes {
				m.note(m.end(), j.index, "These prefixes have no checks of their own for now, but FileCheck wants a directive for each.")
				m.add(m.end(), j, prefix, entry{wording: wording{kind: syntax.Plain, count: 1, pattern: anything}, line: j.out.Count() - 1})
				inUse[prefix] = true
			}
		}
	}
}

// note adds a comment, unless the file has it.
func (m *merger) note(after, run int, text string) {
	line := cmp.Or(m.usualLeader(), "COM: ") + text
	if c := m.changes[after]; !strings.Contains(string(m.Text), text) && (c == nil || !slices.Contains(c.added, line)) {
		m.blame(after, run, Lines{}, "")
		m.changes[after].added = append(m.changes[after].added, line)
	}
}
