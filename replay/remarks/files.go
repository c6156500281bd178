package remarks

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/relit-project/relit/internal/oserror"
	"github.com/relit-project/relit/replay/internal/remark/remarklog"
	"github.com/relit-project/relit/tool"
)

// An output is the pair of flags that say where a result goes, and in what form.
type output struct {
	name   string
	format choice
}

func (o *output) register(command *cobra.Command, help string, formats ...string) {
	command.Flags().StringVarP(&o.name, "output", "o", "-", help)
	o.format.register(command, "format", "the form of the output (default: by the suffix of -o, or text)", formats...)
}

func (o *output) chosen() string {
	bySuffix := map[string]string{".json": "json", ".html": "html", ".htm": "html"}
	return cmp.Or(o.format.value, bySuffix[strings.ToLower(filepath.Ext(o.name))], "text")
}

// checkOutput refuses an output file that is one of the logs.
func checkOutput(call *tool.Call, name string, logs ...*remarklog.Log) error {
	output, err := os.Stat(call.Path(name))
	if err != nil || !output.Mode().IsRegular() {
		return nil
	}
	for _, log := range logs {
		for _, path := range log.Paths {
			if input, err := os.Stat(call.Path(path)); err == nil && os.SameFile(input, output) {
				return trouble(fmt.Errorf("will not write over %s, which was read as a log", path))
			}
		}
	}
	return nil
}

// writeOutput gives write the named file, or standard output if the name is "-".
func writeOutput(call *tool.Call, name string, write func(*bufio.Writer) error) (err error) {
	defer func() {
		if err != nil {
			err = trouble(fmt.Errorf("cannot write %s: %s", name, oserror.Message(err)))
		}
	}()
	sink := call.Stdout
	if name == "-" {
		name = "the output"
	} else {
		file, createErr := os.Create(call.Path(name))
		if createErr != nil {
			return createErr
		}
		defer func() { err = errors.Join(err, file.Close()) }()
		sink = file
	}
	out := bufio.NewWriterSize(sink, 1<<16)
	if err := write(out); err != nil {
		return err
	}
	return out.Flush()
}

// writeAll writes strings to a writer, which keeps any error for Flush.
func writeAll(out *bufio.Writer, parts ...string) {
	for _, part := range parts {
		_, _ = out.WriteString(part)
	}
}
