package remarks

import (
	"bufio"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/relit-project/relit/internal/parallel"
	"github.com/relit-project/relit/replay/internal/remark/remarklog"
	"github.com/relit-project/relit/replay/internal/study/diffpage"
	"github.com/relit-project/relit/replay/internal/study/impact"
	"github.com/relit-project/relit/replay/internal/study/objsize"
	"github.com/relit-project/relit/replay/internal/study/sitediff"
	"github.com/relit-project/relit/tool"
)

type diffOptions struct {
	names       namer
	filter      filter
	output      output
	sites       siteFormat
	order       choice
	pass        string
	top         int // negative if it was not given
	minAccuracy percentage
}

// A percentage is a flag that takes "99.5" or "99.5%".
type percentage float64

func (p *percentage) String() string { return strconv.FormatFloat(float64(*p), 'f', -1, 64) }
func (p *percentage) Type() string   { return "PERCENT" }

func (p *percentage) Set(text string) error {
	value, err := strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)
	if err != nil || math.IsNaN(value) || value < 0 || value > 100 {
		return errors.New("it must be a number from 0 to 100")
	}
	*p = percentage(value)
	return nil
}

func diffCommand(call *tool.Call) *cobra.Command {
	o := diffOptions{minAccuracy: 100, top: -1}
	command := &cobra.Command{
		Use:   "diff A B",
		Short: "Show the sites that only one of two builds inlined, the largest changes first",
		Long: `Show the sites that only one of two builds inlined, with the other side's reason.
Totals by caller and by callee come first, with the change in bytes if both builds
are recordings, and hotness if the logs have it. Knock-on changes are indented under
the decision that caused them.

The accuracy is 1 minus the differing sites over the sites inlined in A. The exit
status is 1 if it is below --min-accuracy, so by default if any site differs.`,
		Example: `  relit remarks diff before after --top 10
  relit remarks diff before after --pass loop-vectorize
  relit remarks diff before.log after.log --min-accuracy 99.5
  relit remarks diff before.log after.log --demangle -o changes.html`,
		Args: cobra.ExactArgs(2),
		RunE: func(_ *cobra.Command, args []string) error { return o.run(call, args) },
	}
	o.names.register(command)
	o.filter.register(command)
	o.output.register(command, "write to `FILE`, and print only the summary", "text", "json", "html")
	o.sites.register(command, "site-format", "how much of a chain tells sites apart (default: all that both logs give)")
	o.order.register(command, "sort", "what makes a change large (default: the first that is known)",
		string(impact.Bytes), string(impact.Hotness), string(impact.Changes))
	command.Flags().StringVar(&o.pass, "pass", "", "compare the remarks of the pass with this `NAME`, such as loop-vectorize")
	command.Flags().Var(&number{&o.top, 0}, "top", "show only the largest so many of each list, or all for 0 (default: 20 totals, and every site)")
	command.Flags().Lookup("top").DefValue = ""
	command.Flags().Var(&o.minAccuracy, "min-accuracy", "the lowest accuracy that exits 0")
	return command
}

// A comparison is what diff found, of the inliner or of another pass.
type comparison interface {
	write(out *bufio.Writer, format string) error
	summary() string
	accuracy() float64
}

func (o *diffOptions) run(call *tool.Call, args []string) error {
	read, compare := reader(remarklog.Map), o.compareInlines
	if o.pass != "" && o.pass != cgsccPass && o.pass != samplePass {
		if o.output.chosen() == "html" || o.filter.callee.text != "" {
			return errors.New("the page and --callee are for inlining, and do not go with another --pass")
		}
		read = func(call *tool.Call, name string) (*remarklog.Log, error) {
			return remarklog.ReadPass(call, name, o.pass)
		}
		compare = o.comparePass
	}
	inputs, err := readInputs(call, args, read)
	if err != nil {
		return err
	}
	defer closeInputs(inputs)
	if err := checkOutput(call, o.output.name, allLogs(inputs)...); err != nil {
		return err
	}
	if err := o.filter.unused(inputs); err != nil {
		return trouble(err)
	}
	pairs, unpaired := pairUp(call, inputs)
	result, err := compare(call, [2]string(args), pairs)
	if err != nil {
		return trouble(err)
	}
	err = writeOutput(call, o.output.name, func(out *bufio.Writer) error { return result.write(out, o.output.chosen()) })
	if err != nil {
		return err
	}
	if o.output.name != "-" {
		fmt.Fprint(call.Stdout, result.summary())
	}
	if unpaired > 0 {
		return &exitError{1, fmt.Errorf("%s could not be compared", count(unpaired, "unit"))}
	}
	if result.accuracy() < float64(o.minAccuracy) {
		return &exitError{status: 1}
	}
	return nil
}

// An inlineComparison is a report, and how to show it.
type inlineComparison struct {
	*impact.Report
	paths [2]string
	names *namer
	top   int
}

func (o *diffOptions) compareInlines(call *tool.Call, paths [2]string, pairs []pair) (comparison, error) {
	parts, errs := make([]*impact.Part, len(pairs)), make([]error, len(pairs))
	parallel.Heavy(len(pairs), func(i int) {
		logs := pairs[i].logs
		format := o.sites.resolve(logs[:]...)
		for _, log := range logs {
			if o.pass != "" {
				keepPass(log, o.pass)
			}
			log.Coarsen(format)
		}
		parts[i] = &impact.Part{Unit: pairs[i].unitName(), Result: sitediff.Compare(logs[0], logs[1])}
		if pairs[i].units[0] == nil {
			return
		}
		sizes, err := pairs[i].sizes()
		if err != nil {
			errs[i] = err
			return
		}
		parts[i].SetSizes(sizes)
	})
	unsized := 0
	for i, err := range errs {
		if errors.Is(err, objsize.ErrNoCode) {
			unsized++
		} else if err != nil {
			return nil, err
		}
		if o.filter.isSet() {
			o.filter.narrow(parts[i])
		}
	}
	if unsized > 0 {
		fmt.Fprintf(call.Stderr, "note: sizes leave out %s without machine code: %s\n", count(unsized, "object"), noCodeAdvice)
	}
	report := impact.Sum(parts, impact.Measure(o.order.value))
	if report.Differing > 0 && (report.By == impact.Bytes && !report.HasSizes || report.By == impact.Hotness && !report.HasHotness) {
		return nil, fmt.Errorf("cannot sort by %s: bytes need two recordings, and hotness a build with a profile", report.By)
	}
	return &inlineComparison{report, paths, &o.names, o.top}, nil
}

const noCodeAdvice = "for a build with LTO, record with -- -fno-lto"

// narrow leaves in a part the sites that the filter keeps, and the sizes of the functions that it is about.
func (f *filter) narrow(part *impact.Part) {
	part.Narrow(func(r *remarklog.Remark) bool { return f.keeps(r, part.Unit) })
	involved := map[string]bool{}
	for _, c := range part.Changes {
		involved[objsize.Owner(c.Inline.Caller)] = true
		if f.callee.text != "" {
			involved[objsize.Owner(c.Inline.Callee)] = true
		}
	}
	for _, table := range part.Sizes {
		maps.DeleteFunc(table, func(name string, _ int64) bool {
			return !involved[name] && !f.keeps(&remarklog.Remark{Caller: name}, part.Unit)
		})
	}
}

func keepPass(log *remarklog.Log, pass string) {
	log.Remarks = slices.DeleteFunc(log.Remarks, func(r remarklog.Remark) bool { return r.FromProfile != (pass == samplePass) })
}

func (c *inlineComparison) write(out *bufio.Writer, format string) error {
	switch format {
	case "json":
		return writeJSON(out, c.asJSON())
	case "html":
		labels := diffpage.Labels{Logs: c.paths, Accuracy: accuracyText(c.accuracy()), Name: strings.Clone}
		if c.names.demangle {
			labels.Name = demangled
		}
		if c.HasSizes {
			labels.Size = describeChange(float64(c.Bytes[sitediff.A]), float64(c.Bytes[sitediff.B]), " bytes")
		}
		return diffpage.Write(out, c.Report, labels)
	}
	c.writeText(out)
	return nil
}

func (c *inlineComparison) accuracy() float64 { return accuracyOf(c.Differing, c.Inlined[sitediff.A]) }

func (c *inlineComparison) summary() string { return c.sizeLine() + c.counts() }

// first returns the start of a list, or all of it if top is not positive.
func first[Item any](items []Item, top int) []Item {
	if top <= 0 {
		return items
	}
	return items[:min(top, len(items))]
}
