package setting

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// AddEnvironment adds variables, each as NAME=VALUE, as a source. An empty
// variable counts as not set, and the letter case of a name does not count.
func (s *Set) AddEnvironment(environ []string) error {
	source := &Source{Rank: RankEnvironment}
	variables := s.variables()
	var errs []error
	for _, pair := range environ {
		name, value, _ := strings.Cut(pair, "=")
		if strings.TrimSpace(value) == "" {
			continue
		}
		if entry := variables[strings.ToUpper(name)]; entry != nil {
			source.Assignments = append(
				source.Assignments,
				Assignment{Entry: entry, Values: []string{value}, Where: name},
			)
		} else if meant := s.misspeltGuard(name); meant != "" {
			errs = append(errs, misspeltError(name, meant))
		}
	}
	s.Add(source)
	return errors.Join(errs...)
}

func (s *Set) variables() map[string]*Entry {
	variables := map[string]*Entry{}
	for _, entry := range s.Entries() {
		for _, name := range s.Variables(&entry.Spec) {
			variables[strings.ToUpper(name)] = entry
		}
	}
	return variables
}

func misspeltError(where, meant string) error {
	return fmt.Errorf("%s is not a setting, and would leave a guard off; did you mean %q?", where, meant)
}

// misspeltGuard returns the guard's variable that an unknown name most likely
// meant, or "". The match is narrow, because the platform's other programs
// have variables with the same prefix.
func (s *Set) misspeltGuard(name string) string {
	prefix := variableName(s.Prefix) + "_"
	typed, ok := strings.CutPrefix(variableName(name), prefix)
	if !ok || s.Prefix == "" || len(typed) > 64 {
		return ""
	}
	meant, least := "", 3
	for _, entry := range s.Entries() {
		if !entry.Guard || entry.FlagOnly {
			continue
		}
		right := variableName(entry.Name)
		distance := levenshtein.ComputeDistance(squash(typed), squash(right))
		if distance > len(right)/4 {
			distance = least
		}
		if core := squash(typed, "MCP", "TOOL", "MODE"); core != "" && core == squash(right, "TOOL") {
			distance = min(distance, 1)
		}
		if distance < least {
			meant = prefix + right
			least = distance
		}
	}
	return meant
}

// squash joins the words of a variable's name, but for those given.
func squash(name string, without ...string) string {
	words := slices.DeleteFunc(
		strings.Split(name, "_"),
		func(word string) bool { return slices.Contains(without, word) },
	)
	return strings.Join(words, "")
}
