//go:build unix

package program

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"github.com/relit-project/relit/tool"
)

func ownProcessGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

func hasFollowers(leader *os.Process) bool { return syscall.Kill(-leader.Pid, 0) == nil }

func exitStatus(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return -int(status.Signal())
	}
	return state.ExitCode()
}

// KillTree kills a process group, and the groups that its descendants have founded.
func KillTree(leader *os.Process) {
	// Stopped processes cannot start others while the tree is being read.
	if syscall.Kill(-leader.Pid, syscall.SIGSTOP) != nil {
		return
	}
	for _, group := range descendantGroups(leader.Pid) {
		_ = syscall.Kill(-group, syscall.SIGKILL) // It may have ended by itself.
	}
}

// descendantGroups returns root and the process groups below it. It finds the
// latter only on a system with Linux's /proc.
func descendantGroups(root int) []int {
	groupOf, parentOf := map[int]int{}, map[int]int{}
	files, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, file := range files {
		stat, _ := os.ReadFile(file)
		var state string
		var parent, group int
		// The name in parentheses may hold anything, so count from its end.
		if _, err := fmt.Sscan(string(stat[bytes.LastIndexByte(stat, ')')+1:]), &state, &parent, &group); err == nil {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(file)))
			groupOf[pid], parentOf[pid] = group, parent
		}
	}
	groups := []int{root}
	for i := 0; i < len(groups); i++ {
		for pid, group := range groupOf {
			if group == pid && groupOf[parentOf[pid]] == groups[i] && !slices.Contains(groups, group) {
				groups = append(groups, group)
			}
		}
	}
	return groups
}

// bindStreamNames points arguments such as /dev/stdout at the call's own
// streams. To an in-process tool they would mean those of the whole harness.
func bindStreamNames(call *tool.Call) (finish func(), err error) {
	var toolEnds []*os.File
	var copying sync.WaitGroup
	finish = func() {
		for _, end := range toolEnds {
			end.Close()
		}
		copying.Wait()
	}
	for i, arg := range call.Args {
		prefix, stream, found := strings.Cut(arg, "/dev/std")
		if !found || (stream != "in" && stream != "out" && stream != "err") || call.Name == "echo" ||
			(prefix != "" && !strings.HasPrefix(prefix, "-")) {
			continue
		}
		r, w, err := os.Pipe()
		if err != nil {
			finish()
			return nil, err
		}
		end, stdin, sink := w, call.Stdin, call.Stdout
		if stream == "err" {
			sink = call.Stderr
		}
		if stream == "in" {
			end = r
			copying.Go(func() { _, _ = io.Copy(w, stdin); w.Close() })
		} else {
			copying.Go(func() { _, _ = io.Copy(sink, r); r.Close() })
		}
		toolEnds = append(toolEnds, end)
		call.Args = slices.Clone(call.Args)
		call.Args[i] = fmt.Sprintf("%s/dev/fd/%d", prefix, end.Fd())
	}
	return finish, nil
}
