package linediff

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestUnified(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"a\n", "a\n", ""},
		{"", "a\n", "@@ -0,0 +1 @@\n+a\n"},
		{"a\nb\n", "", "@@ -1,2 +0,0 @@\n-a\n-b\n"},
		{"a\n", "a", "@@ -1 +1 @@\n-a\n+a\n\\ No newline at end of file\n"},
		{"x\n1\n2\n3\n4\n5\n6\n7\ny\n", "1\n2\n3\n4\n5\n6\n7\nz\n", "@@ -1,4 +1,3 @@\n-x\n 1\n 2\n 3\n@@ -6,4 +5,4 @@\n 5\n 6\n 7\n-y\n+z\n"},
		{"x\n1\n2\n3\n4\n5\n6\ny\n", "1\n2\n3\n4\n5\n6\n", "@@ -1,8 +1,6 @@\n-x\n 1\n 2\n 3\n 4\n 5\n 6\n-y\n"},
	} {
		if got := strings.TrimPrefix(Unified("old", "new", []byte(c.old), []byte(c.new)), "--- old\n+++ new\n"); got != c.want {
			t.Errorf("%q to %q:\n%s\nwant:\n%s", c.old, c.new, got, c.want)
		}
	}
}

// changedLines checks that the edits turn old into new, and returns their size.
func changedLines(t testing.TB, old, new []string) (changed int) {
	var patched []string
	next := 0
	for i, e := range Edits(old, new) {
		if i > 0 && e.OldStart == next {
			t.Fatalf("edit %v touches the one before it", e)
		}
		patched = append(append(patched, old[next:e.OldStart]...), new[e.NewStart:e.NewEnd]...)
		next, changed = e.OldEnd, changed+e.OldEnd-e.OldStart+e.NewEnd-e.NewStart
	}
	if !slices.Equal(append(patched, old[next:]...), new) {
		t.Fatal("the edits do not give the new text")
	}
	return changed
}

// mutated returns a text drawn from so many distinct lines, and a copy with 1% of them changed.
func mutated(lines, distinct int) (old, new []string, changed int) {
	random := rand.New(rand.NewPCG(1, uint64(distinct)))
	for range lines {
		line := fmt.Sprintln(random.IntN(distinct))
		old = append(old, line)
		switch random.IntN(200) {
		case 0:
			changed++
		case 1:
			new, changed = append(new, line, "added\n"), changed+1
		default:
			new = append(new, line)
		}
	}
	return old, new, changed
}

func TestLongTextsGetShortDiffs(t *testing.T) {
	for _, distinct := range []int{2, 50, 5000, 1 << 30} {
		old, new, want := mutated(20000, distinct)
		if got := changedLines(t, old, new); got > want*11/10 {
			t.Errorf("with %d distinct lines, %d changes became %d", distinct, want, got)
		}
	}
}

func FuzzEdits(f *testing.F) {
	f.Add("abcabba", "cbabac", uint8(1))
	f.Add("abc", "xbyd", uint8(255))
	f.Fuzz(func(t *testing.T, old, new string, repeat uint8) {
		split := func(text string) []string {
			return strings.Split(strings.Repeat(text[:min(20, len(text))], int(repeat)), "")
		}
		changedLines(t, split(old), split(new))
	})
}

func BenchmarkEdits(b *testing.B) {
	for _, distinct := range []int{2, 1 << 30} {
		old, new, _ := mutated(200000, distinct)
		b.Run(fmt.Sprint("distinct=", distinct), func(b *testing.B) {
			for b.Loop() {
				Edits(old, new)
			}
		})
	}
}
