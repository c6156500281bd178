package replay_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/relit-project/relit/replay"
	"github.com/relit-project/relit/tool"
)

// FuzzInline checks that any text is either refused with a message, or inlined
// into something that can be read again.
func FuzzInline(f *testing.F) {
	paths, _ := filepath.Glob("internal/irparse/testdata/*.ll")
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(source))
	}
	f.Fuzz(func(t *testing.T, source string) {
		opt := func(input string, args ...string) (output, messages string, ok bool) {
			var stdout, stderr strings.Builder
			status := replay.Opt(t.Context(), &tool.Call{Name: "opt", Args: args, Stdin: strings.NewReader(input), Stdout: &stdout, Stderr: &stderr})
			return stdout.String(), stderr.String(), status == 0
		}
		inlined, messages, ok := opt(source, "-passes=inline", "-pass-remarks=.", "-pass-remarks-missed=.", "-pass-remarks-with-hotness")
		if !ok {
			if !strings.Contains(messages, "error") {
				t.Fatalf("failed with only %q", messages)
			}
			return
		}
		if _, messages, ok := opt(inlined, "-passes=verify"); !ok {
			t.Fatalf("%s\nin the result:\n%s", messages, inlined)
		}
	})
}
