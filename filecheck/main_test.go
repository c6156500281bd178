package filecheck_test

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/relit-project/relit/filecheck"
	"github.com/relit-project/relit/internal/llvmflag"
	"github.com/relit-project/relit/internal/llvmtest"
	"github.com/relit-project/relit/tool"
)

var _ tool.Func = filecheck.Main

var update = flag.Bool("update", false, "rewrite the transcripts in testdata from LLVM's FileCheck")

func runMain(ctx context.Context, dir, stdin string, args ...string) outcome {
	var out strings.Builder
	status := filecheck.Main(ctx, &tool.Call{
		Name: "FileCheck", Args: args, Dir: dir, Stdin: strings.NewReader(stdin), Stdout: &out, Stderr: &out,
	})
	return outcome{status, out.String()}
}

func runChecks(t testing.TB, checks, input string, flags ...string) outcome {
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{"checks": checks})
	return runMain(t.Context(), dir, input, append([]string{"checks"}, flags...)...)
}

// Each archive in testdata has a command line on each line of its comment. Its
// last file is the transcript of what LLVM 22 prints for them, with "␛" for escape.
func TestTranscripts(t *testing.T) {
	for _, name := range must(filepath.Glob("testdata/*.txtar")) {
		t.Run(filepath.Base(name), func(t *testing.T) {
			archive, dir := must(txtar.ParseFile(name)), t.TempDir()
			if err := txtar.Write(archive, dir); err != nil {
				t.Fatal(err)
			}
			var transcript strings.Builder
			for line := range strings.Lines(string(archive.Comment)) {
				got := runMain(t.Context(), dir, "", llvmflag.Split(line)...)
				if *update {
					cmd := exec.Command(llvmtest.Tool(t, "FileCheck"), llvmflag.Split(line)...)
					cmd.Args[0], cmd.Dir, cmd.Env = "FileCheck", dir, []string{}
					out, _ := cmd.CombinedOutput()
					got = outcome{cmd.ProcessState.ExitCode(), string(out)}
				}
				fmt.Fprintf(&transcript, "$ %s%sexit %d\n", line, strings.ReplaceAll(got.stderr, "\x1b", "␛"), got.status)
			}
			want := &archive.Files[len(archive.Files)-1].Data
			if *update {
				*want = []byte(transcript.String())
				writeFiles(t, ".", map[string]string{name: string(txtar.Format(archive))})
			}
			if transcript.String() != string(*want) {
				t.Errorf("got\n%s\nwant\n%s", &transcript, *want)
			}
		})
	}
}

func TestOptionsFromTheEnvironment(t *testing.T) {
	command, _ := filecheck.ParseCommand(&tool.Call{
		Args: []string{"c", "-check-prefix", "B", "-dump-input=never", "-dump-input-context=1", "-input-file=i"},
		Env:  []string{"FILECHECK_OPTS=-vv -check-prefix='A' -dump-input=always -dump-input-context=9"},
	})
	report := filecheck.ReportOptions{Dump: filecheck.DumpAlways, Context: 9}
	if o := command.Options; fmt.Sprint(o.Prefixes) != "[A B]" || o.Verbosity != filecheck.VeryVerbose ||
		command.Report != report || command.CheckFile != "c" || command.InputFile != "i" {
		t.Errorf("got %+v", command)
	}
}

func TestHelp(t *testing.T) {
	for arg, want := range map[string]string{
		"--help":            "Example:",
		"--version":         "LLVM version 22",
		"--dump-input=help": "  - X~~    is the range",
	} {
		if got := runMain(t.Context(), "", "", arg); got.status != 0 || !strings.Contains(got.stderr, want) {
			t.Errorf("%s: got %+v, want %q in it", arg, got, want)
		}
	}
}

func TestFilesAsUsersSaveThem(t *testing.T) {
	const checks, input = "CHECK: [[X:a.*]]\nCHECK-NEXT: b [[X]]\nCHECK-EMPTY:\n", "a1\nb a1\n\nend\n"
	for name, save := range map[string]func(string) string{
		"CRLF":             func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"BOM":              func(s string) string { return "\ufeff" + s },
		"no final newline": func(s string) string { return strings.TrimSuffix(s, "\n") },
		"tabs":             func(s string) string { return strings.ReplaceAll(s, " ", "\t") },
		"trailing blanks":  func(s string) string { return strings.NewReplacer("]\n", "] \t\n", ":\n", ": \n").Replace(s) },
	} {
		dir := t.TempDir()
		writeFiles(t, dir, map[string]string{"my chécks": save(checks), "good ïnput": save(input), "bad": save("a1\nb a2\n\nend\n")})
		good := runMain(t.Context(), dir, "", "my chécks", "--input-file", "good ïnput")
		if bad := runMain(t.Context(), dir, "", "my chécks", "--input-file", "bad"); good != (outcome{}) || bad.status != 1 {
			t.Errorf("%s: the good input gives %+v, and the bad one %+v", name, good, bad)
		}
	}
}

func TestLargeFiles(t *testing.T) {
	for name, line := range map[string]string{"mapped": "some text\n", "squeezed": "some \ttext\r\n"} {
		input, dir := strings.Repeat(line, 500_000)+"last\n", t.TempDir()
		writeFiles(t, dir, map[string]string{"checks": "CHECK: some text\nCHECK-NOT: last\n", "input": input})
		got := runMain(t.Context(), dir, "", "checks", "--input-file=input")
		if got.status != 1 || !strings.Contains(got.stderr, "input:500001:1: note: found here") {
			t.Errorf("%s: got %+v", name, got)
		}
		if string(must(os.ReadFile(filepath.Join(dir, "input")))) != input {
			t.Errorf("%s: the input file was changed", name)
		}
	}
}

func TestLongStreams(t *testing.T) {
	const megabyte = 1 << 20
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{"checks": "CHECK: {{^<a*>$}}\n"})
	for _, size := range []int{megabyte - 1, megabyte, megabyte + 1, 2 * megabyte, 3*megabyte + 5} {
		text := "<" + strings.Repeat("a", size-2) + ">"
		for ending, want := range map[error]int{io.EOF: 0, io.ErrClosedPipe: 2} {
			stdin := io.MultiReader(strings.NewReader(text), iotest.ErrReader(ending))
			if got := filecheck.Main(t.Context(), &tool.Call{Args: []string{"checks"}, Dir: dir, Stdin: stdin, Stderr: io.Discard}); got != want {
				t.Errorf("%d bytes and then %v: exit %d, want %d", size, ending, got, want)
			}
		}
	}
}

func TestMoreThanNineBackReferences(t *testing.T) {
	var defs, uses, letters string
	for c := 'a'; c <= 'z'; c++ {
		defs, uses, letters = defs+"[["+string(c)+":.]]", uses+"[["+string(c)+"]]", letters+string(c)
	}
	checks := "CHECK: " + defs + "=" + uses
	if got := runChecks(t, checks, letters+"="+letters); got != (outcome{}) {
		t.Errorf("got %+v", got)
	}
	if got := runChecks(t, checks, letters+"="+letters[:25]+"y"); got.status != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestLimits(t *testing.T) {
	deep, long := strings.Repeat("(", 5_000_000), strings.Repeat("a", 300)
	for _, c := range []struct {
		pattern, flag string
		status        int
		want          string
	}{
		{"{{" + deep + "}}", "", 2, "checks:1:10: error: invalid regex: parentheses nest deeper than the limit of 1000"},
		{"[[#" + deep + "]]", "", 2, "checks:1:1012: error: parentheses nest deeper than the limit of 1000"},
		{"{{(((a{200}){200}){200}){200} }}", "", 2, "checks:1:10: error: invalid regex: repetitions expand past the limit of 100000 atoms"},
		{"[[X:(a{250}){250}]][[X]]", "", 2, "checks:1:27: error: invalid regex: repetitions expand past the limit"},
		{"a", "--implicit-check-not={{((a{200}){200}){200} }}", 2, "command line:1:24: error: invalid regex: repetitions expand"},
		{"[[#%.256u,]]", "", 2, "checks:1:11: error: precision is above the limit of 255"},
		{"[[#%.4000000000u,1]]", "", 2, "checks:1:13: error: precision is above the limit of 65535"},
		{"a", "-D#X=", 2, "Global defines:1:38: error: numeric variable definition needs a name and a value"},
		{"[[X:a*]]" + strings.Repeat("{{a*}}", 12) + "[[X]]{{[bc]}}", "", 1, "checks:1:8: error: unable to match: back-references need more than the limit"},
	} {
		got := runChecks(t, "CHECK: "+c.pattern, long, cmp.Or(c.flag, "-v"))
		if got.status != c.status || !strings.HasPrefix(got.stderr, c.want) {
			t.Errorf("%.50s %s: exit %d with %.200q, want %d with %q", c.pattern, c.flag, got.status, got.stderr, c.status, c.want)
		}
	}
}

func TestNoSuggestionForAVeryLongPattern(t *testing.T) {
	for length, want := range map[int]bool{2048: true, 2049: false} {
		text := strings.Repeat("x", length-1)
		got := runChecks(t, "CHECK: y"+text, "\nz"+text+strings.Repeat("\n", 3000))
		if strings.Contains(got.stderr, "possible intended match") != want {
			t.Errorf("length %d: want a suggestion: %v", length, want)
		}
	}
}

func TestHugeButLegalPatterns(t *testing.T) {
	for _, c := range []struct{ checks, input string }{
		{"CHECK-COUNT-2147483647: {{b*}}", "a"},
		{"CHECK: [[#0" + strings.Repeat("+1", 200_000) + "]]", "200000"},
		{"CHECK: {{^}}" + strings.Repeat("ab", 200_000), strings.Repeat("ab", 200_000)},
	} {
		if got := runChecks(t, c.checks, c.input); got != (outcome{}) {
			t.Errorf("%.50s: exit %d with %.200q", c.checks, got.status, got.stderr)
		}
	}
}

func TestCancellationNeverPasses(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	dir := t.TempDir()
	for _, checks := range []string{"CHECK-NOT: {{(a{1,200}){1,200}[bc]}}", "CHECK-COUNT-2147483647: [[X:b*]]"} {
		writeFiles(t, dir, map[string]string{"checks": checks})
		got := runMain(ctx, dir, strings.Repeat("a", 1<<20), "checks")
		if want := (outcome{2, "FileCheck error: context canceled\n"}); got != want {
			t.Errorf("%s: got %+v", checks, got)
		}
	}
}

func FuzzCommand(f *testing.F) {
	for seed := range uint64(60) {
		c := generate(seed)
		f.Add(c.checks, c.input, strings.Join(c.flags, "\n"))
	}
	f.Fuzz(func(t *testing.T, checks, input, flags string) {
		if strings.Contains("\n"+flags, "\n@") {
			t.Skip("would read a file")
		}
		var out strings.Builder
		command, _ := filecheck.ParseCommand(&tool.Call{Args: strings.Split("checks\n"+flags, "\n"), Stdout: &out, Stderr: &out})
		if command == nil {
			command = &filecheck.Command{}
		}
		parsed, err := filecheck.Parse("checks", []byte(checks), command.Options)
		if err != nil {
			if err.Error() == "" {
				t.Error("an error without a message")
			}
			return
		}
		// A COUNT of empty matches may take as long as it says.
		ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
		defer cancel()
		result, err := parsed.Match(ctx, "input", []byte(input))
		if err != nil {
			return
		}
		failed := slices.ContainsFunc(result.Diagnostics(), func(d filecheck.Diagnostic) bool { return d.Severity == filecheck.Error })
		if err := result.WriteReport(&out, command.Report); err != nil || failed == result.Passed {
			t.Errorf("passed: %v, with the report %v\n%s", result.Passed, err, &out)
		}
	})
}
