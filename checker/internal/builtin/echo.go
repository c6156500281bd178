package builtin

import (
	"context"
	"io"
	"strconv"
	"strings"

	"github.com/relit-project/relit/tool"
)

// Echo is the echo of GNU coreutils, which lit uses inside a pipeline.
func Echo(_ context.Context, call *tool.Call) int {
	isOption := func(arg string) bool { return len(arg) > 1 && arg[0] == '-' && strings.Trim(arg[1:], "neE") == "" }
	return echo(call, isOption, coreutilsEscape)
}

// LoneEcho is the echo that lit uses outside a pipeline. Its options cannot be
// combined, and its escapes are Python's.
func LoneEcho(_ context.Context, call *tool.Call) int {
	return echo(call, func(arg string) bool { return arg == "-n" || arg == "-e" }, pythonEscape)
}

// An escaper decodes the escape that follows a backslash, and returns the text after it.
type escaper func(text string) (decoded, rest string)

func echo(call *tool.Call, isOption func(string) bool, escape escaper) int {
	args, options := call.Args, ""
	for len(args) > 0 && isOption(args[0]) {
		args, options = args[1:], options+args[0]
	}
	text := strings.Join(args, " ")
	if !strings.Contains(options, "n") {
		text += "\n"
	}
	if strings.LastIndexByte(options, 'e') > strings.LastIndexByte(options, 'E') {
		text = unescape(text, escape)
	}
	if _, err := io.WriteString(call.Stdout, text); err != nil {
		return fail(call, "%v", err)
	}
	return 0
}

func unescape(text string, escape escaper) string {
	var out strings.Builder
	for {
		plain, rest, _ := strings.Cut(text, `\`)
		if rest == "" {
			return out.String() + text
		}
		out.WriteString(plain)
		if i := strings.IndexByte(`abfnrtv\`, rest[0]); i >= 0 {
			out.WriteByte("\a\b\f\n\r\t\v\\"[i])
			text = rest[1:]
			continue
		}
		plain, text = escape(rest)
		out.WriteString(plain)
	}
}

func coreutilsEscape(text string) (decoded, rest string) {
	value, rest, ok := number(text, 8, 3)
	switch text[0] {
	case 'c':
		return "", ""
	case 'e':
		return "\x1b", text[1:]
	case 'x':
		value, rest, ok = number(text[1:], 16, 2)
	case '0':
		value, rest, ok = number(text, 8, 4)
	}
	if !ok {
		return `\`, text
	}
	return string([]byte{byte(value)}), rest
}

func pythonEscape(text string) (decoded, rest string) {
	value, rest, ok := number(text, 8, 3)
	switch text[0] {
	case '\'', '"':
		return text[:1], text[1:]
	case 'x':
		value, rest, ok = number(text[1:], 16, 2)
	case 'u':
		value, rest, ok = number(text[1:], 16, 4)
	case 'U':
		value, rest, ok = number(text[1:], 16, 8)
	}
	if !ok {
		return `\`, text
	}
	return string(rune(value)), rest
}

// number reads the longest number of at most the given digits that starts text.
func number(text string, base, digits int) (value uint64, rest string, ok bool) {
	for n := min(digits, len(text)); n > 0; n-- {
		if value, err := strconv.ParseUint(text[:n], base, 32); err == nil {
			return value, text[n:], true
		}
	}
	return 0, text, false
}
