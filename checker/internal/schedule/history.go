package schedule

import (
	"cmp"
	"errors"
	"fmt"
	"hash/fnv"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/relit-project/relit/checker/internal/harness"
	"github.com/relit-project/relit/checker/internal/suite"
)

// litTimes is the file in which lit remembers a suite's last run. Sharing it
// lets a team switch between the two runners.
const litTimes = ".lit_test_times.txt"

// A History knows how each test last did.
type History struct {
	// CacheDir holds the history of suites that have no lit configuration, and
	// so no place for it. If it is "", they have none.
	CacheDir string

	// times holds, by suite and path, the seconds that a test took, negated if it failed.
	times map[*suite.Suite]map[string]float64
}

func (h *History) file(s *suite.Suite) string {
	if s.ExecRoot != "" {
		return filepath.Join(s.ExecRoot, litTimes)
	}
	if h.CacheDir == "" {
		return ""
	}
	hash := fnv.New64a()
	hash.Write([]byte(s.SourceRoot))
	return filepath.Join(h.CacheDir, fmt.Sprintf("%x.txt", hash.Sum64()))
}

func (h *History) of(s *suite.Suite) map[string]float64 {
	if h.times[s] != nil {
		return h.times[s]
	}
	data, err := os.ReadFile(h.file(s))
	if err != nil && s.ExecRoot != "" {
		data, _ = os.ReadFile(filepath.Join(s.SourceRoot, litTimes)) // Without one, no test has run before.
	}
	times := map[string]float64{}
	for line := range strings.Lines(string(data)) {
		number, path, _ := strings.Cut(strings.TrimRight(line, "\r\n"), " ")
		if seconds, err := strconv.ParseFloat(number, 64); err == nil && path != "" {
			times[path] = seconds
		}
	}
	if h.times == nil {
		h.times = map[*suite.Suite]map[string]float64{}
	}
	h.times[s] = times
	return times
}

func (h *History) seconds(t *suite.Test) float64 { return h.of(t.Suite)[t.RelPath] }

// Record adds the results of the tests that ran, and saves their suites' histories.
func (h *History) Record(results []*harness.Result) error {
	changed := map[*suite.Suite]bool{}
	for _, r := range results {
		if r.Code == harness.Excluded || r.Code == harness.Skipped || strings.Contains(r.Test.RelPath, "\n") {
			continue
		}
		seconds := max(r.Elapsed.Seconds(), 1e-6)
		if r.Code.IsFailure() {
			seconds = -seconds
		}
		h.of(r.Test.Suite)[r.Test.RelPath], changed[r.Test.Suite] = seconds, true
	}
	var failure error
	for s := range changed {
		var text []byte
		for _, path := range slices.Sorted(maps.Keys(h.times[s])) {
			text = append(strconv.AppendFloat(text, h.times[s][path], 'e', 6, 64), " "+path+"\n"...)
		}
		if file := h.file(s); file != "" {
			failure = errors.Join(failure, cmp.Or(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, text, 0o666)))
		}
	}
	return failure
}
