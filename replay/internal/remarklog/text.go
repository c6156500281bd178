package remarklog

import "strings"

// wrapIndent starts the later lines of a diagnostic that clang has wrapped to
// the width of a terminal.
const wrapIndent = "      "

// nextTextPiece returns the first offset at or after from where a text log can
// be split.
func nextTextPiece(text string, from int) int {
	for {
		i := strings.IndexByte(text[from:], '\n')
		if i < 0 {
			return len(text)
		}
		if from += i + 1; !continuesLine(text[from:]) {
			return from
		}
	}
}

func continuesLine(text string) bool {
	rest, ok := strings.CutPrefix(text, wrapIndent)
	return ok && rest != "" && rest[0] > ' ' && rest[0] != '|'
}

// parseText reads one piece of a text log.
func (p *piece) parseText() {
	coloured := strings.IndexByte(p.text, '\x1b') >= 0
	number := p.firstLine - 1
	next := func(text string) (line, rest string) {
		number++
		line, rest, _ = strings.Cut(text, "\n")
		if coloured {
			line = stripEscapes(line)
		}
		return strings.TrimSuffix(line, "\r"), rest
	}
	for text := p.text; text != ""; {
		var line string
		line, text = next(text)
		first := number
		if continuesLine(text) && strings.Contains(line, ": remark:") {
			words := []string{line}
			for continuesLine(text) && !strings.HasSuffix(line, "]") {
				line, text = next(text)
				words = append(words, strings.TrimPrefix(line, wrapIndent))
			}
			line = strings.Join(words, " ")
		}
		remark := Remark{LogLine: int32(first)}
		if !p.add(parseLine(line, false, &remark), &remark, line) {
			return
		}
	}
}

// stripEscapes removes the sequences that colour text and clear lines.
func stripEscapes(line string) string {
	before, rest, found := strings.Cut(line, "\x1b[")
	if !found {
		return line
	}
	var plain strings.Builder
	plain.Grow(len(line))
	for found {
		plain.WriteString(before)
		if rest = strings.TrimLeft(rest, "0123456789;?"); rest != "" {
			rest = rest[1:]
		}
		before, rest, found = strings.Cut(rest, "\x1b[")
	}
	plain.WriteString(before)
	return plain.String()
}
