package setting

import (
	"slices"
	"strconv"
	"time"
)

// Set holds the settings of one run. Declare them, add sources, call
// [Set.Resolve], and then read each value from the handle that declaring it gave.
type Set struct {
	// Prefix, such as "umbraco", gives "dry-run" the variable UMBRACO_DRY_RUN.
	// Without one, only [Spec.Env] names variables.
	Prefix string
	// PrefixFlags also accepts --umbraco-dry-run.
	PrefixFlags bool

	entries []*Entry
	// sources are ordered by rank, the strongest first.
	sources []*source
}

// Value is the typed handle of a setting.
type Value[T any] struct {
	*Entry
	convert func([]string) T
}

// Get returns the resolved value. A handle that was never declared gives the zero value.
func (v Value[T]) Get() T {
	if v.Entry == nil {
		var zero T
		return zero
	}
	return v.convert(v.values)
}

// String declares a setting that holds text.
func (s *Set) String(spec Spec) Value[string] {
	return Value[string]{s.declare(spec, KindString), first}
}

// Bool declares a switch. True is also 1, yes or on, in any letter case.
func (s *Set) Bool(spec Spec) Value[bool] {
	return Value[bool]{s.declare(spec, KindBool), func(values []string) bool {
		return first(values) == "true"
	}}
}

// Int declares a whole number that is not negative.
func (s *Set) Int(spec Spec) Value[int] {
	return Value[int]{s.declare(spec, KindInt), func(values []string) int {
		number, _ := strconv.Atoi(first(values)) // Resolve has checked it.
		return number
	}}
}

// Duration declares a length of time above zero, such as 30s.
func (s *Set) Duration(spec Spec) Value[time.Duration] {
	return Value[time.Duration]{s.declare(spec, KindDuration), func(values []string) time.Duration {
		duration, _ := time.ParseDuration(first(values)) // Resolve has checked it.
		return duration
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

// Entries returns the settings in the order of their declaration.
func (s *Set) Entries() []*Entry { return slices.Clone(s.entries) }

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
