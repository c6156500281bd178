// Package remarklog reads the inlining decisions out of compiler logs: the text
// that clang, opt, lld and rustc print, YAML records, and folders of either.
package remarklog

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"slices"
	"strconv"

	"github.com/relit-project/relit/internal/mapped"
	"github.com/relit-project/relit/replay/internal/remark/callsite"
)

// A Remark is one decision about one call. Its strings point into the log's
// text, so keeping a Remark keeps that text in memory.
type Remark struct {
	Caller, Callee string
	// Site is the call-site chain as the log wrote it. It is empty for a call
	// with no debug location, and in every missed remark that LLVM prints.
	Site string
	// Reason is the log's explanation, without costs. An inline that simply
	// passed its threshold has none.
	Reason string
	// Hotness is how often a profile says that the call ran, or 0.
	Hotness uint64
	// File is the base name of the source file that holds the call, so that
	// builds in different folders compare equal. It is empty if unknown.
	File         string
	Line, Column uint32
	Price        Price
	// LogLine is the remark's line in its log, and LogIndex that log's place in
	// [Log.Paths].
	LogLine, LogIndex int32
	// Hash is equal for inlines of the same callee into the same caller at the same
	// site. SiteHash is [HashChain] of an inline's Site.
	Hash, SiteHash uint32
	Inlined        bool
	// FromProfile is set for a decision of the sample-profile loader.
	FromProfile bool
	// AtLink is set for a decision of the linker, as far as the log's wording or name shows.
	AtLink bool
	// noColumns is set if Site is in a format without columns.
	noColumns bool
}

var hashSeed = maphash.MakeSeed()

// HashChain hashes the text of a chain.
func HashChain(text string) uint32 { return uint32(maphash.String(hashSeed, text)) }

func (r *Remark) rehash() {
	if r.Inlined {
		r.SiteHash = HashChain(r.Site)
		r.Hash = r.SiteHash + uint32(3*maphash.String(hashSeed, r.Callee)+5*maphash.String(hashSeed, r.Caller))
	}
}

// Location returns "file:line:column", or "" if the remark gave none.
func (r *Remark) Location() string {
	if r.File == "" {
		return ""
	}
	return r.File + ":" + strconv.Itoa(int(r.Line)) + ":" + strconv.Itoa(int(r.Column))
}

// Explanation returns Reason or, for a remark without one, what its price implies.
func (r *Remark) Explanation() string {
	switch {
	case r.Reason != "":
		return r.Reason
	case r.FromProfile && r.Inlined:
		return "matches the profile"
	case r.Price.Kind == Measured && r.Inlined:
		return "cheap enough"
	}
	return "no reason given"
}

// Verdict returns "inlined" or "not-inlined".
func (r *Remark) Verdict() string {
	if r.Inlined {
		return "inlined"
	}
	return "not-inlined"
}

// A Price is what the cost model said about a call.
type Price struct {
	// Cost and Threshold are set only if Kind is Measured.
	Cost, Threshold int32
	Kind            PriceKind
}

// A PriceKind tells a measured cost from a verdict that needed none.
type PriceKind uint8

// The kinds of price.
const (
	Unpriced PriceKind = iota
	Measured
	Always
	Never
)

// Append appends the price as LLVM words it, or nothing if there is none.
func (p Price) Append(dst []byte) []byte {
	if p.Kind == Measured {
		dst = strconv.AppendInt(append(dst, "cost="...), int64(p.Cost), 10)
		return strconv.AppendInt(append(dst, ", threshold="...), int64(p.Threshold), 10)
	}
	return append(dst, [...]string{Always: "cost=always", Never: "cost=never"}[p.Kind]...)
}

func (p Price) String() string { return string(p.Append(nil)) }

// A Log holds the decisions of one or more files, in the order they were made.
type Log struct {
	Paths   []string
	Remarks []Remark
	// HasMissed is set if the compiler was asked for missed remarks, as far as the log shows.
	HasMissed bool

	mapping mapped.Bytes
}

// Place returns "path:line" for one of the log's remarks.
func (l *Log) Place(r *Remark) string {
	return l.Paths[r.LogIndex] + ":" + strconv.Itoa(int(r.LogLine))
}

// Format returns the most exact format that the log's chains can be put in.
// LLVM 11 and older wrote no columns.
func (l *Log) Format() callsite.Format {
	for i := range l.Remarks {
		if l.Remarks[i].noColumns {
			return callsite.LineDiscriminator
		}
	}
	return callsite.LineColumnDiscriminator
}

// HasDiscriminators reports whether the chains show that the build used
// -fdebug-info-for-profiling, or a profile, which implies it.
func (l *Log) HasDiscriminators() bool {
	for i := range l.Remarks {
		if frame, _, _ := callsite.ParseFrame(callsite.Innermost(l.Remarks[i].Site)); frame.Discriminator != 0 {
			return true
		}
	}
	return false
}

// Coarsen rewrites the log's chains in a less exact format.
func (l *Log) Coarsen(format callsite.Format) {
	if format == callsite.LineColumnDiscriminator {
		return // No chain is more exact than this.
	}
	for i := range l.Remarks {
		r := &l.Remarks[i]
		if site, ok := format.Convert(r.Site); ok {
			r.Site, r.noColumns = site, !format.HasColumn()
			r.rehash()
		}
	}
}

// Rename replaces each function's name that is a key of names, in chains too.
func (l *Log) Rename(names map[string]string) {
	if len(names) == 0 {
		return
	}
	for i := range l.Remarks {
		l.Remarks[i].Rename(names)
	}
}

// Rename is [Log.Rename] for one remark.
func (r *Remark) Rename(names map[string]string) {
	r.Caller, r.Callee = cmp.Or(names[r.Caller], r.Caller), cmp.Or(names[r.Callee], r.Callee)
	r.Site = callsite.Rename(r.Site, func(name string) string { return cmp.Or(names[name], name) })
	r.rehash()
}

// Append adds the remarks of another log. They last until that log is closed.
func (l *Log) Append(other *Log) {
	l.HasMissed = l.HasMissed || other.HasMissed
	if len(l.Paths) == 0 {
		l.Paths, l.Remarks = slices.Clip(other.Paths), slices.Clip(other.Remarks)
		return
	}
	start := len(l.Remarks)
	l.Remarks = append(l.Remarks, other.Remarks...)
	for i := start; i < len(l.Remarks); i++ {
		l.Remarks[i].LogIndex += int32(len(l.Paths))
	}
	l.Paths = append(l.Paths, other.Paths...)
}

// A FormatError reports a log that is damaged, or is no log of remarks.
type FormatError struct {
	Path string
	Line int
	// Text is the line at fault.
	Text  string
	Cause string
}

// Error returns LLVM's message, then a note with the place and the cause.
func (e *FormatError) Error() string {
	return fmt.Sprintf("Invalid remark format: %s\nnote: %s:%d: %s", e.Text, e.Path, e.Line, e.Cause)
}

const (
	causeCutOff   = "this remark is cut off or garbled"
	causeNoHeader = "a remark has lost its start here"
	causeNoRemark = "the file has text, but no inlining remark"
)
