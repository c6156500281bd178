package harness

import (
	"path/filepath"
	"strings"

	"github.com/relit-project/relit/checker/internal/fspath"
	"github.com/relit-project/relit/checker/internal/scenario"
	"github.com/relit-project/relit/checker/internal/shell"
)

// runfilesVariables are how a program finds its data under Bazel.
var runfilesVariables = []string{
	"RUNFILES_DIR", "RUNFILES_MANIFEST_FILE", "RUNFILES_MANIFEST_ONLY", "JAVA_RUNFILES", "PYTHON_RUNFILES", "TEST_SRCDIR", "TEST_WORKSPACE",
}

// scenario sets up one attempt at a scenario.
func (t *trial) scenario(file []byte) *scenario.Scenario {
	config := t.test.Config
	s := &scenario.Scenario{
		Settings: t.options.Scenarios, Path: t.test.Path, ShownPath: fspath.Shorten(t.test.Path, t.Dir()), File: file,
		Name: t.test.RelPath, Scratch: t.ScratchPath(), Spares: &t.spares, Features: config.Features, Dialect: config.Dialect, Tools: &config.Tools,
		Group: t.group, Recorder: t.recorder, Transcript: t.transcript, Verbose: t.options.KeepLogs,
		Timeout: t.timeout(t.test), SetTimeout: t.setTimeout,
	}
	for _, name := range runfilesVariables {
		if value := shell.Getenv(t.options.Env, name); value != "" {
			s.Env = append(s.Env, name+"="+value)
		}
	}
	if !s.AsTestscript {
		s.Name = strings.TrimSuffix(filepath.Base(s.Path), filepath.Ext(s.Path))
		s.Env = append(append(s.Env, "SRCDIR="+filepath.Dir(s.Path)), config.Declared...)
		s.TestWork = t.options.KeepWork
	} else if t.recorder.Overlay != nil {
		s.Env = append(s.Env, "PATH="+shell.Getenv(config.Declared, "PATH")) // An update may have added to it.
	}
	if t.options.Subtest != nil {
		s.T = t.options.Subtest(t.test)
	}
	// An update takes a failure that a script goes on from for one that it ignores.
	s.ContinueOnError = s.ContinueOnError && !t.recorder.All
	if t.recorder.Overlay != nil {
		s.TestWork = false
		s.WorkdirRoot = ""
	}
	s.Entered = func(workDir string) {
		t.dir = workDir
		t.recorder.Scratch = []string{t.WorkDir, workDir}
		t.result.WorkDir = workDir
	}
	return s
}
