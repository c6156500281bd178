package llvmflag

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/relit-project/relit/tool"
)

// run parses args against one option of each kind. It returns the options that
// were given, with their values, or else what was printed.
func run(dir string, args ...string) (string, int) {
	var (
		flag, verbose bool
		signed, mode  int
		unsigned      uint
		wide          uint64
		ratio         float64
		output        string
		list, defines []string
	)
	s := NewSet(0)
	s.Usage, s.Version, s.MaxPositionals, s.ListEnumValues = "[options] <file>", "prog 1", 1, true
	s.Bool(&flag, "flag", "A flag")
	s.Bool(&verbose, "v", "").Hidden()
	s.Int(&signed, "int", "")
	s.Uint(&unsigned, "uint", "")
	s.Uint64(&wide, "wide", "")
	s.Float(&ratio, "ratio", "")
	s.String(&output, "o", "")
	s.List(&list, "item", "").Alias("items", "").CommaSeparated()
	s.List(&defines, "D", "").Prefix()
	Enum(s, &mode, "mode", "", []Choice[int]{{"a", 1, "First"}, {"b", 2, "Second"}})

	var out strings.Builder
	status, ok := s.Parse(&tool.Call{Name: "/bin/prog", Args: args, Dir: dir, Stdout: &out, Stderr: &out})
	if !ok {
		return out.String(), status
	}
	values := []any{flag, verbose, signed, unsigned, wide, ratio, output, list, defines, mode}
	for i, name := range []string{"flag", "v", "int", "uint", "wide", "ratio", "o", "item", "D", "mode"} {
		if s.Given(name) {
			fmt.Fprintf(&out, "%s=%v ", name, values[i])
		}
	}
	return fmt.Sprint(out.String(), s.Positionals()), status
}

func TestValues(t *testing.T) {
	for args, want := range map[string]string{
		"-flag x":                         "flag=true [x]",
		"--flag=0 -":                      "flag=false [-]",
		"-int -5 --uint=0x10 -wide 010":   "int=-5 uint=16 wide=8 []",
		"-int=1 -int=-2147483648":         "int=-2147483648 []",
		"-ratio=1e-2 -mode b":             "ratio=0.01 mode=2 []",
		"-item a,b -items=c,,d":           "item=[a,b c  d] []",
		"-DX=1 --DY -D=Z":                 "D=[X=1 Y =Z] []",
		"-vvo out":                        "v=true o=out []",
		"-o -flag -- -int":                "o=-flag [-int]",
		"-wide=18446744073709551615 @nil": "wide=18446744073709551615 [@nil]",
		"-version -nonsense":              "prog 1\n",
	} {
		if got, status := run("", Split(args)...); got != want || status != 0 {
			t.Errorf("%s: got %q, status %d; want %q", args, got, status, want)
		}
	}
}

func TestErrors(t *testing.T) {
	for args, want := range map[string]string{
		"-flag=2":         "for the --flag option: '2' is invalid value for boolean argument! Try 0 or 1",
		"-int=2147483648": "for the --int option: '2147483648' value invalid for integer argument!",
		"-int=+1":         "for the --int option: '+1' value invalid for integer argument!",
		"-uint=-1":        "for the --uint option: '-1' value invalid for uint argument!",
		"-wide=1_0":       "for the --wide option: '1_0' value invalid for ulong argument!",
		"-ratio=x":        "for the --ratio option: 'x' value invalid for floating point argument!",
		"-o":              "for the -o option: requires a value!",
		"-D x":            "for the -D option: requires a value!",
		"-help=1":         "for the --help option: does not allow a value! '1' specified.",
		"-mode=c":         "for the --mode option: Cannot find option named 'c'!\nprog: valid values for --mode are 'a', 'b'",
		"-raito=3":        "Unknown command line argument '-raito=3'.  Try: '/bin/prog --help'\nprog: Did you mean '--ratio=3'?",
		"a b":             "Too many positional arguments specified!\nCan specify at most 1 positional arguments: See: /bin/prog --help",
	} {
		if got, status := run("", Split(args)...); got != "prog: "+want+"\n" || status != 1 {
			t.Errorf("%s: got %q, status %d; want %q", args, got, status, want)
		}
	}
}

func TestHelp(t *testing.T) {
	help, _ := run("", "-h")
	for _, want := range []string{"USAGE: prog [options] <file>\n", "  --flag  ", "- A flag\n", "  -D<string>\n", "    =b  "} {
		if !strings.Contains(help, want) {
			t.Errorf("the help lacks %q:\n%s", want, help)
		}
	}
	hidden, _ := run("", "--help-hidden")
	if strings.Contains(help, "  -v\n") || !strings.Contains(hidden, "  -v\n") {
		t.Errorf("-v should be listed by --help-hidden only:\n%s\n%s", help, hidden)
	}
}

func TestResponseFiles(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{"outer": "\ufeff-o 'a b'\r\n@inner", "inner": "-int=3", "loop": "@loop"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if got, _ := run(dir, "@outer", "x"); got != "int=3 o=a b [x]" {
		t.Errorf("got %q", got)
	}
	if got, status := run(dir, "@loop"); got != "recursive expansion of: 'loop'\n" || status != 1 {
		t.Errorf("got %q, status %d", got, status)
	}
}

func TestSplit(t *testing.T) {
	got := Split(` a\ b "c 'd'" e'f\'g'  '' "open`)
	if want := []string{"a b", "c 'd'", "ef'g", "open"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`-vo x --items=a,b "-DX=1" -mode=c -- y`)
	f.Fuzz(func(t *testing.T, line string) {
		if strings.Contains(line, "@") {
			t.Skip("would read a file")
		}
		if out, status := run("", Split(line)...); status != 0 && !strings.HasPrefix(out, "prog: ") {
			t.Errorf("status %d with the message %q", status, out)
		}
	})
}
