package llvmflag

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/relit-project/relit/internal/bom"
	"github.com/relit-project/relit/internal/oserror"
)

// Split breaks text into arguments as LLVM does for environment variables and
// response files. Blanks separate arguments, either kind of quote groups them,
// and a backslash escapes the next character, even inside quotes. An empty
// argument is dropped.
func Split(text string) []string {
	var (
		args  []string
		arg   []byte
		quote byte
	)
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && i+1 < len(text):
			i++
			arg = append(arg, text[i])
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote == 0 && (c == ' ' || c == '\t' || c == '\r' || c == '\n'):
			if len(arg) > 0 {
				args = append(args, string(arg))
			}
			arg = arg[:0]
		default:
			arg = append(arg, c)
		}
	}
	if len(arg) > 0 {
		args = append(args, string(arg))
	}
	return args
}

// ErrNoFile is what the reader of [ExpandFiles] returns to leave "@name" as an argument.
var ErrNoFile = errors.New("the argument names no file")

// ExpandFiles replaces each "@name" by the arguments that read finds in that
// file, which may name other files. The result may be args itself.
func ExpandFiles(args []string, read func(name string) ([]string, error)) ([]string, error) {
	return expandFiles(args, read, nil)
}

// expandFiles is given the files that are being expanded in open.
func expandFiles(args []string, read func(name string) ([]string, error), open []string) ([]string, error) {
	if !slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "@") }) {
		return args, nil
	}
	var expanded []string
	for _, arg := range args {
		name, isFile := strings.CutPrefix(arg, "@")
		if !isFile {
			expanded = append(expanded, arg)
			continue
		}
		if slices.Contains(open, name) {
			return nil, errors.New("recursive expansion of: '" + name + "'")
		}
		inner, err := read(name)
		if errors.Is(err, ErrNoFile) {
			expanded = append(expanded, arg)
			continue
		}
		if err != nil {
			return nil, err
		}
		inner, err = expandFiles(inner, read, append(open, name))
		if err != nil {
			return nil, err
		}
		expanded = append(expanded, inner...)
	}
	return expanded, nil
}

func (p *parser) readResponseFile(name string) ([]string, error) {
	text, err := os.ReadFile(p.call.Path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNoFile
	}
	if err != nil {
		return nil, errors.New("cannot not open file '" + name + "': " + oserror.Message(err))
	}
	return Split(bom.Trim(string(text))), nil
}
