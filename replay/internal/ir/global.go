package ir

// A Linkage says how a global's definition relates to those in other modules.
type Linkage uint8

// The linkages.
const (
	External Linkage = iota
	AvailableExternally
	LinkOnce
	LinkOnceODR
	WeakAny
	WeakODR
	Appending
	Internal
	Private
	ExternWeak
	Common
)

// LinkageNames holds the keyword of each linkage.
var LinkageNames = []string{"external", "available_externally", "linkonce", "linkonce_odr", "weak", "weak_odr",
	"appending", "internal", "private", "extern_weak", "common"}

// IsLocal reports whether other modules cannot name the global.
func (l Linkage) IsLocal() bool { return l == Internal || l == Private }

// IsDiscardable reports whether the global may be deleted once it is unused.
func (l Linkage) IsDiscardable() bool {
	return l.IsLocal() || l == LinkOnce || l == LinkOnceODR || l == AvailableExternally
}

// A Comdat is a group of globals that the linker keeps or drops together.
type Comdat struct {
	Name      string
	Selection string
	Members   []*Global
}

// A Global is a variable, alias, ifunc, or the part of a function that it has in
// common with them. As an operand it is its embedded Value. Properties that no
// engine reads are kept as their keywords, or "" when absent.
type Global struct {
	Value
	Module *Module
	// ValueType is the type of what the global points to.
	ValueType *Type
	Linkage   Linkage
	DSOLocal  bool
	// Constant is set for a variable that is never written.
	Constant              bool
	ExternallyInitialized bool
	Visibility            string
	DLLStorage            string
	ThreadLocal           string
	UnnamedAddr           string
	Section, Partition    string
	// Extras holds a variable's code model and sanitizer clauses.
	Extras []string
	Comdat *Comdat
	// VarAttrs holds a variable's attributes.
	VarAttrs *AttrSet

	function *Function
}

// Init returns a variable's initializer, an alias's target or an ifunc's resolver, or nil.
func (g *Global) Init() *Value { return g.Operand(0) }

// IsDeclaration reports whether the global is defined elsewhere.
func (g *Global) IsDeclaration() bool {
	if g.function != nil {
		return g.function.blocks.first == nil
	}
	return g.Init() == nil
}

// IsInterposable reports whether another definition may replace this one at link or load time.
func (g *Global) IsInterposable() bool {
	switch g.Linkage {
	case WeakAny, LinkOnce, Common, ExternWeak:
		return true
	}
	return !g.DSOLocal && g.Module.SemanticInterposition
}

// HasDefinitiveInit reports whether a variable is sure to start with its initializer.
func (g *Global) HasDefinitiveInit() bool {
	return g.Op == OpVariable && g.Init() != nil && !g.IsInterposable() && !g.ExternallyInitialized
}

// ImpliesDSOLocal reports whether the linkage or visibility makes the global dso_local.
func (g *Global) ImpliesDSOLocal() bool {
	return g.Linkage.IsLocal() || g.Visibility != "" && g.Linkage != ExternWeak
}
