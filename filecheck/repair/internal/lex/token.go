// Package lex cuts patterns and output into the words and marks that an edit keeps whole.
package lex

import (
	"strings"

	"github.com/relit-project/relit/internal/editdistance"
)

// IsDigit reports whether c is a decimal digit.
func IsDigit(c byte) bool { return c-'0' < 10 }

// IsWordByte reports whether c can be part of a name.
func IsWordByte(c byte) bool { return IsDigit(c) || isLetter(c) || c == '_' || c >= 0x80 }

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }

// IsSpace reports whether c is a blank or a newline.
func IsSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\n' }

func isSigil(c byte) bool {
	return c == '%' || c == '@' || c == '!' || c == '#' || c == '$' || c == '^'
}

// IsWord reports whether a token is a name or a number, not blanks or a mark.
func IsWord(token string) bool { return token != "" && IsWordByte(token[len(token)-1]) }

// IsNumber reports whether a word starts as a number does.
func IsNumber(text string) bool {
	text = strings.TrimPrefix(text, "-")
	return text != "" && IsDigit(text[0])
}

// SigilOf returns the mark that a name such as "%x" starts with, or 0.
func SigilOf(token string) byte {
	if token != "" && isSigil(token[0]) {
		return token[0]
	}
	return 0
}

// TokenEnd returns the end of the token at an offset: a run of blanks, a mark, or
// a whole word with its sigil, sign and dots, such as "%x.1", "%a-b", ".Ltmp0" or "-12".
func TokenEnd(text string, at int) int {
	end := at + 1
	if IsSpace(text[at]) {
		for end < len(text) && IsSpace(text[end]) {
			end++
		}
		return end
	}
	isSign := text[at] == '-' && end < len(text) && IsDigit(text[end]) && (at == 0 || !IsWordByte(text[at-1]))
	if !IsWordByte(text[at]) && !isSigil(text[at]) && text[at] != '.' && !isSign {
		return end
	}
	for next := end; next < len(text); next++ {
		switch c := text[next]; {
		case IsWordByte(c):
			end = next + 1
		case c != '.' && (c != '-' || text[at] != '%' || next+1 == len(text) || !isLetter(text[next+1])):
			return end
		}
	}
	return end
}

// IndexWord returns the offset of the first place where a text has a whole word, or -1.
func IndexWord(text, word string) int {
	for at := 0; word != ""; at += len(word) {
		i := strings.Index(text[at:], word)
		if i < 0 {
			break
		}
		at += i
		if TokenEnd(text, at) <= at+len(word) && (at == 0 || !IsWordByte(text[at-1])) {
			return at
		}
	}
	return -1
}

// CountWord returns how often a text has a whole word.
func CountWord(text, word string) (count int) {
	for at := IndexWord(text, word); at >= 0; at = IndexWord(text, word) {
		count, text = count+1, text[at+len(word):]
	}
	return count
}

// LeadOf returns the start of a word that text ends with, such as "%" or ".Ltmp".
func LeadOf(text string) string {
	start := len(text)
	for start > 0 && (IsWordByte(text[start-1]) || text[start-1] == '.') {
		start--
	}
	if start > 0 && isSigil(text[start-1]) {
		start--
	}
	return text[start:]
}

// SameClass reports whether one word could stand where the other does.
func SameClass(a, b string) bool {
	return IsWord(a) && IsWord(b) && SigilOf(a) == SigilOf(b) && IsNumber(a) == IsNumber(b)
}

// IsRespelled reports whether two words are so alike that one is the other, changed a little.
func IsRespelled(a, b string) bool {
	short, long := min(len(a), len(b)), max(len(a), len(b))
	if short == 0 || a[0] != b[0] && a[len(a)-1] != b[len(b)-1] {
		return false
	}
	limit := 1 + long/5
	return long > limit+1 && short > limit && long-short <= limit && editdistance.Within(a, b, limit+1) <= limit
}

// VariableName returns the name for a variable that holds a named value.
func VariableName(value string) string {
	name := []byte(strings.Trim(value, `%@!#^"`))
	for i, c := range name {
		switch {
		case c-'a' < 26:
			name[i] = c &^ 0x20
		case c >= 0x80 || !IsWordByte(c):
			name[i] = '_'
		}
	}
	text := strings.Trim(string(name), "_")
	if text == "" || IsDigit(text[0]) {
		return ""
	}
	return text
}

// IsBlank reports whether text holds nothing but blanks.
func IsBlank(text string) bool { return strings.TrimLeft(text, Blanks) == "" }

// Indentation returns the blanks that text starts with.
func Indentation(text string) string { return text[:len(text)-len(strings.TrimLeft(text, Blanks))] }

// Blanks are the characters that FileCheck squeezes.
const Blanks = " \t"

// Bare returns a name without its sigil and quotes.
func Bare(word string) string { return strings.Trim(word, `@%"`) }

// Fold lowers ASCII letters only, so that offsets stay the same.
func Fold(text string, ignoreCase bool) string {
	if !ignoreCase {
		return text
	}
	lower := []byte(text)
	for i, c := range lower {
		if c-'A' < 26 {
			lower[i] = c | 0x20
		}
	}
	return string(lower)
}
