package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// A contender does some work once. One with no do is absent.
type contender struct {
	// prepare, if not nil, runs untimed before each lap.
	prepare func()
	do      func() error
}

// command runs a program, which must exit with a given status. If the program is
// "", the contender is absent.
func command(status int, program string, args ...string) contender {
	if program == "" {
		return contender{}
	}
	return contender{do: func() error {
		cmd := exec.Command(program, args...)
		if lit := llvm("lit"); lit != "" {
			cmd.Env = append(os.Environ(), "PATH="+filepath.Dir(lit)+string(filepath.ListSeparator)+os.Getenv("PATH"))
		}
		if err := cmd.Run(); cmd.ProcessState == nil {
			return err
		} else if got := cmd.ProcessState.ExitCode(); got != status {
			return fmt.Errorf("%s exited with %d, not %d", filepath.Base(program), got, status)
		}
		return nil
	}}
}

// race runs relit and its peer in turn for about a second, and prints the best time of each.
func (b *bench) race(work string, ours, peer contender) {
	const enough, slow = time.Second, 3 * time.Second
	var best [2]time.Duration
	start := time.Now()
	for lap := 0; lap < 3 || time.Since(start) < enough; lap++ {
		for side, c := range []contender{ours, peer} {
			if c.do == nil || best[side] > slow {
				continue
			}
			if c.prepare != nil {
				c.prepare()
			}
			began := time.Now()
			if err := c.do(); err != nil {
				b.failed = true
				fmt.Printf("| %s | %v | | |\n", work, err)
				return
			}
			if took := time.Since(began); lap == 0 || took < best[side] {
				best[side] = took
			}
		}
	}
	if peer.do == nil {
		fmt.Printf("| %s | %s | | |\n", work, rounded(best[0]))
		return
	}
	fmt.Printf("| %s | %s | %s | %.1fx |\n", work, rounded(best[0]), rounded(best[1]), best[1].Seconds()/best[0].Seconds())
}

func rounded(d time.Duration) string {
	switch ms := d.Seconds() * 1000; {
	case ms < 1:
		return fmt.Sprintf("%.3f ms", ms)
	case ms < 100:
		return fmt.Sprintf("%.1f ms", ms)
	case ms < 1000:
		return fmt.Sprintf("%.0f ms", ms)
	}
	return fmt.Sprintf("%.2f s", d.Seconds())
}

func megabytes(size int) string { return fmt.Sprintf("%.1f MB", float64(size)/1e6) }
