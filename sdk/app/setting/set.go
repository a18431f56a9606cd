package setting

import (
	"fmt"
	"slices"
	"strconv"
	"time"
)

// Set holds the settings of one run. Declare them, add sources, call
// [Set.Resolve], and then read the values.
type Set struct {
	Naming
	entries []*Entry
	sources []*Source
}

// Entry is a declared setting and, once resolved, its value.
type Entry struct {
	Spec
	// values are normalised: booleans are "true" or "false", and lists are split.
	values    []string
	origins   []Origin
	withdrawn bool
}

// Origin is one place that gave a setting its value.
type Origin struct {
	// Where names it for a person, such as "UMBRACO_READONLY in .env, line 3".
	Where string
	Rank  Rank
	// Found says that the user did not name the source.
	Found bool
}

// Given reports whether any source gave a value.
func (e *Entry) Given() bool { return len(e.origins) > 0 }

// Origin returns the strongest source of the value.
func (e *Entry) Origin() Origin {
	if !e.Given() {
		return Origin{Where: "default", Rank: RankDefault}
	}
	return e.origins[0]
}

// Origins returns every source that counted. Only a list that adds up has
// more than one.
func (e *Entry) Origins() []Origin { return e.origins }

// Values returns the value as text: the entries of a list, and otherwise at
// most one string.
func (e *Entry) Values() []string { return e.values }

// Active reports whether a value other than false was given.
func (e *Entry) Active() bool {
	return e.Given() && (e.Kind != KindBool || e.values[0] == "true")
}

// Value is the typed handle of a setting.
type Value[T any] struct {
	*Entry
	convert func([]string) T
}

// Get returns the resolved value.
func (v Value[T]) Get() T { return v.convert(v.values) }

// String declares a setting that holds text.
func (s *Set) String(spec Spec) Value[string] {
	return Value[string]{s.declare(spec, KindString), first}
}

// Bool declares a switch. True is also 1, yes or on, in any letter case.
func (s *Set) Bool(spec Spec) Value[bool] {
	return Value[bool]{s.declare(spec, KindBool), func(v []string) bool { return first(v) == "true" }}
}

// Int declares a whole number that is not negative.
func (s *Set) Int(spec Spec) Value[int] {
	return Value[int]{s.declare(spec, KindInt), func(v []string) int {
		n, _ := strconv.Atoi(first(v)) // Resolve has checked it.
		return n
	}}
}

// Duration declares a length of time above zero, such as 30s.
func (s *Set) Duration(spec Spec) Value[time.Duration] {
	return Value[time.Duration]{s.declare(spec, KindDuration), func(v []string) time.Duration {
		d, _ := time.ParseDuration(first(v)) // Resolve has checked it.
		return d
	}}
}

// List declares a setting of [KindList].
func (s *Set) List(spec Spec) Value[[]string] {
	return Value[[]string]{s.declare(spec, KindList), slices.Clone[[]string]}
}

// Repeated declares a setting of [KindRepeated].
func (s *Set) Repeated(spec Spec) Value[[]string] {
	return Value[[]string]{s.declare(spec, KindRepeated), slices.Clone[[]string]}
}

func first(values []string) string {
	if len(values) == 0 {
		return ""
	}
	return values[0]
}

func (s *Set) declare(spec Spec, kind Kind) *Entry {
	spec.Kind = kind
	spec.Secret = spec.Secret || spec.Credential
	entry := &Entry{Spec: spec}
	s.entries = append(s.entries, entry)
	return entry
}

// Entries returns the settings on offer, in the order of their declaration.
func (s *Set) Entries() []*Entry {
	return slices.DeleteFunc(slices.Clone(s.entries), func(e *Entry) bool { return e.withdrawn })
}

// Lookup returns the setting on offer that has that name or alias, or nil.
func (s *Set) Lookup(name string) *Entry {
	for _, entry := range s.entries {
		if !entry.withdrawn && (entry.Name == name || slices.Contains(entry.Aliases, name)) {
			return entry
		}
	}
	return nil
}

// Spec returns the declaration of a setting, so that a server can change the
// spelling, default or usage of one that a feature brought. It panics if there
// is none: that is a mistake in the program.
func (s *Set) Spec(name string) *Spec { return &s.must(name).Spec }

// Withdraw takes settings off offer. They keep their defaults.
func (s *Set) Withdraw(names ...string) {
	for _, name := range names {
		s.must(name).withdrawn = true
	}
}

func (s *Set) must(name string) *Entry {
	entry := s.Lookup(name)
	if entry == nil {
		panic(fmt.Sprintf("setting: %q has not been declared", name))
	}
	return entry
}

// Secrets returns the resolved values that must never be shown.
func (s *Set) Secrets() []string {
	var secrets []string
	for _, entry := range s.entries {
		if entry.Secret {
			secrets = append(secrets, entry.values...)
		}
	}
	return secrets
}

// Mention names a setting in a message: "--base-url (or UMBRACO_BASE_URL)".
func (s *Set) Mention(entry *Entry) string {
	if variables := s.Variables(&entry.Spec); len(variables) > 0 {
		return fmt.Sprintf("--%s (or %s)", entry.Name, variables[0])
	}
	return "--" + entry.Name
}

// IsFlag reports whether the value came from the command line.
func (o Origin) IsFlag() bool { return o.Rank == RankFlag }
