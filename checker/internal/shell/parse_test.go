package shell

import (
	"slices"
	"testing"

	"github.com/relit-project/relit/checker/internal/compare"
	"github.com/relit-project/relit/checker/internal/program"
)

func plan(dialect Dialect, text string) ([]Planned, error) {
	line, err := dialect.Parse(text)
	return (&Shell{Dialect: dialect, Tools: &program.Set{}}).Plan(line, compare.Site{}), err
}

// FuzzParse checks that no line panics, and that Quote protects any text in both dialects.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{`a "b\"c" 'd' e\ f 2>&1 | g *.h > i && ! j ; k`, "it's", "$(a) `b` {c,d} #e", "2", "%{readfile:", "~"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = plan(Lit, text)
		_, _ = plan(Bash, text)
		if planned, err := plan(Lit, Join([]string{"run", text})); err != nil || !slices.Equal(planned[0].Args, []string{"run", text}) {
			t.Errorf("%q came back as %v, %v", text, planned, err)
		}
	})
}

func TestPlanMarksHandledFailures(t *testing.T) {
	for _, c := range []struct {
		dialect Dialect
		line    string
		want    []bool
	}{
		{Lit, "a && b | ! c", []bool{false, false, true}},
		{Lit, "a && b || c", []bool{true, true, false}},
		{Bash, "a | b && ! c | d", []bool{false, false, true, true}},
		{Bash, "if a; then b || c; fi", []bool{true, true, false}},
	} {
		planned, err := plan(c.dialect, c.line)
		var got []bool
		for _, p := range planned {
			got = append(got, p.Negated)
		}
		if err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, %v; want %v", c.line, got, err, c.want)
		}
	}
}
