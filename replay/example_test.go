package replay_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/relit-project/relit/checker"
	"github.com/relit-project/relit/replay"
	"github.com/relit-project/relit/replay/heuristic"
	"github.com/relit-project/relit/tool"
)

// keepErrorPathsSmall never inlines a function that reports an error, and
// inlines whatever a profile says is called often, up to ten times the threshold.
func keepErrorPathsSmall(call heuristic.Call) heuristic.Decision {
	switch {
	case strings.HasPrefix(call.Callee, "report_"):
		return heuristic.Decision{Verdict: heuristic.Keep, Reason: "error path"}
	case call.Count >= 1000 && call.Cost < 10*call.Threshold:
		return heuristic.Decision{Verdict: heuristic.Inline, Reason: "called often"}
	}
	return heuristic.Decision{}
}

// A heuristic of your own becomes an opt, and scenarios test it. In a test, call
// checker.Test instead of checker.Run.
func ExampleNewOpt_advisor() {
	opt := replay.NewOpt(heuristic.DefaultParams(), heuristic.AdvisorFunc(keepErrorPathsSmall))
	results, err := checker.Run(context.Background(), checker.Options{Tools: map[string]tool.Func{"opt": opt}}, "testdata/advisor")
	if err != nil {
		log.Fatal(err)
	}
	for _, result := range results {
		fmt.Println(result.Code, result.Name, result.Message)
	}
	// Output: PASS advisor :: error-paths.txtar
}

// Parameters that have no flag can be changed too.
func ExampleNewOpt_params() {
	params := heuristic.DefaultParams()
	params.SingleBlockBonusPercent = 100
	replay.NewOpt(params, nil)(context.Background(), &tool.Call{
		Args: []string{"-passes=inline", "-pass-remarks=inline", "-disable-output"},
		Stdin: strings.NewReader(`
			define void @leaf() { ret void }
			define void @root() {
				call void @leaf()
				ret void
			}`),
		Stdout: os.Stdout, Stderr: os.Stdout,
	})
	// Output: remark: <unknown>:0:0: 'leaf' inlined into 'root' with (cost=-30, threshold=450)
}
