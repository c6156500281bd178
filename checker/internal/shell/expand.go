package shell

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/relit-project/relit/tool"
)

// expand turns words into arguments, reading files and matching globs in dir.
func expand(words []Word, dir string) ([]string, error) {
	args := make([]string, 0, len(words))
	for _, word := range words {
		if word.Pattern != "" {
			args = append(args, glob(word, dir)...)
			continue
		}
		text, err := replaceReadfile(word.Text, func(name string) (string, error) {
			data, err := os.ReadFile((&tool.Call{Dir: dir}).Path(name))
			return string(data), err
		})
		if err != nil {
			return nil, err
		}
		// Tests say /dev/null on every system.
		args = append(args, strings.ReplaceAll(text, "/dev/null", os.DevNull))
	}
	return args, nil
}

// replaceReadfile expands %{readfile:NAME}, the one substitution that waits until its command runs.
func replaceReadfile(text string, content func(name string) (string, error)) (string, error) {
	done := ""
	for {
		before, rest, _ := strings.Cut(text, "%{readfile:")
		name, after, found := strings.Cut(rest, "}")
		if !found {
			return done + text, nil
		}
		value, err := content(name)
		if err != nil {
			return "", fmt.Errorf("%%{readfile:%s}: %w", name, err)
		}
		done, text = done+before+value, after
	}
}

// glob returns the absolute paths that a word matches, or the word itself if there are none.
func glob(word Word, dir string) []string {
	pattern := strings.ReplaceAll(word.Pattern, "[!", "[^")
	if !filepath.IsAbs(word.Text) {
		pattern = filepath.Join(escapeGlob(dir), pattern)
	}
	matches, _ := filepath.Glob(pattern) // A malformed pattern is plain text.
	matches = slices.DeleteFunc(matches, func(match string) bool {
		// A wildcard does not match a leading dot.
		for p := pattern; match != filepath.Dir(match); match, p = filepath.Dir(match), filepath.Dir(p) {
			if filepath.Base(match)[0] == '.' && filepath.Base(p)[0] != '.' {
				return true
			}
		}
		return false
	})
	if len(matches) == 0 {
		return []string{word.Text}
	}
	slices.Sort(matches)
	return matches
}

var globEscaper = strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]")

func escapeGlob(text string) string { return globEscaper.Replace(text) }
