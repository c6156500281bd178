package target

import (
	"math"
	"strings"

	"github.com/relit-project/relit/internal/llvmflag"
	"github.com/relit-project/relit/replay/internal/ir"
)

// Options are the command-line settings that change the target's answers.
type Options struct {
	cpu        string
	features   []string
	relocation relocationModel
	codeModel  codeModel

	minJumpTableEntries, maxJumpTableSize     uint
	jumpTableDensity, optSizeJumpTableDensity uint
	minBitTestCases                           uint
}

type relocationModel uint8

const (
	defaultRelocation relocationModel = iota
	static
	positionIndependent
	dynamicNoPIC
)

type codeModel uint8

const (
	smallCode codeModel = iota
	kernelCode
	mediumCode
	largeCode
)

// DefaultOptions returns LLVM's defaults.
func DefaultOptions() Options {
	return Options{
		minJumpTableEntries: 4, maxJumpTableSize: math.MaxUint32,
		jumpTableDensity: 10, optSizeJumpTableDensity: 40, minBitTestCases: 2,
	}
}

var relocationModels = []llvmflag.Choice[relocationModel]{
	{Name: "static", Value: static, Help: "Addresses are fixed when linking"},
	{Name: "pic", Value: positionIndependent, Help: "Position-independent code"},
	{Name: "dynamic-no-pic", Value: dynamicNoPIC, Help: "Fixed code that refers to relocatable symbols"},
}

var codeModels = []llvmflag.Choice[codeModel]{
	{Name: "small", Value: smallCode, Help: "Code and data lie in the lowest 2 GB"},
	{Name: "kernel", Value: kernelCode, Help: "Code and data lie in the highest 2 GB"},
	{Name: "medium", Value: mediumCode, Help: "Data may lie anywhere"},
	{Name: "large", Value: largeCode, Help: "Code and data may lie anywhere"},
}

// Register defines the flags that set o.
func (o *Options) Register(s *llvmflag.Set) {
	s.String(&o.cpu, "mcpu", "The x86 processor of functions that name none").ValueName("cpu-name")
	s.List(&o.features, "mattr", "Features to add to or take from every function").CommaSeparated().ValueName("+a1,-a2,...")
	llvmflag.Enum(s, &o.relocation, "relocation-model", "How globals are addressed", relocationModels)
	llvmflag.Enum(s, &o.codeModel, "code-model", "Where code and data may lie", codeModels)
	s.Uint(&o.minJumpTableEntries, "min-jump-table-entries", "Fewest cases that get a jump table").Hidden()
	s.Uint(&o.maxJumpTableSize, "max-jump-table-size", "Most entries that a jump table may have").Hidden()
	s.Uint(&o.jumpTableDensity, "jump-table-density", "Percentage of a jump table that must be cases").Hidden()
	s.Uint(&o.optSizeJumpTableDensity, "optsize-jump-table-density", "The same, when optimizing for size").Hidden()
	s.Uint(&o.minBitTestCases, "min-bit-test-cmps", "Fewest cases of one destination that get a bit test").Hidden()
}

// stamp writes -mcpu and -mattr into the attributes of every function.
func (o *Options) stamp(m *ir.Module) {
	var edits []string
	for _, edit := range o.features {
		if edit != "" && edit[0] != '+' && edit[0] != '-' {
			edit = "+" + edit
		}
		if edit != "" {
			edits = append(edits, strings.ToLower(edit))
		}
	}
	features := strings.Join(edits, ",")
	if o.cpu == "" && features == "" {
		return
	}
	for _, f := range m.Functions {
		attrs := f.Attrs.Fn
		if o.cpu != "" && !attrs.HasKey(cpuKey) {
			attrs = attrs.With(ir.StringAttr(cpuKey, o.cpu))
		}
		if features != "" {
			attrs = attrs.With(ir.StringAttr(featuresKey, strings.TrimPrefix(attrs.Value(featuresKey)+","+features, ",")))
		}
		f.Attrs.Fn = attrs
	}
}
