package remarks

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/relit-project/relit/internal/parallel"
	"github.com/relit-project/relit/replay/internal/study/build"
	"github.com/relit-project/relit/replay/internal/study/mix"
)

const (
	// placeholder stands in the command for the replay file, or the list of objects.
	placeholder = "{}"
	// skipStatus is the status of a command that cannot judge a mix, as in git bisect.
	skipStatus = 125
)

// skipped is the answer for a mix that cannot be judged.
var skipped = math.NaN()

func hasPlaceholder(arg string) bool { return strings.Contains(arg, placeholder) }

func checkCommand(command []string) error {
	if !slices.ContainsFunc(command[1:], hasPlaceholder) {
		return errors.New("the command needs {} in an argument, to stand for the list of objects or the replay file")
	}
	return nil
}

// A judge runs the user's command on mixes. For recordings it keeps the answers.
type judge struct {
	*experiment
	command []string // with the program found and the placeholder filled
	file    string
	// answer makes a number of a run that was not skipped.
	answer  func(state *os.ProcessState, stdout []byte) (float64, error)
	journal *mix.Journal

	// runs counts the recalled ones too.
	runs int
	// said is what the latest run printed, and state how it ended.
	said  []byte
	state *os.ProcessState
}

// newJudge returns a judge, which must be closed. Purpose tells apart the searches that it may serve.
func (e *experiment) newJudge(purpose string, command []string) (*judge, error) {
	program, err := build.FindProgram(e.call.Dir, e.call.Env, command[0])
	if err != nil {
		return nil, trouble(err)
	}
	j := &judge{experiment: e, command: []string{program}}
	name := "mix.replay"
	if e.workshop != nil {
		name = "objects"
		j.journal, err = mix.OpenJournal(e.workshop.Folder, e.question(purpose, program, command[1:])...)
		if err == nil && e.fresh {
			err = j.journal.Discard()
		}
		if err != nil {
			return nil, trouble(err)
		}
		if n := j.journal.Len(); n > 0 {
			fmt.Fprintf(e.call.Stderr, "resuming after %s; --fresh starts again\n", count(n, "earlier run"))
		}
	}
	folder, err := os.MkdirTemp("", "relit-"+purpose+"-")
	if err != nil {
		return nil, trouble(err)
	}
	j.file = filepath.Join(folder, name)
	for _, arg := range command[1:] {
		j.command = append(j.command, strings.ReplaceAll(arg, placeholder, j.file))
	}
	return j, nil
}

func (j *judge) close() { _ = os.RemoveAll(filepath.Dir(j.file)) } // A leftover is no reason to fail.

// question is all that can be seen of what the answers depend on: the builds,
// the command, and the script that it may name before the placeholder.
func (e *experiment) question(purpose, program string, args []string) [][]byte {
	folder, _ := filepath.Abs(e.call.Dir)
	parts := [][]byte{fmt.Appendf(nil, "%s %q %q %q %q", purpose, folder, program, args, e.workshop.Flags(""))}
	for _, name := range append([]string{program}, args[:slices.IndexFunc(args, hasPlaceholder)]...) {
		const largestScript = 1 << 20
		if info, err := os.Stat(e.call.Path(name)); err == nil && info.Mode().IsRegular() && info.Size() < largestScript {
			text, _ := os.ReadFile(e.call.Path(name))
			parts = append(parts, text)
		}
	}
	none, all := make([]bool, e.changes), slices.Repeat([]bool{true}, e.changes)
	for _, p := range e.parts {
		parts = append(parts, []byte(mix.Identity(p.units[1])), p.file(none), p.file(all))
	}
	return parts
}

// recall returns an answer from an earlier search.
func (j *judge) recall(made []bool) (answer float64, ok bool) {
	if j.journal != nil {
		answer, ok = j.journal.Recall(made)
	}
	if ok {
		j.runs++
		j.said, j.state = nil, nil
	}
	return answer, ok
}

// ask runs the command on a mix, within the budget, and keeps the answer.
func (j *judge) ask(ctx context.Context, made []bool) (float64, error) {
	if j.budget > 0 && j.runs >= j.budget {
		return 0, errBudget
	}
	answer, err := j.run(ctx, made)
	if err != nil {
		return 0, err
	}
	j.runs++
	if j.journal != nil {
		err = j.journal.Add(made, answer)
	}
	return answer, err
}

// finish forgets the answers of a search that has nothing left to resume.
func (j *judge) finish() error {
	if j.journal == nil {
		return nil
	}
	return trouble(j.journal.Discard())
}

func (j *judge) run(ctx context.Context, made []bool) (answer float64, err error) {
	j.said, j.state = nil, nil
	var content []byte
	if j.workshop == nil {
		content = j.parts[0].file(made)
	} else {
		content, err = j.objects(ctx, made)
	}
	var refused *build.CompileError
	if errors.As(err, &refused) && slices.Contains(made, !made[0]) {
		fmt.Fprintf(j.call.Stderr, "warning: %v\n", err)
		return skipped, nil
	}
	if err != nil {
		return 0, err
	}
	if err := os.WriteFile(j.file, content, 0o666); err != nil {
		return 0, err
	}

	var stdout, stderr bytes.Buffer
	process := exec.CommandContext(ctx, j.command[0], j.command[1:]...)
	process.Dir = j.call.Dir
	process.Env = append([]string{}, j.call.Env...)
	process.Stdout, process.Stderr = &stdout, &stderr
	if j.verbose {
		shown := parallel.Writer{Out: j.call.Stderr, Turn: new(sync.Mutex)}
		process.Stdout, process.Stderr = io.MultiWriter(&stdout, shown), shown
	}
	err = build.Run(ctx, process)
	if ctx.Err() != nil {
		return 0, err
	}
	if process.ProcessState == nil {
		return 0, fmt.Errorf("cannot run the command: %w", err)
	}
	j.state = process.ProcessState
	if !j.verbose {
		j.said = bytes.TrimRight(slices.Concat(stdout.Bytes(), stderr.Bytes()), "\n")
	}
	if j.state.ExitCode() == skipStatus {
		return skipped, nil
	}
	return j.answer(j.state, stdout.Bytes())
}

// withOutput adds to an error what the latest run printed.
func (j *judge) withOutput(err error) error {
	if len(j.said) == 0 {
		return err
	}
	return fmt.Errorf("%w. It printed:\n%s", err, j.said)
}
