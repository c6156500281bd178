package repair_test

import (
	"context"
	"fmt"

	"github.com/relit-project/relit/filecheck/repair"
)

func Example() {
	file := repair.File{
		Text: []byte("; CHECK: '[[F:.*]]' inlined with (cost=25, threshold={{[0-9]+}})\n"),
		Runs: []repair.Run{{Input: []byte("'sum' inlined with (cost=30, threshold=225)\n")}},
	}
	edits, err := file.Repair(context.Background())
	if err != nil {
		fmt.Println(err)
	}
	fmt.Printf("%s", repair.Apply(file.Text, edits))
	// Output: ; CHECK: '[[F:.*]]' inlined with (cost=30, threshold={{[0-9]+}})
}
