package syntax

import "iter"

// DirectiveStarts yields the offset of each well-formed directive in text. It
// parses no pattern, and goes on after a fault. No prefix may be empty.
func DirectiveStarts(text string, o *Options) iter.Seq[int] {
	return func(yield func(int) bool) {
		for s := newScanner(text, o); s.next(); {
			if s.fault != "" {
				s.fault, s.pos = "", s.lineEnd(s.faultAt)
			} else if !yield(int(s.directive.Start)) {
				return
			}
		}
	}
}
