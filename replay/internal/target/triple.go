// Package target holds what the engines know of target machines. They model
// x86, and the generic target of a module that has no triple.
package target

import (
	"slices"
	"strings"
)

// An architecture is the processor family of a triple.
type architecture uint8

// The families that the engines tell apart.
const (
	generic architecture = iota // no triple, or an unknown architecture
	i386
	amd64
	otherArch
)

// archOf returns the family that a triple names.
func archOf(triple string) architecture {
	switch arch, _, _ := strings.Cut(triple, "-"); arch {
	case "", "unknown":
		return generic
	case "i386", "i486", "i586", "i686", "i786", "i886", "i986":
		return i386
	case "x86_64", "amd64", "x86_64h":
		return amd64
	}
	return otherArch
}

func mentions(triple string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(triple, "-"+word) })
}

// NormalizeTriple adds the vendor to a triple that goes straight from the
// architecture to the system, as opt does for -mtriple.
func NormalizeTriple(triple string) string {
	parts := strings.Split(triple, "-")
	if len(parts) > 1 && mentions("-"+parts[1], "linux", "windows", "darwin", "macos", "freebsd", "netbsd", "openbsd") {
		parts = slices.Insert(parts, 1, "unknown")
	}
	for i, part := range parts[1:] {
		if part == "" {
			parts[i+1] = "unknown"
		}
	}
	return strings.Join(parts, "-")
}

// DefaultLayout returns the data layout of an x86 triple, and "" for any other.
func DefaultLayout(triple string) string {
	arch := archOf(triple)
	if arch != i386 && arch != amd64 {
		return ""
	}
	const segments = "-p270:32:32-p271:32:32-p272:64:64"
	const narrow, common = "-p:32:32" + segments, "-i64:64-i128:128-f80:128-n8:16:32:64-S128"
	system := systemOf(triple)
	darwin, windows := system == darwinSystem, system >= windowsSystem
	mangling := "e-m:e"
	if darwin {
		mangling = "e-m:o"
	} else if windows {
		mangling = "e-m:w"
	}
	switch {
	case arch == amd64 && strings.HasSuffix(triple, "x32"):
		return mangling + narrow + common
	case arch == amd64:
		return mangling + segments + common
	case system == mingwSystem:
		return "e-m:x" + narrow + "-i64:64-i128:128-f80:32-n8:16:32-a:0:32-S32"
	case windows:
		return "e-m:x" + narrow + "-i64:64-i128:128-f80:128-n8:16:32-a:0:32-S32"
	case darwin:
		return mangling + narrow + "-i128:128-f64:32:64-f80:128-n8:16:32-S128"
	}
	return mangling + narrow + "-i128:128-f64:32:64-f80:32-n8:16:32-S128"
}

// A system is an operating system, as far as it decides how globals are addressed.
type system uint8

const (
	elfSystem system = iota
	darwinSystem
	windowsSystem
	mingwSystem
)

func systemOf(triple string) system {
	switch {
	case mentions(triple, "darwin", "macos", "ios"):
		return darwinSystem
	case !mentions(triple, "windows", "win32", "mingw", "cygwin", "uefi"):
		return elfSystem
	case mentions(triple, "gnu", "mingw", "cygwin", "cygnus"):
		return mingwSystem
	}
	return windowsSystem
}
