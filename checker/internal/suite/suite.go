// Package suite finds tests and works out the configuration of each, from
// relit.toml files, lit's configuration files or nothing at all.
package suite

import (
	"io"
	"path/filepath"
	"strings"

	"github.com/relit-project/relit/checker/internal/litcfg"
	"github.com/relit-project/relit/checker/internal/program"
	"github.com/relit-project/relit/filecheck/repair"
)

// Options are the settings that do not come from files.
type Options struct {
	// Dir is the absolute folder that relative paths start from, and Env the environment of the run.
	Dir string
	Env []string
	// Declared holds variables that override those of every configuration.
	Declared []string
	// TempDir becomes the tests' TMPDIR.
	TempDir string
	// Tools.Chosen overrides every configuration.
	Tools program.Set
	// Replaced names the tools that the caller has supplied in place of the usual ones.
	Replaced []string
	Features []string
	Forms    []repair.Form
	Lit      litcfg.Settings
	// Lenient makes a file a test even if its only RUN lines are misspelt.
	Lenient bool
	// WithoutLit ignores lit's configuration files.
	WithoutLit bool
	// Messages gets warnings, and whatever lit configurations print. It must be safe for concurrent use.
	Messages io.Writer
}

// A Suite is a tree of tests.
type Suite struct {
	Name       string
	SourceRoot string
	// ExecRoot is where a lit configuration wants its tests to run. It is ""
	// for a suite without one, which runs in a temporary folder.
	ExecRoot string
	Config   *Config

	// home is the folder by which the command line reaches the suite. With a
	// lit.site.cfg it is in the build tree.
	home string
	lit  *litcfg.Config
}

// A Test is one file to run.
type Test struct {
	Suite *Suite
	// RelPath is the test's path in its suite, with forward slashes.
	RelPath string
	// Name is "suite :: path", as in lit.
	Name string
	// Path is the absolute path of the file.
	Path       string
	IsScenario bool
	Config     *Config
	// Group is the test's parallelism group, or "".
	Group string
	// Fault, if set, is why the file cannot be read as a test.
	Fault error
	// Foreign is set for a test that a format has found with lit's Python. Path need not be a file.
	Foreign *litcfg.Test
	// Whole, if set, is the test that has reported this one as a part of itself.
	Whole *Test
}

// Argument returns the path that selects this test on a command line.
func (t *Test) Argument() string {
	if t.Whole != nil {
		return t.Whole.Argument()
	}
	return filepath.Join(t.Suite.home, t.RelPath)
}

// ByName orders tests by name, and those of like-named suites by path.
func ByName(a, b *Test) int {
	if order := strings.Compare(a.Name, b.Name); order != 0 {
		return order
	}
	return strings.Compare(a.Path, b.Path)
}
