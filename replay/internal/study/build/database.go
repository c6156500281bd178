package build

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/relit-project/relit/internal/llvmflag"
	"github.com/relit-project/relit/internal/oserror"
	"github.com/relit-project/relit/replay/internal/remark/remarklog"
)

// An entry is one command of a compilation database.
type entry struct {
	Directory string   `json:"directory"`
	File      string   `json:"file"`
	Command   string   `json:"command"`
	Arguments []string `json:"arguments"`
}

// ReadDatabase returns a unit for each object in a compile_commands.json, which
// is the named file or lies in the named folder.
func ReadDatabase(path string) ([]*Unit, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, "compile_commands.json")
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %s\n"+
			"note: CMake writes it with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON, Meson always does, and 'bear -- make' does for other builds",
			path, oserror.Message(err))
	}
	text := remarklog.Decode(string(data))
	var entries []entry
	if err := json.Unmarshal([]byte(text), &entries); err != nil {
		var syntax *json.SyntaxError
		if errors.As(err, &syntax) {
			return nil, fmt.Errorf("%s:%d: %w", path, 1+strings.Count(text[:syntax.Offset], "\n"), err)
		}
		return nil, fmt.Errorf("%s is no list of compile commands: %w", path, err)
	}
	folder, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return nil, err
	}

	var units []*Unit
	seen := map[string]bool{}
	for i, e := range entries {
		if len(e.Arguments) == 0 {
			e.Arguments = llvmflag.Split(e.Command)
		}
		if e.File == "" || len(e.Arguments) == 0 {
			return nil, fmt.Errorf(`%s: entry %d needs a "file", and a "command" or "arguments"`, path, i+1)
		}
		directory := resolve(folder, e.Directory)
		arguments, err := expandResponseFiles(directory, e.Arguments)
		if err != nil {
			return nil, fmt.Errorf("%s: entry %d: %w", path, i+1, err)
		}
		key := directory + "\x00" + strings.Join(arguments, "\x00")
		if !seen[key] && makesObject(arguments, e.File) {
			units = append(units, &Unit{Directory: directory, Source: resolve(directory, e.File), Arguments: arguments})
		}
		seen[key] = true
	}
	if len(units) == 0 {
		return nil, fmt.Errorf("%s has no command that compiles an object", path)
	}
	nameUnits(units, folder)
	return units, nil
}

func resolve(folder, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(folder, path)
}

// expandResponseFiles brings to light any flag in one that would write to the build tree.
func expandResponseFiles(directory string, arguments []string) ([]string, error) {
	return llvmflag.ExpandFiles(arguments, func(name string) ([]string, error) {
		data, err := os.ReadFile(resolve(directory, name))
		if err != nil {
			return nil, llvmflag.ErrNoFile // That is for the compiler to report.
		}
		return llvmflag.Split(remarklog.Decode(string(data))), nil
	})
}

// makesObject is false for a precompiled header, a run of the preprocessor, and
// the inner command of clang that a tracing tool may have caught beside the outer.
func makesObject(arguments []string, file string) bool {
	isHeader := slices.Contains([]string{".h", ".hh", ".hpp", ".hxx"}, filepath.Ext(file))
	for i, arg := range arguments {
		switch {
		case arg == "-cc1", arg == "-cc1as", arg == "-E", arg == "-M", arg == "-MM", arg == "-fsyntax-only":
			return false
		case arg == "-x" && i+1 < len(arguments):
			isHeader = strings.HasSuffix(arguments[i+1], "-header")
		}
	}
	return !isHeader
}

// nameUnits names each unit by the path of its source, in a way that does not
// depend on where the sources and the build folder lie.
func nameUnits(units []*Unit, buildFolder string) {
	root := ""
	for _, u := range units {
		if _, isInside := relativeTo(buildFolder, u.Source); isInside {
			continue
		}
		if root == "" {
			root = filepath.Dir(u.Source)
		}
		for _, ok := relativeTo(root, u.Source); !ok && root != filepath.Dir(root); _, ok = relativeTo(root, u.Source) {
			root = filepath.Dir(root)
		}
	}
	taken := map[string]int{}
	for _, u := range units {
		name, ok := relativeTo(buildFolder, u.Source)
		if !ok {
			name, ok = relativeTo(root, u.Source)
		}
		if !ok {
			name = filepath.Base(u.Source)
		}
		// Some file systems do not tell the cases apart.
		key := strings.ToLower(name)
		taken[key]++
		if taken[key] > 1 {
			name += "~" + strconv.Itoa(taken[key])
		}
		u.Name = filepath.ToSlash(name)
	}
}

func relativeTo(folder, path string) (relative string, isInside bool) {
	relative, err := filepath.Rel(folder, path)
	return relative, err == nil && filepath.IsLocal(relative)
}
