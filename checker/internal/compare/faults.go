package compare

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/relit-project/relit/checker/internal/fspath"
	"github.com/relit-project/relit/checker/internal/program"
)

// A fault is a program that failed or crashed, even if the test went on.
type fault struct {
	Site
	program string
	status  int
}

// Fail notes that a program failed. A comparing one has its [Comparison] instead.
func (r *Recorder) Fail(site Site, program string, status int) {
	if status > 0 && (program == string(FileCheck) || program == string(Diff) || program == string(Cmp)) {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	// A loop may fail any number of times.
	if f := (fault{site, program, status}); !slices.Contains(r.faults, f) {
		r.faults = append(r.faults, f)
	}
}

// NotFound is the status for a program that is missing.
const NotFound = 127

// brokenStatuses are how a shell says that a program is missing or cannot start,
// or that it died of SIGILL, SIGABRT, SIGFPE, SIGKILL, SIGSEGV or SIGXFSZ.
var brokenStatuses = []int{126, NotFound, 128 + 4, 128 + 6, 128 + 8, 128 + 9, 128 + 11, 128 + 25}

// Distrust returns why the output of a comparison must not be accepted, and the
// line at fault, or "". The cause is a crash anywhere, a program so far that was
// missing or could not write, or a failure on the same line that the test does not expect.
func (r *Recorder) Distrust(c *Comparison) (line int, cause string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, f := range r.faults {
		if f.status == -int(syscall.SIGPIPE) {
			continue // Its reader, such as head, has had all that it wanted.
		}
		// Tests interrupt programs on purpose.
		isCrash := f.status < 0 && f.status != -int(syscall.SIGINT)
		isBroken := f.Line <= c.Line && slices.Contains(brokenStatuses, f.status)
		// A compiler that checks its diagnostics fails when they differ.
		isVerdict := f.status == 1 && slices.ContainsFunc(r.comparisons, func(other *Comparison) bool {
			return other.Kind == Verify && other.Line == f.Line
		})
		if isCrash || isBroken || f.Line == c.Line && !f.Negated && !isVerdict {
			return f.Line, f.program + " " + program.Describe(f.status)
		}
	}
	if line, message := r.complaint(c); message != "" {
		return line, fmt.Sprintf("a program crashed, or could not run or write (%q)", message)
	}
	return 0, ""
}

// complaint returns a message of a broken program, from the output of a comparison
// or from whatever else the test has printed by then, and the line that printed it.
func (r *Recorder) complaint(c *Comparison) (line int, message string) {
	c.suspect = sieve(c.Actual)
	if message := cmp.Or(breakdown(c.suspect, c.Expected), c.denial(c.suspect), r.panicIn(c.suspect, c)); message != "" {
		return c.Line, message
	}
	for _, step := range r.Transcript.Steps {
		if step.Line > c.Line {
			continue
		}
		printed := sieve([]byte(step.Stderr.String()))
		if step.Line == c.Line && c.denial(printed) != "" {
			return step.Line, c.denial(printed)
		}
		printed = append(printed, sieveLogs(step.Command)...)
		if len(printed) == 0 {
			continue
		}
		if message := cmp.Or(breakdown(printed, r.checkedSuspects(c)), r.panicIn(printed, c)); message != "" {
			return step.Line, message
		}
	}
	return 0, ""
}

// checkedSuspects sieves the output that the test is known to be about: that of
// the comparisons that hold, and that of c, which FileCheck quotes in its errors.
func (r *Recorder) checkedSuspects(c *Comparison) []byte {
	lines := slices.Clone(c.suspect)
	for _, other := range r.comparisons {
		if other.Status == 0 {
			lines = append(lines, sieve(other.Actual)...)
		}
	}
	return lines
}

// logRedirect matches where a command sends its errors to a file, which is in one of the groups.
var logRedirect = sync.OnceValue(func() *regexp.Regexp {
	const file = `>\s*(?:"([^"]+)"|([^\s"&;|>)]+))`
	return regexp.MustCompile(`[2&]>?` + file + `|` + file + `\s+2>&1`)
})

// sieveLogs sieves the files to which a command has sent its errors.
func sieveLogs(command string) (lines []byte) {
	if !strings.Contains(command, ">") {
		return nil
	}
	for _, groups := range logRedirect().FindAllStringSubmatch(command, -1) {
		if path := cmp.Or(groups[1:]...); filepath.IsAbs(path) && fspath.IsFile(path) {
			text, _ := os.ReadFile(path) // The test may have made it unreadable.
			lines = append(lines, sieve(text)...)
		}
	}
	return lines
}
