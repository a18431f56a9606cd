package setting

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// flags returns every spelling of a setting's flag, without dashes.
func (s *Set) flags(spec *Spec) []string {
	plain := append([]string{spec.Name}, spec.Aliases...)
	if !s.PrefixFlags || spec.FlagOnly {
		return plain
	}
	all := slices.Clone(plain)
	for _, name := range plain {
		all = append(all, s.Prefix+"-"+name)
	}
	return all
}

// keys returns every spelling of a setting's key in a policy file.
func (s *Set) keys(spec *Spec) []string { return append(s.flags(spec), spec.Keys...) }

// looseKey drops what does not count in a key: letter case, hyphens and underscores.
func looseKey(key string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '_' {
			return -1
		}
		return unicode.ToLower(r)
	}, strings.TrimSpace(key))
}

// Variables returns the environment variables of a setting.
func (s *Set) Variables(spec *Spec) []string {
	if spec.FlagOnly {
		return nil
	}
	var names []string
	if s.Prefix != "" {
		names = append(names, variableName(s.Prefix+"-"+spec.Name))
	}
	return append(names, spec.Env...)
}

func variableName(name string) string {
	return strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
}

// byVariable returns the settings by the names of their variables, in upper case.
func (s *Set) byVariable() map[string]*Entry {
	entries := map[string]*Entry{}
	for _, entry := range s.entries {
		for _, name := range s.Variables(&entry.Spec) {
			entries[strings.ToUpper(name)] = entry
		}
	}
	return entries
}

// Mention names a setting in a message: "--base-url (or UMBRACO_BASE_URL)".
func (s *Set) Mention(entry *Entry) string {
	if variables := s.Variables(&entry.Spec); len(variables) > 0 {
		return fmt.Sprintf("--%s (or %s)", entry.Name, variables[0])
	}
	return "--" + entry.Name
}

// checkDeclarations refuses two settings that have a spelling in common. A value
// that is meant for one of them could otherwise reach the other.
func (s *Set) checkDeclarations() error {
	owners := make(map[string]*Entry, len(s.entries))
	for _, entry := range s.entries {
		for _, key := range s.keys(&entry.Spec) {
			loose := looseKey(key)
			owner, taken := owners[loose]
			if taken && owner != entry {
				return fmt.Errorf("this server declares the setting %q twice; "+
					"list each feature once, and give each setting a name of its own", key)
			}
			owners[loose] = entry
		}
	}
	return nil
}
