//go:build !linux

package watch

func newSource() source { return accessTimes{} }

// Decoy makes none, since only Linux is known to record the following of a link.
func Decoy(string) bool { return false }

// WasSought knows of no search.
func WasSought(string) bool { return false }
