package repair

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/relit-project/relit/filecheck/internal/comment"
	"github.com/relit-project/relit/filecheck/internal/syntax"
	"github.com/relit-project/relit/filecheck/repair/internal/lex"
)

// A revision is a set of changes to a page, by line.
type revision struct {
	*page
	changes map[int]*change
	// added holds the prefixes of the new directives.
	added map[string]bool
}

// A change is what becomes of a line, and the lines that are added after it.
type change struct {
	// text is the line's new text if isRewritten is set. A directive that is removed may leave code behind.
	text                   string
	isRewritten, isRemoved bool
	added                  []string

	run    int
	output Lines
	doubt  string
}

// blame notes that a run needs a change at a line, for some lines of its output.
func (r *revision) blame(line, run int, output Lines, doubt string) {
	c := r.changes[line]
	switch {
	case c == nil, c.doubt == "" && doubt != "" && c.run != run:
		c = cmp.Or(c, new(change))
		c.run, c.output, r.changes[line] = run, output, c
	case c.run == run:
		c.output = c.output.join(output)
	}
	c.doubt = cmp.Or(c.doubt, doubt)
}

func (l Lines) join(other Lines) Lines {
	switch {
	case other.From == other.To:
		return l
	case l.From == l.To:
		return other
	}
	return Lines{min(l.From, other.From), max(l.To, other.To)}
}

func (c *check) outputLines() Lines {
	if !c.isPlaced() {
		return Lines{c.at, c.at}
	}
	return Lines{c.line, c.line + 1}
}

// remove takes a directive off its line. Any code or prose before it stays.
func (r *revision) remove(run int, c *check) {
	r.blame(int(c.Line), run, c.outputLines(), c.doubt)
	code, _ := comment.Split(r.line(int(c.Line))[:r.column(c.Directive, r.Runs[run].Options.StrictWhitespace, c.Start)])
	change := r.changes[int(c.Line)]
	change.text, change.isRemoved, change.isRewritten = strings.TrimRight(code, lex.Blanks), true, !lex.IsBlank(code)
}

// rewrite gives a directive its new kind and pattern, and leaves the rest of its line as it was typed.
func (r *revision) rewrite(j *job, c *check) {
	line, strict := r.line(int(c.Line)), j.out.Strict
	suffixStart := r.column(c.Directive, strict, c.PrefixEnd)
	start, end := r.column(c.Directive, strict, c.PatternStart), r.column(c.Directive, strict, c.PatternEnd)
	colon := suffixStart + strings.IndexByte(line[suffixStart:], ':')
	suffix, pad, pattern := line[suffixStart:colon], line[colon+1:start], r.typed(c, strict)
	if c.now.kind != c.Kind || c.now.count != c.Count || c.now.literal != c.Is(syntax.Literal) {
		suffix = c.now.suffix()
		if len(pad) > 1 {
			pad = strings.Repeat(" ", max(1, start-suffixStart-len(suffix)-1))
		}
	}
	if c.Kind == syntax.Empty {
		pad = " "
	}
	change := r.changes[int(c.Line)]
	change.text, change.isRewritten = line[:suffixStart]+suffix+":"+pad+pattern+line[end:], true
}

func (w *wording) suffix() string {
	suffix := w.kind.Suffix()
	if w.count > 1 {
		suffix = "-COUNT-" + strconv.Itoa(int(w.count))
	}
	if w.literal {
		suffix += "{LITERAL}"
	}
	return suffix
}

// add puts a new directive after a line. It is laid out like its model, and
// indented as its line of the output is if the model has room for that.
func (r *revision) add(after int, j *job, prefix string, n entry) {
	r.blame(after, j.index, Lines{n.line, n.line + 1}, n.doubt)
	leader, suffix, width := r.usualLeader(), n.suffix(), 1
	switch {
	case n.model != nil:
		var pad string
		leader, pad = r.layout(n.model.Directive, j.out.Strict)
		width = len(pad)
		if width > 1 && n.model.isPlaced() && n.kind != syntax.Same {
			width = max(1, width+j.out.Indent(n.line)-j.out.Indent(n.model.line)+len(n.model.Kind.Suffix())-len(suffix))
		}
		if n.model.Kind == syntax.Empty {
			width = 1
		}
	case j.out.Form.StartRE != nil && n.kind != syntax.Label && n.kind != syntax.Same && n.pattern != anything:
		f := j.out.Owners[n.line]
		width = 2 + len(syntax.Next.Suffix()) - len(suffix)
		if f != nil {
			width += max(0, j.out.Indent(n.line)-j.out.Indent(f.First))
		}
	}
	// Assemblers push a line that is only a comment far to the right.
	if farRight := 32; width > farRight {
		width = 4
	}
	if o := &j.file.Options; n.kind == syntax.Empty || o.StrictWhitespace && o.MatchFullLines {
		width = 0
	}
	r.added[prefix] = true
	c := r.changes[after]
	c.added = append(c.added, leader+prefix+suffix+":"+strings.Repeat(" ", width)+n.pattern)
}

// separate puts an empty comment between two blocks that are added in one place.
func (r *revision) separate(after int) {
	if c := r.changes[after]; c != nil && len(c.added) > 0 {
		c.added = append(c.added, strings.TrimSpace(r.usualLeader()))
	}
}

// closeUp takes away the blank line after each paragraph of directives that has gone whole.
func (r *revision) closeUp() {
	isGone := func(n int) bool {
		c := r.changes[n]
		return c != nil && c.isRemoved && !c.isRewritten && len(c.added) == 0
	}
	for _, first := range slices.Sorted(maps.Keys(r.changes)) {
		if first < 2 || !lex.IsBlank(r.line(first-1)) || r.changes[first-1] != nil && !isGone(first-1) {
			continue
		}
		end := first
		for isGone(end) {
			end++
		}
		if end > first && end <= len(r.lines) && r.changes[end] == nil && lex.IsBlank(r.line(end)) {
			r.changes[end] = &change{isRemoved: true, run: r.changes[first].run}
		}
	}
}

// edits returns the revision as edits, and for each line after them the number of the line that it came from.
func (r *revision) edits() (edits []Edit, origins []int32) {
	origins = make([]int32, 0, len(r.lines)+1)
	offset, done := 0, 0
	for _, n := range slices.Sorted(maps.Keys(r.changes)) {
		for ; done < n-1; done++ {
			offset, origins = offset+len(r.lines[done]), append(origins, int32(done+1))
		}
		c := r.changes[n]
		e := Edit{Start: offset, Doubt: c.doubt, Run: c.run, Output: c.output}
		terminator := r.terminator(n)
		if n > 0 {
			line := r.lines[n-1]
			offset, done = offset+len(line), n
			switch ending := line[len(r.line(n)):]; {
			case c.isRewritten:
				e.Text = c.text + ending
			case c.isRemoved:
			case strings.HasSuffix(ending, "\n"):
				e.Start = offset
			default:
				e.Text = line
			}
			if c.isRewritten || !c.isRemoved {
				origins = append(origins, int32(n))
			}
		}
		if len(c.added) > 0 {
			if e.Text != "" && !strings.HasSuffix(e.Text, "\n") {
				e.Text += terminator
			}
			e.Text += strings.Join(c.added, terminator) + terminator
			origins = append(origins, slices.Repeat([]int32{int32(max(n, 1))}, len(c.added))...)
		}
		e.End = offset
		edits = append(edits, e)
	}
	for ; done < len(r.lines); done++ {
		origins = append(origins, int32(done+1))
	}
	return joinAdjacent(edits), append(origins, int32(len(r.lines)))
}

// joinAdjacent makes one edit of those that touch.
func joinAdjacent(edits []Edit) (joined []Edit) {
	for len(edits) > 0 {
		e := edits[0]
		var text strings.Builder
		for end := e.Start; len(edits) > 0 && edits[0].Start == end; edits = edits[1:] {
			next := edits[0]
			text.WriteString(next.Text)
			e.Doubt = cmp.Or(e.Doubt, next.Doubt)
			if next.Run == e.Run {
				e.Output = e.Output.join(next.Output)
			}
			end, e.End = next.End, next.End
		}
		e.Text = text.String()
		joined = append(joined, e)
	}
	return joined
}
