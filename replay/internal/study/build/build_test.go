package build

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestRewrite(t *testing.T) {
	for command, want := range map[string]string{
		"clang -O2 -MD -MT a.o -MF a.o.d -o a.o -c a.c":                                       "clang -O2 a.c",
		"/usr/bin/ccache clang -c -oa.o -Wp,-MMD,.a.d -MFa.d -save-temps=obj -- a.c":          "clang a.c",
		"clang -Rpass=licm -fsave-optimization-record -ftime-trace=t.json a.c -objcmt-atomic": "clang a.c -objcmt-atomic",
		"clang -mllvm -c -Xclang -o a.c -o":                                                   "clang -mllvm -c -Xclang -o a.c",
		"clang -Xclang -include-pch -Xclang h.pch -Xclang -include -Xclang h.h a.c":           "clang -Xclang -include -Xclang h.h a.c",
		"clang -Xclang -include-pch -Xclang h.pch a.c":                                        "clang -Xclang -include-pch -Xclang h.pch a.c",
	} {
		if got := rewrite(strings.Fields(command), "", []string{"-O3"}); !slices.Equal(got, slices.Concat(strings.Fields(want), siteFlags, []string{"-O3"})) {
			t.Errorf("%s became %s", command, got)
		}
	}
	for compiler, want := range map[string]string{"/usr/bin/g++-12": "--driver-mode=g++", "cc": "--driver-mode=gcc"} {
		if got := rewrite([]string{"sccache", compiler, "a.c"}, "/new/clang", nil); !slices.Equal(got[:3], []string{"/new/clang", want, "a.c"}) {
			t.Errorf("%s became %s", compiler, got)
		}
	}
}

func readText(t *testing.T, folder, text string) ([]*Unit, error) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(folder, "compile_commands.json"), []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return ReadDatabase(folder)
}

func TestDatabase(t *testing.T) {
	folder := t.TempDir()
	for name, text := range map[string]string{"flags.rsp": "-DX\n@inner.rsp", "inner.rsp": "'-DY=a b'"} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	text, err := json.MarshalIndent([]entry{
		{Directory: folder, File: "../src/lib/a.c", Command: `cc "-DS=\"x y\"" -c ../src/lib/a.c`},
		{Directory: folder, File: "../src/lib/a.c", Command: `cc "-DS=\"x y\"" -c ../src/lib/a.c`},
		{Directory: folder, File: "../src/lib/a.c", Arguments: []string{"cc", "@flags.rsp", "@absent"}},
		{Directory: "sub", File: "made.c", Command: "cc made.c"},
		{File: "../src/app/b.c", Command: "cc -x c b.c"},
		{File: "../src/app/b.c", Command: "clang -cc1 b.c"},
		{File: "pch.cxx", Command: "c++ -x c++-header pch.cxx"},
	}, "", " ")
	if err != nil {
		t.Fatal(err)
	}
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(string(text))
	want := []string{`lib/a.c: cc|-DS="x y"|-c|../src/lib/a.c`, "lib/a.c~2: cc|-DX|-DY=a b|@absent", "sub/made.c: cc|made.c", "app/b.c: cc|-x|c|b.c"}
	for _, saved := range []string{string(text), wide, "\ufeff" + strings.ReplaceAll(string(text), "\n", "\r\n")} {
		units, err := readText(t, folder, saved)
		var got []string
		for _, u := range units {
			got = append(got, u.Name+": "+strings.Join(u.Arguments, "|"))
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("got %q, %v", got, err)
		}
	}
}

func TestBadDatabases(t *testing.T) {
	for text, want := range map[string]string{
		"[\n{},\n]":         "compile_commands.json:3: invalid character",
		"{}":                "is no list of compile commands",
		"[]":                "has no command that compiles an object",
		`[{"file": "a.c"}]`: "entry 1 needs",
	} {
		if _, err := readText(t, t.TempDir(), text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestBadManifests(t *testing.T) {
	for text, want := range map[string]string{
		"{":             "is damaged",
		`{"format": 2}`: "has format 2",
		`{"format": 1}`: "was stopped before its end",
		`{"format": 1, "complete": true, "units": [{"name": "../a.c", "arguments": ["cc"]}]}`: "needs a relative name",
	} {
		folder := t.TempDir()
		if err := os.WriteFile(filepath.Join(folder, manifestName), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := Open(folder); !IsRecording(folder) || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestScriptKeepsArgumentsAsText(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip(err)
	}
	u := Unit{Directory: t.TempDir(), Arguments: []string{"printf", "[%s]", `-DS="$HOME; 'x'"`, "a\tb'", ""}}
	got, err := exec.Command("sh", "-c", u.script(), "unit.sh", "-c").Output()
	if want := "[-DS=\"$HOME; 'x'\"][a\tb'][][-c]"; err != nil || string(got) != want {
		t.Errorf("got %q, %v", got, err)
	}
}
