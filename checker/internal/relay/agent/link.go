package agent

import (
	"io"
	"sync"
)

// A Kind says what a message is.
type Kind byte

// An agent opens with Call. Then it does as it is told, and answers Read, Run and
// Exec with Done or Failed.
const (
	// Call holds the agent's own command, with its working folder as the Path.
	Call Kind = iota
	// Read asks for some bytes from the descriptor Number. There are none at its end.
	Read
	// Write has Data for the descriptor Number.
	Write
	// Run asks for a command to be run, and for its status.
	Run
	// Exec is Run, but the command may replace the agent.
	Exec
	// Exit ends the agent with the status Number. If a Write has failed, it is at least the one byte of Data.
	Exit
	// Done has the Data that was read, or a status as its Number.
	Done
	// Failed has the system's error Number.
	Failed
)

// A Message is what passes over a [Link].
type Message struct {
	Kind   Kind
	Number int
	Data   []byte
}

// appendTo encodes the kind, the number and the length of the data, and then the data.
func (m Message) appendTo(data []byte) []byte {
	data = append(data, byte(m.Kind))
	data = appendInt(data, m.Number)
	data = appendInt(data, len(m.Data))
	return append(data, m.Data...)
}

// A Command is a program to start.
type Command struct {
	Path      string
	Args, Env []string
}

// A Link carries messages both ways. Any number of goroutines may send, and one may receive.
type Link struct {
	connection io.ReadWriter
	sending    sync.Mutex
	outgoing   []byte
}

// NewLink returns a link over a connection.
func NewLink(connection io.ReadWriter) *Link { return &Link{connection: connection} }

// Send sends a message whole.
func (l *Link) Send(m Message) error {
	l.sending.Lock()
	defer l.sending.Unlock()
	l.outgoing = m.appendTo(l.outgoing[:0])
	_, err := l.connection.Write(l.outgoing)
	return err
}

// Receive waits for a message.
func (l *Link) Receive() (Message, error) {
	var header [9]byte
	if _, err := io.ReadFull(l.connection, header[:]); err != nil {
		return Message{}, err
	}
	m := Message{Kind(header[0]), readInt(header[1:]), make([]byte, readInt(header[5:]))}
	_, err := io.ReadFull(l.connection, m.Data)
	return m, err
}

// SendCommand sends a message that holds a command.
func (l *Link) SendCommand(kind Kind, c Command) error {
	var data []byte
	for _, list := range [][]string{{c.Path}, c.Args, c.Env} {
		for _, text := range list {
			data = append(appendInt(data, len(text)), text...)
		}
	}
	return l.Send(Message{kind, len(c.Args), data})
}

// Command returns the command in a message from [Link.SendCommand].
func (m Message) Command() Command {
	var texts []string
	for data := m.Data; len(data) > 0; {
		end := 4 + readInt(data)
		texts = append(texts, string(data[4:end]))
		data = data[end:]
	}
	return Command{texts[0], texts[1 : 1+m.Number : 1+m.Number], texts[1+m.Number:]}
}

// These stand in for encoding/binary, which would delay the agent's start until reflect is initialised.
func appendInt(data []byte, n int) []byte {
	return append(data, byte(n), byte(n>>8), byte(n>>16), byte(n>>24))
}

func readInt(data []byte) int {
	return int(int32(data[0]) | int32(data[1])<<8 | int32(data[2])<<16 | int32(data[3])<<24)
}
