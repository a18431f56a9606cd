package auth

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/toolmill/toolmill/internal/plumbing/lockout"
	"github.com/toolmill/toolmill/sdk/rest"
)

// Given is the credentials that a user gave for a spec's API.
type Given struct {
	// Keys holds API keys by the name of their scheme. Key serves each other
	// scheme that is not paired.
	Keys map[string]string
	Key  string
	// Basic and Token may be nil.
	Basic, Token rest.Credentials
	// Client logs in for a token, if it has an ID. Unless it has Scopes, each
	// operation's own are asked for.
	Client OAuthClient
}

// Keyring gives each operation the credentials that its security asks for. It
// is [rest.Credentials] and a [rest.Chooser].
type Keyring struct {
	service rest.Service
	given   Given
	keys    map[string]*Static
	logins  lockout.Logins

	mu sync.Mutex
	// sessions holds one login for each set of scopes.
	sessions map[string]*Session
}

// NewKeyring matches credentials to a service's schemes.
func NewKeyring(service rest.Service, given Given) *Keyring {
	k := &Keyring{service: service, given: given, keys: map[string]*Static{}, sessions: map[string]*Session{}}
	for _, scheme := range service.Schemes {
		key, named := given.Keys[scheme.Name]
		if !named && !scheme.Paired {
			key = given.Key
		}
		switch {
		case scheme.Kind != rest.APIKey || key == "":
		case scheme.In == rest.InQuery:
			k.keys[scheme.Name] = Query(scheme.Param, key)
		case scheme.In == rest.InCookie:
			k.keys[scheme.Name] = Cookie(scheme.Param, key)
		default:
			k.keys[scheme.Name] = Header(scheme.Param, key)
		}
	}
	return k
}

// For implements [rest.Chooser]. It meets the first requirement that it can,
// and prefers one that keeps secrets out of the URL. Where it can meet none it
// offers what it has, since specs often say less than their API accepts.
func (k *Keyring) For(security rest.Security) rest.Credentials {
	if len(security) == 0 {
		security = k.service.Security
	}
	if security.Public() {
		return nil
	}
	var chosen set
	met := k.choose(security)
	if met != nil {
		for _, name := range met.Schemes {
			chosen.add(k.scheme(name), k.held(k.scheme(name), met.Scopes))
		}
	}
	var spare *rest.Scheme
	for i := range k.service.Schemes {
		scheme := &k.service.Schemes[i]
		_, named := k.given.Keys[scheme.Name]
		listed := slices.ContainsFunc(
			security,
			func(r rest.Requirement) bool { return slices.Contains(r.Schemes, scheme.Name) },
		)
		switch {
		case named && (met == nil || listed):
			// Specs list as an alternative what in truth is an addition, such
			// as the user to act for. Leaving it out would change the call.
			chosen.add(*scheme, k.keys[scheme.Name])
		case !named && k.keys[scheme.Name] != nil && (spare == nil || spare.In == rest.InQuery && scheme.In != rest.InQuery):
			spare = scheme
		}
	}
	for _, kind := range []rest.SchemeKind{rest.BearerToken, rest.BasicAuth} {
		// What the spec does not know at all is for a gateway in front of it.
		known := slices.ContainsFunc(k.service.Schemes, func(s rest.Scheme) bool { return s.Kind == kind })
		if scheme := (rest.Scheme{Kind: kind}); met == nil || !known {
			chosen.add(scheme, k.held(scheme, nil))
		}
	}
	if met == nil && spare != nil && len(chosen.all) == 0 {
		chosen.add(*spare, k.keys[spare.Name])
	}
	return &chosen
}

func (k *Keyring) choose(security rest.Security) (best *rest.Requirement) {
	inURL := func(name string) bool { return k.scheme(name).Kind == rest.APIKey && k.scheme(name).In == rest.InQuery }
	for i := range security {
		if slices.ContainsFunc(security[i].Schemes, func(name string) bool { return !k.holds(k.scheme(name)) }) {
			continue
		}
		// A key that was given by name is added anyway, and must not displace
		// the credential that it may be an addition to.
		if best == nil || k.allNamed(best) && !k.allNamed(&security[i]) ||
			slices.ContainsFunc(best.Schemes, inURL) && !slices.ContainsFunc(security[i].Schemes, inURL) &&
				!k.allNamed(&security[i]) {
			best = &security[i]
		}
	}
	return best
}

func (k *Keyring) allNamed(r *rest.Requirement) bool {
	return !slices.ContainsFunc(r.Schemes, func(name string) bool { return k.given.Keys[name] == "" })
}

func (k *Keyring) scheme(name string) rest.Scheme {
	if i := slices.IndexFunc(k.service.Schemes, func(s rest.Scheme) bool { return s.Name == name }); i >= 0 {
		return k.service.Schemes[i]
	}
	return rest.Scheme{Name: name}
}

func (k *Keyring) holds(scheme rest.Scheme) bool {
	return k.keys[scheme.Name] != nil || scheme.Kind == rest.BasicAuth && k.given.Basic != nil ||
		scheme.Kind == rest.BearerToken && (k.given.Token != nil || k.given.Client.ID != "")
}

// held returns the credentials for a scheme, or nil.
func (k *Keyring) held(scheme rest.Scheme, scopes []string) rest.Credentials {
	switch {
	case !k.holds(scheme):
		return nil
	case scheme.Kind == rest.APIKey:
		return k.keys[scheme.Name]
	case scheme.Kind == rest.BasicAuth:
		return k.given.Basic
	case k.given.Token != nil:
		return k.given.Token
	}
	client := k.given.Client
	if len(client.Scopes) == 0 {
		client.Scopes = scopes
	}
	id := strings.Join(client.Scopes, " ")
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.sessions[id] == nil {
		k.sessions[id] = client.session(&k.logins)
	}
	return k.sessions[id]
}

// Advise implements [rest.Chooser].
func (k *Keyring) Advise(security rest.Security) string {
	if len(security) == 0 || security.Public() {
		security = k.service.Security
	}
	if k.choose(security) != nil {
		return ""
	}
	var ways []string
	for _, requirement := range security {
		var flags []string
		for _, name := range requirement.Schemes {
			flags = append(flags, flagFor(k.scheme(name)))
		}
		if way := strings.Join(flags, " with "); !slices.Contains(ways, way) {
			ways = append(ways, way)
		}
	}
	if len(ways) == 0 {
		return ""
	}
	return "The spec asks for " + strings.Join(ways, ", or ") + "."
}

func flagFor(scheme rest.Scheme) string {
	switch {
	case scheme.Kind == rest.APIKey:
		return fmt.Sprintf("--api-key %s=KEY", scheme.Name)
	case scheme.Kind == rest.BasicAuth:
		return "--basic-auth"
	case scheme.TokenURL != "":
		return "--token or --client-id and --client-secret"
	case scheme.Kind == rest.BearerToken:
		return "--token"
	}
	return "a --header for " + scheme.Name
}

// Authorize implements [rest.Credentials], for a request of no operation.
func (k *Keyring) Authorize(ctx context.Context, r *http.Request) error {
	if chosen := k.For(nil); chosen != nil {
		return chosen.Authorize(ctx, r)
	}
	return nil
}

// Renew implements [rest.Credentials].
func (k *Keyring) Renew(rejected *http.Request) bool {
	chosen := k.For(nil)
	return chosen != nil && chosen.Renew(rejected)
}

// Secrets implements [rest.Credentials].
func (k *Keyring) Secrets() []string {
	var secrets []string
	for _, fixed := range []rest.Credentials{k.given.Basic, k.given.Token} {
		if fixed != nil {
			secrets = append(secrets, fixed.Secrets()...)
		}
	}
	for _, key := range k.keys {
		secrets = append(secrets, key.Secrets()...)
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, session := range k.sessions {
		secrets = append(secrets, session.Secrets()...)
	}
	return secrets
}

// set is credentials that go together, at most one for each place in a request.
type set struct {
	all    []rest.Credentials
	places []rest.Scheme
}

func (s *set) add(scheme rest.Scheme, credentials rest.Credentials) {
	place := rest.Scheme{In: rest.InHeader, Param: "authorization"}
	if scheme.Kind == rest.APIKey {
		place = rest.Scheme{In: scheme.In, Param: strings.ToLower(scheme.Param)}
	}
	if credentials != nil && !slices.Contains(s.places, place) {
		s.all, s.places = append(s.all, credentials), append(s.places, place)
	}
}

func (s *set) Authorize(ctx context.Context, r *http.Request) error {
	for _, credentials := range s.all {
		if err := credentials.Authorize(ctx, r); err != nil {
			return err
		}
	}
	return nil
}

func (s *set) Renew(rejected *http.Request) bool {
	return slices.ContainsFunc(s.all, func(c rest.Credentials) bool { return c.Renew(rejected) })
}

// LogsIn is as [Session.LogsIn], for a set that has a session in it.
func (s *set) LogsIn() bool {
	return slices.ContainsFunc(s.all, func(credentials rest.Credentials) bool {
		_, isSession := credentials.(*Session)
		return isSession
	})
}

// Secrets is empty, since the keyring tells them.
func (*set) Secrets() []string { return nil }
