package runline

import (
	"fmt"
	"strings"
	"testing"

	"github.com/relit-project/relit/checker/internal/feature"
)

func expand(text string, limit int, substitutions ...*Substitution) (string, error) {
	script, err := Parse([]byte(text))
	if err != nil {
		return "", err
	}
	commands, err := Expander{
		Substitutions: substitutions, RecursionLimit: limit, Holds: feature.Set{"on": true}.Holds,
		Paths: Paths{Source: "my dir/a.ll", Temp: "out/a.ll.tmp", Slashes: true},
	}.Expand(script)
	if err != nil || len(commands) == 0 {
		return "", err
	}
	return commands[len(commands)-1].Text, nil
}

func TestExpand(t *testing.T) {
	substitutions := []*Substitution{
		Literal("%inner", "100%%"), Literal("%outer", "%inner"), Literal("%loop", "x %loop"),
		{Pattern: `(?<!(\.|\-|\<))\bopt\b(?!(\-|\.))`, Needle: "opt", IsRegexp: true, Value: `C:\1\opt`},
	}
	for _, c := range []struct {
		text  string
		limit int
		want  string
	}{
		{`a %s "%s" '%s' %t`, -1, `a 'my dir/a.ll' "my dir/a.ll" 'my dir/a.ll' out/a.ll.tmp`},
		{"opt -opt opt.x <opt", -1, `C:\1\opt -opt opt.x <opt`},
		{"%outer", -1, "%inner"},
		{"%outer %%s", 2, "100% %s"},
		{"%outer", 1, "line 1: Recursive substitution of '%outer' did not complete in the provided recursion limit (1)"},
		{"%loop", 9, "line 1: Recursive substitution of '%loop' did not complete in the provided recursion limit (9)"},
		{"%iffy %x %{y} %} %", -1, "%iffy %x %{y} %} %"},
	} {
		got, err := expand("RUN: "+c.text, c.limit, substitutions...)
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", c.text, got, c.want)
		}
	}
}

func TestLimits(t *testing.T) {
	doubling := "DEFINE: %{v0} = x\n"
	for i := range 64 {
		doubling += fmt.Sprintf("DEFINE: %%{v%d} = %%{v%[2]d}%%{v%[2]d}\n", i+1, i)
	}
	for text, want := range map[string]string{
		doubling + "RUN: %{v64}":                    "grows past",
		"RUN: " + strings.Repeat("%if on %{", 2000): "nested too deeply",
		"XFAIL: " + strings.Repeat("(!", 2000):      "nested too deeply",
	} {
		if _, err := expand(text, -1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30s: got %.80v, want %s", text, err, want)
		}
	}
}

// FuzzScript covers the directives, the boolean expressions and the substitutions.
func FuzzScript(f *testing.F) {
	f.Add("DEFINE: %{a} = %(line+1) \\\nDEFINE: b\nREDEFINE: %{a} = %{/t:real}\nRUN: %if on && !{{o.*}} %{ %{a} %} %else %{ '%:s' %} \\\nRUN: %%\n")
	f.Add("XFAIL: *, (a || b) \\\nXFAIL: && c\nALLOW_RETRIES: 2\nEND.\n")
	f.Fuzz(func(t *testing.T, text string) {
		_, err := expand(text, -1)
		if fault, ok := err.(*Error); err != nil && (!ok || fault.Line < 1 || fault.Line > strings.Count(text, "\n")+1) { //nolint:errorlint // The type is the point.
			t.Errorf("an error without its place: %v", err)
		}
	})
}
