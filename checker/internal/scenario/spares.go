package scenario

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/relit-project/relit/checker/internal/builtin"
)

// Spares passes the emptied folders of finished scenarios on to later ones. On
// a disk, making and removing folders costs several times what a small scenario does.
type Spares struct {
	mu   sync.Mutex
	free []site
}

// A site is the path from which a scenario's files get their names.
type site string

func (s site) script() string { return string(s) + ".txtar" }

// work and temp are the folders that testscript chooses for script.
func (s site) work() string {
	return filepath.Join(filepath.Dir(string(s)), "script-"+filepath.Base(string(s)))
}

func (s site) temp() string { return filepath.Join(s.work(), ".tmp") }

// furnish writes the script of a new site, and gives it a spare's folder if there is one.
// The spare is renamed, so that no path from the last scenario leads into this one.
func (p *Spares) furnish(s site, script string) error {
	if spare, ok := p.take(); ok {
		// Whatever cannot be moved is made afresh.
		_, _ = os.Rename(spare.script(), s.script()), os.Rename(spare.work(), s.work())
	}
	// ext4 flushes a file to disk if it has been cut to nothing, so cut it afterwards.
	file, err := os.OpenFile(s.script(), os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(script)
	return errors.Join(err, file.Truncate(int64(len(script))), file.Close())
}

func (p *Spares) take() (spare site, ok bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.free) == 0 {
		return "", false
	}
	spare, p.free = p.free[len(p.free)-1], p.free[:len(p.free)-1]
	return spare, true
}

// keep makes a site a spare if it can be made as good as new, and reports
// whether it could. Its folders started with the given mode.
func (p *Spares) keep(s site, mode fs.FileMode) bool {
	for _, dir := range []string{s.work(), s.temp()} {
		if info, err := os.Lstat(dir); err != nil || info.Mode() != mode {
			return false
		}
		entries, err := os.ReadDir(dir)
		if err != nil {
			return false
		}
		for _, entry := range entries {
			if path := filepath.Join(dir, entry.Name()); path != s.temp() && builtin.RemoveAll(path) != nil {
				return false
			}
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.free = append(p.free, s)
	return true
}
