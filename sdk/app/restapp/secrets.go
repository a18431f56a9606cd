package restapp

import (
	"slices"
	"strings"

	"github.com/toolmill/toolmill/internal/engine/mask"
	"github.com/toolmill/toolmill/sdk/app"
	"github.com/toolmill/toolmill/sdk/rest"
)

// identitiesAmong returns those of the keys, which are by scheme, that only say
// who is meant. Masking one would blot a user's name out of every result.
func identitiesAmong(keys map[string]string, schemes []rest.Scheme) []string {
	var identities []string
	for _, scheme := range schemes {
		key := keys[scheme.Name]
		if key != "" && mask.IsIdentity(scheme.Param, key) {
			identities = append(identities, key)
		}
	}
	return identities
}

// without leaves the identities out of a source of secrets.
func without(secrets func() []string, identities []string) func() []string {
	if len(identities) == 0 {
		return secrets
	}
	return func() []string {
		return slices.DeleteFunc(slices.Clone(secrets()), func(secret string) bool {
			return slices.Contains(identities, secret)
		})
	}
}

// concealLoginFields masks those fields of a login, given as NAME=VALUE, that are credentials.
func concealLoginFields(a *app.App, fields []string) {
	for _, field := range fields {
		name, value, _ := strings.Cut(field, "=")
		if mask.IsCredential(name, value) {
			secrets := []string{value}
			a.Conceal(func() []string { return secrets })
		}
	}
}
