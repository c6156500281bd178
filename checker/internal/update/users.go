package update

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/relit-project/relit/checker/internal/harness"
	"github.com/relit-project/relit/checker/internal/suite"
	"github.com/relit-project/relit/internal/parallel"
)

// A lead is a test that may use some of the stale files.
type lead struct {
	*member
	files []*file
}

// findUsers gives each file its users and its claims.
//
// What a test compares with is known from its run. Any other use is first
// suspected, from the test's text or from when the file was opened, and then
// confirmed by running the test again while the file is watched.
func (u *updater) findUsers(ctx context.Context, files []*file) {
	index := u.newIndex(files)
	for _, m := range u.members {
		index.addCompared(m, m.files)
	}
	index.addOutsiders(ctx)

	leads := make([]lead, len(u.members))
	readings := make([]*reading, len(u.members))
	parallel.Each(len(u.members), newBuffer, func(buffer *bytes.Buffer, i int) {
		if ctx.Err() != nil {
			return
		}
		m := u.members[i]
		readings[i] = index.read(m, buffer)
		suspects := slices.Concat(readings[i].files(), index.openedDuring(m))
		leads[i] = lead{m, slices.DeleteFunc(suspects, func(f *file) bool { return slices.Contains(f.users, m) })}
	})
	if ctx.Err() != nil {
		return
	}
	u.confirm(ctx, index, slices.DeleteFunc(leads, func(l lead) bool { return len(l.files) == 0 }))
	for i, m := range u.members {
		index.addClaims(m, readings[i])
	}
}

// openedDuring returns the files, other than tests, that may have been opened while a member ran.
func (x *index) openedDuring(m *member) (files []*file) {
	if m.isOutsider || len(m.lines) == 0 {
		return nil
	}
	for _, f := range x.loose {
		if f.before != nil && (!f.isWatched || x.reads.Opened(f.path, m.from, m.to)) {
			files = append(files, f)
		}
	}
	return files
}

// confirm makes each lead a user of the files that it really opens. The leads
// run together, with comparing commands sent to copies. A file that is opened
// even so could be any running test's doing, so those run again one at a time.
func (u *updater) confirm(ctx context.Context, index *index, leads []lead) {
	var files []*file
	isSeen := map[*file]bool{}
	for _, l := range leads {
		for _, f := range l.files {
			if _, isAdded := isSeen[f]; !isAdded {
				isSeen[f] = u.reads.Add(f.path)
				files = append(files, f)
			}
		}
	}
	overlay, _ := u.standIns(files) // Without copies there are only more to run again.
	runs := make([]*member, len(leads))
	run := func(i int) {
		runs[i] = u.examine(ctx, leads[i].test, conditions{overlay: overlay})
		leads[i].files = slices.DeleteFunc(leads[i].files, func(f *file) bool {
			return isSeen[f] && !u.reads.Opened(f.path, runs[i].from, runs[i].to)
		})
	}
	u.Each(ctx, len(leads), run)
	for i := 0; i < len(leads) && ctx.Err() == nil; i++ {
		m := leads[i].member
		if len(leads) > 1 && slices.ContainsFunc(leads[i].files, func(f *file) bool { return isSeen[f] }) {
			run(i)
		}
		if m.isOutsider {
			*m = *runs[i]
			m.isOutsider, m.isStale = true, false
			m.obstacle, m.wants = "", nil
			index.addCompared(m, m.files)
		}
		index.addCompared(m, runs[i].diverted)
		for _, f := range leads[i].files {
			// A test that is stale itself is not tied to another's fate on mere suspicion.
			if m.result.Code != harness.Unsupported && (isSeen[f] || !m.isStale) {
				f.addUser(m, f.path)
			}
		}
	}
}

func (f *file) addUser(m *member, name string) {
	if !slices.Contains(f.users, m) {
		f.users = append(f.users, m)
	}
	if !slices.Contains(f.names, name) {
		f.names = append(f.names, name)
	}
}

// watchFolders starts to log what is opened near the tests.
func (u *updater) watchFolders(tests []*suite.Test) {
	u.isWatched = map[string]bool{}
	isListed := map[string]bool{}
	for _, t := range tests {
		dir := u.resolve(filepath.Dir(t.Path))
		if isListed[dir] {
			continue
		}
		isListed[dir] = true
		for _, folder := range foldersNear(dir, false) {
			u.isWatched[folder] = u.isWatched[folder] || u.reads.Add(folder)
		}
	}
}

// foldersNear returns a folder, those just below it, and all through its Inputs.
func foldersNear(dir string, isInputs bool) []string {
	folders := []string{dir}
	entries, _ := os.ReadDir(dir) // What is not watched is found out another way.
	for _, entry := range entries {
		switch name := entry.Name(); {
		case !entry.IsDir() || name == "Output" || name[0] == '.':
		case isInputs || name == "Inputs":
			folders = append(folders, foldersNear(filepath.Join(dir, name), true)...)
		default:
			folders = append(folders, filepath.Join(dir, name))
		}
	}
	return folders
}
