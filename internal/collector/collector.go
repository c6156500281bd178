// Package collector tunes the garbage collector of a short-lived command. Only a
// main package may use it, since the setting belongs to the whole process.
package collector

import (
	"runtime"
	"runtime/debug"
)

// Postpone puts off the first collection until the heap has reached a size, since
// nearly all that a short run allocates lives until it ends. A run that gets that
// far then collects whenever its heap has grown by a percentage.
func Postpone(megabytes, thenPercent int) {
	const firstGoalMegabytes = 4 // the runtime's own, at 100%
	debug.SetGCPercent(100 * megabytes / firstGoalMegabytes)
	runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, thenPercent)
}
