package setting

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// rank orders sources. The lowest rank that has a value wins.
type rank uint8

const (
	rankFlag rank = iota
	rankEnvironment
	rankPolicy
	rankEnvFile
	rankDefault
)

// source is one place that gives values.
type source struct {
	rank rank
	// found marks a file that the user did not name, or one that such a file
	// named. See [Trust].
	found       bool
	assignments []assignment
}

// assignment is one mention of a setting in a source.
type assignment struct {
	entry *Entry
	// texts is what was typed: one string, or one for each item of a policy's list.
	texts []string
	// where names the mention in messages.
	where string

	// policyDir is the folder of the policy that made the assignment, if one did.
	policyDir string
	// isList says that the policy gave a list.
	isList bool
}

func (s *source) assign(entry *Entry, text, where string) {
	s.assignments = append(s.assignments, assignment{entry: entry, texts: []string{text}, where: where})
}

// add adds a source. Among sources of one rank, the first added wins.
func (s *Set) add(added *source) {
	s.sources = append(s.sources, added)
	slices.SortStableFunc(s.sources, func(a, b *source) int { return cmp.Compare(a.rank, b.rank) })
}

// Resolve gives every setting its value, and reports all that is wrong at
// once. A bad value is an error even where a stronger source overrides it.
// Call it again after adding a source that a setting named, and [Set.Verify]
// after the last.
func (s *Set) Resolve() error {
	var errs []error
	for _, entry := range s.entries {
		errs = append(errs, entry.resolve(s.sources))
	}
	return errors.Join(errs...)
}

func (e *Entry) resolve(sources []*source) error {
	e.values = nil
	e.origins = nil
	for _, from := range sources {
		values, where, err := e.read(from)
		if err != nil {
			return err
		}
		isOverridden := e.Given() && !e.AddsUp
		if where == "" || isOverridden {
			continue
		}
		e.values = append(e.values, values...)
		e.origins = append(e.origins, Origin{Where: where, Found: from.found, rank: from.rank})
	}
	if e.Default == "" || (e.Given() && !e.AddsUp) {
		return nil
	}

	values, err := e.parse([]string{e.Default})
	if err != nil {
		return fmt.Errorf("the default of --%s %w", e.Name, err)
	}
	e.values = append(e.values, values...)
	return nil
}

// read returns what one source says of the setting, and where it first does.
// Where is empty if the source does not mention the setting.
func (e *Entry) read(from *source) (values []string, where string, err error) {
	isListFlag := e.Kind == KindList && from.rank == rankFlag
	mayRepeat := e.Kind == KindRepeated || e.AddsUp || isListFlag
	for _, given := range from.assignments {
		if given.entry != e {
			continue
		}
		parsed, err := given.parse()
		switch {
		case err != nil:
			return nil, "", fmt.Errorf("%s %w", given.where, err)
		case where == "":
			values = parsed
			where = given.where
		case mayRepeat:
			values = append(values, parsed...)
		case !slices.Equal(values, parsed):
			return nil, "", fmt.Errorf("%s and %s give different values; keep one", where, given.where)
		}
	}
	return values, where, nil
}

func (a assignment) parse() ([]string, error) {
	if a.policyDir != "" && a.entry.IsPath() {
		return a.parsePolicyPaths()
	}
	return a.entry.parse(a.texts)
}
