package shell

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/relit-project/relit/checker/internal/relay/agent"
)

// One bash runs all lines, so it prints a mark on each stream to tell whose output
// follows. A mark is markStart, the station's name, a kind, some numbers and a newline.
// The name is random, so no text that a test prints is taken for a mark.
const (
	markStart = "\x1f\x01"
	// markFormat is markStart for printf, in which form a trace can show it.
	markFormat = `\037\001`

	markStep     = 's' // the index of the line that starts
	markStatuses = 'p' // PIPESTATUS after the last line that ran
	markEnd      = 'e' // from ourselves, once bash has ended
)

// lineVariable holds the index of the running line, for the agents.
const lineVariable = "RELIT_STEP"

// marks writes the commands that print marks.
type marks struct {
	preamble, format string
	stdout, stderr   int
	traces, echoes   bool
}

func (r *bashRun) marks() marks {
	m := marks{format: markFormat + r.station.name(), stdout: 1, stderr: 2, traces: r.isTraced}
	// Only exec can move the streams for later lines. Every program inherits the
	// spare descriptors, so other tests do without them.
	if r.mentions("exec") || r.mentions("source ") || r.mentions(". ") {
		m.preamble, m.stdout, m.stderr = "exec 61>&1 62>&2; ", 61, 62
		m.echoes = m.traces && r.mentions("exec ")
	}
	return m
}

// quietly keeps commands out of a trace. They find the log's stderr at 3.
func (m marks) quietly(commands string) string {
	return fmt.Sprintf("{ %s; } 3>&%d 2>/dev/null", commands, m.stderr)
}

func (m marks) start(index int, step bashStep) string {
	mark := fmt.Sprintf(`builtin printf '%s%c%d\n'`, m.format, markStep, index)
	commands := fmt.Sprintf("export %s=%d; %s >&%d; %[3]s >&3", lineVariable, index, mark, m.stdout)
	if m.traces {
		commands += "; set -x"
	}
	if m.echoes {
		// lit announces each line on the test's own stderr, which may by now be a file that is checked.
		echo := "builtin echo " + Quote(fmt.Sprintf("%s # RUN: at line %d", strings.TrimSpace(step.text), step.site.Line))
		return m.quietly("set +x") + " && " + echo + " >&2 && " + m.quietly(commands)
	}
	return m.quietly(commands)
}

func (m marks) finish() string {
	mark := fmt.Sprintf(`builtin printf '%s%c%%s\n' "$relit_statuses" >&3`, m.format, markStatuses)
	// A function of the test's may hide any command, but not arithmetic.
	const exit = `; builtin exit "$relit_status"; ((relit_status == 0))` + "\n"
	return m.quietly(`relit_status=$? relit_statuses=${PIPESTATUS[*]}; set +x; `+mark) + exit
}

// A bashLog sorts the output of bash by line.
type bashLog struct {
	stdout, stderr *markedStream
}

func (r *bashRun) openLog() (*bashLog, error) {
	start := []byte(markStart + r.station.name())
	stdout, err := newMarkedStream(start, func(step int) io.Writer { return r.steps[min(step, len(r.steps)-1)].streams.Stdout })
	if err != nil {
		return nil, err
	}
	stderr, err := newMarkedStream(start, func(step int) io.Writer { return r.steps[min(step, len(r.steps)-1)].streams.Stderr })
	if err != nil {
		stdout.input.Close()
		stdout.output.Close()
		return nil, err
	}
	go stdout.sort()
	go stderr.sort()
	return &bashLog{stdout, stderr}, nil
}

// close returns how far bash got. It does not wait for jobs in the background, which may never end.
func (l *bashLog) close() progress {
	for _, s := range []*markedStream{l.stdout, l.stderr} {
		fmt.Fprintf(s.input, "%s%c\n", s.start, markEnd)
		s.input.Close()
		<-s.sorted
	}
	return l.stderr.progress
}

type progress struct {
	hasStarted bool
	step       int
	statuses   []int
}

type markedStream struct {
	input, output *os.File
	start         []byte // of a mark
	sink          func(step int) io.Writer
	sorted        chan struct{}
	progress
}

func newMarkedStream(start []byte, sink func(step int) io.Writer) (s *markedStream, err error) {
	s = &markedStream{start: start, sink: sink, sorted: make(chan struct{})}
	s.output, s.input, err = os.Pipe()
	return s, err
}

func (s *markedStream) sort() {
	defer close(s.sorted)
	defer s.output.Close()
	buffer := make([]byte, 16<<10)
	for held := 0; ; {
		n, err := s.output.Read(buffer[held:])
		if err != nil {
			return
		}
		data := buffer[:held+n]
		for {
			text, rest, _ := bytes.Cut(data, s.start)
			mark, rest, isWhole := bytes.Cut(rest, []byte("\n"))
			if !isWhole || len(mark) == 0 {
				break
			}
			s.write(text)
			if mark[0] == markEnd {
				return
			}
			s.obey(mark[0], string(mark[1:]))
			data = rest
		}
		// The last bytes may be the start of a mark.
		const maxMark = 1 << 10
		tail := data[max(0, len(data)-maxMark):]
		held = 0
		if i := bytes.LastIndexByte(tail, markStart[0]); i >= 0 {
			held = len(tail) - i
		}
		s.write(data[:len(data)-held])
		copy(buffer, data[len(data)-held:])
	}
}

func (s *markedStream) obey(kind byte, numbers string) {
	var values []int
	for field := range strings.FieldsSeq(numbers) {
		if n, err := strconv.ParseUint(field, 10, 31); err == nil {
			values = append(values, int(n))
		}
	}
	switch {
	case kind == markStatuses:
		s.statuses = values
	case kind == markStep && len(values) == 1:
		s.hasStarted, s.step = true, values[0]
	}
}

// agentInTrace matches what [bashRun.rewrite] has put before a command.
var agentInTrace = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^(\++ ).*? ` + agent.Flag + ` \S+ \d+ \w+ `)
})

func (s *markedStream) write(text []byte) {
	if bytes.Contains(text, []byte(agent.Flag)) {
		text = agentInTrace().ReplaceAll(text, []byte("$1"))
	}
	if len(text) > 0 {
		_, _ = s.sink(s.step).Write(text) // A writer that fails has ended the test.
	}
}
