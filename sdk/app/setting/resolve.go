package setting

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Rank orders sources. The lowest rank that has a value wins.
type Rank uint8

// The ranks, strongest first.
const (
	RankFlag Rank = iota
	RankEnvironment
	RankPolicy
	RankEnvFile
	RankDefault
)

// Source is one place that gives values.
type Source struct {
	Rank Rank
	// Found marks a file that the user did not name, or one that such a file
	// named. See [Trust].
	Found       bool
	Assignments []Assignment
}

// Assignment is one mention of a setting in a source.
type Assignment struct {
	Entry *Entry
	// Values is the text as it was typed: one string, or one for each item
	// where the source has lists of its own.
	Values []string
	// Where names the mention in messages.
	Where string

	// dir is a policy's folder, and items says that the policy gave a list.
	dir   string
	items bool
}

// Add adds a source. Among sources of one rank, the first added wins.
func (s *Set) Add(source *Source) {
	s.sources = append(s.sources, source)
	slices.SortStableFunc(s.sources, func(a, b *Source) int { return cmp.Compare(a.Rank, b.Rank) })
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

func (e *Entry) resolve(sources []*Source) error {
	e.values, e.origins = nil, nil
	for _, source := range sources {
		values, where, err := e.read(source)
		if err != nil {
			return err
		}
		if where != "" && (!e.Given() || e.AddsUp) {
			e.values = append(e.values, values...)
			e.origins = append(e.origins, Origin{Where: where, Rank: source.Rank, Found: source.Found})
		}
	}
	if e.Given() || e.Default == "" {
		return nil
	}
	var err error
	if e.values, err = e.parse([]string{e.Default}); err != nil {
		return fmt.Errorf("the default of --%s %w", e.Name, err)
	}
	return nil
}

// read returns what one source says of the setting, and where it first does.
func (e *Entry) read(source *Source) (values []string, where string, err error) {
	accumulates := e.Kind == KindRepeated || e.AddsUp || e.Kind == KindList && source.Rank == RankFlag
	for _, assignment := range source.Assignments {
		if assignment.Entry != e {
			continue
		}
		parsed, err := e.parse(assignment.Values)
		if assignment.dir != "" && e.IsPath() {
			parsed, err = e.parsePaths(assignment)
		}
		switch {
		case err != nil:
			return nil, "", fmt.Errorf("%s %w", assignment.Where, err)
		case where == "":
			values = parsed
			where = assignment.Where
		case accumulates:
			values = append(values, parsed...)
		case !slices.Equal(values, parsed):
			return nil, "", fmt.Errorf("%s and %s give different values; keep one", where, assignment.Where)
		}
	}
	return values, where, nil
}

// Verify checks the rules that span settings: [Spec.Needs] and [Spec.Trust].
func (s *Set) Verify() error {
	credential := slices.IndexFunc(s.entries, func(e *Entry) bool {
		return e.Credential && e.Given() && !e.Origin().Found
	})
	var errs []error
	for _, entry := range s.entries {
		if entry.Active() && len(entry.Needs) > 0 && !slices.ContainsFunc(entry.Needs, s.active) {
			errs = append(
				errs,
				fmt.Errorf("%s works only with --%s", entry.Origin().Where, strings.Join(entry.Needs, " or --")),
			)
		}
		if !entry.Origin().Found || !entry.loosened() {
			continue
		}
		switch {
		case entry.Trust == NamedOnly:
			errs = append(errs, Distrust(entry, "loosen a guard"))
		case entry.Trust == OwnCredentials && credential >= 0:
			errs = append(
				errs,
				Distrust(entry, "set that for the credentials in "+s.entries[credential].Origin().Where),
			)
		}
	}
	return errors.Join(errs...)
}

// Distrust is the error for a setting that a found file may not give. The
// deed follows the word "cannot".
func Distrust(entry *Entry, deed string) error {
	return fmt.Errorf(
		"%s is refused: a file that was merely found in the working folder cannot %s; if it is yours, pass it with --env .env",
		entry.Origin().Where,
		deed,
	)
}

func (s *Set) active(name string) bool {
	entry := s.Lookup(name)
	return entry != nil && entry.Active()
}

func (e *Entry) loosened() bool {
	if e.Loosens != nil {
		return slices.ContainsFunc(e.values, e.Loosens)
	}
	fallback := e.Default
	if e.Kind == KindBool {
		fallback = cmp.Or(fallback, "false")
	}
	return !slices.Equal(e.values, []string{fallback})
}
