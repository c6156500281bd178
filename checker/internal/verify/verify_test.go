package verify

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestChanges(t *testing.T) {
	const (
		missing = "error: 'expected-error' diagnostics expected but not seen: \n"
		extra   = "error: 'expected-error' diagnostics seen but not expected: \n"
	)
	for name, c := range map[string]struct{ flag, source, report, want, doubt string }{
		"reworded, with a count": {
			"-verify", "x; // expected-error 2 {{old}}",
			missing + "  File t Line 1: old\n  File t Line 1: old\n" + extra + "  File t Line 1: new\n  File t Line 1: new\n",
			"x; // expected-error 2 {{new}}", "",
		},
		"two on a line keep their meanings": {
			"-verify", "x; // expected-error {{bad type}} expected-error {{no such name}}",
			missing + "  File t Line 1: bad type\n  File t Line 1: no such name\n" + extra + "  File t Line 1: no name\n  File t Line 1: bad tuple\n",
			"x; // expected-error {{bad tuple}} expected-error {{no name}}", "",
		},
		"a path stays out": {
			"-verify=a,b", "x; // a-error {{old}}",
			"error: diagnostics with 'error' severity expected but not seen: \n  File t Line 1 'a-error': old\n" + extra + "  File t Line 1: struct at /src/t:1\n",
			"x; // a-error-re {{struct at {{.*}}:1}}", "",
		},
		"a regex has moved": {
			"-verify", "x; // expected-error-re {{in {{[a-z]+}} (1)}}\ny;",
			missing + "  File t Line 1: in {{[a-z]+}} (1)\n" + extra + "  File t Line 2: bad in f (1)\n",
			"x; // expected-error-re@+1 {{in {{[a-z]+}} (1)}}\ny;", "",
		},
		"moved far": {
			"-verify", "x; // expected-error {{bad}}" + strings.Repeat("\n", 20),
			missing + "  File t Line 1: bad\n" + extra + "  File t Line 20: bad\n",
			"x; // expected-error@+19 {{bad}}" + strings.Repeat("\n", 20), "gone from line 1",
		},
		"now a warning": {
			"-verify", "x; // expected-error {{bad}}",
			missing + "  File t Line 1: bad\nerror: 'expected-warning' diagnostics seen but not expected: \n  File t Line 1: bad\n",
			"x; // expected-warning {{bad}}", "from error to warning",
		},
		"reworded, on any line": {
			"-verify", "// expected-error@* {{old}}\nx;", missing + "  File t Line * (directive at t:1): old\n" + extra + "  File t Line 2: new\n",
			"// expected-error@* {{new}}\nx;", "",
		},
		"fewer": {"-verify", "x; // expected-error 2 {{bad}}", missing + "  File t Line 1: bad\n", "x; // expected-error {{bad}}", "gone in part"},
		"new in a macro": {
			"-verify", "#define M \\\n  x \\\n  y", extra + "  File t Line 2: bad\n", "// expected-error@+2 {{bad}}\n#define M \\\n  x \\\n  y", "is new",
		},
		"MLIR, reworded": {
			"-verify-diagnostics", "// expected-error @below {{old}}\n// expected-note @below {{kept}}\nop",
			"t:3:1: error: unexpected error: new\nt:3:4: error: unexpected error: new\nt:1:4: error: expected error \"old\" was not produced\n",
			"// expected-error @below {{new}}\n// expected-note @below {{kept}}\nop", "",
		},
		"MLIR, new in a split": {
			"--verify-diagnostics=all", "a\n// -----\n  // expected-note @+1 {{kept}}\n  op",
			"within split at t:2 offset :3:3: error: unexpected remark: new\n",
			"a\n// -----\n  // expected-remark @below {{new}}\n  // expected-note @+1 {{kept}}\n  op", "is new",
		},
	} {
		s := Source{
			Mode: *ModeOf([]string{c.flag}), Lines: strings.Split(c.source, "\n"), Findings: Parse(c.report),
			Is: func(file string) bool { return file == "t" }, Volatile: regexp.MustCompile(`/src/\w+`),
		}
		changes, err := s.Changes()
		doubts := ""
		for _, change := range slices.Backward(changes) {
			line := &s.Lines[change.Line-1]
			*line = (*line)[:change.Start] + change.Text + (*line)[change.End:]
			doubts += change.Doubt
		}
		if got := strings.Join(s.Lines, "\n"); err != nil || got != c.want || !strings.Contains(doubts, c.doubt) || c.doubt == "" && doubts != "" {
			t.Errorf("%s: got %q with the doubts %q and the error %v", name, got, doubts, err)
		}
	}
}
