package review

import (
	"strings"
	"testing"

	"github.com/relit-project/relit/checker/internal/update"
)

func TestLineEndsShowOnlyWhereTheyChange(t *testing.T) {
	for _, c := range []struct{ above, old, new, want string }{
		{"\ufeffa\r\n", "b\r\n", "c\r\n", "1   a|2 - b|+ c"},
		{"", "b\r\n", "b\n", `1 - b\r|+ b`},
		{"", "b", "b\n", "1 - b  (no newline)|+ b"},
	} {
		q := &update.Question{File: []byte(c.above + c.old)}
		q.Start, q.End, q.Text = len(c.above), len(q.File), c.new
		s := &screen{line: 1 + strings.Count(c.above, "\n")}
		s.addDiff(q)
		lines := s.wrap(s.body, 80)
		for i := range lines {
			lines[i] = strings.TrimSpace(lines[i])
		}
		if got := strings.Join(lines, "|"); got != c.want {
			t.Errorf("%q to %q shows as %q, want %q", c.old, c.new, got, c.want)
		}
	}
}
