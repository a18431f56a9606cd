// Package login logs in to a tenant with what a session holds. It asks nobody:
// where the user is needed, its error says for what.
package login

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/toolmill/toolmill/internal/backend/lockout"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/session/profile"
)

// minValidity is the time that a stored token must have left to be worth using.
const minValidity = 2 * time.Minute

// These errors, and [profile.ErrPassphrase], ask for a step that only the user can take.
var (
	ErrNeedsPassphrase = errors.New("the session is encrypted and needs its passphrase")
	ErrNeedsCode       = errors.New("the login needs a two-factor code")
	ErrWrongCode       = errors.New("the two-factor code was not accepted")
)

// NeedsUser reports whether a passphrase or a code could overcome err.
func NeedsUser(err error) bool {
	return errors.Is(err, ErrNeedsPassphrase) || errors.Is(err, profile.ErrPassphrase) ||
		errors.Is(err, ErrNeedsCode) || errors.Is(err, ErrWrongCode)
}

// Request is one try at logging in.
type Request struct {
	Profile   *profile.Profile
	Transport http.RoundTripper
	// Logins remembers the credentials that were rejected.
	Logins *lockout.Logins
	// Passphrase and Code are what the user gave, if anything.
	Passphrase, Code string
}

// Grant is a login that the tenant has accepted.
type Grant struct {
	Tenant, User string
	// Authorization is the value of that header.
	Authorization string
	// Expiry is zero if none is known.
	Expiry time.Time
	// Secrets are the values that no result may show.
	Secrets []string
}

// Accepted reports whether the tenant still takes the grant, and will for a while.
func (g *Grant) Accepted(ctx context.Context, r Request) (bool, error) {
	if !g.Expiry.IsZero() && time.Until(g.Expiry) < minValidity {
		return false, nil
	}
	_, err := r.destination().verify(ctx, g.Authorization)
	if _, revoked := unauthorized(err); revoked {
		return false, nil
	}
	return err == nil, err
}

// attempt is a request with its secrets decrypted.
type attempt struct {
	Request
	tenant          tenant
	password, token string
	// decryptErr is why the password, or a token that is all there is, could not be decrypted.
	decryptErr error
}

func (r Request) destination() tenant {
	return tenant{host: r.Profile.Host, transport: r.Transport, logins: r.Logins}
}

func (r Request) decrypt(value string) (string, error) {
	if profile.Encrypted(value) && r.Passphrase == "" {
		return "", ErrNeedsPassphrase
	}
	return profile.Decrypt(value, r.Passphrase)
}

// Do logs in with the stored token if the tenant still takes it, and else with
// the password. Its errors hold no secret.
func Do(ctx context.Context, request Request) (*Grant, error) {
	a := newAttempt(request)
	grant, err := a.run(ctx)
	if err != nil {
		// Basic authentication sends the password in base64, but the tenant may echo it decoded.
		if refused, isRefusal := errors.AsType[*refusal](err); isRefusal && a.password != "" {
			refused.hide(a.password)
		}
		return nil, err
	}
	_, sent, _ := strings.Cut(grant.Authorization, " ")
	for _, secret := range []string{a.password, a.token, a.Profile.TOTPSecret, sent} {
		if secret != "" {
			grant.Secrets = append(grant.Secrets, secret)
		}
	}
	return grant, nil
}

// newAttempt decrypts what it can. A variable may give one secret in clear while
// the file has the other encrypted, so a failure counts only if that secret is needed.
func newAttempt(request Request) *attempt {
	stored := request.Profile
	a := &attempt{Request: request, tenant: request.destination()}
	a.password, a.decryptErr = request.decrypt(stored.Password)
	// A passphrase that did not open the password does not open the token either.
	tokenIsLocked := a.decryptErr != nil && profile.Encrypted(stored.Token)
	if stored.LoginType == profile.Basic || tokenIsLocked {
		return a
	}
	var err error
	a.token, err = request.decrypt(stored.Token)
	if stored.Password == "" {
		a.decryptErr = err
	}
	return a
}

func (a *attempt) run(ctx context.Context) (*Grant, error) {
	stored := a.Profile
	typeTakesPassword := slices.Contains([]string{"", profile.Basic, profile.OAuth}, stored.LoginType)
	canUsePassword := typeTakesPassword && stored.Password != "" && stored.User != ""
	if a.token != "" && (!canUsePassword || a.tokenFits()) {
		grant, err := a.bearer(ctx, a.token)
		if _, revoked := unauthorized(err); !revoked {
			return grant, err
		}
	}
	switch {
	case a.decryptErr != nil:
		return nil, a.decryptErr
	case canUsePassword:
		return a.withPassword(ctx)
	case a.token != "":
		return nil, errors.New("the session's token has expired or was revoked, " +
			"and there is no password to log in with; get a new token with the c8y CLI")
	case a.password != "" && stored.User != "":
		const message = "the login type %.40q needs a token; get one with the c8y CLI, " +
			"or set settings.login.type to BASIC or OAUTH2_INTERNAL"
		return nil, fmt.Errorf(message, stored.LoginType)
	}
	return nil, errors.New("the session has no user and password to log in with; store them with the c8y CLI")
}

// withPassword asks the tenant for what the session does not say: how to log in,
// and the tenant's id.
func (a *attempt) withPassword(ctx context.Context) (*Grant, error) {
	stored := a.Profile
	switch {
	case stored.LoginType == profile.Basic:
		return a.basic(ctx)
	case stored.LoginType == profile.OAuth && stored.Tenant != "":
		return a.oauth(ctx, stored.Tenant)
	}
	offered, err := a.tenant.loginOptions(ctx)
	if err != nil {
		return nil, err
	}
	anyType := stored.LoginType == ""
	if anyType && !offered.oauth {
		return a.basic(ctx)
	}
	grant, err := a.oauth(ctx, cmp.Or(stored.Tenant, offered.tenant))
	if anyType && offered.basic && a.basicMayWork(err) {
		return a.basic(ctx)
	}
	return grant, err
}

// basicMayWork reports whether Basic is worth a try after a token was refused.
// Service and device users get no token. For anyone else a wrong password would
// only fail twice, and Basic cannot get round a second factor.
func (a *attempt) basicMayWork(tokenErr error) bool {
	if _, refused := errors.AsType[*refusal](tokenErr); !refused || Unreachable(tokenErr) {
		return false
	}
	message, _ := unauthorized(tokenErr)
	wrongPassword := strings.Contains(message, "bad credentials") || strings.Contains(message, "invalid credentials")
	isMachine := strings.HasPrefix(a.Profile.User, "service") || strings.HasPrefix(a.Profile.User, "device")
	return !wrongPassword || isMachine
}

// tokenFits reports whether the stored token is this user's, and has time left.
func (a *attempt) tokenFits() bool {
	claimed := claimsOf(a.token)
	same := func(a, b string) bool { return a == "" || b == "" || strings.EqualFold(a, b) }
	return same(claimed.user, a.Profile.User) && same(claimed.tenant, a.Profile.Tenant) &&
		(claimed.expiry.IsZero() || time.Until(claimed.expiry) > minValidity)
}

func (a *attempt) bearer(ctx context.Context, token string) (*Grant, error) {
	id, err := a.tenant.verify(ctx, "Bearer "+token)
	if err != nil {
		return nil, err
	}
	claimed := claimsOf(token)
	if time.Until(claimed.expiry) <= 0 {
		// The tenant has just taken it, so this machine's clock is no guide.
		claimed.expiry = time.Time{}
	}
	return &Grant{
		Tenant:        cmp.Or(id, claimed.tenant, a.Profile.Tenant),
		User:          cmp.Or(claimed.user, a.Profile.User),
		Authorization: "Bearer " + token,
		Expiry:        claimed.expiry,
	}, nil
}

func (a *attempt) basicCredentials() string {
	user := a.Profile.User
	if a.Profile.Tenant != "" && !a.Profile.NoTenantPrefix {
		user = a.Profile.Tenant + "/" + user
	}
	return base64.StdEncoding.EncodeToString([]byte(user + ":" + a.password))
}

func (a *attempt) basic(ctx context.Context) (*Grant, error) {
	authorization := "Basic " + a.basicCredentials()
	id, err := a.tenant.verify(ctx, authorization)
	if wantsCode(err) {
		return nil, errors.New("this user has two-factor authentication, which a Basic login cannot do; " +
			"set settings.login.type to OAUTH2_INTERNAL")
	}
	if err != nil {
		return nil, err
	}
	return &Grant{Tenant: cmp.Or(id, a.Profile.Tenant), User: a.Profile.User, Authorization: authorization}, nil
}

func wantsCode(err error) bool {
	message, _ := unauthorized(err)
	return strings.Contains(message, "totp") || strings.Contains(message, "tfa")
}

// secondFactor is a two-factor code.
type secondFactor struct {
	value string
	// source is what the code was made from. A new code from the same source is
	// no reason to try a rejected login again.
	source string
}

// codes lists the two-factor codes to try. Those made from a secret allow for
// a clock that is one step off.
func (a *attempt) codes() ([]secondFactor, error) {
	if a.Code != "" || a.Profile.TOTPSecret == "" {
		code := cmp.Or(strings.Join(strings.Fields(a.Code), ""), a.Profile.TOTPCode)
		return []secondFactor{{value: code, source: code}}, nil
	}
	var codes []secondFactor
	for _, offset := range []time.Duration{0, -totpStep, totpStep} {
		code, err := TOTP(a.Profile.TOTPSecret, time.Now().Add(offset))
		if err != nil {
			return nil, err
		}
		codes = append(codes, secondFactor{value: code, source: a.Profile.TOTPSecret + offset.String()})
	}
	return codes, nil
}

func (a *attempt) oauth(ctx context.Context, id string) (*Grant, error) {
	codes, err := a.codes()
	if err != nil {
		return nil, err
	}
	for _, code := range codes {
		token, err := a.tenant.token(ctx, id, a.Profile.User, a.password, code)
		message, _ := unauthorized(err)
		switch {
		case err == nil:
			return a.bearer(ctx, token)
		case !wantsCode(err):
			return nil, err
		case strings.Contains(message, "setup required"):
			return nil, errors.New("this user must first set up two-factor authentication, " +
				"in the tenant's web interface or with the c8y CLI")
		}
	}
	if a.Code != "" {
		return nil, ErrWrongCode
	}
	return nil, ErrNeedsCode
}
