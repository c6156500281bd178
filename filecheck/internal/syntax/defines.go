package syntax

import (
	"strconv"
	"strings"

	"github.com/relit-project/relit/filecheck/internal/numeric"
	"github.com/relit-project/relit/filecheck/internal/source"
)

// validateDefines reports each of Defines that lacks a name or an equals sign.
func (o *Options) validateDefines() *Error {
	var messages []source.Message
	for _, define := range o.Defines {
		missing := "equal sign"
		if equals := strings.IndexByte(define, '='); equals > 0 {
			continue
		} else if equals == 0 {
			missing = "variable name"
		}
		messages = append(messages, source.Message{Text: "Missing " + missing + " in command-line definition '-D" + define + "'"})
	}
	if messages == nil {
		return nil
	}
	return &Error{Status: 2, Messages: messages}
}

// defines gives values to the variables of Options.Defines, and reports every
// fault. Messages point into a made-up file that lists the definitions.
func (p *parser) defines() *Error {
	if len(p.Options.Defines) == 0 {
		return nil
	}
	var listing strings.Builder
	spans := make([]source.Span, len(p.Options.Defines))
	for i, define := range p.Options.Defines {
		listing.WriteString("Global define #" + strconv.Itoa(i+1) + ": ")
		closing := "\n"
		if define[0] == '#' {
			listing.WriteString(define + " (parsed as: [[")
			define, closing = strings.Replace(define, "=", ":", 1), "]])\n"
		}
		spans[i] = source.Span{Start: listing.Len(), End: listing.Len() + len(define)}
		listing.WriteString(define + closing)
	}
	p.read(&source.Buffer{Name: "Global defines", Text: listing.String()})

	var messages []source.Message
	for _, span := range spans {
		c, define := cursor{p.text[:span.End], span.Start}, p.defineString
		if c.accept("#") {
			define = p.defineNumber
		}
		if err := define(c); err != nil {
			messages = append(messages, err.Messages...)
		}
	}
	if messages == nil {
		return nil
	}
	return &Error{Status: 2, Messages: messages}
}

func (p *parser) defineString(value cursor) *Error {
	c := value.cut(strings.IndexByte(value.rest(), '='))
	start := c.pos
	name, err := p.name(&c)
	if err != nil {
		return err
	}
	if name[0] == '@' || !c.done() {
		return p.spacedErrorAt(start, "invalid name in string variable definition '"+c.text[start:]+"'")
	}
	v := &p.Variables[p.variable(name)]
	if v.Format.Verb != 0 {
		return p.spacedErrorAt(start, "numeric variable with name '"+name+"' already exists")
	}
	// The first definition of a string wins.
	if !v.Predefined {
		v.isString, v.Predefined, v.Text = true, true, value.rest()
	}
	return nil
}

func (p *parser) defineNumber(c cursor) *Error {
	n, id, err := p.number(c, false)
	if err != nil {
		return err
	}
	if id == None || len(n.Expr) == 0 {
		return p.spacedErrorAt(c.pos, "numeric variable definition needs a name and a value")
	}
	value, faults := n.Expr.Eval(predefined(p.Variables))
	v := &p.Variables[id]
	if faults == nil {
		v.Predefined, v.Number = true, value
		return nil
	}
	err = &Error{}
	for _, step := range faults {
		text := "overflow error"
		if step.Op == numeric.Variable {
			text = "undefined variable: " + p.Variables[step.Var].Name
		}
		err.Messages = append(err.Messages, source.Message{Text: text})
	}
	// A definition that fails does not introduce its name.
	if !v.Predefined && !v.usedAsNumber {
		v.Format = numeric.Format{}
	}
	return err
}

type predefined []Variable

func (vars predefined) Number(id int32) (numeric.Value, bool) {
	return vars[id].Number, vars[id].Predefined && !vars[id].isString
}
