package bearer_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/go-jose/go-jose/v4"

	"github.com/toolmill/toolmill/internal/transport/bearer"
)

// These tests show why go-oidc is not used. Each runs it beside this package,
// and fails once it has caught up, so that the choice is looked at again.

func (s *site) keysURL() string { return strings.TrimSuffix(s.url, "/tenant") + "/keys" }

func TestGoOIDCFindsNoIssuerThatHasOnlyOAuthMetadata(t *testing.T) {
	s := newSite(t) // This package has discovered it.
	_, err := oidc.NewProvider(t.Context(), s.url)
	if err == nil || !strings.Contains(err.Error(), "404") {
		t.Errorf("go-oidc now gives %v", err)
	}
}

func TestGoOIDCReadsMetadataOfAnySize(t *testing.T) {
	issuer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		padding := strings.Repeat(" ", 2<<20)
		fmt.Fprintf(w, `{"issuer":"http://%s","jwks_uri":"http://%[1]s","keys":[]%s}`, r.Host, padding)
	}))
	defer issuer.Close()
	if _, err := bearer.Discover(t.Context(), bearer.IssuerOptions{URL: issuer.URL, Audience: "shop"}); err == nil {
		t.Error("this package read past its limit")
	}
	if _, err := oidc.NewProvider(t.Context(), issuer.URL); err != nil {
		t.Errorf("go-oidc now gives %v", err)
	}
}

func TestGoOIDCKeepsTrustingAKeyThatTheIssuerHasWithdrawn(t *testing.T) {
	s := newSite(t)
	config := &oidc.Config{
		ClientID:             "shop",
		SupportedSigningAlgs: []string{oidc.ES256},
		Now:                  func() time.Time { return time.Unix(s.now.Load(), 0) },
	}
	library := oidc.NewVerifier(s.url, oidc.NewRemoteKeySet(t.Context(), s.keysURL()), config)
	token := sign(t, jose.ES256, s.key.Load(), s.claims())
	_, theirs := library.Verify(t.Context(), token)
	_, ours := s.Verify(t.Context(), token)
	if err := errors.Join(theirs, ours); err != nil {
		t.Fatal(err)
	}

	s.key.Store(newKey("second"))
	s.now.Add(60 * 60)
	if _, err := s.Verify(t.Context(), token); err == nil {
		t.Error("this package took the withdrawn key an hour later")
	}
	if _, err := library.Verify(t.Context(), token); err != nil {
		t.Errorf("go-oidc now gives %v", err)
	}
}

func TestGoOIDCCallsTheIssuerForTokensWithUnknownKeys(t *testing.T) {
	const tokens = 40
	s := newSite(t)
	fetchesOf := func(verify func(token string)) int64 {
		before := s.fetches.Load()
		for i := range tokens {
			verify(sign(t, jose.ES256, newKey(fmt.Sprint(i)), s.claims()))
		}
		return s.fetches.Load() - before
	}
	library := oidc.NewRemoteKeySet(t.Context(), s.keysURL())
	theirs := fetchesOf(func(token string) { _, _ = library.VerifySignature(t.Context(), token) })
	ours := fetchesOf(func(token string) { _, _ = s.Verify(t.Context(), token) })
	t.Logf("%d tokens led to %d fetches by go-oidc, and %d by this package", tokens, theirs, ours)
	if ours != 1 || theirs < tokens/4 {
		t.Error("want one fetch by this package, and about one for each token by go-oidc")
	}
}
