package filecheck_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/relit-project/relit/filecheck"
)

// printingTB stands in for the *testing.T of a real test.
type printingTB struct{}

func (printingTB) Helper()           {}
func (printingTB) Error(args ...any) { fmt.Println(args...) }

func ExampleAssert() {
	t, output := printingTB{}, "r1 = load x\nstore r1, y\n"

	passed := filecheck.Assert(t, `
		CHECK:      [[REG:r[0-9]+]] = load x
		CHECK-NEXT: store [[REG]], y`, output, "--match-full-lines")

	fmt.Println(passed)
	// Output: true
}

func ExampleChecks_Match() {
	checks, err := filecheck.Parse("slots.check", []byte(`
CHECK: slot [[#N:]] at [[#%#x,ADDR:]]
CHECK: slot [[#N+1]] at [[#ADDR+8]]
`), filecheck.Options{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := checks.Match(context.Background(), "layout", []byte("slot 0 at 0xf8\nslot 1 at 0x108\n"))
	if err != nil {
		log.Fatal(err)
	}
	for _, failure := range result.Diagnostics() {
		fmt.Println(failure)
		for _, note := range failure.Notes {
			fmt.Println(" ", note)
		}
	}
	// Output:
	// slots.check:3:8: error: CHECK: expected string not found in input
	//   layout:1:15: note: scanning from here
	//   layout:1:15: note: with "N+1" equal to "1"
	//   layout:1:15: note: with "ADDR+8" equal to "0x100"
	//   layout:2:1: note: possible intended match here
}

func ExampleResult_WriteReport() {
	checks, err := filecheck.Parse("log.check", []byte("CHECK-NOT: {{warn(ing)?}}"), filecheck.Options{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := checks.Match(context.Background(), "log", []byte("a warning"))
	if err != nil {
		log.Fatal(err)
	}
	if err := result.WriteReport(os.Stdout, filecheck.ReportOptions{Dump: filecheck.DumpNever}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// log.check:1:12: error: CHECK-NOT: excluded string found in input
	// CHECK-NOT: {{warn(ing)?}}
	//            ^
	// log:1:3: note: found here
	// a warning
	//   ^~~~~~~
}
