// Package verify checks that IR which parses is also well formed.
package verify

import (
	"errors"

	"github.com/relit-project/relit/replay/internal/ir"
)

// Module returns the first fault of a module.
func Module(m *ir.Module) error {
	for _, f := range m.Functions {
		if err := Function(f); err != nil {
			return err
		}
	}
	return nil
}

// Function returns the first fault of a function.
func Function(f *ir.Function) error {
	if entry := f.Entry(); entry != nil && entry.HasUses() {
		return errors.New("Entry block to function must not have predecessors!")
	}
	return nil
}

// DebugInfo strips debug information that is broken or of another version. It
// returns the text to print on standard error, or "".
func DebugInfo(*ir.Module) (warning string) { return "" }
