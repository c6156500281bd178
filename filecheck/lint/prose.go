package lint

import (
	"slices"
	"strings"
)

// among reports whether word is in a list that has a blank on each side of every word.
func among(list, word string) bool { return strings.Contains(list, " "+word+" ") }

// isRemark reports whether a prefix is, or starts with, a word that marks a
// remark or is meant for another tool.
func isRemark(prefix string) bool {
	const remarks = " NOTE NOTES TODO FIXME XXX HACK NB BUG RUN COM REQUIRES UNSUPPORTED XFAIL DEFINE REDEFINE ALLOW SPDX UTC NOLINT "
	first, _, _ := strings.Cut(strings.ReplaceAll(strings.ToUpper(prefix), "_", "-"), "-")
	return among(remarks, first)
}

// isHeading reports whether a word more often heads a comment than a directive.
func isHeading(word string) bool {
	const headings = " WARNING IMPORTANT ATTENTION CAUTION CAVEAT INFO HINT TIP SEE REF ALSO EXAMPLE EXAMPLES USAGE SYNOPSIS DESCRIPTION SUMMARY " +
		"PURPOSE REASON RATIONALE WHY AUTHOR DATE VERSION LICENSE COPYRIGHT SOURCE URL LINK ISSUE TEST TESTS CASE STEP INPUT OUTPUT RESULT " +
		"EXPECTED BEFORE AFTER PRE POST SAFETY INVARIANT OPTIMIZE REVIEW DEPRECATED TBD WIP PS EG IE IDEA QUESTION NEGATIVE POSITIVE OK GOOD BAD " +
		"IR CFG SCEV KEY LEGEND BEGIN END "
	return among(headings, strings.TrimRight(word, digits+"-_"))
}

// isCompilerComment reports whether a word heads a comment that compilers put in their assembly.
func isCompilerComment(word string) bool {
	return among(" DEBUG_VALUE DEBUG_LABEL DBG_VALUE BB LBB LJTI LCPI KILL ", strings.TrimRight(word, digits+"_"))
}

// isPhrase reports whether text is a few plain words, as after the name in a heading.
func isPhrase(text string) bool {
	long := 0
	for word := range strings.FieldsSeq(text) {
		if len(word) > 3 {
			long++
		}
	}
	return long >= 3 && !isCode(text) && !strings.Contains(text, ":")
}

// isTicket reports whether a word is like PR1234.
func isTicket(word string) bool {
	name := strings.TrimRight(word, digits)
	return len(word)-len(name) > 2 && among(" PR D GH BUG ISSUE CVE RFC CWG LWG DR SWDEV RDAR ", strings.TrimRight(name, digits+"-_"))
}

// isDrive reports whether a word and the text after its colon are a path on Windows.
func isDrive(word, text string) bool {
	return len(word) == 1 && (strings.HasPrefix(text, `\`) || strings.HasPrefix(text, "/"))
}

// isInflection reports whether a word is a form of "check" that prose uses.
func isInflection(word string) bool {
	return among(" CHECKS CHECKED CHECKING CHECKER CHECKSUM CHECKLIST ", word)
}

// isCapitals reports whether a word has capital letters, and nothing but digits, hyphens and underscores besides.
func isCapitals(word string) bool {
	return strings.ContainsFunc(word, isUpper) &&
		!strings.ContainsFunc(word, func(c rune) bool { return !isUpper(c) && !strings.ContainsRune(digits+"-_", c) })
}

// isCommand reports whether text is that of a RUN line that has been switched off.
func isCommand(text string) bool {
	return strings.Contains(text, "FileCheck") || slices.Contains(strings.Fields(text), "%s")
}

// isCode reports whether text has marks that output has more often than prose does.
func isCode(text string) bool { return strings.ContainsAny(text, "%@$=[]{}<>_#"+digits) }

// isProse reports whether text reads as an English sentence, and not as a compiler's message.
func isProse(text string) bool {
	const glue = " a an the this that these those is are was be been we it its they should must can cannot will would does do don't doesn't " +
		"has have of to for if when with without because but only also not no in on by from and or here there all "
	words := strings.Fields(strings.ToLower(text))
	plain, glued := 0, 0
	for _, word := range words {
		if among(" error: warning: remark: note: ", word) {
			return false
		}
		word = strings.Trim(word, `.,;!?()"'`)
		if !strings.ContainsFunc(word, func(c rune) bool { return (c < 'a' || c > 'z') && c != '\'' && c != '-' }) {
			plain++
		}
		if among(glue, word) {
			glued++
		}
	}
	return len(words) >= 3 && 5*plain >= 3*len(words) && (glued > 0 || len(words) > 4 && plain == len(words))
}

// isSentence reports whether text is prose that starts with a capital or ends in a full stop.
func isSentence(text string) bool {
	text = strings.TrimSpace(text)
	return isProse(text) && (isUpper(rune(text[0])) || strings.HasSuffix(text, "."))
}

// isPlainProse reports whether text is prose that names and quotes nothing.
func isPlainProse(text string) bool {
	return isProse(text) && !isCode(text) && !strings.ContainsAny(text, `:"'/`)
}

// isDescription reports whether a word and the text after its colon are a topic and a
// few words on it. A tool's message in plain prose nearly always says that something is amiss.
func isDescription(word, text string) bool {
	const complaints = " no not never cannot must unable invalid unknown unsupported unused ignored missing expected expects requires failed error "
	isComplaint := func(word string) bool { return among(complaints, strings.Trim(word, ".,;!")) }
	return !strings.ContainsAny(word, "-_") && isPlainProse(text) && !slices.ContainsFunc(strings.Fields(strings.ToLower(text)), isComplaint)
}

// isAboutDirectives reports whether the text after a prefix goes on to speak of it.
func isAboutDirectives(text string) bool {
	first, _, _ := strings.Cut(strings.ToLower(text), " ")
	return among(" line lines directive directives prefix prefixes pattern patterns statement statements is are was and below above here that ",
		strings.TrimRight(first, ".,"))
}
