package config

import (
	"encoding/hex"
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

func (f *File) checkSpecs() (faults []error) {
	seen := map[string]bool{}
	for i, s := range f.specs() {
		at := s.At
		if at == (Position{}) {
			at = f.At
		}
		sum, err := hex.DecodeString(s.SHA256)
		switch {
		case s.URL != "" && s.Path != "":
			faults = append(faults, at.Errorf("spec has a url and a path; keep one"))
		case i > 0 && s.URL == "" && s.Path == "":
			faults = append(faults, at.Errorf("a spec under otherSpecs needs a url or a path"))
		case err != nil || len(sum) != 0 && len(sum) != 32:
			faults = append(faults, at.Errorf("sha256 must be 64 hexadecimal digits"))
		case len(f.OtherSpecs) > 0 && (s.Version == "" || seen[s.Version]):
			faults = append(faults, at.Errorf("with otherSpecs, each spec needs a version of its own"))
		}
		seen[s.Version] = true
	}
	return faults
}
