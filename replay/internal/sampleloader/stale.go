package sampleloader

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/relit-project/relit/replay/internal/ir"
	"github.com/relit-project/relit/replay/internal/sampleprof"
)

// refuseUnsupported rejects the flags whose work is not modelled, whatever the profile.
func (o *Options) refuseUnsupported() error {
	switch {
	case o.RemappingFile != "":
		return errors.New("symbol remapping (-sample-profile-remapping-file) is not supported")
	case o.ReportStaleness:
		return errors.New("stale-profile statistics (-report-profile-staleness, -persist-profile-staleness) are not supported")
	}
	return nil
}

// fitsChecksum reports whether samples were taken from the control flow that f has.
func (l *loader) fitsChecksum(f *ir.Function, s *sampleprof.Samples) bool {
	checksum, described := l.checksums[l.guidOf(l.profileName(f))]
	if !described || f.Linkage == ir.AvailableExternally {
		return !f.Attrs.Fn.HasKey("profile-checksum-mismatch")
	}
	return checksum == s.Checksum
}

func (l *loader) topLevelSamples() []*sampleprof.Samples {
	all := slices.Clone(l.profile.Functions)
	for _, c := range l.profile.Contexts {
		all = append(all, c.Samples)
	}
	return all
}

// rejectMostlyStale fails if most of a probe-based profile's hot functions have changed.
func (l *loader) rejectMostlyStale() error {
	var hot, stale uint
	for _, s := range l.topLevelSamples() {
		if checksum, described := l.checksums[l.guidOf(s.Name)]; described && l.Heat.IsHotAt(int(l.StaleCutoff), s.Total) {
			if hot++; checksum != s.Checksum {
				stale++
			}
		}
	}
	if hot < l.StaleMinFunctions || 100*stale < hot*l.StaleRejectedPercent {
		return nil
	}
	return errors.New(l.Module.ID + ": The input profile significantly mismatches current source code. " +
		"Please recollect profile to avoid performance regression.")
}

// A footprint gathers what all the copies of a function in the profile show of it.
type footprint struct {
	sample  *sampleprof.Samples // any one copy
	places  map[sampleprof.Location]bool
	callees map[sampleprof.Location]sampleprof.Name // any one for each call
}

func addFootprints(all map[sampleprof.Name]*footprint, s *sampleprof.Samples) {
	f := all[s.Name]
	if f == nil {
		f = &footprint{s, map[sampleprof.Location]bool{}, map[sampleprof.Location]sampleprof.Name{}}
		all[s.Name] = f
	}
	for _, record := range s.Body {
		f.places[record.Location] = true
		for _, target := range record.Targets {
			f.callees[record.Location] = target.Name
		}
	}
	for _, inlinee := range s.Inlinees {
		f.places[inlinee.Site], f.callees[inlinee.Site] = true, inlinee.Name
		addFootprints(all, inlinee)
	}
}

// refuseStaleMatching fails if LLVM would realign the profile with changed code. It
// does that by the calls in both, so a function that makes none is used as it is.
func (l *loader) refuseStaleMatching() error {
	if !l.SalvageStale.Value {
		return nil
	}
	footprints := map[sampleprof.Name]*footprint{}
	for _, s := range l.topLevelSamples() {
		addFootprints(footprints, s)
	}
	for _, f := range l.Module.Functions {
		profiled := footprints[l.profileName(f)]
		if !usesProfile(f) || profiled == nil || len(profiled.callees) == 0 || !makesCalls(f) {
			continue
		}
		const unsupported = "%s: stale-profile matching is not supported, and %s; pass -%s=false to go on without it"
		if !l.profile.ProbeBased {
			return fmt.Errorf(unsupported, l.File, "it was asked for", "salvage-stale-profile")
		}
		if !l.fitsChecksum(f, profiled.sample) {
			return fmt.Errorf(unsupported, l.File, "the checksum of '"+f.Name+"' has changed", "salvage-stale-profile")
		}
		if old, now := l.findRenamedCallee(f, footprints); now != nil && l.SalvageUnused.Value {
			return fmt.Errorf(unsupported, l.File, fmt.Sprintf("'%s' may be '%v' renamed", now.Name, old), "salvage-unused-profile")
		}
	}
	return nil
}

func makesCalls(f *ir.Function) bool {
	for v := range f.Instrs() {
		if v.Loc != nil && (isRealCall(v) || v.Loc.InlinedAt != nil) {
			return true
		}
	}
	return false
}

// findRenamedCallee looks for a call from f to a function that has no profile, where the
// profile has a call to a function that the module lacks. LLVM compares two such
// functions if both are of some size or have mangled names.
func (l *loader) findRenamedCallee(f *ir.Function, footprints map[sampleprof.Name]*footprint) (sampleprof.Name, *ir.Function) {
	const leastBlocks = 5
	callees := footprints[l.profileName(f)].callees
	for v := range f.Instrs() {
		p, probed := probeOf(v)
		callee := v.Callee()
		if !probed || v.Loc == nil || v.Loc.InlinedAt != nil || callee == nil || callee.IsDeclaration() || footprints[l.profileName(callee)] != nil {
			continue
		}
		old := callees[p.location]
		unused := footprints[old]
		if _, present := l.functions[old]; present || unused == nil {
			continue
		}
		if strings.HasPrefix(callee.Name, "_Z") || min(len(unused.places), len(slices.Collect(callee.Blocks()))) >= leastBlocks {
			return old, callee
		}
	}
	return sampleprof.Name{}, nil
}
