package lint

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/relit-project/relit/checker/internal/archive"
	"github.com/relit-project/relit/checker/internal/fspath"
	"github.com/relit-project/relit/checker/internal/program"
	"github.com/relit-project/relit/checker/internal/shell"
	"github.com/relit-project/relit/filecheck"
)

// A survey is which command of a test reads what.
type survey struct {
	*Test
	// head is the text before the first of parts, which are unpacked under dirs.
	head  []byte
	parts []archive.Part
	dirs  []string
	// partNamed finds a part by its clean name.
	partNamed map[string]int

	// usages belongs to parts, whole to the test's file, and external to other files, by path.
	usages   []usage
	whole    usage
	external map[string]*usage
	// hidden is for a FileCheck that cannot be traced: one in a script, or one
	// whose check file the test makes. It may read any of the test's text.
	hidden        usage
	runsFileCheck bool
	// goldens holds the names of the parts that are compared with.
	goldens map[string]bool
}

func newSurvey(t *Test) *survey {
	s := &survey{Test: t, head: t.File}
	if t.IsScenario {
		_, members, _ := archive.Txtar(t.File) // Running the test reports its faults.
		s.unpack(members, t.Dir)
	}
	for _, c := range t.Commands {
		switch name := program.BaseName(c.Args[0]); {
		case strings.HasPrefix(strings.ToLower(name), "filecheck"):
			s.fileCheck(c)
		case name == "split-file" && !t.IsScenario:
			files := slices.DeleteFunc(slices.Clone(c.Args[1:]), func(arg string) bool { return strings.HasPrefix(arg, "-") })
			if len(files) == 2 && resolve(c, files[0]) == t.Path {
				sections, _ := archive.SplitFile(t.File, false)
				s.unpack(sections, resolve(c, files[1]))
			}
		case name == "cmp" || name == "cmpenv" || name == "diff":
			for _, arg := range c.Args[1:] {
				if i := s.partAt(resolve(c, arg)); i >= 0 {
					s.goldens[s.parts[i].Name] = true
				}
			}
		default:
			s.other(c)
		}
	}
	return s
}

func resolve(c shell.Planned, name string) string { return fspath.Absolute(name, c.Dir) }

func (s *survey) unpack(parts []archive.Part, dir string) {
	s.dirs = append(s.dirs, dir)
	if s.parts == nil && len(parts) > 0 {
		s.parts = parts
		s.usages = make([]usage, len(parts))
		s.goldens = map[string]bool{}
		s.partNamed = make(map[string]int, len(parts))
		for i, p := range slices.Backward(parts) {
			s.partNamed[filepath.Clean(p.Name)] = i
		}
		s.head = s.File[:bytes.LastIndexByte(s.File[:parts[0].Start-1], '\n')+1]
	}
}

// partAt returns the index of the part that is unpacked at a path, or -1.
func (s *survey) partAt(path string) int {
	for _, dir := range s.dirs {
		if isUnder(path, dir) && path != dir {
			if i, ok := s.partNamed[path[len(dir)+1:]]; ok {
				return i
			}
		}
	}
	return -1
}

func (s *survey) fileCheck(c shell.Planned) {
	s.runsFileCheck = true
	command := s.parse(c)
	if command == nil {
		s.hidden.mention(strings.Join(c.Args, " "))
		return
	}
	u := &usage{isChecked: !c.Negated, tests: []string{s.Path}}
	u.comments.add(command.Options.CommentPrefixes...)
	u.prefixes.add(command.Options.CheckPrefixes()...)
	u.commands = [][]string{u.prefixes.list}
	u.anyPrefix = slices.ContainsFunc(u.prefixes.list, isComputed)
	path := s.Path
	if command.CheckFile != ownFile {
		path = resolve(c, command.CheckFile)
	}
	switch i := s.partAt(path); {
	case path == s.Path:
		s.whole.join(u)
	case i >= 0:
		s.usages[i].join(u)
	case command.CheckFile == "-" || isComputed(command.CheckFile) && !fspath.IsFile(path) || isUnder(path, s.Dir) && !isUnder(s.Path, s.Dir) ||
		strings.Contains(filepath.ToSlash(path), "/Output/") || !fspath.IsFile(path):
		u.isChecked = true
		s.hidden.join(u)
	default:
		if s.external == nil {
			s.external = map[string]*usage{}
		}
		if s.external[path] == nil {
			s.external[path] = &usage{}
		}
		s.external[path].join(u)
	}
}

// ownFile stands for the test's path in a command line, which many tests then share.
const ownFile = "\x00"

// parsed remembers some of those command lines.
var parsed struct {
	sync.Map
	count atomic.Int64
}

// parse returns what FileCheck would make of a command, or nil.
func (s *survey) parse(c shell.Planned) *filecheck.Command {
	const maxParsed = 10000
	args := slices.Clone(c.Args[1:])
	if i := slices.Index(args, s.Path); i >= 0 {
		args[i] = ownFile
	}
	key := strings.Join(args, "\n")
	if command, ok := parsed.Load(key); ok {
		return command.(*filecheck.Command)
	}
	command := parseFileCheck(args, c.Dir)
	// A path is of one test alone, and a response file may change.
	if !strings.ContainsAny(key, `/\@`) && parsed.count.Add(1) <= maxParsed {
		parsed.Store(key, command)
	}
	return command
}

// isComputed reports whether a word still holds a variable or a substitution.
func isComputed(word string) bool { return strings.ContainsAny(word, "$%`") }

// other looks for a FileCheck that some other command runs.
func (s *survey) other(c shell.Planned) {
	isChecker := func(word string) bool { return strings.Contains(strings.ToLower(filepath.Base(word)), "check") }
	name := program.BaseName(c.Args[0])
	if name == "exec" && len(c.Args) > 1 {
		name = program.BaseName(c.Args[1])
	}
	isInterpreter := slices.Contains([]string{"sh", "bash", "perl", "python"}, strings.TrimRight(name, "0123456789."))
	// A wrapper, such as check_clang_tidy.py, has prefixes of its own.
	if isChecker(name) || isInterpreter && len(c.Args) > 1 && !strings.Contains(c.Args[1], " ") && isChecker(c.Args[1]) {
		s.hidden.anyPrefix = true
		s.hidden.mention("")
	}
	if slices.ContainsFunc(c.Args, namesFileCheck) && !slices.Contains(assertions, name) {
		s.hidden.mention(strings.Join(c.Args, " "))
	}
}

func namesFileCheck(text string) bool {
	return strings.Contains(text, "FileCheck") && patterns().fileCheck.MatchString(text)
}

// assertions lists the commands whose arguments are only text.
var assertions = []string{"stdout", "stderr", "grep", "skip", "stop"}

// readRawText looks for the prefixes that the commands do not show, and reports whether there may be any.
func (s *survey) readRawText() (isFound bool) {
	for i, p := range s.parts {
		if !s.usages[i].isChecked && bytes.Contains(p.Data, []byte("FileCheck")) && patterns().fileCheck.Match(p.Data) {
			s.hidden.mention(string(p.Data))
			isFound = true
		}
	}
	if s.IsScenario || !s.runsFileCheck && !s.IsPartial || !bytes.Contains(s.head, []byte("check-prefix")) {
		return isFound
	}
	// Another machine may give a substitution another value, and take other branches of %if.
	var written usage
	for command := range writtenCommands(s.head) {
		written.mention(command)
	}
	s.whole.anyPrefix = s.whole.anyPrefix || written.anyPrefix && !bytes.Contains(s.head, []byte("DEFINE:"))
	if s.IsPartial {
		s.whole.join(&written)
	} else if len(s.whole.prefixes.list) > 0 && bytes.Count(s.head, []byte("%if")) > 1 {
		s.whole.prefixes.add(slices.DeleteFunc(written.prefixes.list, func(p string) bool { return p == "CHECK" })...)
		isFound = true
	}
	return isFound || s.IsPartial || s.whole.anyPrefix
}

var patterns = sync.OnceValue(func() (p struct{ fileCheck, prefixes, sourcePath, branch *regexp.Regexp }) {
	p.fileCheck = regexp.MustCompile(`(?m)(?:^|[\s/|;&("'])FileCheck(?:-\d+|\.exe)?(?:$|["'\s])`)
	p.prefixes = regexp.MustCompile(`-check-prefix(?:es)?[= ]+["']?([^\s"'|;&)]+)`)
	p.sourcePath = regexp.MustCompile(`(?:%/?[Sp]|\$\{?SRCDIR\}?)/(?:[^\s"']*/)?([^\s"'/]+)`)
	p.branch = regexp.MustCompile(`%\{\s*([\w,-]+)\s*%\}`)
	return p
})

// mention enables the default prefix, and any that a text of commands names.
func (u *usage) mention(text string) {
	u.isChecked = true
	// Which of them go together is not known, so each counts alone.
	enable := func(list string) {
		for prefix := range strings.SplitSeq(strings.Clone(list), ",") {
			u.prefixes.add(prefix)
			u.commands = append(u.commands, []string{prefix})
		}
	}
	enable("CHECK")
	for _, match := range patterns().prefixes.FindAllStringSubmatch(text, -1) {
		list, _, isChosen := strings.Cut(match[1], "%if")
		list = strings.TrimSuffix(list, "%}")
		enable(list)
		u.anyPrefix = u.anyPrefix || isComputed(list)
		if isChosen {
			for _, branch := range patterns().branch.FindAllStringSubmatch(text, -1) {
				enable(branch[1])
			}
		}
	}
}
