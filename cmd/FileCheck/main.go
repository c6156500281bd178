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

	"github.com/relit-project/relit/filecheck"
	"github.com/relit-project/relit/internal/collector"
	"github.com/relit-project/relit/tool"
)

func main() {
	collector.Postpone(20, 100)
	os.Exit(filecheck.Main(context.Background(), tool.ProcessCall()))
}
