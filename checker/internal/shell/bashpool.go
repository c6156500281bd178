package shell

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/relit-project/relit/checker/internal/program"
	"github.com/relit-project/relit/checker/internal/relay"
)

// A BashPool keeps what one run of bash can leave to the next. The zero value is
// ready, and must be closed. A nil one keeps nothing.
type BashPool struct {
	mu   sync.Mutex
	idle []*station
	// sightings counts the scripts that have named a program, up to sightingsToAsk.
	sightings map[string]int
	// startsWarm holds the answers for those that have been named so often.
	startsWarm map[string]bool
}

// A station is a relay, with a folder that holds a script for the name of each tool.
type station struct {
	*relay.Server
	names []string
	run   atomic.Pointer[bashRun]
}

func (s *station) name() string { return filepath.Base(s.Dir) }

func (s *station) toolsDir() string { return filepath.Join(s.Dir, "bin") }

// agent returns the words that send a command to the station by way of an agent or a desk.
func (s *station) agent(start []string, how string) string {
	return fmt.Sprintf(`%s "${%s:-0}" %s`, Join(start), lineVariable, how)
}

// take returns a station that offers the tools of the given names.
func (p *BashPool) take(names []string) (*station, error) {
	if p != nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		if i := slices.IndexFunc(p.idle, func(s *station) bool { return slices.Equal(s.names, names) }); i >= 0 {
			s := p.idle[i]
			p.idle = slices.Delete(p.idle, i, i+1)
			return s, nil
		}
	}
	return newStation(names)
}

func newStation(names []string) (s *station, err error) {
	s = &station{names: names}
	s.Server, err = relay.Listen(func(ctx context.Context, caller *relay.Caller) int { return s.run.Load().answer(ctx, caller) })
	if err != nil {
		return nil, err
	}
	err = os.Mkdir(s.toolsDir(), 0o700)
	// A script cannot be run while a process that is being forked holds it open for writing.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	for _, name := range names {
		// Each holds its tool's name, since a test may copy it or link to it.
		script := fmt.Sprintf("#!/bin/sh\nexec %s %s \"$@\"\n", s.agent(s.Command, callIndirect), Quote(name))
		err = cmp.Or(err, os.WriteFile(filepath.Join(s.toolsDir(), name), []byte(script), 0o700))
	}
	if err != nil {
		s.Close()
	}
	return s, err
}

// maxIdle bounds the stations that wait for a test with their set of tools.
const maxIdle = 256

// release closes a station, unless it is sure to have no more callers and can be kept.
func (p *BashPool) release(s *station, isQuiet bool) {
	if p != nil && isQuiet {
		p.mu.Lock()
		defer p.mu.Unlock()
		if len(p.idle) < maxIdle {
			p.idle = append(p.idle, s)
			return
		}
	}
	s.Close()
}

// Close removes the pool's files.
func (p *BashPool) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, s := range p.idle {
		s.Close()
	}
	p.idle = nil
}

// sightingsToAsk spares a short run the reading of programs that it would never warm.
const sightingsToAsk = 4

// gainsFromWarmStart reports whether a program is better started by us than by bash.
func (r *bashRun) gainsFromWarmStart(word string) bool {
	p := r.Pool
	if p == nil || filepath.Base(word) != word && !filepath.IsAbs(word) {
		return false
	}
	path := program.Find(word, r.Dir, Getenv(r.Env, "PATH"))
	// Linux would not let bash overwrite a program of the test's own making while it is held.
	if path == "" || slices.ContainsFunc(r.Recorder.Scratch, func(dir string) bool { return strings.HasPrefix(path, dir+"/") }) {
		return false
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.sightings == nil {
		p.sightings, p.startsWarm = map[string]int{}, map[string]bool{}
	}
	if p.sightings[path] < sightingsToAsk {
		p.sightings[path]++
		p.startsWarm[path] = p.sightings[path] == sightingsToAsk && r.Group.MayStartWarm(path)
	}
	return p.startsWarm[path]
}
