package auth

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/toolmill/toolmill/internal/plumbing/lockout"
	"github.com/toolmill/toolmill/sdk"
)

const (
	loginTimeout = 30 * time.Second
	renewalWait  = time.Second
	maxMargin    = time.Minute
)

// Login gets a bearer token. A zero expiry means that none is known. If its
// error is an [sdk.Problem] with the status 401, the credentials count as
// rejected, and the session does not call it again for 15 minutes.
type Login func(context.Context) (token string, expiry time.Time, err error)

// Session is a bearer token that is fetched when first needed, once for any
// number of waiting calls, and again before it expires or after a 401.
type TokenSource struct {
	Login Login
	fixed []string
	// logins remembers a login that was rejected.
	logins lockout.Logins

	mu              sync.Mutex
	token           string
	renewAt, expiry time.Time
	flight          *flight
	secrets         []string
}

// flight is a login under way. Its other fields are set before done closes.
type flight struct {
	began time.Time
	done  chan struct{}
	token string
	err   error
}

// NewSession returns a session that has not logged in yet. Secrets are what
// the login uses, to be masked along with its tokens.
func NewSession(login Login, secrets ...string) *Session {
	return &Session{Login: login, fixed: secrets, secrets: secrets}
}

// Token returns a token that is good now. A caller that gives up does not
// end the login for the others.
func (s *TokenSource) Token(ctx context.Context) (string, error) {
	s.mu.Lock()
	now := time.Now()
	token := s.token
	valid := token != "" && (s.expiry.IsZero() || now.Before(s.expiry))
	if valid && (s.expiry.IsZero() || now.Before(s.renewAt)) {
		s.mu.Unlock()
		return token, nil
	}
	if s.flight == nil {
		s.flight = &flight{began: now, done: make(chan struct{})}
		go s.fetch(context.WithoutCancel(ctx), s.flight)
	}
	f := s.flight
	// A slow renewal holds up no call while the old token still serves.
	var patience <-chan time.Time
	if valid {
		patience = time.After(min(renewalWait-now.Sub(f.began), s.expiry.Sub(now)/2))
	}
	s.mu.Unlock()
	select {
	case <-f.done:
	case <-patience:
		return token, nil
	case <-ctx.Done():
		return "", ctx.Err()
	}
	if f.err != nil && valid {
		return token, nil
	}
	return f.token, f.err
}

func (s *TokenSource) fetch(ctx context.Context, f *flight) {
	defer close(f.done)
	ctx, cancel := context.WithTimeout(ctx, loginTimeout)
	defer cancel()
	var expiry time.Time
	f.err = s.logins.Try(ctx, "", func() (rejected bool, err error) {
		f.token, expiry, err = s.Login(ctx)
		problem, ok := errors.AsType[*sdk.Problem](err)
		// A login that was itself held back has not been rejected anew.
		_, held := errors.AsType[*lockout.HeldError](err)
		return ok && !held && problem.Status == http.StatusUnauthorized, err
	})
	if held, ok := f.err.(*lockout.HeldError); ok { //nolint:errorlint // An error that wraps one has its own words.
		f.err = held.Problem()
	}
	if f.err != nil && ctx.Err() != nil {
		f.err = &sdk.Problem{
			Type:   "timeout",
			Title:  "Timed Out",
			Status: http.StatusGatewayTimeout,
			Detail: "the login was not answered within the limit of " + loginTimeout.String(),
			Hint:   "The upstream may be down. Try again later.",
		}
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	s.flight = nil
	if f.err != nil {
		return
	}
	// Calls that are under way may still echo the token before this one.
	earlier := s.secrets[max(len(s.fixed), len(s.secrets)-1):]
	s.secrets = slices.Concat(s.fixed, earlier, []string{f.token})
	s.token, s.expiry = f.token, expiry
	s.renewAt = expiry.Add(-min(time.Until(expiry)/4, maxMargin))
}

// Authorize implements [rest.Credentials].
func (s *TokenSource) Authorize(ctx context.Context, r *http.Request) error {
	token, err := s.Token(ctx)
	if err == nil {
		r.Header["Authorization"] = []string{"Bearer " + token}
	}
	return err
}

// Renew implements [rest.Credentials]. It drops the token only if it is the
// one that was rejected, so many 401s at once cause one login.
func (s *TokenSource) Renew(rejected *http.Request) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if strings.TrimPrefix(rejected.Header.Get("Authorization"), "Bearer ") == s.token {
		s.token = ""
	}
	return true
}

// LogsIn tells a [rest.Client] that a 401 is no failed login here, but the end
// of a token, so that it need not hold requests back after one.
func (*TokenSource) LogsIn() bool { return true }

// Secrets implements [rest.Credentials].
func (s *TokenSource) Secrets() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.secrets
}

// Session is the old name of TokenSource.
type Session = TokenSource
