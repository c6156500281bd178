// Relit runs lit tests and testscript scenarios, and hosts the built-in engines.
// Run "relit --help" for its usage.
package main

import (
	"context"
	"os"
	"slices"

	"github.com/relit-project/relit/checker/cli"
	"github.com/relit-project/relit/internal/collector"
	"github.com/relit-project/relit/replay"
	"github.com/relit-project/relit/replay/remarks"
	"github.com/relit-project/relit/tool"
)

// tools are the subcommands, each of which is also a program for tests.
var tools = []cli.Tool{
	{Name: "opt", Summary: "Run the built-in inliner and sample-profile loader on textual IR", Main: replay.Opt, OnRequest: true},
	{Name: "remarks", Summary: "List, compare, replay and bisect the inlining of real builds", Main: remarks.Main, Completes: true},
}

func main() {
	if len(os.Args) > 1 {
		switch os.Args[1] {
		case "opt":
			// These figures keep its peak memory near that of LLVM's opt.
			collector.Postpone(max(128, moduleMegabytes(os.Args[2:])), 40)
		case "remarks":
			collector.Postpone(256, 100)
		}
	}
	os.Exit(cli.New(tools...)(context.Background(), tool.ProcessCall()))
}

// moduleMegabytes guesses the memory that opt's input will take: eight times its
// text. Collecting before then would free little.
func moduleMegabytes(args []string) (megabytes int) {
	for _, name := range append(slices.Clip(args), os.Stdin.Name()) {
		if info, err := os.Stat(name); err == nil {
			megabytes = max(megabytes, int(8*info.Size()>>20))
		}
	}
	return megabytes
}
