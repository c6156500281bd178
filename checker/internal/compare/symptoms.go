package compare

import (
	"bytes"
	"os"
	"regexp"
	"strings"
	"sync"
)

// These start the messages of a shell, and of a program that runs another.
const (
	shellSays    = `^((\S*/)?(ba|da|z|k|a)?sh|[^\s:]+: (line )?\d+): `
	launcherSays = `^(\S*/)?(env|xargs|timeout|nice|nohup|stdbuf|make): `
)

// A symptom shows in a line that has both its text and its shape.
type symptom struct{ text, shape string }

// breakdowns are what shells, loaders and the C library say of a program that is
// missing, cannot start, crashed or cannot write. A wrapper script may pass on
// nothing else.
var breakdowns = []symptom{
	{"not found", shellSays + `(exec: )?[^:]+: (command )?not found$|^zsh:\d+: command not found`},
	{"ermission denied", shellSays + `|` + launcherSays},
	{"o such file", shellSays + `|` + launcherSays + `|^\S+: can't open file `},
	{"cannot create", shellSays},
	{"cannot execute", shellSays},
	{"executable file not found in", ``},
	{"unable to find `", `in PATH`},
	{"error: unable to execute command", ``},
	{"bad interpreter", ``},
	{"No module named", `^\S*python[\d.]*: `},
	{"cannot open shared object file", ``},
	{"Error: spawn", `spawn\w* \S+ E[A-Z]+`},
	{"Exec format error", ``},
	{"error while loading shared libraries", ``},
	{"symbol lookup error", ``},
	{"Library not loaded", `^dyld`},
	{"is not recognized as an internal or external command", ``},
	{"No space left on device", ``},
	{"no space left on device", ``},
	{"quota exceeded", `(?i)dis[kc] quota exceeded`},
	{"File too large", ``},
	{"File size limit exceeded", ``},
	{"Read-only file system", ``},
	{"read-only file system", ``},
	{"Input/output error", ``},
	{"I/O error", shellSays},
	{": write error: Bad file descriptor", ``},
	{"Segmentation fault", `^([^\s:]+: line \d+: +\d+ )?Segmentation fault`},
	{"(core dumped)", `^([^\s:]+: line \d+: +\d+ )?[A-Z][\w /]+\(core dumped\)`},
	{"Traceback (most recent call last)", ``},
}

// These are the shapes of a line that gives an error of the system as the reason
// for not writing or not running something. LLVM's tools give the reason alone.
const (
	couldNot = `(?i)(cannot|can't|could not|couldn't|unable to|failed to|error) ` +
		`(creat|writ|sav|make|exec|run|spawn|start|launch|open\w* output)|for writing|fork/exec|^tee: `
	reasonAlone = `^((\S+: )?error: )?(No such file or directory|Is a directory|Not a directory)$`
)

// denials are a program's own words for not being able to write a file or to run another.
var denials = []symptom{
	{"o such file", couldNot + `|` + reasonAlone + `|\[Errno 2\] .*: '[\w+-]+'$`},
	{"s a directory", couldNot + `|` + reasonAlone},
	{"ot a directory", couldNot + `|` + reasonAlone},
	{"ermission denied", couldNot + `|(^|: )permission denied$|\[Errno 13\]`},
	{"peration not permitted", couldNot},
}

// panics are how Go and Rust report a crash. The status that follows is like any other failure's.
var panics = []symptom{{"goroutine ", `^goroutine \d+ .*\[running.*\]:$`}, {"panicked at", `^thread '.*' (\(\d+\) )?panicked at`}}

// find returns the first line that has the symptom, or "".
func (s symptom) find(text []byte) string {
	if !bytes.Contains(text, []byte(s.text)) {
		return ""
	}
	shape := regexp.MustCompile(s.shape)
	for line := range bytes.Lines(text) {
		line = bytes.TrimSpace(line)
		if bytes.Contains(line, []byte(s.text)) && shape.Match(line) {
			return string(line)
		}
	}
	return ""
}

// breakdown returns a line of some sieved output that shows a broken program, or "". It
// overlooks one that accepted shows as well, since the test is then about that.
func breakdown(output, accepted []byte) string {
	for _, s := range breakdowns {
		if line := s.find(output); line != "" && s.find(accepted) == "" {
			return line
		}
	}
	return ""
}

// denial is [breakdown] for a program's own words. Those may change, so a
// comparison is about such an error if it expects the system's part of it.
func (c *Comparison) denial(output []byte) string {
	for _, s := range denials {
		if line := s.find(output); line != "" && !c.expects(s.text) {
			return line
		}
	}
	return ""
}

// panicIn returns a line of some sieved output that shows a panic, unless the test speaks of one.
func (r *Recorder) panicIn(output []byte, c *Comparison) string {
	for _, s := range panics {
		line := s.find(output)
		if line == "" {
			continue
		}
		test, _ := os.ReadFile(r.Test) // Then it speaks of none.
		if about := regexp.MustCompile(`panic|fatal error|goroutine`); !about.Match(test) && !about.Match(c.Expected) {
			return line
		}
	}
	return ""
}

// expects looks in the arguments too, since lit gives such words to FileCheck with -D.
func (c *Comparison) expects(words string) bool {
	return bytes.Contains(c.Expected, []byte(words)) || strings.Contains(strings.Join(c.Args, " "), words)
}

var excuses = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[Nn]o such file or directory|[Pp]ermission denied|(command|file) not found`)
})

// Excuse returns words in the new text of an expectation that may be what the test
// is about, or a fault of the machine that it ran on. It follows [Recorder.Distrust].
func (c *Comparison) Excuse(text string) string {
	// A file that is missing from the current folder was to be read, and a new golden has nothing to lose.
	if len(c.Expected) == 0 && !bytes.ContainsAny(c.suspect, `/\`) {
		return ""
	}
	for _, words := range excuses().FindAllString(string(c.suspect), -1) {
		if strings.Contains(text, words) && !c.expects(words[1:]) {
			return words
		}
	}
	return ""
}
