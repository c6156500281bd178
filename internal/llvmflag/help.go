package llvmflag

import (
	"cmp"
	"slices"
	"strings"
)

// A request is an option that asks for text in place of a run.
type request uint8

const (
	noRequest request = iota
	helpRequest
	hiddenHelpRequest
	versionRequest
)

func (request) set(string) error { return nil }

var builtins = [...]option{
	{name: "h", help: "Same as --help", value: helpRequest, rule: valueDisallowed, hidden: true},
	{name: "help", help: "List the options (--help-hidden for more)", value: helpRequest, rule: valueDisallowed},
	{name: "help-hidden", help: "List every option", value: hiddenHelpRequest, rule: valueDisallowed, hidden: true},
	{name: "help-list", help: "Same as --help", value: helpRequest, rule: valueDisallowed, hidden: true},
	{name: "help-list-hidden", help: "Same as --help-hidden", value: hiddenHelpRequest, rule: valueDisallowed, hidden: true},
	{name: "version", help: "Print the version", value: versionRequest, rule: valueDisallowed},
}

// helpColumn is where descriptions start. Longer options get a line to themselves.
const helpColumn = 34

func (s *Set) answer(r request, program string) string {
	if r == versionRequest {
		return s.Version + "\n"
	}
	var b strings.Builder
	b.WriteString("USAGE: " + program + " " + s.Usage + "\n\nOPTIONS:\n")
	byName := func(a, b option) int { return cmp.Compare(a.name, b.name) }
	for _, o := range slices.SortedFunc(slices.Values(s.options), byName) {
		if o.hidden && r != hiddenHelpRequest {
			continue
		}
		writeHelpRow(&b, "  "+o.synopsis(), o.help)
		if enum, ok := o.value.(enumerated); ok {
			for name, help := range enum.names() {
				writeHelpRow(&b, "    ="+name, help)
			}
		}
	}
	if s.Epilogue != "" {
		b.WriteString("\n" + s.Epilogue + "\n")
	}
	return b.String()
}

func (o *option) synopsis() string {
	switch {
	case o.valueName == "":
		return dashed(o.name)
	case o.rule == valueAttached:
		return dashed(o.name) + "<" + o.valueName + ">"
	case o.rule == valueOptional:
		return dashed(o.name) + "[=<" + o.valueName + ">]"
	}
	return dashed(o.name) + "=<" + o.valueName + ">"
}

func writeHelpRow(b *strings.Builder, term, help string) {
	b.WriteString(term)
	if help != "" {
		margin := "\n" + strings.Repeat(" ", helpColumn)
		if len(term) < helpColumn {
			b.WriteString(margin[1+len(term):])
		} else {
			b.WriteString(margin)
		}
		b.WriteString("- " + strings.ReplaceAll(help, "\n", margin+"  "))
	}
	b.WriteByte('\n')
}
