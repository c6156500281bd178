package runline

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/relit-project/relit/checker/internal/fspath"
	"github.com/relit-project/relit/checker/internal/shell"
)

// Paths holds what lit's own substitutions, %s and %t among them, are made from.
type Paths struct {
	// Source is the test file. Temp is %t, and ends in ".tmp".
	Source, Temp string
	// Slashes makes every path use forward slashes, as bash needs on Windows.
	Slashes bool
	Edition Edition
}

// An Edition is what a release of lit offers. The zero value is LLVM 22's.
type Edition struct {
	// Names, if set, lists the substitutions that exist.
	Names []string
	// AcceptsT reports that %T is no error.
	AcceptsT bool
}

// Unknown returns the edition's substitutions that this package does not have.
func (e Edition) Unknown() []string {
	p := Paths{Source: "/s", Temp: "/Output/s.tmp", Edition: e}
	return slices.DeleteFunc(slices.Clone(e.Names), func(name string) bool {
		_, length := p.lookup(name)
		return length == len(name)
	})
}

// replace applies the path substitutions. It quotes each path as its place in
// the command requires, so that a checkout under "My Projects" works.
func (p Paths) replace(text string) string {
	var out strings.Builder
	var quote byte
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '%':
			if value, length := p.lookup(text[i:]); length > 0 {
				// The name of a file to read is taken as it stands.
				if !strings.HasSuffix(text[:i], "%{readfile:") {
					value = quoteWithin(value, quote)
				}
				out.WriteString(strings.ReplaceAll(value, "%", hiddenPercent))
				i += length - 1
				continue
			}
		case c == '\\' && quote != '\'' && i+1 < len(text) && text[i+1] != '%':
			out.WriteByte(c)
			i++
		case c == quote:
			quote = 0
		case quote == 0 && (c == '\'' || c == '"'):
			quote = c
		}
		out.WriteByte(text[i])
	}
	return out.String()
}

var doubleQuoteEscaper = strings.NewReplacer(`"`, `\"`, `$`, `\$`, "`", "\"'`'\"")

func quoteWithin(value string, quote byte) string {
	switch {
	case !shell.NeedsQuotes(value):
		return value
	case quote == '\'':
		return strings.ReplaceAll(value, "'", `'"'"'`)
	case quote == '"':
		return doubleQuoteEscaper.Replace(value)
	}
	return shell.Quote(value)
}

// lookup returns the value of the substitution that starts text, and the length of its name.
func (p Paths) lookup(text string) (value string, length int) {
	value, length = p.parse(text)
	if p.Edition.Names != nil && !slices.Contains(p.Edition.Names, text[:length]) {
		return "", 0
	}
	return value, length
}

func (p Paths) parse(text string) (value string, length int) {
	name := text[1:]
	switch {
	case strings.HasPrefix(name, "basename_t"):
		return filepath.Base(p.Source), len("%basename_t")
	case strings.HasPrefix(name, "/et"):
		return strings.ReplaceAll(p.path("t"), `\`, `\\\\\\\\`), len("%/et")
	case strings.HasPrefix(name, "{"):
		if name, _, closed := strings.Cut(name[1:], "}"); closed {
			value = p.braced(name)
			length = len("%{}") + len(name)
		}
	case strings.HasPrefix(name, "/"):
		value = filepath.ToSlash(p.path(name[1:min(2, len(name))]))
		length = 3
	case strings.HasPrefix(name, ":"):
		path := p.path(name[1:min(2, len(name))])
		if filepath.VolumeName(path) != "" {
			path = strings.Replace(path, ":", "", 1)
		}
		value = strings.TrimPrefix(filepath.ToSlash(path), "/")
		length = 3
	default:
		value = p.path(name[:min(1, len(name))])
		length = 2
	}
	if value == "" {
		return "", 0
	}
	return value, length
}

func (p Paths) braced(name string) string {
	switch name {
	case "pathsep":
		return string(os.PathListSeparator)
	case "fs-sep":
		return string(filepath.Separator)
	case "fs-src-root":
		return filepath.VolumeName(p.Source) + string(filepath.Separator)
	case "fs-tmp-root":
		return filepath.VolumeName(p.Temp) + string(filepath.Separator)
	case "s:basename", "t:stem":
		return filepath.Base(p.Source)
	case "s:stem":
		return strings.TrimSuffix(filepath.Base(p.Source), filepath.Ext(p.Source))
	}
	letter, form, _ := strings.Cut(name, ":")
	letter, slashes := strings.CutPrefix(letter, "/")
	path := p.path(letter)
	switch {
	case path == "":
	case form == "real" && slashes:
		return filepath.ToSlash(fspath.Real(path))
	case form == "real":
		return fspath.Real(path)
	case form == "regex_replacement" && slashes:
		return strings.NewReplacer("@", `\@`, "&", `\&`).Replace(filepath.ToSlash(path))
	}
	return ""
}

func (p Paths) path(letter string) (path string) {
	switch letter {
	case "s":
		path = p.Source
	case "S", "p":
		path = filepath.Dir(p.Source)
	case "t":
		path = p.Temp
	case "T":
		if p.Edition.AcceptsT {
			path = filepath.Dir(p.Temp)
		}
	}
	if p.Slashes {
		return filepath.ToSlash(path)
	}
	return path
}
