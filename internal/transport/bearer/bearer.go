// Package bearer tells who is calling over HTTP, from a fixed token or from a
// JWT that an OAuth issuer signed. No error of it repeats any part of a token.
package bearer

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"

	"github.com/toolmill/toolmill/sdk"
)

// Verifier returns the caller that a token stands for. Any error other than
// those of this package means that the token is no good.
type Verifier interface {
	Verify(ctx context.Context, token string) (sdk.Caller, error)
}

var (
	// ErrNoScope means that the token is valid and allows nothing here.
	ErrNoScope = errors.New("the token has none of the scopes mcp:read, mcp:update and mcp:delete")
	// ErrUnavailable means that no token can be checked at present.
	ErrUnavailable = errors.New("the issuer's keys cannot be fetched, so the token cannot be checked")
)

// Scope returns the least scope that allows an effect. Each scope includes the
// lesser ones, and update includes create.
func Scope(effect sdk.Effect) string {
	if effect == sdk.Create {
		effect = sdk.Update
	}
	return "mcp:" + effect.String()
}

// Scopes returns the scopes up to the one that allows the limit, or all if it is zero.
func Scopes(limit sdk.Effect) []string {
	var scopes []string
	for _, effect := range scopedEffects() {
		scopes = append(scopes, Scope(effect))
		if Scope(effect) == Scope(limit) {
			break
		}
	}
	return scopes
}

// scopedEffects returns the effects that have a scope of their own, the least first.
func scopedEffects() []sdk.Effect { return []sdk.Effect{sdk.Read, sdk.Update, sdk.Delete} }

// Tokens is a [Verifier] of fixed tokens. The zero value knows none.
type Tokens struct{ known []token }

type token struct {
	name   string
	digest [sha256.Size]byte
}

// Add lets the named caller in with a token. A caller may have several.
func (t *Tokens) Add(name, secret string) {
	t.known = append(t.known, token{name, sha256.Sum256([]byte(secret))})
}

// Verify takes the same time whatever the token has in common with a known one.
func (t *Tokens) Verify(_ context.Context, secret string) (sdk.Caller, error) {
	digest := sha256.Sum256([]byte(secret))
	found := -1
	for i := range t.known {
		matches := subtle.ConstantTimeCompare(digest[:], t.known[i].digest[:])
		found = subtle.ConstantTimeSelect(matches, i, found)
	}
	if found < 0 {
		return sdk.Caller{}, errors.New("the token is not known")
	}
	return sdk.Caller{Name: t.known[found].name}, nil
}
