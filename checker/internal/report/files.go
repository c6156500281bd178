package report

import (
	"cmp"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/relit-project/relit/checker/internal/harness"
	"github.com/relit-project/relit/checker/internal/suite"
)

// A Run is the content of a report file.
type Run struct {
	Narrator
	// Results is in order of name.
	Results []*harness.Result
	Elapsed time.Duration
}

// litVersion is the release of lit whose JSON this is, in the form that lit gives it.
const litVersion = "[22, 1, 0]"

// WriteJSON writes the report of lit's -o.
func (run Run) WriteJSON(w io.Writer) error {
	type test struct {
		Code    string                     `json:"code"`
		Elapsed float64                    `json:"elapsed"`
		Metrics map[string]json.RawMessage `json:"metrics,omitempty"`
		Name    string                     `json:"name"`
		Output  string                     `json:"output"`
		Update  string                     `json:"update,omitempty"`
	}
	tests := []test{}
	for _, r := range run.executed() {
		metrics := map[string]json.RawMessage{}
		for _, m := range r.Metrics {
			metrics[m.Name] = json.RawMessage(m.JSON)
			if !json.Valid(metrics[m.Name]) { // Python writes NaN and Infinity.
				metrics[m.Name] = json.RawMessage(strconv.Quote(m.JSON))
			}
		}
		tests = append(tests, test{r.Verdict(), r.Elapsed.Seconds(), metrics, r.Test.Name, run.output(r), string(r.Outcome)})
	}
	return writeTests(w, run, tests)
}

// executed returns the results of the tests that ran, each after those within it.
func (run Run) executed() []*harness.Result {
	var results []*harness.Result
	for _, r := range run.Results {
		if r.Code != harness.Excluded && r.Verdict() != harness.Skipped.String() {
			results = append(append(results, r.Micro...), r)
		}
	}
	return results
}

func (run Run) output(r *harness.Result) string {
	return spellOut(run.Full(r), func(rune) bool { return true })
}

// WriteResultDB writes the report of lit's --resultdb-output, for LUCI.
func (run Run) WriteResultDB(w io.Writer) error {
	type artifact struct {
		Contents []byte `json:"contents"`
	}
	type test struct {
		Artifacts map[string]artifact `json:"artifacts"`
		Duration  string              `json:"duration"`
		Expected  bool                `json:"expected"`
		Start     time.Time           `json:"start_time"`
		Status    string              `json:"status"`
		Summary   string              `json:"summary_html"`
		ID        string              `json:"testId"`
	}
	const artifactID = "artifact-content-in-request"
	statuses := [harness.Codes]string{
		harness.Unsupported: "SKIP", harness.Pass: "PASS", harness.FlakyPass: "PASS", harness.XPass: "PASS",
		harness.Fail: "FAIL", harness.XFail: "FAIL", harness.Unresolved: "ABORT", harness.Timeout: "ABORT",
	}
	tests := []test{}
	for _, r := range run.executed() {
		tests = append(tests, test{
			Artifacts: map[string]artifact{artifactID: {[]byte(run.output(r))}}, Duration: fmt.Sprintf("%.9fs", r.Elapsed.Seconds()),
			Expected: !r.Code.IsFailure(), Start: r.Start.UTC(), Status: statuses[r.Code],
			Summary: `<p><text-artifact artifact-id="` + artifactID + `"></p>`, ID: r.Test.Name,
		})
	}
	return writeTests(w, run, tests)
}

func writeTests[Test any](w io.Writer, run Run, tests []Test) error {
	return WriteJSON(w, struct {
		Version json.RawMessage `json:"__version__"`
		Elapsed float64         `json:"elapsed"`
		Tests   []Test          `json:"tests"`
		Update  *updateCounts   `json:"update,omitempty"`
	}{json.RawMessage(litVersion), run.Elapsed.Seconds(), tests, countUpdates(run.Results)})
}

// WriteTrace writes when each test ran, in the format of Chrome's tracing.
func (run Run) WriteTrace(w io.Writer) error {
	type event struct {
		Name     string `json:"name"`
		Phase    string `json:"ph"`
		Process  int    `json:"pid"`
		Thread   int    `json:"tid"`
		Start    int64  `json:"ts"`
		Duration int64  `json:"dur"`
	}
	ran := slices.DeleteFunc(slices.Clone(run.Results), func(r *harness.Result) bool { return r.Code <= harness.Unsupported })
	slices.SortFunc(ran, func(a, b *harness.Result) int { return a.Start.Compare(b.Start) })
	events := []event{}
	var busyUntil []time.Time // for each row of the chart
	for _, r := range ran {
		row := slices.IndexFunc(busyUntil, r.Start.After)
		if row < 0 {
			row = len(busyUntil)
			busyUntil = append(busyUntil, time.Time{})
		}
		busyUntil[row] = r.Start.Add(r.Elapsed)
		events = append(events, event{r.Test.Name, "X", 1, row + 1, r.Start.Sub(ran[0].Start).Microseconds(), r.Elapsed.Microseconds()})
	}
	return WriteJSON(w, map[string][]event{"traceEvents": events})
}

// WriteJSON writes a document indented, for people to read too.
func WriteJSON[Document any](w io.Writer, document Document) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(document)
}

type xunitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Time     seconds     `xml:"time,attr"`
	Cases    []xunitCase `xml:"testcase"`
}

type xunitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Time    seconds       `xml:"time,attr"`
	Failure *xunitFailure `xml:"failure"`
	Skipped *xunitSkip    `xml:"skipped"`
}

type xunitFailure struct {
	Text string `xml:",cdata"`
}

type xunitSkip struct {
	Message string `xml:"message,attr"`
}

type seconds time.Duration

func (s seconds) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, "%.2f", time.Duration(s).Seconds()), nil
}

// WriteXUnit writes the report of lit's --xunit-xml-output.
func (run Run) WriteXUnit(w io.Writer) error {
	document := struct {
		XMLName xml.Name      `xml:"testsuites"`
		Time    seconds       `xml:"time,attr"`
		Suites  []*xunitSuite `xml:"testsuite"`
	}{Time: seconds(run.Elapsed)}
	suites := map[*suite.Suite]*xunitSuite{}
	for _, r := range run.Results {
		s := suites[r.Test.Suite]
		if s == nil {
			s = &xunitSuite{Name: strings.ReplaceAll(r.Test.Suite.Name, ".", "-")}
			suites[r.Test.Suite] = s
			document.Suites = append(document.Suites, s)
		}
		dir, name := path.Split(r.Test.RelPath)
		dir = strings.ReplaceAll(strings.TrimSuffix(dir, "/"), ".", "_")
		c := xunitCase{Class: s.Name + "." + cmp.Or(dir, s.Name), Name: name, Time: seconds(r.Elapsed)}
		if r.Code.IsFailure() {
			s.Failures++
			c.Failure = &xunitFailure{spellOut(run.Full(r), fitsXML)}
		} else if r.Code <= harness.Unsupported {
			s.Skipped++
			c.Skipped = &xunitSkip{cmp.Or(r.Reason, r.Label())}
		}
		s.Tests++
		s.Time += c.Time
		s.Cases = append(s.Cases, c)
	}
	text, err := xml.MarshalIndent(document, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}

// fitsXML reports whether XML 1.0 can carry a character, even as a reference.
func fitsXML(c rune) bool {
	return c == '\t' || c == '\n' || c == '\r' || (!unicode.IsControl(c) && c != 0xfffe && c != 0xffff)
}

// spellOut writes as a Go escape each byte that is not UTF-8 and each character
// that a format cannot carry, so that it is neither lost nor breaks the file.
func spellOut(text string, fits func(rune) bool) string {
	var out strings.Builder
	for text != "" {
		c, size := utf8.DecodeRuneInString(text)
		if fits(c) && (c != utf8.RuneError || size > 1) {
			out.WriteString(text[:size])
		} else {
			out.WriteString(strings.Trim(strconv.Quote(text[:size]), `"`))
		}
		text = text[size:]
	}
	return out.String()
}
