package repair

import (
	"strings"

	"github.com/relit-project/relit/filecheck/internal/numeric"
	"github.com/relit-project/relit/filecheck/internal/regex"
	"github.com/relit-project/relit/filecheck/internal/source"
	"github.com/relit-project/relit/filecheck/internal/syntax"
	"github.com/relit-project/relit/filecheck/repair/internal/lex"
)

// A check is a directive, and what the repair makes of it.
type check struct {
	*syntax.Directive
	index int
	// section counts the labels up to here.
	section       int
	uses, defines []reference
	// reach is the number of further lines that a match may take.
	reach int
	shape *shape
	block *block

	// Alignment sets these. A check whose line is gone has the line -1.
	line  int
	place source.Span
	// exact is set if the pattern matches at place, and moved if that is out of order.
	exact, moved bool
	// isMarked is set if its names, or its place in the source, are on no other line in reach.
	isMarked bool
	// elsewhere is the number of a line out of order on which a stale check holds, counted from one, or 0.
	elsewhere int

	// The editor sets these.
	now                 wording
	removed, hasArrived bool
	// isClosed is set for a check that is gone, if a chain closes over the gap.
	isClosed bool
	doubt    string
	// at is the line of the output before which a check that is gone used to match.
	at int
}

// A reference is a piece that defines or uses a variable.
type reference struct {
	piece *syntax.Piece
	def   *definition
}

// A definition is one capture. A name that is defined twice has two.
type definition struct {
	name string
	// id is the variable's index in the file, or -1 for a new one.
	id int32
	// by is nil for a definition that is new or comes from the command line.
	by      *check
	regex   *regex.Fragment
	numeric bool
	// lead is the start of the word before the value, such as "%".
	lead string
	uses int
	// shared is set if it is used beyond the next label.
	shared bool

	// value is what it has captured, if it is known.
	value string
	known bool
	// isBound is set once the editor has passed a directive that defines it.
	isBound bool
	// isOvertaken is set if one of its uses has come to stand before it.
	isOvertaken bool
	// wanted is the value that the first of its uses has in the output, if that is another.
	wanted string
}

// A wording is a directive as it will be written, but for its prefix.
type wording struct {
	kind    syntax.Kind
	count   int32
	literal bool
	pattern string
}

// isChained reports whether the directive's line follows from that of the match before.
func (c *check) isChained() bool {
	return c.Kind == syntax.Next || c.Kind == syntax.Same || c.Kind == syntax.Empty
}

func (c *check) isPlaced() bool { return c.line >= 0 }

// anything is the pattern of a directive that is there only so that its prefix has one.
const anything = "{{.*}}"

func isPlaceholder(d *syntax.Directive) bool {
	return d.Kind == syntax.Plain && d.Count == 1 && d.Pattern() == anything
}

// readChecks fills j.checks, and links each use of a variable to its definition.
func (j *job) readChecks() *Error {
	directives := j.file.Directives[:len(j.file.Directives)-1]
	for len(directives) > 0 && isPlaceholder(&directives[len(directives)-1]) {
		j.placeholders = append(j.placeholders, &directives[len(directives)-1])
		directives = directives[:len(directives)-1]
	}
	latest := make([]*definition, len(j.file.Variables))
	for id, v := range j.file.Variables {
		if v.Predefined {
			latest[id] = &definition{name: v.Name, id: int32(id), numeric: v.IsNumber(), value: v.Text, known: true, shared: true}
			if v.IsNumber() {
				text, _ := v.Format.Append(nil, v.Number)
				latest[id].value = string(text)
			}
			j.predefined = append(j.predefined, latest[id])
		}
	}
	checks, section := make([]check, len(directives)), 0
	j.checks = make([]*check, len(directives))
	for i := range directives {
		c, d := &checks[i], &directives[i]
		if d.Kind == syntax.Label {
			section++
		}
		*c = check{Directive: d, index: i, section: section, line: -1, now: wordingOf(d)}
		j.checks[i] = c
		if strings.Contains(j.page.line(int(c.Line)), "\r") {
			return refuse(d, "a line of the check file ends in CR alone; save it with LF or CRLF")
		}
		if strings.Contains(c.Source.Text[c.Start:c.PatternStart], "\n") {
			return refuse(d, "the modifiers of %s run over several lines; put them on one", describe(d))
		}
		if err := j.link(c, latest); err != nil {
			return err
		}
	}
	return nil
}

func wordingOf(d *syntax.Directive) wording {
	return wording{d.Kind, d.Count, d.Is(syntax.Literal), d.Pattern()}
}

// link finds what c uses and defines. A variable without a definition in reach is
// a fault in the test, which no change of output explains.
func (j *job) link(c *check, latest []*definition) (err *Error) {
	use := func(piece *syntax.Piece, id int32) {
		def, v := latest[id], &j.file.Variables[id]
		switch {
		case def == nil:
			err = refuse(c.Directive, "%s uses the variable %s, which nothing before it defines", describe(c.Directive), v.Name)
			return
		case def.by == nil || def.by.section == c.section:
		case j.file.Options.EnableVarScope && !v.IsGlobal():
			err = refuse(c.Directive, "%s uses the variable %s after a label, where --enable-var-scope forgets it; name it $%[2]s to keep it",
				describe(c.Directive), v.Name)
		default:
			def.shared = true
		}
		def.uses++
		c.uses = append(c.uses, reference{piece, def})
	}
	for n := range c.Pieces {
		piece := &c.Pieces[n]
		re := j.regexOf(piece)
		if re != nil && re.SpansLines {
			c.reach++
		}
		if piece.Kind == syntax.Use {
			use(piece, piece.Var)
		}
		if piece.Kind == syntax.Numeric {
			for _, step := range j.file.Numbers[piece.Ref].Expr {
				if step.Op == numeric.Variable && step.Var != syntax.LineVar {
					use(piece, step.Var)
				}
			}
		}
		if piece.Kind == syntax.Define || piece.Kind == syntax.Numeric && piece.Var != syntax.None {
			def := &definition{name: j.file.Variables[piece.Var].Name, id: piece.Var, by: c, regex: re, numeric: piece.Kind == syntax.Numeric}
			def.lead = lex.LeadOf(c.Source.Text[c.PatternStart:piece.Start])
			c.defines = append(c.defines, reference{piece, def})
		}
	}
	for _, r := range c.defines {
		latest[r.def.id] = r.def
	}
	return err
}

func (j *job) regexOf(piece *syntax.Piece) *regex.Fragment {
	ref := piece.Ref
	if piece.Kind == syntax.Numeric {
		ref = j.file.Numbers[ref].Wildcard
		if len(j.file.Numbers[piece.Ref].Expr) > 0 {
			return nil
		}
	}
	if ref == syntax.None {
		return nil
	}
	return j.file.Regexes[ref]
}

// A valuer returns what a definition has captured, or false if that is not known.
type valuer func(*definition) (string, bool)

// settled is the valuer for definitions whose checks have their places.
func settled(def *definition) (string, bool) { return def.value, def.known }

// load gives the matcher the values that c uses, and reports whether all are known.
func (j *job) load(c *check, valueOf valuer) bool {
	for _, r := range c.uses {
		text, known := valueOf(r.def)
		switch {
		case !known:
			return false
		case r.def.numeric:
			j.matcher.SetNumber(r.def.id, j.file.Variables[r.def.id].Format.Parse(text))
		default:
			j.matcher.SetText(r.def.id, text)
		}
	}
	return true
}

// find returns FileCheck's first match for c.
func (j *job) find(c *check, within source.Span, valueOf valuer) (source.Span, bool) {
	if within.Start > within.End || !j.load(c, valueOf) {
		return source.Span{}, false
	}
	return j.matcher.Find(c.Directive, j.out.Text, within)
}

// findOn is find for a match that starts on a line, from one offset up to another.
func (j *job) findOn(c *check, line int, within source.Span, valueOf valuer) (source.Span, bool) {
	if c.Kind == syntax.Empty {
		return j.out.Whole(line), j.out.IsEmpty(line) && within.Start <= j.out.Start(line)
	}
	place, found := j.find(c, j.stretch(c, line, within), valueOf)
	return place, found && place.Start <= j.out.End(line)
}

// stretch returns the part of within that a match of c which starts on a line can take.
func (j *job) stretch(c *check, line int, within source.Span) source.Span {
	start := max(within.Start, j.out.Start(line))
	return span(start, max(start, min(within.End, j.out.End(min(line+c.reach, j.out.Count()-1)))))
}

// captured returns the values that the last match, which was one of c, gives its definitions.
func (j *job) captured(c *check) []source.Span {
	if len(c.defines) == 0 {
		return nil
	}
	values := make([]source.Span, len(c.defines))
	for i, r := range c.defines {
		values[i] = j.matcher.Captured(r.piece)
	}
	return values
}

// assign gives c's definitions their values. One that ends at 0 is not known.
func (j *job) assign(c *check, values []source.Span) {
	for i, r := range c.defines {
		r.def.value, r.def.known = "", i < len(values) && values[i].End > 0
		if r.def.known {
			r.def.value = j.out.At(values[i])
		}
	}
}

// overreaches reports whether a capture that is meant for one operand, and is used
// later, has taken in more. The directive then matches, but means something else.
func (j *job) overreaches(c *check, values []source.Span) bool {
	for i, r := range c.defines {
		text := j.out.At(values[i])
		isOperand := lex.SigilOf(r.def.lead+text) != 0
		if r.def.uses > 0 && isOperand && strings.ContainsAny(text, " ,") && !strings.Contains(j.out.Text[values[i].End:], text) {
			return true
		}
	}
	return false
}
