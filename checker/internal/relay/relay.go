// Package relay lets other programs call functions of this process as if they
// were commands. The caller starts an agent, which hands over its arguments,
// folder, environment and streams through a socket that only this user can reach.
package relay

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"sync"
	"syscall"

	"github.com/relit-project/relit/checker/internal/relay/agent"
	"github.com/relit-project/relit/tool"
)

// A Server answers agents.
type Server struct {
	// Dir is a private folder, which lasts until Close.
	Dir string
	// Command starts an agent. The words after it become the Args of its call.
	Command []string

	handle   func(context.Context, *Caller) int
	listener net.Listener
	desks    []desk
	ctx      context.Context
	cancel   context.CancelFunc
	running  sync.WaitGroup
}

// maxTempDir leaves room for the rest of a socket's path, in the 104 bytes that macOS allows.
const maxTempDir = 75

// Listen starts a server. It calls handle for each agent, which exits with the
// status that is returned. That call's context ends if the agent is killed.
func Listen(handle func(context.Context, *Caller) int) (*Server, error) {
	executable, err := os.Executable()
	if err != nil {
		return nil, err
	}
	parent := os.TempDir()
	if len(parent) > maxTempDir || !filepath.IsAbs(parent) {
		parent = "/tmp"
	}
	s := &Server{handle: handle}
	s.Dir, err = os.MkdirTemp(parent, "relit-")
	if err != nil {
		return nil, err
	}
	socket := filepath.Join(s.Dir, "socket")
	s.Command = []string{filepath.ToSlash(executable), agent.Flag, socket}
	s.listener, err = net.Listen("unix", socket)
	if err != nil {
		return nil, errors.Join(err, os.Remove(s.Dir))
	}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	s.running.Add(1)
	go s.accept()
	return s, nil
}

func (s *Server) accept() {
	defer s.running.Done()
	// An agent that cannot be accepted must fail, not wait.
	defer s.listener.Close()
	for {
		connection, err := s.listener.Accept()
		if err != nil {
			return
		}
		s.running.Add(1)
		go func() {
			defer s.running.Done()
			answer(s.ctx, connection, s.handle)
		}()
	}
}

// Close ends the calls that are under way, and removes Dir.
func (s *Server) Close() {
	s.cancel()
	s.listener.Close()
	for _, d := range s.desks {
		for _, file := range d.files {
			file.Close()
		}
	}
	s.running.Wait()
	_ = os.RemoveAll(s.Dir) // What stays is in the temporary folder.
}

func answer(ctx context.Context, connection net.Conn, handle func(context.Context, *Caller) int) {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	context.AfterFunc(ctx, func() { connection.Close() })
	c := &Caller{link: agent.NewLink(connection), replies: make(chan agent.Message, 1)}
	greeting, err := c.link.Receive()
	if err != nil {
		return
	}
	go func() {
		defer close(c.replies)
		defer hangUp()
		for {
			reply, err := c.link.Receive()
			if err != nil {
				return
			}
			c.replies <- reply
		}
	}()
	command := greeting.Command()
	c.Call = tool.Call{Args: command.Args, Dir: command.Path, Env: command.Env, Stdin: c.File(0), Stdout: c.File(1), Stderr: c.File(2)}
	status := handle(ctx, c)
	_ = c.link.Send(agent.Message{Kind: agent.Exit, Number: status, Data: []byte{byte(c.StatusIfLost)}}) // It may have been killed.
}

// A Caller is a command that waits for its status.
type Caller struct {
	tool.Call
	// StatusIfLost is the agent's least status if it could not write all output. No writer hears of that.
	StatusIfLost int

	link *agent.Link
	// asking is held from a request to its reply.
	asking  sync.Mutex
	replies chan agent.Message
}

// IsAgent reports whether the caller has Run and File, which one at a desk has not.
func (c *Caller) IsAgent() bool { return c.link != nil }

// Run has the agent run a program, which inherits all that the agent has. A
// negative status is a signal. With replace, the program takes the agent's place
// if the system allows, and the call ends as if the agent had been killed.
func (c *Caller) Run(path string, args, env []string, replace bool) (int, error) {
	kind := agent.Run
	if replace {
		kind = agent.Exec
	}
	reply, err := c.ask(func() error { return c.link.SendCommand(kind, agent.Command{Path: path, Args: args, Env: env}) })
	return reply.Number, err
}

// ErrGone is the error for an agent that has ended before its time.
var ErrGone = errors.New("the command was ended from outside")

func (c *Caller) ask(send func() error) (agent.Message, error) {
	c.asking.Lock()
	defer c.asking.Unlock()
	if send() != nil {
		return agent.Message{}, ErrGone
	}
	switch reply, ok := <-c.replies; {
	case !ok:
		return reply, ErrGone
	case reply.Kind == agent.Failed:
		return agent.Message{}, syscall.Errno(reply.Number)
	default:
		return reply, nil
	}
}

// File returns one of the agent's descriptors. Nothing is read from it before
// it is asked for, so a tool leaves a loop's input to the loop.
func (c *Caller) File(descriptor int) io.ReadWriter { return &file{caller: c, descriptor: descriptor} }

type file struct {
	caller     *Caller
	descriptor int
	unread     []byte
}

func (f *file) Read(p []byte) (int, error) {
	if len(f.unread) == 0 {
		reply, err := f.caller.ask(func() error { return f.caller.link.Send(agent.Message{Kind: agent.Read, Number: f.descriptor}) })
		if err != nil {
			return 0, err
		}
		if len(reply.Data) == 0 {
			return 0, io.EOF
		}
		f.unread = reply.Data
	}
	n := copy(p, f.unread)
	f.unread = f.unread[n:]
	return n, nil
}

// maxWrite bounds the memory that a message takes on either side.
const maxWrite = 1 << 20

func (f *file) Write(p []byte) (n int, err error) {
	for {
		piece := p[n:min(len(p), n+maxWrite)]
		if f.caller.link.Send(agent.Message{Kind: agent.Write, Number: f.descriptor, Data: piece}) != nil {
			return n, ErrGone
		}
		n += len(piece)
		if n == len(p) {
			return n, nil
		}
	}
}
