package update

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/relit-project/relit/checker/internal/archive"
	"github.com/relit-project/relit/checker/internal/fspath"
	"github.com/relit-project/relit/checker/internal/harness"
	"github.com/relit-project/relit/checker/internal/program"
	"github.com/relit-project/relit/checker/internal/propose"
	"github.com/relit-project/relit/checker/internal/shell"
	"github.com/relit-project/relit/checker/internal/suite"
	"github.com/relit-project/relit/checker/internal/watch"
)

// A wrapper is a script that a test runs, or the command that runs one.
type wrapper struct {
	text []byte
	// dir is where a script is, and so where it may keep others.
	dir string
}

var wrapperSyntax = sync.OnceValue(func() (s struct{ interpreter, word, question *regexp.Regexp }) {
	s.interpreter = regexp.MustCompile(`^((ba|da|z|k|a)?sh|python[\d.]*|perl|ruby|node)$`)
	s.word = regexp.MustCompile(`\w[\w.+-]*`)
	// A script may only ask whether a program is there, or have it in a folder that it puts after PATH.
	s.question = regexp.MustCompile(`(?m)^[^#\n]*(\bcommand +-[vV]|\b(which|type|hash)[ (]|\$\{?PATH\}?"?:)`)
	return s
})

// guardWrappers protects the expectations of a stale test from a script that
// hides that a program is missing. It cannot hide its search of PATH.
func (b *batch) guardWrappers(ctx context.Context, m *member) error {
	plan, err := b.Plan(m.test)
	if err != nil {
		return nil //nolint:nilerr // Bash may have run a line that relit cannot read.
	}
	wrappers := b.wrappersOf(m.test, plan)
	if len(wrappers) == 0 {
		return nil
	}
	// Compilers search for much that they can do without, so only the scripts' own words count.
	missing := b.soughtInVain(ctx, m.test, func() (words []string) {
		words, wrappers = wordsOf(wrappers, m.wants[0].Env)
		return words
	})
	mayOnlyAsk := slices.ContainsFunc(wrappers, func(w wrapper) bool { return wrapperSyntax().question.Match(w.text) })
	for _, name := range missing {
		reason := fmt.Sprintf("a script of %s looks for the program %s, which is not on PATH", b.shorten(m.test.Path), name)
		telling := slices.DeleteFunc(slices.Clone(m.wants), func(w *propose.Want) bool {
			return !bytes.Contains(w.Actual, []byte(name)) || w.Stale() && !bytes.Contains(w.Expected, []byte(name))
		})
		switch {
		case slices.ContainsFunc(telling, func(w *propose.Want) bool { return !w.Stale() }):
			continue // The test is about that.
		case len(telling) == 0 && !mayOnlyAsk:
			return fmt.Errorf("%s, so its output is not accepted", reason)
		}
		for _, w := range m.wants {
			if w.Stale() {
				b.doubts[b.goldenOf(w)] = reason
			}
		}
	}
	return nil
}

// wrappersOf returns the scripts that a test's commands name, each with its command.
func (u *updater) wrappersOf(test *suite.Test, plan *harness.Plan) (wrappers []wrapper) {
	_, parts := archive.Testscript(plan.File)
	if !test.IsScenario {
		parts, _ = archive.SplitFile(plan.File, false)
	}
	for _, command := range plan.Commands {
		isInterpreter := wrapperSyntax().interpreter.MatchString(program.BaseName(command.Args[0]))
		before := len(wrappers)
		for _, path := range append(pathsIn(command), u.scriptRunBy(test, command)) {
			var text []byte
			if i := slices.IndexFunc(parts, func(p archive.Part) bool { return filepath.Base(p.Name) == filepath.Base(path) }); i >= 0 {
				text = parts[i].Data
			} else if fspath.IsFile(path) {
				text = readInto(newBuffer(), path, maxHelper)
			}
			isRun := isInterpreter && len(command.Args) > 1 && path == fspath.Absolute(command.Args[1], command.Dir)
			if isRun || isScript(path, text) {
				wrappers = append(wrappers, wrapper{text, filepath.Dir(path)})
			}
		}
		if len(wrappers) == before && !isInterpreter {
			continue
		}
		wrappers = append(wrappers, wrapper{text: []byte(strings.Join(command.Args, " "))})
		for _, line := range plan.Lines {
			if line.Line == command.Line { // It has what env sets, too.
				wrappers = append(wrappers, wrapper{text: []byte(line.Text)})
			}
		}
	}
	return wrappers
}

// scriptRunBy returns the program of a command if that is a script, or "".
func (u *updater) scriptRunBy(test *suite.Test, command shell.Planned) string {
	type key struct {
		config *suite.Config
		word   string
	}
	word := command.Args[0]
	if filepath.Base(word) != word {
		word = fspath.Absolute(word, command.Dir)
	}
	return remembered(&u.scripts, key{test.Config, word}, func() string {
		p, _ := test.Config.Tools.Resolve(command.Args[0], command.Dir, shell.Getenv(test.Config.Env, "PATH"))
		if p.Path == "" || !isScript(p.Path, readInto(newBuffer(), p.Path, int64(len("#!")))) {
			return ""
		}
		return p.Path
	})
}

// wordsOf returns the words of some wrappers and of the variables that they
// name. It adds the scripts beside them that they name, and returns those too.
func wordsOf(wrappers []wrapper, env []string) (words []string, all []wrapper) {
	isSeen := map[string]bool{}
	for i := 0; i < len(wrappers); i++ {
		dir := wrappers[i].dir
		for _, word := range wrapperSyntax().word.FindAllString(string(wrappers[i].text), -1) {
			path := filepath.Join(dir, word)
			if isSeen[path] {
				continue
			}
			isSeen[path] = true
			words = append(append(words, word), wrapperSyntax().word.FindAllString(shell.Getenv(env, word), 1)...)
			if dir == "" || !fspath.IsFile(path) {
				continue
			}
			if text := readInto(newBuffer(), path, maxHelper); isScript(path, text) {
				wrappers = append(wrappers, wrapper{text, dir})
			}
		}
	}
	return words, wrappers
}

// soughtInVain returns those of some names that a test looks for on PATH and does not find.
// It runs the test with one more folder there, in which nothing is found either.
func (b *batch) soughtInVain(ctx context.Context, test *suite.Test, names func() []string) []string {
	folder := b.ScratchPath()
	searchPath := shell.Getenv(test.Config.Env, "PATH")
	longer := searchPath + string(filepath.ListSeparator) + folder
	probe, config := *test, *test.Config
	config.Env, config.Declared = shell.Setenv(config.Env, "PATH", longer), shell.Setenv(config.Declared, "PATH", longer)
	probe.Config = &config
	// Most tests never search so far, which one decoy for the whole folder shows.
	if !watch.Decoy(folder) {
		return nil
	}
	b.record(ctx, &probe, afresh(), true)
	if !watch.WasSought(folder) || os.Remove(folder) != nil || os.Mkdir(folder, 0o777) != nil {
		return nil
	}
	decoys := slices.DeleteFunc(names(), func(name string) bool { return !watch.Decoy(filepath.Join(folder, name)) })
	b.record(ctx, &probe, afresh(), true)
	return slices.DeleteFunc(decoys, func(name string) bool {
		return !watch.WasSought(filepath.Join(folder, name)) || program.Find(name, folder, searchPath) != "" || config.Tools.Claims(name)
	})
}
