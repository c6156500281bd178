package update

import (
	"bytes"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/relit-project/relit/checker/internal/fspath"
	"github.com/relit-project/relit/checker/internal/harness"
	"github.com/relit-project/relit/checker/internal/shell"
)

// A reading is what the text of a test says of its use of the stale files.
type reading struct {
	// plan is nil if it has nothing to add.
	plan *harness.Plan
	// named lists the files that its commands name, and mentioned those that
	// only its text does, or that of a file which it names.
	named, mentioned []*file
	// nearby lists those under its folder, if it has a shell or a script work out some of its paths.
	nearby []*file
}

func (r *reading) files() []*file { return slices.Concat(r.named, r.mentioned, r.nearby) }

// read looks through a member's text, and its commands if they may tell more than its run has.
func (x *index) read(m *member, buffer *bytes.Buffer) *reading {
	if x.isCleared[m.test.Path] {
		return new(reading)
	}
	own := x.byPath[x.resolve(m.test.Path)]
	var text []byte
	var plan *harness.Plan
	if m.isOutsider && len(x.loose) > 0 {
		plan, _ = x.Plan(m.test) // It is sure to be needed, and has the text.
	}
	switch {
	case own != nil:
		text = own.before
	case plan != nil:
		text = plan.File
	default:
		text = readInto(buffer, m.test.Path, math.MaxInt64)
	}
	r := &reading{mentioned: x.mentions(text, m.test.Path)}
	// A test that has run all its commands has shown what it opens.
	isKnown := m.hasRunAll(text) && !x.hasNew
	isConcerned := own != nil || len(r.mentioned) > 0 || len(x.loose) > 0
	if (isKnown || !isConcerned) && !x.hasSourceGlob(text, m.test.Path) {
		return r
	}
	for _, entry := range m.test.Config.Declared {
		if name, value, _ := strings.Cut(entry, "="); filepath.IsAbs(value) && bytes.Contains(text, []byte(name)) {
			r.mentioned = append(r.mentioned, x.reached(value)...)
		}
	}
	if plan == nil {
		plan, _ = x.Plan(m.test)
	}
	if plan == nil {
		return r // A malformed test runs nothing.
	}
	for _, command := range plan.Commands {
		x.readCommand(r, m, command)
	}
	// A plan holds all of the test's text, and there may be thousands.
	if own != nil || len(r.files()) > 0 {
		r.plan = plan
	}
	return r
}

// maxHelper is how much is read of a file that may be a script or a header.
const maxHelper = 64 << 10

func (x *index) readCommand(r *reading, m *member, command shell.Planned) {
	isComputed := slices.ContainsFunc(command.Args, func(arg string) bool { return strings.ContainsAny(arg, "$`") })
	for _, path := range pathsIn(command) {
		r.named = append(r.named, x.reached(path)...)
		if len(x.loose) > 0 && path != m.test.Path && fspath.IsWithin(path, m.test.Suite.SourceRoot) {
			h := x.helperAt(path)
			r.mentioned = append(r.mentioned, h.mentioned...)
			isComputed = isComputed || h.isScript
		}
	}
	r.mentioned = append(r.mentioned, x.helperAt(x.scriptRunBy(m.test, command)).mentioned...)
	if m.isOutsider && isComputed {
		r.nearby = x.reached(filepath.Dir(m.test.Path))
	}
}

// A helper is what the text of a file other than a test says.
type helper struct {
	mentioned []*file
	isScript  bool
}

func (x *index) helperAt(path string) helper {
	return remembered(&x.helpers, path, func() helper {
		if !fspath.IsFile(path) {
			return helper{}
		}
		text := readInto(newBuffer(), path, maxHelper)
		return helper{x.mentions(text, path), isScript(path, text)}
	})
}

func remembered[K comparable, V any](memory *sync.Map, key K, find func() V) V {
	value, ok := memory.Load(key)
	if !ok {
		value, _ = memory.LoadOrStore(key, find())
	}
	return value.(V)
}

func newBuffer() *bytes.Buffer { return new(bytes.Buffer) }

func isScript(path string, text []byte) bool {
	return bytes.HasPrefix(text, []byte("#!")) || interpreters[filepath.Ext(path)] != ""
}

// readInto returns the start of a file, which lasts until the buffer is next used. What cannot be read names nothing.
func readInto(buffer *bytes.Buffer, path string, limit int64) []byte {
	buffer.Reset()
	// To a regular file the flag means nothing, but it saves the calls with which Go would try it out.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil
	}
	defer file.Close()
	_, _ = buffer.ReadFrom(io.LimitReader(file, limit))
	return buffer.Bytes()
}

// hasRunAll reports whether the test, which has the text, is sure to have left out no command.
func (m *member) hasRunAll(text []byte) bool {
	if m.result == nil || !passes(m.result) && (!m.isStale || m.obstacle != "") {
		return false
	}
	if !m.test.IsScenario {
		return m.test.Config.Dialect == shell.Lit && !bytes.Contains(text, []byte("%if")) && !bytes.Contains(text, []byte("||"))
	}
	script, _, _ := bytes.Cut(text, []byte("\n-- "))
	return !bytes.Contains(script, []byte("[")) && !bytes.Contains(script, []byte("stop"))
}

// hasSourceGlob reports whether the test at a path, which has the text, may reach stale tests without naming them.
func (x *index) hasSourceGlob(text []byte, path string) bool {
	// Search for the rare letter, since IR is full of % and /.
	for _, folder := range [...]struct{ before, rest string }{{"%", "S/"}, {"%", "p/"}, {"$", "SRCDIR/"}} {
		for before, rest, found := bytes.Cut(text, []byte(folder.rest)); found; before, rest, found = bytes.Cut(rest, []byte(folder.rest)) {
			if !bytes.HasSuffix(before, []byte(folder.before)) {
				continue
			}
			word := rest
			if end := bytes.IndexAny(rest, separators); end >= 0 {
				word = rest[:end]
			}
			glob := filepath.Join(filepath.Dir(path), string(word))
			if bytes.ContainsAny(word, wildcards) && (bytes.ContainsAny(word, "%${") || x.reached(glob) != nil) {
				return true
			}
		}
	}
	return false
}
