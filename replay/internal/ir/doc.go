// Package ir holds an LLVM module in memory.
//
// Everything that can be an operand is one struct, [Value], told apart by its
// [Op]. Types and constants are interned, so == compares them. Instructions,
// parameters and blocks have small IDs within their function, so an analysis
// keeps its facts in a slice instead of a map.
//
// Each value lists its uses, newest first. That is LLVM's order too, and it
// shows through: it is the order of a block's predecessors. Constants list
// their uses only if they mention a global, and count as users only while they
// are in use themselves, so a global's list holds exactly its live uses.
//
// Attribute sets, call details, attachment lists and locations are immutable
// and shared between copies of an instruction: the setters replace them.
//
// A [Context] may be used from many goroutines. Nothing else here may.
package ir
