package compare

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/relit-project/relit/checker/internal/archive"
	"github.com/relit-project/relit/tool"
)

// valueFlags lists, for each watched program, the options whose value may be the next argument.
var valueFlags = map[string][]string{
	"FileCheck": {"check-prefix", "check-prefixes", "comment-prefixes", "input-file", "implicit-check-not",
		"dump-input", "dump-input-context", "dump-input-filter"},
	"diff":       {"I", "U", "C", "x", "label"},
	"cmp":        {"i", "n"},
	"split-file": {},
}

// Watches reports whether [Recorder.Observe] has any use for a run of the named program.
func (r *Recorder) Watches(program string, inProcess bool) bool {
	_, known := valueFlags[program]
	// FileCheck holds all its input anyway. Another program may be streaming gigabytes.
	return known && (inProcess || program == "FileCheck" || r.All || r.KeepGoing || r.Overlay != nil)
}

// Operands splits the arguments of a watched program into the positions of its
// file operands, and the value of FileCheck's --input-file.
func Operands(program string, args []string) (operands []int, inputFile string) {
	for i := 0; i < len(args); i++ {
		if len(args[i]) < 2 || args[i][0] != '-' {
			operands = append(operands, i)
			continue
		}
		name, value, joined := strings.Cut(strings.TrimLeft(args[i], "-"), "=")
		if !joined && slices.Contains(valueFlags[program], name) && i+1 < len(args) {
			i++
			value = args[i]
		}
		if name == "input-file" {
			inputFile = value
		}
	}
	return operands, inputFile
}

// Observe has run carry out a call of a watched program, and records what it
// compared or unpacked. It returns the status that the test should see.
func (r *Recorder) Observe(site Site, program string, call *tool.Call, run func(*tool.Call) int) int {
	operands, inputFile := Operands(program, call.Args)
	watched := *call
	var stdin lockedBuffer
	if call.Stdin != nil {
		watched.Stdin = io.TeeReader(call.Stdin, &stdin)
	}
	files := make([]string, len(operands))
	for n, i := range operands {
		files[n] = call.Args[i]
		if standIn, ok := r.Overlay[filepath.Clean(call.Path(files[n]))]; ok {
			watched.Args = slices.Clone(watched.Args)
			watched.Args[i] = standIn
		}
	}
	status := run(&watched)

	read := func(name string) ([]byte, bool) {
		if name == "" || name == "-" || name == "/dev/stdin" {
			return stdin.bytes(), true
		}
		// Reading a named pipe or a device again could block for ever.
		if info, err := os.Stat(call.Path(name)); err != nil || !info.Mode().IsRegular() {
			return nil, name == os.DevNull
		}
		data, err := r.ReadFile(call.Path(name))
		return data, err == nil
	}
	c := &Comparison{Site: site, Kind: Kind(program), Args: call.Args, Dir: call.Dir, Env: call.Env, Status: status}
	switch {
	case program == "split-file":
		if status == 0 && len(files) == 2 {
			data, _ := read(files[0])
			sections, _ := archive.SplitFile(data, slices.ContainsFunc(call.Args, isLeadingLines))
			r.Unpacked(SplitFileSection, call.Path(files[0]), data, sections, call.Path(files[1]))
		}
		return status
	case !r.All && !c.Stale():
		return status
	case c.Kind == FileCheck && len(files) == 1:
		files = []string{inputFile, files[0]}
	case c.Kind == FileCheck || len(files) != 2:
		return status
	}
	actual, okActual := read(files[0])
	expected, okExpected := read(files[1])
	if !okActual || !okExpected {
		return status
	}
	// diff takes its golden on either side: it is the one that the test did not make.
	if c.Kind != FileCheck && r.origin(call.Path(files[0]), actual) != nil {
		if r.origin(call.Path(files[1]), expected) != nil {
			return status
		}
		files[1], actual, expected = files[0], expected, actual
	}
	c.ExpectedPath, c.Expected, c.Actual = filepath.Clean(call.Path(files[1])), expected, actual
	return r.Add(c)
}

func isLeadingLines(arg string) bool { return arg == "--leading-lines" || arg == "-leading-lines" }

// A lockedBuffer can be read while a tool that outlived its timeout still writes to it.
type lockedBuffer struct {
	mu     sync.Mutex
	chunks [][]byte
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.chunks = append(b.chunks, bytes.Clone(p))
	return len(p), nil
}

func (b *lockedBuffer) bytes() []byte {
	b.mu.Lock()
	defer b.mu.Unlock()
	return bytes.Join(b.chunks, nil)
}
