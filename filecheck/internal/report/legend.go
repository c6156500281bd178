package report

// Legend prints the answer to --dump-input=help, which explains a dump.
func (p *Printer) Legend() {
	p.write(`The following description was requested by -dump-input=help to
explain the input dump printed by FileCheck.

The dump lists the input, with a row under a line for each search that touched
it. These options control it, on the command line or in FILECHECK_OPTS:

  - -dump-input=<value>         when to print it
  - -dump-input-filter=<value>  which lines to show
  - -dump-input-context=<N>     how many lines to show around those
  - -v, -vv                     also mark the searches that went well
  - -color                      use colors even if the output is no terminal

How to read it:

`)
	for _, row := range [...]struct{ symbol, meaning string }{
		{"L:", "starts line L of the input, whose newline shows as a space"},
		{"T:L", "names the directive of kind T on line L of the check file;\n           L is impI for the Ith -implicit-check-not"},
		{"T:L'N", "numbers the rows of a directive that has several, from 0"},
		{"^~~", "is a good match (with -v)"},
		{"!~~", "is a bad match: on the wrong line, of a CHECK-NOT, or of a\n           CHECK-DAG that overlaps an earlier one (with -vv)"},
		{"X~~", "is the range in which nothing was found, which is an error\n           unless the directive is a CHECK-NOT (with -vv)"},
		{"?", "is the text most like a pattern that was not found"},
		{"...", "stands for lines that the filter leaves out"},
	} {
		p.write("  - ")
		p.styled(bold, row.symbol)
		p.repeat(blanks, 7-len(row.symbol))
		p.write(row.meaning, "\n")
	}
	separator := "  - colors "
	for _, sample := range [...]struct {
		style   style
		meaning string
	}{{green, "success"}, {red, "error"}, {magenta, "fuzzy match"}, {cyan, "discarded match"}, {highlight, "unmatched input"}} {
		p.write(separator)
		p.styled(sample.style, sample.meaning)
		separator = ", "
	}
	p.write("\n")
}
