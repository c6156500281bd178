package archive

import (
	"bytes"
	"path/filepath"
	"testing"
)

// FuzzParts checks that a part's offsets lead to its text, and that no member can leave its folder.
func FuzzParts(f *testing.F) {
	f.Add([]byte("\ufeffscript\r\n-- a --\r\none\r\n-- --\n-- d/b --  \nlast"))
	f.Add([]byte("head\n#--- a\none\n//--- b\r\n;--- a\n;--- \n-- ../c --\n"))
	f.Fuzz(func(t *testing.T, file []byte) {
		original := bytes.Clone(file)
		_, members, _ := Txtar(file)
		sections, _ := SplitFile(file, false)
		for _, m := range members {
			if !filepath.IsLocal(m.Name) {
				t.Errorf("member %q is accepted", m.Name)
			}
		}
		plain := func(text []byte) string {
			return string(bytes.TrimRight(bytes.ReplaceAll(text, []byte("\r"), nil), "\n"))
		}
		for _, p := range append(members, sections...) {
			if plain(file[p.Start:p.End]) != plain(p.Data) {
				t.Errorf("%q is %q, but lies at %q", p.Name, p.Data, file[p.Start:p.End])
			}
		}
		if !bytes.Equal(file, original) {
			t.Error("the input was changed")
		}
	})
}
