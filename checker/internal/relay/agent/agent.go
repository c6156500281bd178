// Package agent is the far end of package relay: a process that stands in for
// a tool, and lends its streams to the process in which that tool runs.
//
// An agent is the running executable started anew, be that relit or a test
// binary. This package imports next to nothing, so that it is initialised, and
// takes the process over, before the packages whose set-up takes time.
package agent

import (
	"errors"
	"io"
	"os"
	"sync"
	"syscall"
)

// Flag is the first argument of an agent. The second is the socket to call.
const Flag = "--relit-agent"

func init() {
	if len(os.Args) > 2 && os.Args[1] == Flag {
		status, err := serve(os.Args[2], os.Args[3:])
		if err != nil {
			_, _ = os.Stderr.WriteString("relit: " + err.Error() + "\n") // There is nowhere else to say it.
		}
		// os.Exit would wait for the race detector, or write a coverage profile.
		syscall.Exit(status)
	}
}

// cannotRun is the shell's status for a command that could not be started.
const cannotRun = 126

func serve(socket string, args []string) (int, error) {
	connection, err := dial(socket)
	if err != nil {
		return cannotRun, errors.New("the test that this tool belongs to has ended: " + err.Error())
	}
	a := &agent{link: NewLink(connection), files: map[int]*os.File{0: os.Stdin, 1: os.Stdout, 2: os.Stderr}}
	dir, err := os.Getwd()
	if err != nil {
		dir = os.DevNull // The folder has been removed. Nothing is found under this name either.
	}
	if err := a.link.SendCommand(Call, Command{Path: dir, Args: args, Env: os.Environ()}); err != nil {
		return cannotRun, err
	}
	var lost error
	for {
		m, err := a.link.Receive()
		if err != nil {
			return cannotRun, errors.New("the test that this tool belongs to has ended")
		}
		switch m.Kind {
		case Read:
			go a.read(a.file(m.Number))
		case Write:
			if _, err := a.file(m.Number).Write(m.Data); err != nil {
				lost = err
			}
		case Exec, Run:
			a.run(m.Command(), m.Kind == Exec)
		case Exit:
			if lost != nil {
				return max(m.Number, int(m.Data[0])), lost
			}
			return m.Number, nil
		}
	}
}

type agent struct {
	link  *Link
	files map[int]*os.File
	// reading guards buffer.
	reading sync.Mutex
	buffer  []byte
}

func (a *agent) file(descriptor int) *os.File {
	if a.files[descriptor] == nil {
		a.files[descriptor] = os.NewFile(uintptr(descriptor), "a descriptor")
	}
	return a.files[descriptor]
}

// readSize is what a pipe holds.
const readSize = 64 << 10

func (a *agent) read(file *os.File) {
	a.reading.Lock()
	defer a.reading.Unlock()
	if a.buffer == nil {
		a.buffer = make([]byte, readSize)
	}
	n, err := file.Read(a.buffer)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	a.reply(0, a.buffer[:n], err)
}

// run starts a program with all that this process has inherited: descriptors, limits and umask.
func (a *agent) run(c Command, replace bool) {
	if replace {
		_ = syscall.Exec(c.Path, c.Args, c.Env) // Windows has no exec, and any other error shows again below.
	}
	process, err := os.StartProcess(c.Path, c.Args, &os.ProcAttr{Env: c.Env, Files: []*os.File{os.Stdin, os.Stdout, os.Stderr}})
	if err != nil {
		a.reply(0, nil, err)
		return
	}
	state, err := process.Wait()
	if err != nil {
		a.reply(0, nil, err)
		return
	}
	status := state.ExitCode()
	if how, ok := state.Sys().(syscall.WaitStatus); ok && how.Signaled() {
		status = -int(how.Signal())
	}
	a.reply(status, nil, nil)
}

func (a *agent) reply(number int, data []byte, err error) {
	m := Message{Done, number, data}
	if err != nil {
		errno := syscall.EIO
		errors.As(err, &errno)
		m = Message{Kind: Failed, Number: int(errno)}
	}
	_ = a.link.Send(m) // If the other side has gone, the next Receive says so.
}
