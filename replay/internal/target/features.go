package target

import (
	"slices"
	"strings"
	"sync"
)

// A featureSet has a bit for each x86 feature.
type featureSet [3]uint64

func (s featureSet) with(other featureSet) featureSet {
	return featureSet{s[0] | other[0], s[1] | other[1], s[2] | other[2]}
}

func (s featureSet) without(other featureSet) featureSet {
	return featureSet{s[0] &^ other[0], s[1] &^ other[1], s[2] &^ other[2]}
}

func (s featureSet) includes(other featureSet) bool { return other.without(s) == featureSet{} }

func (s featureSet) has(name string) bool { return s.includes(featureTable()[name].bit) }

type feature struct {
	bit     featureSet
	implies string
}

var featureTable = sync.OnceValue(func() map[string]feature {
	table := make(map[string]feature, 64*len(featureSet{}))
	add := func(name, implies string) {
		f := feature{implies: implies}
		f.bit[len(table)/64] = 1 << (len(table) % 64)
		table[name] = f
	}
	for name := range strings.FieldsSeq(plainFeatures) {
		add(name, "")
	}
	for _, f := range impliedFeatures {
		add(f.name, f.implies)
	}
	return table
})

// enabledBy returns the named features and all that they imply.
func enabledBy(names string) (s featureSet) {
	for name := range strings.FieldsSeq(names) {
		f := featureTable()[name]
		s = s.with(f.bit).with(enabledBy(f.implies))
	}
	return s
}

// disabledBy returns a feature and all that imply it.
func disabledBy(name string) featureSet {
	s := featureTable()[name].bit
	for _, f := range impliedFeatures {
		if listed(f.implies, name) {
			s = s.with(disabledBy(f.name))
		}
	}
	return s
}

func listed(list, name string) bool {
	return strings.Contains(list, name) && slices.Contains(strings.Fields(list), name)
}

// edited applies a list such as "+avx,-sse4a". Like LLVM it skips unknown names.
func (s featureSet) edited(list string) featureSet {
	for edit := range strings.SplitSeq(list, ",") {
		if name, enable := strings.CutPrefix(edit, "+"); enable {
			s = s.with(enabledBy(name))
		} else {
			s = s.without(disabledBy(strings.TrimPrefix(edit, "-")))
		}
	}
	return s
}

// findProcessor returns a processor with no features for an unknown name.
func findProcessor(name string) processor {
	for _, p := range processors {
		if listed(p.names, name) {
			return p
		}
	}
	return processor{}
}

func (p processor) allFeatures() featureSet {
	if p.base == "" {
		return enabledBy(p.features)
	}
	return enabledBy(p.features).with(findProcessor(p.base).allFeatures())
}
