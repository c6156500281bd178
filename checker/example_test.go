package checker_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log"
	"testing"

	"github.com/relit-project/relit/checker"
	"github.com/relit-project/relit/tool"
)

// shout is the program under test. It copies its input in upper case.
func shout(_ context.Context, call *tool.Call) int {
	text, err := io.ReadAll(call.Stdin)
	if err != nil {
		fmt.Fprintln(call.Stderr, err)
		return 1
	}
	fmt.Fprintf(call.Stdout, "%s", bytes.ToUpper(text))
	return 0
}

func TestShout(t *testing.T) {
	checker.Test(t, "testdata/shout", checker.Options{Tools: map[string]tool.Func{"shout": shout}})
}

func ExampleRun() {
	options := checker.Options{Tools: map[string]tool.Func{"shout": shout}}
	results, err := checker.Run(context.Background(), options, "testdata/shout")
	if err != nil {
		log.Fatal(err)
	}
	for _, r := range results {
		fmt.Println(r.Code, r.Name)
	}
	// Output:
	// PASS shout :: golden.txtar
	// PASS shout :: pipe.test
	// UNSUPPORTED shout :: unsupported.test
}
