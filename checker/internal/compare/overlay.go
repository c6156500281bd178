package compare

import (
	"os"
	"slices"
	"strings"

	"github.com/relit-project/relit/checker/internal/fspath"
	"github.com/relit-project/relit/tool"
)

// ReadFile reads an absolute path, or the file that stands in for it.
// That does not count as a [Use].
func (r *Recorder) ReadFile(path string) ([]byte, error) {
	defer r.excuse(path)()
	return os.ReadFile(r.standIn("", path))
}

// standIn returns the file that stands in for a name, or else the name.
func (r *Recorder) standIn(dir, name string) string {
	path := fspath.Clean((&tool.Call{Dir: dir}).Path(name))
	if standIn, ok := r.Overlay[path]; ok {
		r.diverted.Store(path, true)
		// To cp, "folder/." is not the same as "folder".
		return standIn + name[len(strings.TrimRight(strings.TrimSuffix(name, "/."), "/")):]
	}
	return name
}

// Diverted returns the files that the test has asked for, and got a stand-in instead.
func (r *Recorder) Diverted() (paths []string) {
	for path := range r.diverted.Range {
		paths = append(paths, path.(string))
	}
	return paths
}

// DivertInput returns the file to open when input is redirected from name.
func (r *Recorder) DivertInput(dir, name string) string {
	if !r.Everywhere {
		return name
	}
	return r.standIn(dir, name)
}

// Divert returns a program's call with [Recorder.Overlay] applied to its arguments.
func (r *Recorder) Divert(program string, call *tool.Call) *tool.Call {
	if len(r.Overlay) == 0 || !r.Everywhere && !r.Watches(program, true) && !r.Verifies(call.Args) {
		return call
	}
	diverted := *call
	diverted.Args = slices.Clone(call.Args)
	for i, arg := range call.Args {
		diverted.Args[i] = r.standIn(call.Dir, arg)
		if diverted.Args[i] == arg && r.Everywhere {
			diverted.Args[i] = r.divertWithin(arg)
		}
	}
	return &diverted
}

// divertWithin serves arguments such as -DFILE=%s, and scripts for "sh -c".
func (r *Recorder) divertWithin(arg string) string {
	var out strings.Builder
next:
	for arg != "" {
		for path, standIn := range r.Overlay {
			if rest, ok := strings.CutPrefix(arg, path); ok && (rest == "" || strings.ContainsAny(rest[:1], " \t'\";:,|&)<>")) {
				out.WriteString(standIn)
				arg = rest
				continue next
			}
		}
		out.WriteByte(arg[0])
		arg = arg[1:]
	}
	return out.String()
}
