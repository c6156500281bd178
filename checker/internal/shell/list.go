package shell

import (
	"strings"

	bashexpand "mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/relit-project/relit/checker/internal/compare"
)

// A Planned command is one that a test would run, as far as can be told without running it.
type Planned struct {
	compare.Site
	// Args starts with the program. "env" and "not" are taken off, and globs are left as they are.
	Args []string
	// Redirected lists the files that the command's streams are redirected from or to.
	Redirected []string
	Dir        string
}

// Plan lists every command of a line, whichever way its conditions would go.
// It follows "cd", and touches nothing.
func (sh *Shell) Plan(line Line, site compare.Site) []Planned {
	var planned []Planned
	for i, link := range line.lit {
		planned = append(planned, sh.PlanPipeline(link.Pipeline, compare.Site{
			Line: site.Line, Negated: site.Negated || line.lit.handlesFailure(i),
		})...)
	}
	if line.bash == nil {
		return planned
	}
	for node := range syntax.Preorder(line.bash.file) {
		statement, _ := node.(*syntax.Stmt)
		if statement == nil {
			continue
		}
		if call, ok := statement.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 {
			var command Command
			for _, word := range call.Args {
				command.Words = append(command.Words, literal(word))
			}
			for _, r := range statement.Redirs {
				command.Redirects = append(command.Redirects, Redirect{r.Op.String(), literal(r.Word)})
			}
			planned = append(planned, sh.PlanPipeline(Pipeline{command}, compare.Site{
				Line: site.Line, Negated: site.Negated || line.bash.handlesFailure(call.Pos()),
			})...)
		}
	}
	return planned
}

// PlanPipeline is [Shell.Plan] for one pipeline.
func (sh *Shell) PlanPipeline(pipeline Pipeline, site compare.Site) []Planned {
	var planned []Planned
	for _, command := range pipeline {
		args := make([]string, len(command.Words))
		for i, word := range command.Words {
			args[i] = word.Text
		}
		inv := sh.unwrap(args, nil)
		if len(inv.args) == 0 {
			continue
		}
		p := Planned{Site: site, Args: inv.args, Dir: sh.Dir}
		p.Negated = p.Negated || command.MustFail || len(inv.negations) > 0
		for _, r := range command.Redirects {
			p.Redirected = append(p.Redirected, r.Target.Text)
		}
		planned = append(planned, p)
		if change := stateCommands[inv.args[0]]; change != nil {
			_ = change(sh, inv.args[1:]) // Running the test reports misuse.
		}
	}
	return planned
}

// literal removes a bash word's quotes. A word that needs a running shell is returned as written.
func literal(word *syntax.Word) Word {
	var written strings.Builder
	_ = syntax.NewPrinter().Print(&written, word) // A Builder cannot fail.
	for node := range syntax.Preorder(word) {
		switch node.(type) {
		case *syntax.ParamExp, *syntax.CmdSubst, *syntax.ProcSubst, *syntax.ArithmExp:
			return Word{Text: written.String()}
		}
	}
	if text, err := bashexpand.Literal(nil, word); err == nil {
		return Word{Text: text}
	}
	return Word{Text: written.String()}
}
