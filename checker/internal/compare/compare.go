// Package compare records the comparisons that a test makes: what was expected,
// where that text is kept, and what came instead. Hints and updates work from
// this record, so they need not know which shell or which program ran.
package compare

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/relit-project/relit/checker/internal/archive"
)

// A Kind is the command that made a comparison.
type Kind string

// The commands that compare.
const (
	Cmp       Kind = "cmp"
	CmpEnv    Kind = "cmpenv"
	Diff      Kind = "diff"
	FileCheck Kind = "FileCheck"
)

// A Site is the place of a command in its test.
type Site struct {
	Line int
	// Negated reports that a failure is expected or handled: the command is
	// under "not" or "!", before "||", or the condition of an "if".
	Negated bool
}

// A Comparison is one run of a comparing command.
type Comparison struct {
	Site
	Kind Kind
	// Args (without the program), Dir and Env are as the command got them.
	Args []string
	Dir  string
	Env  []string
	// Status is the command's own exit status: 1 for a difference.
	Status int

	// ExpectedPath is the golden or check file that the command read, and
	// Expected is its content at that moment.
	ExpectedPath string
	Expected     []byte
	// Origin is where Expected is kept. It is nil if the test itself made or
	// changed that file.
	Origin *Origin
	Actual []byte
	// IsAmbiguous reports that both sides are checked in, so neither is known to be the golden.
	IsAmbiguous bool
}

// Stale reports whether the comparison found a difference that fails its test.
// FileCheck has another status for a prefix that has no directives yet.
func (c *Comparison) Stale() bool {
	return !c.Negated && (c.Status == 1 || c.Status == 2 && c.Kind == FileCheck)
}

// ExpandEnv returns what a golden of cmpenv stands for.
func ExpandEnv(text string, getenv func(string) string) string {
	return os.Expand(text, func(name string) string {
		if name, quoted := strings.CutSuffix(name, "@R"); quoted {
			return regexp.QuoteMeta(getenv(name))
		}
		return getenv(name)
	})
}

// A Fault is a program that failed or crashed, even if the test went on.
type Fault struct {
	Site
	Program string
	Status  int
}

// A Container is a way of keeping expected text.
type Container int

// The containers.
const (
	WholeFile Container = iota
	TxtarMember
	SplitFileSection
)

// An Origin is the place in the source tree where some expected text is kept.
type Origin struct {
	Container Container
	// Path is the checked-in file, and File is all of it, as the test read it.
	Path string
	File []byte
	// Part locates the text in File. For a WholeFile it spans everything.
	Part archive.Part
	// Quoted reports that each line there has a ">" for testscript's unquote to remove.
	Quoted bool
}

// A Recorder watches one run of one test. Its zero value keeps only the stale
// comparisons of FileCheck and of in-process tools, which costs next to nothing.
type Recorder struct {
	// All keeps every comparison, those of external programs included.
	All bool
	// KeepGoing makes a stale comparison count as a success, so that one run
	// finds all of them. If the test then fails, it has some other fault.
	KeepGoing bool
	// Overlay maps absolute paths of checked-in files to files that stand in
	// for them, so that a change can be tried before it is made. It applies to
	// the test file, to what comparing commands read, and to split-file's input.
	// A run with one, even an empty one, gets a new folder if it can.
	Overlay map[string]string
	// Everywhere applies Overlay to the arguments and input of all programs.
	Everywhere bool

	// Scratch lists the folders in which the test makes its own files, and
	// Start is when it began. The harness sets both.
	Scratch []string
	Start   time.Time

	mu          sync.Mutex
	comparisons []*Comparison
	calls       []Call
	faults      []Fault
	unpacked    map[string]*Origin
}

// Fail notes that a program failed. A comparing one has its [Comparison] instead.
func (r *Recorder) Fail(site Site, program string, status int) {
	if status > 0 && (program == string(FileCheck) || program == string(Diff) || program == string(Cmp)) {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	// A loop may fail any number of times.
	if fault := (Fault{site, program, status}); !slices.Contains(r.faults, fault) {
		r.faults = append(r.faults, fault)
	}
}

// Doubt returns a fault that makes the output of a comparison untrustworthy, or
// nil: any crash, or a failure on the same line that the test does not expect.
func (r *Recorder) Doubt(c *Comparison) *Fault {
	r.mu.Lock()
	defer r.mu.Unlock()
	for i, f := range r.faults {
		// Tests stop programs with these signals on purpose.
		stopped := f.Status == -int(syscall.SIGPIPE) || f.Status == -int(syscall.SIGINT)
		if f.Status < 0 && !stopped || f.Line == c.Line && !f.Negated {
			return &r.faults[i]
		}
	}
	return nil
}

// Comparisons returns what has been recorded, in the order of completion.
func (r *Recorder) Comparisons() []*Comparison {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.comparisons
}

// Reset forgets an earlier attempt.
func (r *Recorder) Reset() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.comparisons, r.calls, r.faults, r.unpacked, r.Start = nil, nil, nil, nil, time.Now()
}

// Unpacked notes that parts of the file at path, whose content is file, now lie under dir.
func (r *Recorder) Unpacked(container Container, path string, file []byte, parts []archive.Part, dir string) {
	outer := r.origin(path, file)
	if outer == nil {
		return
	}
	if outer.Container != WholeFile && !bytes.Equal(file, outer.File[outer.Part.Start:outer.Part.End]) {
		return // Unpacking changed the text, so offsets into it mean nothing outside.
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.unpacked == nil {
		r.unpacked = make(map[string]*Origin, len(parts))
	}
	for _, part := range parts {
		part.Start += outer.Part.Start
		part.End += outer.Part.Start
		part.Line += outer.Part.Line
		r.unpacked[filepath.Join(dir, part.Name)] = &Origin{Container: container, Path: outer.Path, File: outer.File, Part: part}
	}
}

// origin traces the file at path, whose content is data, back to the source tree.
func (r *Recorder) origin(path string, data []byte) *Origin {
	path = filepath.Clean(path)
	r.mu.Lock()
	origin := r.unpacked[path]
	r.mu.Unlock()
	if origin != nil {
		if bytes.Equal(origin.Part.Data, data) {
			return origin
		}
		if plain, err := txtar.Unquote(origin.Part.Data); err != nil || !bytes.Equal(plain, data) {
			return nil
		}
		quoted := *origin
		quoted.Quoted = true
		return &quoted
	}
	for _, dir := range r.Scratch {
		if strings.HasPrefix(path, dir+string(filepath.Separator)) {
			return nil
		}
	}
	// A lit suite may run in its source tree, where only age tells its output from its goldens.
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || (info.ModTime().After(r.Start) && !info.ModTime().After(time.Now())) {
		return nil
	}
	return &Origin{Container: WholeFile, Path: path, File: data, Part: archive.Part{End: len(data), Data: data}}
}

// Add records a finished comparison, tracing its Origin, and returns the status
// that the test should see.
func (r *Recorder) Add(c *Comparison) int {
	if !r.All && !c.Stale() {
		return c.Status
	}
	c.Origin = r.origin(c.ExpectedPath, c.Expected)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.comparisons = append(r.comparisons, c)
	if r.KeepGoing && c.Stale() {
		return 0
	}
	return c.Status
}
