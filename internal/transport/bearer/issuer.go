package bearer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const (
	// Keys are fetched again once they are stale, and not used once they are dead.
	staleAfter = 5 * time.Minute
	deadAfter  = 15 * time.Minute
	// fetchEvery keeps made-up key ids from becoming a load on the issuer.
	fetchEvery  = 5 * time.Second
	fetchLimit  = 5 * time.Second
	maxDocument = 1 << 20
)

// IssuerOptions says whose tokens are taken.
type IssuerOptions struct {
	// URL is the issuer's identifier, exactly as its tokens have it.
	URL string
	// Audience is this server's name in a token.
	Audience string
	// Log is told when the keys cannot be fetched. The default is slog's.
	Log *slog.Logger
	// Now defaults to the system's clock.
	Now func() time.Time
}

// Issuer is a [Verifier] of JWTs. It is safe for concurrent use.
type Issuer struct {
	options IssuerOptions
	keysURL string

	mu             sync.Mutex
	keys           []jose.JSONWebKey
	fetched, tried time.Time
	// fetching is closed when the latest fetch has ended.
	fetching chan struct{}
}

// Discover reads an issuer's metadata and keys.
func Discover(ctx context.Context, options IssuerOptions) (*Issuer, error) {
	options.Log = cmp.Or(options.Log, slog.Default())
	if options.Now == nil {
		options.Now = time.Now
	}
	if options.Audience == "" {
		return nil, errors.New("tokens cannot be checked without an audience")
	}
	i := &Issuer{options: options, fetching: make(chan struct{})}
	close(i.fetching)
	var err error
	if i.keysURL, err = findKeys(ctx, options.URL); err != nil {
		return nil, fmt.Errorf("reading the metadata of the issuer %s: %w", options.URL, err)
	}
	if i.keys, err = fetchKeys(ctx, i.keysURL); err != nil {
		return nil, fmt.Errorf("reading the keys of the issuer %s: %w", options.URL, err)
	}
	i.fetched = options.Now()
	return i, nil
}

// CheckURL refuses an address from which keys could be swapped on their way.
func CheckURL(text string) error {
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || u.User != nil ||
		u.Scheme != "https" && (u.Scheme != "http" || !IsLoopback(u.Hostname())) {
		return errors.New("must be an https URL, or an http one on loopback, with no user name or password")
	}
	return nil
}

// IsLoopback reports whether a host, without its port, can only be this machine.
func IsLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

// findKeys tries the metadata of OpenID Connect, and then that of RFC 8414.
func findKeys(ctx context.Context, issuer string) (string, error) {
	u, err := url.Parse(strings.TrimRight(issuer, "/"))
	if err != nil {
		return "", err
	}
	var metadata struct {
		Issuer string `json:"issuer"`
		Keys   string `json:"jwks_uri"`
	}
	if err := fetch(ctx, u.String()+"/.well-known/openid-configuration", &metadata); err != nil {
		if fetch(
			ctx,
			u.Scheme+"://"+u.Host+"/.well-known/oauth-authorization-server"+u.EscapedPath(),
			&metadata,
		) != nil {
			return "", err
		}
	}
	if metadata.Issuer != issuer {
		return "", fmt.Errorf("it calls itself %.200q; give exactly that", metadata.Issuer)
	}
	if metadata.Keys == "" {
		return "", errors.New("it has no jwks_uri, so its tokens cannot be checked")
	}
	return metadata.Keys, nil
}

// fetchKeys passes over keys of unknown kinds, as RFC 7517 asks.
func fetchKeys(ctx context.Context, address string) (keys []jose.JSONWebKey, err error) {
	var set struct {
		Keys []jsontext.Value `json:"keys"`
	}
	if err := fetch(ctx, address, &set); err != nil {
		return nil, err
	}
	if set.Keys == nil {
		return nil, fmt.Errorf("%s is no key set", address)
	}
	for _, raw := range set.Keys {
		var key jose.JSONWebKey
		if key.UnmarshalJSON(raw) == nil && key.IsPublic() && key.Use != "enc" {
			keys = append(keys, key)
		}
	}
	return keys, nil
}

func fetch[T any](ctx context.Context, address string, into *T) error {
	if err := CheckURL(address); err != nil {
		return fmt.Errorf("%.200q %w", address, err)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	request.Close = true
	client := http.Client{
		Timeout:       fetchLimit,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answered with the status %d", address, response.StatusCode)
	}
	if err := json.UnmarshalRead(io.LimitReader(response.Body, maxDocument), into); err != nil {
		return fmt.Errorf("%s: %w", address, err)
	}
	return nil
}

// keysFor returns the keys with an id, or all if there is none. It waits for
// the issuer only if it has no such key that it may still use.
func (i *Issuer) keysFor(ctx context.Context, id string) ([]jose.JSONWebKey, error) {
	i.mu.Lock()
	defer i.mu.Unlock()
	keys := i.live(id)
	now := i.options.Now()
	if (len(keys) == 0 || now.Sub(i.fetched) > staleAfter) && now.Sub(i.tried) > fetchEvery {
		i.tried = now
		i.fetching = make(chan struct{})
		go i.refresh(context.WithoutCancel(ctx), i.fetching)
	}
	if len(keys) > 0 {
		return keys, nil
	}
	fetching := i.fetching
	i.mu.Unlock()
	select {
	case <-fetching:
	case <-ctx.Done():
	}
	i.mu.Lock()
	keys = i.live(id)
	if len(keys) == 0 && i.fetched.Before(i.tried) {
		return nil, ErrUnavailable
	}
	return keys, nil
}

func (i *Issuer) live(id string) []jose.JSONWebKey {
	if i.options.Now().Sub(i.fetched) > deadAfter {
		return nil
	}
	return slices.DeleteFunc(
		slices.Clone(i.keys),
		func(key jose.JSONWebKey) bool { return id != "" && key.KeyID != id },
	)
}

func (i *Issuer) refresh(ctx context.Context, done chan struct{}) {
	defer close(done)
	keys, err := fetchKeys(ctx, i.keysURL)
	if err != nil {
		i.options.Log.Error("the issuer's keys cannot be fetched", "error", err)
		return
	}
	i.mu.Lock()
	defer i.mu.Unlock()
	i.keys, i.fetched = keys, i.options.Now()
}
