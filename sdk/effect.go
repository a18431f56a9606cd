package sdk

import (
	"fmt"
	"slices"
)

// Effect is what a tool, an action or a step does to its target. Effects are
// ordered: each one is more than the one before. The zero value is none of
// them, so an effect that was never stated is noticed.
type Effect uint8

// The effects, from least to most.
const (
	Read Effect = iota + 1
	Create
	Update
	Delete
)

func effectNames() []string { return []string{"unset", "read", "create", "update", "delete"} }

// String returns the effect as flags and files spell it.
func (e Effect) String() string {
	if e > Delete {
		e = 0
	}
	return effectNames()[e]
}

// MarshalText implements [encoding.TextMarshaler].
func (e Effect) MarshalText() ([]byte, error) { return []byte(e.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (e *Effect) UnmarshalText(text []byte) error {
	i := slices.Index(effectNames(), string(text))
	if i < int(Read) {
		return fmt.Errorf("%q is not an effect; use read, create, update or delete", text)
	}
	*e = Effect(i)
	return nil
}

// Within returns the lower of two limits, where zero stands for no limit.
func (e Effect) Within(limit Effect) Effect {
	if e == 0 || limit == 0 {
		return max(e, limit)
	}
	return min(e, limit)
}
