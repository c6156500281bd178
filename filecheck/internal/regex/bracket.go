package regex

import "strings"

// bracket parses what follows "[".
func (p *parser) bracket() term {
	switch {
	case p.accept("[:<:]]"):
		return assertion(wordStart)
	case p.accept("[:>:]]"):
		return assertion(wordEnd)
	}
	set := new(byteSet)
	negated := p.accept("^")
	if p.sees("]") || p.sees("-") {
		set[p.take(errBracket)[0]] = true
	}
	for p.src != "" && !p.sees("]") && !p.sees("-]") {
		p.bracketItem(set)
	}
	if p.accept("-") {
		set['-'] = true
	}
	p.expect("]", errBracket)

	if p.fold() {
		set.addOtherCase()
	}
	if negated {
		for c, in := range set {
			set[c] = !in && c != '\n'
		}
	}
	return runOf(p.store.intern(set), 1, 1)
}

func (p *parser) bracketItem(set *byteSet) {
	switch {
	case p.sees("-"):
		p.fail(errRange)
	case p.accept("[:"):
		p.namedClass(set)
	case p.accept("[="):
		if p.sees("-") || p.sees("]") {
			p.fail(errCollate)
		}
		set[p.collatingElement("=]")] = true
	default:
		low := p.bracketByte()
		high := low
		if len(p.src) > 1 && !p.sees("-]") && p.accept("-") {
			high = p.bracketByte()
		}
		// Ranges are ordered as C's signed char is, with 0x80 to 0xFF first.
		if int8(low) > int8(high) {
			p.fail(errRange)
		}
		for c := int(int8(low)); c <= int(int8(high)); c++ {
			set[byte(c)] = true
		}
	}
}

func (p *parser) bracketByte() byte {
	if p.accept("[.") {
		return p.collatingElement(".]")
	}
	return p.take(errBracket)[0]
}

func (p *parser) namedClass(set *byteSet) {
	if p.src == "" {
		p.fail(errBracket)
	}
	n := 0
	for n < len(p.src) && isLetter(p.src[n]) {
		n++
	}
	ranges := classRanges(p.src[:n])
	p.src = p.src[n:]
	switch {
	case ranges == "":
		p.fail(errClass)
	case p.src == "":
		p.fail(errBracket)
	}
	p.expect(":]", errClass)
	for ; ranges != ""; ranges = ranges[2:] {
		set.addRange(ranges[0], ranges[1])
	}
}

// classRanges returns the first and last byte of each range in a class.
func classRanges(name string) string {
	switch name {
	case "alnum":
		return "09AZaz"
	case "alpha":
		return "AZaz"
	case "blank":
		return "  \t\t"
	case "cntrl":
		return "\x01\x1f\x7f\x7f"
	case "digit":
		return "09"
	case "graph":
		return "!~"
	case "lower":
		return "az"
	case "print":
		return " ~"
	case "punct":
		return "!/:@[`{~"
	case "space":
		return "\t\r  "
	case "upper":
		return "AZ"
	case "xdigit":
		return "09AFaf"
	}
	return ""
}

// collatingElement parses a byte, or the name of one, and then closer.
func (p *parser) collatingElement(closer string) byte {
	name, rest, ok := strings.Cut(p.src, closer)
	if !ok {
		p.fail(errBracket)
		return 0
	}
	p.src = rest
	if len(name) == 1 {
		return name[0]
	}
	for entry := range strings.SplitSeq(characterNames, "|") {
		if len(entry) > 1 && entry[1:] == name {
			return entry[0]
		}
	}
	if name == "vertical-line" {
		return '|'
	}
	p.fail(errCollate)
	return 0
}

// characterNames lists POSIX's portable character names, each after its byte.
const characterNames = "\x00NUL|\x01SOH|\x02STX|\x03ETX|\x04EOT|\x05ENQ|\x06ACK|\aBEL|\aalert|\bBS|\bbackspace|" +
	"\tHT|\ttab|\nLF|\nnewline|\vVT|\vvertical-tab|\fFF|\fform-feed|\rCR|\rcarriage-return|\x0eSO|\x0fSI|" +
	"\x10DLE|\x11DC1|\x12DC2|\x13DC3|\x14DC4|\x15NAK|\x16SYN|\x17ETB|\x18CAN|\x19EM|\x1aSUB|\x1bESC|" +
	"\x1cIS4|\x1cFS|\x1dIS3|\x1dGS|\x1eIS2|\x1eRS|\x1fIS1|\x1fUS| space|!exclamation-mark|\"quotation-mark|" +
	"#number-sign|$dollar-sign|%percent-sign|&ampersand|'apostrophe|(left-parenthesis|)right-parenthesis|" +
	"*asterisk|+plus-sign|,comma|-hyphen|-hyphen-minus|.period|.full-stop|/slash|/solidus|" +
	"0zero|1one|2two|3three|4four|5five|6six|7seven|8eight|9nine|:colon|;semicolon|<less-than-sign|" +
	"=equals-sign|>greater-than-sign|?question-mark|@commercial-at|[left-square-bracket|\\backslash|" +
	"\\reverse-solidus|]right-square-bracket|^circumflex|^circumflex-accent|_underscore|_low-line|" +
	"`grave-accent|{left-brace|{left-curly-bracket|}right-brace|}right-curly-bracket|~tilde|\x7fDEL"
