package llvmflag

import (
	"io"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/relit-project/relit/internal/editdistance"
	"github.com/relit-project/relit/tool"
)

// Parse reads the options in extra, which usually come from an environment
// variable by way of [Split], and then those in call.Args.
//
// If the program should go on it returns ok. Otherwise it has written the
// errors to call.Stderr, or the help or version to call.Stdout, and status is
// the exit status.
func (s *Set) Parse(call *tool.Call, extra ...string) (status int, ok bool) {
	p := parser{Set: s, call: call, program: filepath.Base(call.Name)}
	var err error
	p.args, err = ExpandFiles(append(extra[:len(extra):len(extra)], call.Args...), p.readResponseFile)
	if err != nil {
		p.errors.WriteString(err.Error() + "\n")
	}
	p.run()
	if p.errors.Len() > 0 {
		_, _ = io.WriteString(call.Stderr, p.errors.String())
	}
	switch {
	case p.request != noRequest:
		if _, err := io.WriteString(call.Stdout, s.answer(p.request, p.program)); err != nil {
			return 1, false
		}
		return 0, false
	case p.errors.Len() > 0:
		return 1, false
	}
	return 0, true
}

type parser struct {
	*Set
	call    *tool.Call
	program string
	args    []string // those not yet read
	errors  strings.Builder
	request request
}

func (p *parser) next() string {
	arg := p.args[0]
	p.args = p.args[1:]
	return arg
}

func (p *parser) run() {
	optionsEnded := false
	for len(p.args) > 0 {
		switch arg := p.next(); {
		case len(arg) < 2 || arg[0] != '-' || optionsEnded:
			p.positionals = append(p.positionals, arg)
		case arg == "--":
			optionsEnded = true
		default:
			p.option(arg)
		}
		if p.request != noRequest {
			return
		}
	}
	if len(p.positionals) > p.MaxPositionals {
		p.report("Too many positional arguments specified!\nCan specify at most " +
			strconv.Itoa(p.MaxPositionals) + " positional arguments: See: " + p.call.Name + " --help")
	}
}

func (p *parser) report(message string) {
	p.errors.WriteString(p.program + ": " + message + "\n")
}

func (p *parser) reportFor(o *option, message string) {
	p.report("for the " + dashed(o.name) + " option: " + message)
}

func (p *parser) option(arg string) {
	text := strings.TrimPrefix(arg[1:], "-")
	name, value, hasValue := strings.Cut(text, "=")
	if o := p.lookup(name); o != nil && (!hasValue || o.rule != valueAttached) {
		p.provide(o, value, hasValue)
		return
	}
	unknown, outcome := p.group(text)
	switch {
	case outcome == grouped:
		return
	case p.WholeNames:
		unknown = text
	case outcome == valueInGroup:
		p.reportFor(p.lookup(unknown), "may not occur within a group!")
	}
	p.report("Unknown command line argument '" + arg + "'.  Try: '" + p.call.Name + " --help'")
	if unknown != "" {
		p.report("Did you mean '" + dashed(p.nearest(unknown)) + "'?")
	}
}

// A groupOutcome says whether an argument was a group of options, or why not.
type groupOutcome uint8

const (
	grouped groupOutcome = iota
	unknownInGroup
	valueInGroup // an option that needs a value is not the last
)

// group reads text as one-letter options run together, of which the last may
// have a value. On failure it returns the part to suggest a spelling for.
func (p *parser) group(text string) (unknown string, outcome groupOutcome) {
	for p.request == noRequest {
		o := p.leadingOption(text)
		if o == nil {
			return text, unknownInGroup
		}
		rest := text[len(o.name):]
		switch {
		case rest == "" || o.rule == valueAttached:
			p.provide(o, rest, rest != "")
			return "", grouped
		case rest[0] == '=':
			p.provide(o, rest[1:], true)
			return "", grouped
		case o.rule == valueRequired:
			return o.name, valueInGroup
		}
		p.provide(o, "", false)
		text = rest
	}
	return "", grouped
}

// leadingOption returns the longest prefix option or one-letter option that
// text starts with.
func (p *parser) leadingOption(text string) *option {
	var best *option
	for i := range p.options {
		o := &p.options[i]
		if (len(o.name) == 1 || o.rule == valueAttached) && strings.HasPrefix(text, o.name) &&
			(best == nil || len(o.name) > len(best.name)) {
			best = o
		}
	}
	return best
}

// provide records one occurrence of o, taking the next argument if it needs one.
func (p *parser) provide(o *option, text string, hasValue bool) {
	switch {
	case o.rule == valueDisallowed && hasValue:
		p.reportFor(o, "does not allow a value! '"+text+"' specified.")
		return
	case !hasValue && o.rule == valueRequired && len(p.args) > 0:
		text = p.next()
	case !hasValue && (o.rule == valueRequired || o.rule == valueAttached):
		p.reportFor(o, "requires a value!")
		return
	}
	if r, ok := o.value.(request); ok {
		p.request = r
		return
	}
	if !o.commaSeparated {
		p.store(o, text)
		return
	}
	for item := range strings.SplitSeq(text, ",") {
		if !p.store(o, item) {
			return
		}
	}
}

func (p *parser) store(o *option, text string) bool {
	if o.aliasOf > 0 {
		o.count++
		o = &p.options[o.aliasOf-1]
	}
	o.count++
	err := o.value.set(text)
	if err == nil {
		return true
	}
	p.reportFor(o, err.Error())
	if enum, ok := o.value.(enumerated); ok && p.ListEnumValues {
		var names []string
		for name := range enum.names() {
			names = append(names, "'"+name+"'")
		}
		p.report("valid values for " + dashed(o.name) + " are " + strings.Join(names, ", "))
	}
	return false
}

// nearest returns the option spelt most like text, with text's value if it has
// one.
func (p *parser) nearest(text string) string {
	name, value, _ := strings.Cut(text, "=")
	best, bestDistance := "", math.MaxInt32/2
	var candidates []option
	for _, name := range p.Preferred {
		candidates = append(candidates, *p.lookup(name))
	}
	for _, o := range append(candidates, p.options...) {
		typed, suffix := name, ""
		if o.rule == valueDisallowed {
			typed = text
		} else if value != "" {
			suffix = "=" + value
		}
		if d := editdistance.Within(o.name, typed, bestDistance); d < bestDistance {
			best, bestDistance = o.name+suffix, d
		}
	}
	return best
}

func dashed(name string) string {
	if len(name) == 1 {
		return "-" + name
	}
	return "--" + name
}
