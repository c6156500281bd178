package repair

import (
	"slices"
	"strings"

	"github.com/relit-project/relit/filecheck/internal/syntax"
	"github.com/relit-project/relit/filecheck/repair/internal/form"
	"github.com/relit-project/relit/filecheck/repair/internal/lex"
)

// A habit is how some checks treat one kind of value.
type habit struct {
	// blocks holds the captures and wildcards, and labels those of them that stand for a label.
	blocks, labels []*atom
	// names holds the named values that are spelled out, and numbers counts the others.
	names   []string
	numbers int
	// isPlainChain and isComplete say what to do where nothing shows a habit.
	isPlainChain, isComplete bool
}

type habitKey struct {
	head    string
	section *section
}

func (h *habit) isBlank() bool { return len(h.blocks)+len(h.names)+h.numbers == 0 }

func (h *habit) capturesNumbers() bool { return len(h.blocks) > 0 || h.numbers == 0 && !h.isPlainChain }

// capturesName reports whether a named value gets a variable. One that a check spells out does not, or the two would not be tied.
func (h *habit) capturesName(value string) bool {
	return h.isBlank() && h.isComplete || len(h.blocks) > 0 && 2*len(h.blocks) >= len(h.names) && !slices.Contains(h.names, value)
}

func (h *habit) model(isLabel bool) *atom {
	if isLabel && len(h.labels) > 0 {
		return h.labels[0]
	}
	for _, a := range h.blocks {
		if !slices.Contains(h.labels, a) {
			return a
		}
	}
	return nil
}

// habitOf returns the habit of the current section, or if that shows none the file's.
func (e *editor) habitOf(kind *form.Value, head string) *habit {
	var h *habit
	for _, s := range [...]*section{e.section, nil} {
		key, checks := habitKey{head, s}, e.checks
		if s != nil {
			checks = s.checks
		}
		if e.habits[key] == nil {
			e.habits[key] = e.observe(checks[:min(len(checks), 2000)], kind, head)
		}
		labels := e.habits[key].labels
		if h == nil || h.isBlank() {
			h = e.habits[key]
		} else if len(h.labels) == 0 {
			h.labels = labels
		}
	}
	h.isPlainChain, h.isComplete = e.out.Form.Name == "" && len(e.checks) == 0, e.isThorough()
	return h
}

func (e *editor) observe(checks []*check, kind *form.Value, head string) *habit {
	h := new(habit)
	for _, c := range checks {
		atoms := e.shapeOf(c).atoms
		for i := range atoms {
			a := &atoms[i]
			switch name, isValue := strings.CutPrefix(a.raw, head); {
			case a.isBlock():
				isOfKind := a.raw != "" && strings.HasSuffix(a.raw, head) || a.raw == "" && a.regex != nil && head != "" && strings.HasPrefix(a.regex.Text, head)
				if !isOfKind || a.regex == nil || a.piece.Kind == syntax.Use || a.piece.Kind == syntax.BackRef {
					continue
				}
				h.blocks = append(h.blocks, a)
				if i >= 2 && atoms[i-2].text == "label" {
					h.labels = append(h.labels, a)
				}
			case isValue && lex.IsNumber(name), len(head) > 1 && strings.Contains(a.raw, head):
				h.numbers++
			case isValue && lex.IsWord(name) && !kind.Global && !e.isType(a.raw):
				h.names = append(h.names, a.raw)
			}
		}
	}
	return h
}
