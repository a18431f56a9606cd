// Package mode has the three levels of access to a tenant.
package mode

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolmill/toolmill/internal/text/suggest"
	"github.com/toolmill/toolmill/sdk"
)

// Mode says how much may be changed. Modes are ordered, so min gives the
// stricter of two, and the zero value is the strictest.
type Mode uint8

// The modes, from least to most.
const (
	// Prod only reads.
	Prod Mode = iota
	// Qual also creates and updates.
	Qual
	// Dev also deletes.
	Dev
)

// Names lists the modes as flags and files spell them.
func Names() []string { return []string{"prod", "qual", "dev"} }

// Parse reads one of [Names], in any letter case.
func Parse(text string) (Mode, error) {
	name := strings.ToLower(strings.TrimSpace(text))
	i := slices.Index(Names(), name)
	if i < 0 {
		return Prod, fmt.Errorf("%.40q is not a mode; use prod, qual or dev%s", text, suggest.DidYouMean(name, Names()))
	}
	return Mode(i), nil
}

// String returns the mode's name.
func (m Mode) String() string { return Names()[m] }

// MarshalText implements [encoding.TextMarshaler].
func (m Mode) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// MaxEffect returns the most that the mode allows.
func (m Mode) MaxEffect() sdk.Effect { return [...]sdk.Effect{sdk.Read, sdk.Update, sdk.Delete}[m] }

// Allows reports whether a request with that effect may be sent.
func (m Mode) Allows(effect sdk.Effect) bool { return effect <= m.MaxEffect() }

// Needed returns the lowest mode that allows an effect.
func Needed(effect sdk.Effect) Mode {
	lowest := Prod
	for lowest < Dev && !lowest.Allows(effect) {
		lowest++
	}
	return lowest
}
