// Package propose works out the new text of a file from the comparisons that
// were made with it. It writes nothing.
package propose

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/relit-project/relit/checker/internal/compare"
	"github.com/relit-project/relit/filecheck/repair"
)

// An Edit is a change to a file, and the comparison that it is for. Its Output
// is a range of that comparison's.
type Edit struct {
	repair.Edit
	Want *Want
}

// AddDoubt gives the edit one more reason to be doubtful.
func (e *Edit) AddDoubt(doubt string) {
	switch {
	case e.Doubt == "":
		e.Doubt = doubt
	case !strings.Contains(e.Doubt, doubt):
		e.Doubt += "; " + doubt
	}
}

// Apply returns text after edits, which are in order.
func Apply(text []byte, edits []Edit) []byte {
	plain := make([]repair.Edit, len(edits))
	for i, e := range edits {
		plain[i] = e.Edit
	}
	return repair.Apply(text, plain)
}

// A proposer returns the edits to one expectation, given all the comparisons
// with it. An edit's Run is an index in those.
type proposer func(ctx context.Context, wants []*Want) ([]repair.Edit, error)

var proposers = map[compare.Kind]proposer{
	compare.Cmp: golden, compare.FileCheck: checks, compare.Pattern: patterns, compare.Verify: comments,
}

// An expectation is some text of a file, as one proposer sees it.
type expectation struct {
	start, end int
	name       string
	kind       compare.Kind
}

func (w *Want) expectation() expectation {
	x := expectation{w.Origin.Part.Start, w.Origin.Part.End, w.Origin.Part.Name, w.Kind}
	if w.Kind.IsGolden() {
		x.kind = compare.Cmp
	}
	return x
}

// Edits returns the edits that a file needs for the wants to pass, in order. The
// wants must be all of the comparisons made with it, and their origins must hold the same text.
func Edits(ctx context.Context, wants []*Want) (edits []Edit, err error) {
	// A bug here must not change a test's verdict, or stop another file's update half way.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v\n%s", cause, debug.Stack())
		}
	}()
	var order []expectation
	users := map[expectation][]*Want{}
	for _, w := range wants {
		x := w.expectation()
		if users[x] == nil {
			order = append(order, x)
		}
		users[x] = append(users[x], w)
	}
	for _, x := range order {
		stale := slices.IndexFunc(users[x], (*Want).Stale)
		if stale < 0 {
			continue
		}
		list, err := proposers[x.kind](ctx, users[x])
		if err != nil {
			return nil, err
		}
		for _, e := range list {
			want := users[x][e.Run]
			if !want.Stale() {
				want = users[x][stale]
			}
			edits = append(edits, Edit{e, want})
		}
		if len(list) == 0 {
			continue
		}
		first, firstEdit := users[x][stale], &edits[len(edits)-len(list)]
		if first.Origin.IsNew {
			first.introduce(firstEdit)
		}
		if path := first.outsideTree(); path != "" {
			firstEdit.AddDoubt(path + " is outside the test's source tree")
		}
	}
	return arrange(wants[0].Origin.File, edits)
}

// arrange puts edits in order, and requires that they do not overlap.
func arrange(file []byte, edits []Edit) ([]Edit, error) {
	rank := func(e Edit) int {
		if e.Want.Origin.IsNew {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Or(a.Start-b.Start, rank(a)-rank(b)) })
	isEnded := len(file) == 0 || bytes.HasSuffix(file, []byte("\n"))
	for i := range edits {
		e := &edits[i]
		if i > 0 && e.Start < edits[i-1].End {
			return nil, disagreement(edits[i-1].Want, e.Want)
		}
		if e.Start == len(file) && e.Text != "" && !isEnded {
			e.Text = compare.LineEnd(file) + e.Text
		}
		if e.End == len(file) && (e.Start < e.End || e.Text != "") {
			isEnded = e.Text == "" || strings.HasSuffix(e.Text, "\n")
		}
		if excuse := e.Want.Excuse(e.Text); excuse != "" {
			e.AddDoubt(fmt.Sprintf("the output now says %q", excuse))
		}
	}
	return edits, nil
}

// Directives returns what matches one of FileCheck's prefixes, if the pattern after follows it.
func Directives(prefixes []string, after string) *regexp.Regexp {
	quoted := make([]string, len(prefixes))
	for i, prefix := range prefixes {
		quoted[i] = regexp.QuoteMeta(prefix)
	}
	return regexp.MustCompile(`(?:^|[^\w-])(?:` + cmp.Or(strings.Join(quoted, "|"), "CHECK") + `)` + after)
}

func disagreement(a, b *Want) error {
	return fmt.Errorf("%s and %s want different text in %s", a.Place(), b.Place(), a.Expectation())
}
