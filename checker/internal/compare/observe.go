package compare

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/relit-project/relit/checker/internal/archive"
	"github.com/relit-project/relit/checker/internal/fspath"
	"github.com/relit-project/relit/filecheck"
	"github.com/relit-project/relit/tool"
)

// Watches reports whether [Recorder.Observe] has any use for a run of the named program.
func (r *Recorder) Watches(program string, inProcess bool) bool {
	switch program {
	case "diff", "cmp", "split-file":
		// An external one may be streaming gigabytes. FileCheck holds its input anyway.
		return inProcess || r.All || r.KeepGoing || r.Overlay != nil
	}
	return program == "FileCheck"
}

// Files returns the files that a call of a watched program names. For FileCheck
// they are the input and then the checks. "-" is standard input.
func Files(program string, call *tool.Call) []string {
	if program == "FileCheck" {
		if command := ParseFileCheck(*call); command != nil {
			return []string{command.InputFile, command.CheckFile}
		}
		return nil
	}
	_, files := splitArgs(program, call.Args)
	return files
}

// ParseFileCheck returns what a call of FileCheck asks for, or nil if it is malformed.
func ParseFileCheck(call tool.Call) *filecheck.Command {
	call.Name, call.Stdout, call.Stderr = string(FileCheck), io.Discard, io.Discard
	command, _ := filecheck.ParseCommand(&call)
	return command
}

// A Call is a run of a watched program, whose name starts Args.
type Call struct {
	Site
	Args []string
	Dir  string
}

// Calls returns those that [Recorder.Observe] has seen.
func (r *Recorder) Calls() []Call {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.calls
}

// Observe has run carry out a call of a watched program, and records what it
// compared or unpacked. It returns the status that the test should see.
func (r *Recorder) Observe(site Site, program string, call *tool.Call, run func(*tool.Call) int) int {
	if !r.Watches(program, true) {
		return r.observeVerify(site, call, run)
	}
	r.mu.Lock()
	r.calls = append(r.calls, Call{site, append([]string{program}, call.Args...), call.Dir})
	r.mu.Unlock()
	if program == "split-file" {
		status := run(call)
		r.observeSplit(call, status)
		return status
	}
	watched := *call
	var stdin lockedBuffer
	if call.Stdin != nil {
		watched.Stdin = io.TeeReader(call.Stdin, &stdin)
	}
	c := &Comparison{Site: site, Kind: Kind(program), Args: call.Args, Dir: call.Dir, Env: call.Env}
	if r.Reads == nil {
		c.Status = run(&watched)
	} else {
		c.Status = r.runAlone(Files(program, call), &watched, run)
	}
	if !r.All && (c.Status == 0 || c.Negated) {
		return c.Status
	}
	files := Files(program, call)
	options, _ := splitArgs(program, call.Args)
	// The output says nothing of the part of a golden that cmp passes over.
	isPartial := c.Kind == Cmp && (options["i"] != nil || options["n"] != nil)
	if len(files) != 2 || isPartial {
		return c.Status
	}
	if c.Kind == Diff && options["r"] != nil && r.areFolders(call, files) {
		return r.addFolder(c, exclusions(call, options), fspath.Clean(call.Path(files[0])), fspath.Clean(call.Path(files[1])))
	}
	var sides [2]side
	for i, name := range files {
		if !isStdin(call, name) {
			sides[i].read(r, call.Path(name))
			continue
		}
		// A command that has failed early has not read it all.
		if c.Status != 0 && watched.Stdin != nil {
			if _, err := io.CopyN(io.Discard, watched.Stdin, maxUnread); !errors.Is(err, io.EOF) {
				return c.Status
			}
		}
		sides[i].data = stdin.bytes()
	}
	return r.addSides(c, sides[0], sides[1])
}

func (r *Recorder) observeSplit(call *tool.Call, status int) {
	files := Files("split-file", call)
	if status != 0 || len(files) != 2 {
		return
	}
	var input side
	input.read(r, call.Path(files[0]))
	if input.err == nil {
		sections, _ := archive.SplitFile(input.data, slices.ContainsFunc(call.Args, isLeadingLines))
		r.Unpacked(SplitFileSection, call.Path(files[0]), input.data, sections, call.Path(files[1]))
	}
}

// maxUnread is the most input that is read after a command has ended.
const maxUnread = 256 << 20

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
