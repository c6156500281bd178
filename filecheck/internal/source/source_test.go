package source

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var blankRun = regexp.MustCompile(`[ \t]+`)

func checkCanonical(t *testing.T, raw string) {
	t.Helper()
	for _, keepBlanks := range []bool{false, true} {
		want := strings.ReplaceAll(raw, "\r\n", "\n")
		if !keepBlanks {
			want = blankRun.ReplaceAllString(want, " ")
		}
		input := []byte(raw)
		if got := Canonical(input, keepBlanks); got != want || string(input) != raw {
			t.Fatalf("Canonical(%q, %v) = %q, leaving %q", raw, keepBlanks, got, input)
		}
		if got := CanonicalInPlace(input, keepBlanks); got != want {
			t.Fatalf("CanonicalInPlace(%q, %v) = %q", raw, keepBlanks, got)
		}
		half := len(want) / 2
		if got := Canonical([]byte(raw[RawOffset(raw, half, keepBlanks):]), keepBlanks); got != want[half:] {
			t.Fatalf("RawOffset(%q, %d, %v) leads to %q", raw, half, keepBlanks, got)
		}
	}
}

func TestCanonical(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	parts := []string{"a", "word", " ", " ", "\t", "\r", "\n", "\r\n", "!", "\x00", "\xa0", "\x89", "         "}
	for range 10_000 {
		var raw strings.Builder
		for range rng.IntN(30) {
			raw.WriteString(parts[rng.IntN(len(parts))])
		}
		checkCanonical(t, raw.String())
	}
}

func TestCanonicalAtBlockEdges(t *testing.T) {
	for offset := 16<<10 - 40; offset < 16<<10+4; offset++ {
		for _, fault := range []string{"  ", " \t", "\r\n", "\t"} {
			checkCanonical(t, strings.Repeat("a", offset)+fault+"tail of the text")
		}
	}
}

func FuzzCanonical(f *testing.F) {
	f.Add("a \t b\r\n\r\r\n  some more  text\t")
	f.Fuzz(checkCanonical)
}

func TestLines(t *testing.T) {
	b := &Buffer{Text: "ab\nc\rde\n"}
	var got [][2]int
	for _, offset := range []int{0, 2, 3, 6, 8} {
		line, column := b.Position(offset)
		got = append(got, [2]int{line, column})
	}
	if want := [][2]int{{1, 1}, {1, 3}, {2, 1}, {2, 2}, {3, 1}}; !slices.Equal(got, want) {
		t.Errorf("positions %v, want %v", got, want)
	}
	if b.LineCount() != 2 || b.Line(2) != "c\rde\n" || b.Line(3) != "" || b.Line(4) != "" {
		t.Errorf("%d lines, the second %q", b.LineCount(), b.Line(2))
	}
}
