// FileCheck verifies a text against the directives in a check file. It is a
// drop-in replacement for LLVM 22's.
//
// Usage:
//
//	FileCheck [options] CHECK_FILE < INPUT
package main

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/relit-project/relit/filecheck"
	"github.com/relit-project/relit/tool"
)

func main() {
	// Nearly all that a run allocates lives until it ends, so put off the first
	// collection. A run that gets that far is making garbage, and collects as usual.
	usual := debug.SetGCPercent(500)
	runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, usual)

	os.Exit(filecheck.Main(context.Background(), tool.ProcessCall()))
}
