// Package compare records the comparisons that a test makes: what was expected,
// where that text is kept, and what came instead. Hints and updates work from
// this record, so they need not know which shell or which program ran.
package compare

import (
	"os"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/relit-project/relit/checker/internal/fspath"
	"github.com/relit-project/relit/checker/internal/transcript"
	"github.com/relit-project/relit/checker/internal/watch"
	"github.com/relit-project/relit/filecheck/repair"
)

// A Kind is the command that made a comparison.
type Kind string

// The commands that compare.
const (
	Cmp       Kind = "cmp"
	CmpEnv    Kind = "cmpenv"
	Diff      Kind = "diff"
	FileCheck Kind = "FileCheck"
	// Pattern is a scenario's stdout, stderr or grep. Its Args are the regular
	// expression, and the count or "". The scenario itself is what it expects.
	Pattern Kind = "pattern"
	// Verify is a compiler that checks its diagnostics against comments in its
	// input. What came instead is its report.
	Verify Kind = "verify"
)

// IsGolden reports whether the command wants the output to equal a file.
func (k Kind) IsGolden() bool { return k == Cmp || k == CmpEnv || k == Diff }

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
	// LacksChecks reports that the checks hold, but leave out a function that should have some.
	LacksChecks bool
	// IsMissing reports that there is no file at ExpectedPath.
	IsMissing bool
	// IsCopy reports that the first file of a stale cmp is itself checked in.
	IsCopy bool
	// Folder is the golden folder, if this is about one file of a "diff -r".
	// IsSurplus then reports that the output has no such file.
	Folder    string
	IsSurplus bool
	// Names lists what a compiler's report calls the file at ExpectedPath.
	Names []string
	// Use says whether the test had read the golden for any other purpose. It
	// is known only with [Recorder.Reads].
	Use Use
	// suspect holds the lines of Actual that may tell of a broken program.
	suspect []byte
}

// Stale reports whether the comparison found a difference that fails its test.
// There is another status for a missing file, and for a prefix that has no directives yet.
func (c *Comparison) Stale() bool {
	return !c.Negated && (c.Status == 1 || c.LacksChecks || c.Status == 2 && (c.IsMissing || c.Kind == FileCheck))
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
	// Reads, if set, watches the files of Overlay and all that is unpacked.
	// [Recorder.Unwatch] must follow the run.
	Reads *watch.Watcher
	// Test is the test's path, and Tree the top folder of its suite. All needs them.
	Test, Tree string
	// Forms are those of the test's configuration.
	Forms []repair.Form

	// Scratch lists the folders in which the test makes its own files, Start
	// is when it began, and Transcript is what it printed. The harness sets them.
	Scratch    []string
	Start      time.Time
	Transcript *transcript.Transcript

	diverted sync.Map

	mu          sync.Mutex
	comparisons []*Comparison
	calls       []Call
	faults      []fault
	unpacked    map[string]*Origin
	// appendices holds, for each folder that was unpacked, the place for one more part.
	appendices map[string]*Origin
	probes     map[string]*probe
}

// ShowsDiff reports whether a failed comparison should print the difference. An
// update most often drops that, and a long one costs more than the rest of the run.
func (r *Recorder) ShowsDiff(c *Comparison) bool {
	return !r.All || len(c.Expected)+len(c.Actual) < 1<<20
}

// Comparisons returns what has been recorded, in the order of completion.
func (r *Recorder) Comparisons() []*Comparison {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.comparisons
}

// Reset forgets an earlier attempt.
func (r *Recorder) Reset() {
	r.Unwatch()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.comparisons, r.calls, r.faults, r.unpacked, r.appendices = nil, nil, nil, nil, nil
	r.Start = time.Now()
	for path, standIn := range r.Overlay {
		r.watch(path, false, path, standIn)
	}
}

// Add records a finished comparison, tracing its Origin, and returns the status
// that the test should see.
func (r *Recorder) Add(c *Comparison) int {
	if !r.All && !c.Stale() {
		return c.Status
	}
	if c.IsMissing {
		c.Origin = r.vacancy(c.ExpectedPath)
	} else {
		c.Origin = r.origin(c.ExpectedPath, c.Expected)
	}
	if c.IsMissing && c.Origin == nil {
		return c.Status
	}
	c.IsCopy = c.Stale() && (c.Kind == Cmp || c.Kind == CmpEnv) && r.origin(fspath.Absolute(c.Args[0], c.Dir), c.Actual) != nil
	r.mu.Lock()
	defer r.mu.Unlock()
	c.Use = r.useOfAnyCopy(c.ExpectedPath)
	r.comparisons = append(r.comparisons, c)
	if r.KeepGoing && c.Stale() {
		return 0
	}
	return c.Status
}
