package update

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/relit-project/relit/checker/internal/compare"
	"github.com/relit-project/relit/checker/internal/propose"
)

// obstacle returns the reason why one of the stale comparisons cannot be accepted, or "".
func obstacle(wants []*propose.Want) string {
	for _, w := range wants {
		switch {
		case !w.Stale():
		case w.Distrust != "":
			return w.Distrust
		case w.IsAmbiguous && w.Folder != "":
			return w.Place() + ": the test has made neither folder, so there is no output to accept"
		case w.IsAmbiguous:
			return w.Place() + ": both files are checked in and the test has changed neither, so there is no output to accept"
		case w.ExpectedPath == "":
			return w.Place() + ": no argument of the comparison is a checked-in file; name the golden there"
		case w.Origin == nil && w.Kind == compare.Cmp && strings.HasSuffix(w.Test, ".txtar"):
			return fmt.Sprintf("%s: %s was made or changed during the run, and the golden is cmp's second file", w.Place(), w.Expectation())
		case w.Origin == nil:
			return fmt.Sprintf("%s: %s was made or changed during the run, so it is not a checked-in file", w.Place(), w.Expectation())
		}
	}
	return ""
}

// outdated names a stale file that is no longer as the test read it, or returns "".
func (u *updater) outdated(wants []*propose.Want, recorder *compare.Recorder) string {
	for _, w := range wants {
		if !w.Stale() || w.Origin == nil {
			continue
		}
		if err := u.require(recorder.ReadFile, w.Origin.Path, w.Origin.File); err != nil {
			return err.Error()
		}
	}
	return ""
}

// drift returns how the second run of a test contradicts the first, or "".
func drift(first, second []*propose.Want) string {
	for _, w := range first {
		if !w.Stale() {
			continue
		}
		i := slices.IndexFunc(second, func(again *propose.Want) bool {
			return again.Stale() && again.Line == w.Line && again.Origin.Path == w.Origin.Path
		})
		if i < 0 {
			return w.Place() + ": the output is not the same on every run, so the test would not pass when rerun"
		}
		if !bytes.Equal(second[i].Origin.File, w.Origin.File) {
			return w.Expectation() + changedOnDisk
		}
	}
	return ""
}

const changedOnDisk = " changed on disk during the run"
