package repair

import (
	"slices"
	"strings"

	"github.com/relit-project/relit/filecheck/repair/internal/lex"
)

// judgeNames returns a doubt if the pattern loses a word that says what it is about, or "".
func (r *rewriting) judgeNames() string {
	for _, s := range r.steps {
		word := r.out.At(s.place)
		isRespelled := lex.IsRespelled(s.text, word)
		switch {
		case s.text == "=" && s.isLeftOut() && r.losesResult():
			return "would no longer look for a definition"
		case s.isOpcode && s.kept && r.startsInWord(s) && r.isInOutput(s.raw):
			return "would match only the end of a longer word than " + s.raw
		case !s.isWord() || s.kept || s.isBlock():
		case r.isSubject(s):
			if !r.isRenamed(s.raw, word) {
				return "would no longer look for " + s.raw
			}
		case s.isOpcode && (s.isLeftOut() || (r.isInUse(s.raw) || r.leavesHome() || r.isRebuilt()) && !isRespelled) && !r.keepsItsUses() && !r.isNamed():
			return "would no longer look for " + s.raw
		case s.text[0] == '%' && !s.isLeftOut() && !lex.IsNumber(s.text[1:]) && !isRespelled && r.isInOutput(s.raw):
			return "would be about " + word + ", though " + s.raw + " is still there"
		}
	}
	return ""
}

// losesResult reports whether the pattern starts with a value, and its line defines none.
func (r *rewriting) losesResult() bool {
	return r.steps[0].isBlock() && !r.steps[0].wide && !strings.Contains(r.out.Line(r.check.line), "=")
}

func (r *rewriting) startsInWord(s step) bool {
	return s.place.Start == r.cover.Start && s.place.Start > 0 && lex.IsWordByte(r.out.Text[s.place.Start-1])
}

// isSubject reports whether a word says what the pattern is about: it is a symbol, a
// name from the test's code, or all that the pattern has.
func (r *rewriting) isSubject(s step) bool {
	// One word may give way to another on the only line there is, if that has no more to say.
	line := r.out.At(r.out.Content(r.check.line))
	isInItsPlace := r.isOnlyLine() && !strings.ContainsAny(line, lex.Blanks)
	if s.isAlone && !lex.IsNumber(s.text) && !isInItsPlace {
		return true
	}
	return s.isSymbol || s.isQuoted && r.page.code().Mentions(s.raw) > 0 || len(r.page.code().Definitions(s.raw, nil)) > 0
}

// retargets reports whether a step on the first line of a function gives up the name of another.
func (r *rewriting) retargets(s step) bool {
	f := r.out.Owners[r.check.line]
	switch {
	case s.kept || s.isBlock() || !lex.IsWord(s.text):
		return false
	case s.isLeftOut():
		return s.text[0] == '@'
	}
	stem, _, _ := strings.Cut(lex.Bare(s.raw), ".")
	isDerived := stem != lex.Bare(s.raw) && r.page.code().Mentions(stem) > 0 && r.page.code().Mentions(f.Name) == 0
	return s.place.Start < f.NameAt.End && f.NameAt.Start < s.place.End && (isDerived || !r.isRenamed(s.raw, r.out.At(s.place)))
}

// leavesHome reports whether a check for a symbol has followed it out of its function, as from a call to a declaration.
func (r *rewriting) leavesHome() bool {
	home := r.home()
	return home != nil && r.out.Owners[r.check.line] != home && slices.ContainsFunc(r.steps, func(s step) bool { return s.isSymbol })
}

// isNamed reports whether only the opcode changes, and the pattern has a name that no other line of the function has.
func (r *rewriting) isNamed() bool {
	f := r.out.Owners[r.check.line]
	if f == nil || f.First == r.check.line || r.isRebuilt() || slices.ContainsFunc(r.steps, func(s step) bool { return !s.kept && !s.isOpcode }) {
		return false
	}
	function := r.out.Text[r.out.Start(f.First):r.out.Start(max(f.Body, f.End))]
	return slices.ContainsFunc(r.steps, func(s step) bool { return s.kept && s.isName() && lex.CountWord(function, s.raw) == 1 })
}

// isInUse reports whether a word still means something: the test's own code or the output has it.
func (r *rewriting) isInUse(word string) bool {
	return r.page.code().Mentions(word) > 0 || r.isInOutput(word)
}

func (r *rewriting) isInOutput(word string) bool { return lex.IndexWord(r.out.Text, word) >= 0 }

// isRenamed reports whether a symbol is the same thing under a new name. The old
// name must be gone everywhere, and the new one be in the test's code or much like it.
func (r *rewriting) isRenamed(old, new string) bool {
	if new == "" || r.isInUse(old) {
		return false
	}
	oldParts, newParts := strings.Split(old, "."), strings.Split(new, ".")
	differing := 0
	for i := 0; i < len(oldParts) && len(oldParts) == len(newParts); i++ {
		if oldParts[i] != newParts[i] {
			differing++
		}
	}
	// No one renames what the compiler or its runtime provides. A call of that has gone, and another is left.
	isTheAuthors := !strings.HasPrefix(lex.Bare(old), "_") && len(oldParts) == 1
	return isTheAuthors && r.page.code().Mentions(new) > 0 || lex.IsRespelled(lex.Bare(old), lex.Bare(new)) || len(oldParts) > 2 && differing == 1
}
