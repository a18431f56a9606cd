package config

import (
	"fmt"

	"github.com/toolmill/toolmill/internal/text/suggest"
)

// Relocate says where the spec of one upstream version is, in place of what
// the file says. Its hash is then not enforced.
func (f *File) Relocate(version, location string) error {
	var names []string
	for _, s := range f.specs() {
		if s.Version == version && version != "" {
			s.URL = ""
			s.Path = location
			s.SHA256 = ""
			return nil
		}
		names = append(names, s.Version)
	}
	return fmt.Errorf("no spec of the configuration has the version %q%s", version, suggest.DidYouMean(version, names))
}

func (f *File) specs() []*Spec {
	all := []*Spec{&f.Spec}
	for i := range f.OtherSpecs {
		all = append(all, &f.OtherSpecs[i])
	}
	return all
}
