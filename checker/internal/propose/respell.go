package propose

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/relit-project/relit/internal/editdistance"
)

// What may take the place of a literal.
const (
	anyNumber = `0x[0-9a-fA-F]+|(?:\B-)?\d+(?:\\?\.\d+)?`
	anyWord   = `[A-Za-z_]\w*`
	anyPhrase = `\w+(?:[^\w\n]+\w+){0,3}?\b`
	anyMarks  = `[^\w\n]+`
)

// A literal is a piece of a regular expression that stands for itself.
type literal struct {
	start, end int
	text       string
	// shape is one of the constants above, and words is how many it has.
	shape string
	words int
}

// token matches a number or a word in its two groups, with any repetition after
// it. Its other branches pass over syntax that has letters or digits in it.
var token = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\\Q.*?\\E|\\[pPx]\{[^}]*\}|\\x..|\\[pP].|\\[0-7]{1,3}|\\.|` +
		`\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]])*\]|\{\d+,?\d*\}|\(\?P?<\w+>|\(\?[a-zA-Z-]*|` +
		`(?:(` + anyNumber + `)|(` + anyWord + `))(?:[*+?]|\{\d+,?\d*\})?`)
})

func literalsOf(pattern string) (words []literal) {
	for _, m := range token().FindAllStringSubmatchIndex(pattern, -1) {
		word := literal{start: m[0], end: m[1], text: pattern[m[0]:m[1]], words: 1}
		switch word.end {
		case m[3]:
			word.shape = anyNumber
		case m[5]:
			word.shape = anyWord
		default:
			continue
		}
		words = append(words, word)
	}
	return words
}

// A change gives a literal the text that the output has there.
type change struct {
	literal
	new string
	// at is where the output has it.
	at int
}

// spelling returns the new text for a pattern that had the given length.
func (c change) spelling(length int) string {
	text := regexp.QuoteMeta(c.new)
	// Without a boundary, "cost=10" would still accept the old "cost=105".
	if c.end == length && strings.HasPrefix(c.text, text) {
		text += `\b`
	}
	if c.start == 0 && strings.HasSuffix(c.text, c.new) {
		text = `\b` + text
	}
	return text
}

// isSlight reports whether the new text is surely the same thing as the old.
func (c change) isSlight() bool {
	limit := len(c.text)/4 + 1
	return c.shape == anyNumber || c.shape == anyMarks || c.isRenumbering() || editdistance.Within(c.text, c.new, limit) < limit
}

// isRenumbering reports whether only the number at the end of a name changes.
func (c change) isRenumbering() bool {
	const digits = "0123456789"
	return c.shape == anyWord && strings.TrimRight(c.text, digits) == strings.TrimRight(c.new, digits)
}

// A respelling makes a pattern match the output at an offset.
type respelling struct {
	changes []change
	at      int
	// result is the new pattern. isGuess reports that too little is left of the old to be sure.
	result  string
	isGuess bool
}

// respellings returns the different ways in which a pattern matches an output with
// the least change. They are guesses only if there is nothing better.
func respellings(pattern string, output []byte) (guesses []respelling) {
	words := literalsOf(pattern)
	for _, stage := range stagesOf(pattern, words) {
		var found []respelling
		for _, open := range stage {
			for _, r := range fill(pattern, words, open, output) {
				if !slices.ContainsFunc(found, func(other respelling) bool { return other.result == r.result }) {
					found = append(found, r)
				}
			}
		}
		if sure := slices.DeleteFunc(slices.Clone(found), func(r respelling) bool { return r.isGuess }); len(sure) > 0 {
			return sure
		}
		if guesses == nil {
			guesses = found
		}
	}
	return guesses
}

// stagesOf lists the sets of literals that may be stale, by how much that would change: the
// numbers or one word, then both, then the numbers and an inner phrase of up to three words,
// then the numbers and the punctuation between the words.
func stagesOf(pattern string, words []literal) (stages [6][][]literal) {
	numbers := func(words []literal) []literal {
		return slices.DeleteFunc(slices.Clone(words), func(word literal) bool { return word.shape != anyNumber })
	}
	stages[0] = [][]literal{numbers(words)}
	var marks []literal
	for i, word := range words {
		if i > 0 && plainMarks().MatchString(pattern[words[i-1].end:word.start]) {
			marks = append(marks, literal{words[i-1].end, word.start, pattern[words[i-1].end:word.start], anyMarks, 0})
		}
		marks = append(marks, numbers(words[i:i+1])...)
		stages[0] = append(stages[0], []literal{word})
		stages[1] = append(stages[1], slices.Concat(numbers(words[:i]), []literal{word}, numbers(words[i+1:])))
		for n := 1; n <= 3 && i > 0 && i+n <= len(words) && words[i+n-1].end < len(pattern); n++ {
			end := words[i+n-1].end
			phrase := literal{word.start, end, pattern[word.start:end], anyPhrase, n}
			if regexp.QuoteMeta(phrase.text) == phrase.text {
				stages[1+n] = append(stages[1+n], slices.Concat(numbers(words[:i]), []literal{phrase}, numbers(words[i+n:])))
			}
		}
	}
	stages[5] = [][]literal{marks}
	return stages
}

// plainMarks matches blanks and punctuation that stand for themselves.
var plainMarks = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:[^\w\\.^$|?*+()\[\]{}]|\\\W)+$`) })

// fill returns what the output has in the place of some of a pattern's words.
func fill(pattern string, words, open []literal, output []byte) (found []respelling) {
	loose := pattern
	for i, l := range slices.Backward(open) {
		loose = fmt.Sprintf("%s(?P<relit%d>%s)%s", loose[:l.start], i, l.shape, loose[l.end:])
	}
	re, err := regexp.Compile("(?m)" + loose)
	if err != nil {
		return nil
	}
	const enoughMatches, enoughWords = 100, 3
	for _, m := range re.FindAllSubmatchIndex(output, enoughMatches) {
		r, kept := respelling{at: m[0], result: pattern}, len(words)
		for i, l := range slices.Backward(open) {
			group := 2 * re.SubexpIndex("relit"+strconv.Itoa(i))
			if m[group] < 0 {
				continue
			}
			c := change{l, string(output[m[group]:m[group+1]]), m[group]}
			if c.new == l.text || regexp.QuoteMeta(c.new) == l.text {
				continue
			}
			r.changes = slices.Insert(r.changes, 0, c)
			r.result = r.result[:l.start] + c.new + r.result[l.end:]
			kept -= l.words
		}
		// The first word is most often what the line is about.
		r.isGuess = slices.ContainsFunc(r.changes, func(c change) bool {
			return !c.isSlight() && (kept < enoughWords || c.start == words[0].start)
		})
		if len(r.changes) > 0 && (kept > 0 || !r.isGuess) {
			found = append(found, r)
		}
	}
	return found
}
