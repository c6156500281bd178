package linediff

import (
	"fmt"
	"strings"
)

// A Hunk is a group of nearby edits. Its own ranges include the context.
type Hunk struct {
	Edit
	Edits []Edit
}

// Hunks groups the edits from old to new, with context unchanged lines around each group.
func Hunks(old, new []string, context int) []Hunk {
	var hunks []Hunk
	context = min(context, len(old))
	for edits := Edits(old, new); len(edits) > 0; {
		n := 1
		for n < len(edits) && edits[n].OldStart-edits[n-1].OldEnd <= 2*context {
			n++
		}
		first, last := edits[0], edits[n-1]
		before, after := min(context, first.OldStart), min(context, len(old)-last.OldEnd)
		span := Edit{first.OldStart - before, last.OldEnd + after, first.NewStart - before, last.NewEnd + after}
		hunks = append(hunks, Hunk{span, edits[:n]})
		edits = edits[n:]
	}
	return hunks
}

// Unified returns a unified diff with three lines of context, as patch and
// git apply read it. It is empty if the texts are equal.
func Unified(oldName, newName string, old, new []byte) string {
	return UnifiedLines(oldName, newName, Lines(old), Lines(new), 3)
}

// UnifiedLines is [Unified] for texts that are already split by [Lines].
func UnifiedLines(oldName, newName string, old, new []string, context int) string {
	hunks := Hunks(old, new, context)
	if len(hunks) == 0 {
		return ""
	}
	var out strings.Builder
	write := func(mark byte, lines []string) {
		for _, line := range lines {
			out.WriteByte(mark)
			out.WriteString(line)
			if !strings.HasSuffix(line, "\n") {
				out.WriteString("\n\\ No newline at end of file\n")
			}
		}
	}
	fmt.Fprintf(&out, "--- %s\n+++ %s\n", oldName, newName)
	for _, h := range hunks {
		fmt.Fprintf(&out, "@@ -%s +%s @@\n", lineRange(h.OldStart, h.OldEnd), lineRange(h.NewStart, h.NewEnd))
		next := h.OldStart
		for _, e := range h.Edits {
			write(' ', old[next:e.OldStart])
			write('-', old[e.OldStart:e.OldEnd])
			write('+', new[e.NewStart:e.NewEnd])
			next = e.OldEnd
		}
		write(' ', old[next:h.OldEnd])
	}
	return out.String()
}

func lineRange(start, end int) string {
	switch end - start {
	case 0:
		return fmt.Sprintf("%d,0", start)
	case 1:
		return fmt.Sprint(end)
	}
	return fmt.Sprintf("%d,%d", start+1, end-start)
}
