package lint

import (
	"bytes"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/relit-project/relit/checker/internal/program"
)

// foundByName lists the files that programs look for without being told. "gen"
// is the section from which LLVM's update_test_body.py makes a test again.
var foundByName = strings.Fields("go.mod go.sum go.work Makefile makefile CMakeLists.txt Cargo.toml package.json pyproject.toml __init__.py " +
	"relit.toml lit.cfg lit.cfg.py lit.local.cfg module.modulemap compile_commands.json compile_flags.txt README gen")

// folderReaders lists the programs that use the whole of the current folder.
var folderReaders = strings.Fields("go make cargo npm ninja git ls find")

// unusedParts finds the parts that no command or other part names, by themselves or by a folder.
func (s *survey) unusedParts() (findings []Finding) {
	if len(s.parts) == 0 || s.IsPartial {
		return nil
	}
	var script []byte
	for line := range bytes.Lines(s.head) {
		if s.IsScenario && !bytes.HasPrefix(bytes.TrimSpace(line), []byte("#")) || !s.IsScenario && bytes.Contains(line, []byte("RUN:")) {
			script = append(script, line...)
		}
	}
	for i, p := range s.parts {
		base := path.Base(p.Name)
		if hasName(script, base) || slices.Contains(foundByName, base) || strings.HasPrefix(p.Name, ".") || base[0] == '.' || s.isCommanded(p.Name) || s.isIncluded(i) ||
			slices.ContainsFunc(s.whole.prefixes, func(prefix string) bool { return bytes.Contains(p.Data, []byte(prefix)) }) {
			continue
		}
		noun := "section"
		if s.IsScenario {
			noun = "member"
		}
		marker := s.File[bytes.LastIndexByte(s.File[:p.Start-1], '\n')+1 : p.Start]
		findings = append(findings, Finding{
			Path: s.Path, Line: p.Line, Column: max(0, bytes.LastIndex(marker, []byte(p.Name))) + 1,
			Cause: "nothing uses the " + noun + " " + p.Name, Fix: "use it in a command, or remove it",
		})
	}
	return findings
}

// isCommanded reports whether an argument stands for a part: as its path, one of its folders, or a glob.
func (s *survey) isCommanded(name string) bool {
	for _, c := range s.Commands {
		command := program.BaseName(c.Args[0])
		if slices.Contains([]string{"split-file", "cd", "mkdir", "rm"}, command) || slices.Contains(assertions, command) {
			continue
		}
		args := slices.Concat(c.Args, c.Redirected)
		if slices.Contains(folderReaders, command) {
			args = append(args, ".")
		}
		for _, arg := range args {
			// A script for another shell has many words, and an option may end in a path.
			for _, word := range strings.FieldsFunc(arg, func(c rune) bool { return strings.ContainsRune(" =,:;|<>'\"", c) }) {
				if strings.HasPrefix(word, "-") {
					word = word[min(2, len(word)):]
				}
				if word != "" && s.covers(resolve(c, strings.TrimSuffix(word, "...")), name) || isComputedPath(word) {
					return true
				}
			}
			if s.covers(resolve(c, arg), name) && arg != "" {
				return true
			}
		}
	}
	return false
}

// isComputedPath reports whether a word is like "$name.txt", which may be any part.
func isComputedPath(word string) bool {
	return strings.Contains(path.Base(word), "$") && strings.ContainsAny(word, "./")
}

func (s *survey) covers(pattern, name string) bool {
	for _, dir := range s.dirs {
		for file := filepath.Join(dir, name); isUnder(file, dir); file = filepath.Dir(file) {
			if matched, _ := filepath.Match(pattern, file); matched || pattern == file { // A malformed glob is a plain name.
				return true
			}
		}
	}
	return false
}

// isIncluded reports whether another part names the i'th, with or without its extension, or its folder.
func (s *survey) isIncluded(i int) bool {
	name := s.parts[i].Name
	base := path.Base(name)
	for n, other := range s.parts {
		if n == i || s.goldens[other.Name] || s.usages[n].isChecked && !hasName(other.Data, base) {
			continue
		}
		if hasName(other.Data, base) || path.Dir(name) != "." && hasName(other.Data, path.Base(path.Dir(name))) {
			return true
		}
		for line := range bytes.Lines(other.Data) {
			if slices.ContainsFunc([]string{"import", "require", "use ", "mod ", "include"}, func(verb string) bool { return bytes.Contains(line, []byte(verb)) }) &&
				hasName(line, strings.TrimSuffix(base, path.Ext(base))) {
				return true
			}
		}
	}
	return false
}

// hasName reports whether text holds name, and not just as part of a longer one.
func hasName(text []byte, name string) bool {
	isNamePart := func(at int) bool {
		return at >= 0 && at < len(text) && ((text[at]|0x20)-'a' < 26 || text[at]-'0' < 10 || text[at] == '_' || text[at] == '-')
	}
	for from := 0; name != ""; from++ {
		i := bytes.Index(text[from:], []byte(name))
		if i < 0 {
			break
		}
		from += i
		end := from + len(name)
		if !isNamePart(from-1) && !isNamePart(end) && (!bytes.HasPrefix(text[end:], []byte(".")) || !isNamePart(end+1)) {
			return true
		}
	}
	return false
}
