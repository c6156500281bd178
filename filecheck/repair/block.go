package repair

import (
	"regexp"
	"slices"
	"strings"

	"github.com/relit-project/relit/filecheck/internal/syntax"
	"github.com/relit-project/relit/filecheck/repair/internal/lex"
	"github.com/relit-project/relit/filecheck/repair/internal/output"
)

// A block is the checks of one function, from the one that matches its first line.
type block struct {
	*output.Function
	// checks is empty for a function that has none yet. Its block then goes after the line called after.
	checks []*check
	after  int
	// isDense is set if the checks go line by line, so that every new line gets one.
	isDense bool
	// isRecorded is set if an edit makes the block reject the old output. Only then are its losses sure.
	isRecorded bool
	losses     []*check
	// The block's entries are script[firstEntry:endEntry].
	firstEntry, endEntry int
}

// findBlocks groups the checks by function, and works out which go line by line.
func (j *job) findBlocks() {
	bare, full, whole, partial := 0, 0, 0, 0
	for i := 0; i < len(j.checks); i++ {
		head := j.checks[i]
		if !head.isPlaced() || head.moved || head.Kind == syntax.DAG || head.Count > 1 || !j.out.StartsFunction(head.line) {
			continue
		}
		b := &block{Function: j.out.Owners[head.line]}
		end := i + 1
		for end < len(j.checks) && j.continues(b, j.checks[i:end], j.checks[end]) {
			end++
		}
		b.checks = j.checks[i:end]
		i = end - 1
		next := j.neighbour(j.checks[i], +1)
		b.isDense = (next == nil || j.out.Owners[next.line] != b.Function) && (end == len(j.checks) || j.checks[end].Kind < syntax.Not)
		switch {
		case b.isDense && !b.hasBody():
			bare++
		case b.isDense && j.covered(b):
			full++
			if j.spellsOut(b) {
				whole++
			}
		default:
			b.isDense = b.isDense && j.page.isGenerated
			partial++
		}
		for _, c := range b.checks {
			c.block = b
		}
		j.blocks = append(j.blocks, b)
	}
	isLineByLine := full > 0 && full >= 4*partial
	j.isComplete = isLineByLine && (j.page.isGenerated || whole == len(j.blocks)-bare && bare <= whole)
	j.anchors = isLineByLine && j.anchorsLines() || len(j.checks) == 0
	for _, b := range j.blocks {
		if b.hasBody() {
			b.isDense = b.isDense && (isLineByLine || j.page.isGenerated)
		} else {
			b.isDense = b.isDense && j.isComplete && b.checks[len(b.checks)-1].isPlaced() && j.deservesChecks(b.Function)
		}
	}
}

// anchorsLines reports whether nearly all the chained checks of the functions end in {{$}}, as those that relit writes do.
func (j *job) anchorsLines() bool {
	anchored, open := 0, 0
	for _, c := range j.checks {
		switch pattern := c.Pattern(); {
		case c.Kind != syntax.Next || c.block == nil:
		case strings.HasSuffix(pattern, "{{$}}"):
			anchored++
		case isOpenEnded(pattern) && !strings.HasSuffix(pattern, "}}"):
			open++
		}
	}
	return anchored > 3*open
}

// isOpenEnded reports whether a change could add to the end of a line.
func isOpenEnded(line string) bool {
	return line != "}" && !strings.HasSuffix(line, ":") && !strings.HasSuffix(line, "{")
}

func (b *block) hasBody() bool {
	return slices.ContainsFunc(b.checks[1:], isOnItsOwnLine)
}

// continues reports whether c belongs to a block that goes line by line. Such a
// block breaks its chain only at its first line of code and at the labels in it.
func (j *job) continues(b *block, earlier []*check, c *check) bool {
	if c.isPlaced() && j.out.Owners[c.line] != b.Function {
		return false
	}
	// In assembly, the label of a function that is gone looks like that of a block.
	if name, ok := strings.CutSuffix(c.Pattern(), ":"); ok && !c.isPlaced() && !c.isChained() && len(j.page.code().Definitions(name, nil)) > 0 {
		return false
	}
	isHead := c.isPlaced() || c.index+1 < len(j.checks) && j.checks[c.index+1].isChained()
	isFirst := isHead && !(&block{checks: earlier}).hasBody()
	followsNoise := c.isPlaced() && c.line > 0 && j.getsNoCheck(c.line-1)
	return c.isChained() || c.Kind == syntax.Plain && c.Count == 1 && (isFirst || followsNoise || c.isForLabel())
}

func (j *job) getsNoCheck(line int) bool { return j.out.IsNoise(line) || j.holdsOwnPath(line) }

// isForLabel reports whether a check is for the label of a block of code.
func (c *check) isForLabel() bool {
	return strings.HasSuffix(strings.TrimSuffix(c.Pattern(), "]]"), ":")
}

// covered reports whether a block has a check for nearly every line of its function.
func (j *job) covered(b *block) bool {
	lines, checks := 0, 0
	for n := b.Body; n < b.End; n++ {
		if !j.out.IsBlank(n) && !j.getsNoCheck(n) {
			lines++
		}
	}
	for _, c := range b.checks[1:] {
		if c.Kind != syntax.Same {
			checks++
		}
	}
	return 5*checks >= 4*lines
}

// spellsOut reports whether a block's checks take in their lines from the start, results and all.
func (j *job) spellsOut(b *block) bool {
	return !slices.ContainsFunc(b.checks[1:], func(c *check) bool {
		return c.isPlaced() && c.Kind == syntax.Next && c.place.Start > j.out.Trimmed(j.out.Whole(c.line)).Start
	})
}

func (e *editor) leaveBlock() {
	b := e.block
	if b == nil {
		return
	}
	b.endEntry, e.block = len(e.script), nil
	for _, c := range b.losses {
		if !b.isRecorded {
			c.suspect("would be lost, and nothing would tell the new output from the old")
		}
	}
}

// fillBlock gives each new line of a dense block a check, up to next's line or the end of the function.
func (e *editor) fillBlock(next *check, limit int) {
	b := e.block
	isInside := next != nil && next.block == b
	isBare := len(b.checks) == 0 || !b.hasBody()
	hasLosses := len(e.gone) > 0 && e.gone[0].block == b
	isChained := isInside && next.isChained()
	if !isBare && !hasLosses && !isChained {
		// The checks may leave out the top and the bottom on purpose, and anything if they were written by hand.
		isAtEdge := e.line == b.First || !isInside && !e.page.isUnfiltered && (!e.covered(b) || e.previous.isForLabel())
		isStale := b.isRecorded || slices.ContainsFunc(b.checks, func(c *check) bool { return !c.exact })
		if isAtEdge || !isStale || !e.page.isGenerated && !e.anchors {
			return
		}
	}
	if !isInside {
		limit = min(limit, b.End)
	}
	from := e.line
	rest := e.out.Trimmed(span(e.pos, max(e.pos, e.content(e.line).End)))
	if isBare && len(b.checks) < 2 && e.line == b.First && e.isWorthChecking(rest.Start, rest.End) {
		if w, ok := e.compose(e.line, syntax.Same, rest); ok {
			e.insert(entry{wording: w, line: e.line}, next)
		}
	}
	isSkipped := func(n int) bool { return e.getsNoCheck(n) || e.out.IsBlank(n) && !e.chainsBlanks(n) }
	last := limit - 1
	for last > e.line && (isSkipped(last) || e.out.IsBlank(last) && !isInside) {
		last--
	}
	for n := e.line + 1; n < limit; n = max(n, e.line) + 1 {
		isNeeded := isChained && n > last && e.line == n-1
		switch {
		case e.out.IsNoise(n) && e.anchors && (isNeeded || n <= last && !e.isHeader(n)):
			e.pass(n, next)
		case isNeeded || n <= last && n >= b.Body && !isSkipped(n):
			e.add(n, next)
		}
	}
	// The end of the function closes a chain that is new, or that has only lost lines.
	isOpen := isBare && e.anchors || hasLosses && e.line == from && !b.isRecorded
	if isInside || !isOpen || limit != b.End || e.out.Owners[limit] != b.Function {
		return
	}
	for n := e.line + 1; n <= limit; n++ {
		if !e.out.IsNoise(n) {
			e.add(n, next)
		} else if e.anchors && e.line == n-1 {
			e.pass(n, next)
			return
		}
	}
}

// isHeader reports whether a line of noise comes before the label of a function's first block, where no instruction can be.
func (e *editor) isHeader(line int) bool {
	for e.out.IsNoise(line) {
		line++
	}
	return e.line == e.block.First && (line < e.block.Body || e.out.Indent(line) == 0)
}

// pass leads a chain over a line of noise, so that no instruction can slip in there. It asks only for the way that the line starts.
func (e *editor) pass(line int, next *check) {
	d, start := new(draft), e.out.Trimmed(e.out.Whole(line)).Start
	d.wildcard(e.regex(e.lineStart().Text + regexp.QuoteMeta(e.out.Text[start:start+1]) + ".*"))
	if w, ok := e.take(d, syntax.Next, e.pos, line); ok {
		e.insert(entry{wording: w, line: line}, next)
	}
}

// isWorthChecking reports whether the rest of a function's first line says more than its name again.
func (e *editor) isWorthChecking(start, end int) bool {
	rest := e.out.Text[start:end]
	return !lex.IsBlank(rest) && !strings.HasSuffix(strings.TrimSuffix(rest, `"`), e.block.Name)
}

// chainsBlanks reports whether a blank line gets a check, as it does unless the file's habit is to start a new chain after it.
func (e *editor) chainsBlanks(line int) bool {
	return e.anchors || !e.out.IsEmpty(line) || slices.ContainsFunc(e.block.checks, func(c *check) bool { return c.Kind == syntax.Empty })
}
