package program

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"github.com/relit-project/relit/tool"
)

func ownProcessGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// hasFollowers is false because Windows cannot find the children of a process that has ended.
func hasFollowers(*os.Process) bool { return false }

// exitStatus reports an unhandled exception or abort(), which is status 3, as a crash.
func exitStatus(state *os.ProcessState) int {
	if code := uint32(state.ExitCode()); code >= 0xC0000000 || code == 3 {
		return -int(syscall.SIGABRT)
	}
	return state.ExitCode()
}

// KillTree kills a process and its descendants.
func KillTree(leader *os.Process) {
	_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(leader.Pid)).Run() // It may have ended by itself.
	_ = leader.Kill()
}

func bindStreamNames(*tool.Call) (finish func(), err error) { return func() {}, nil }
