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

	"github.com/toolmill/toolmill/internal/engine/redact"
	"github.com/toolmill/toolmill/internal/plumbing/lockout"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/session/profile"
)

// A stored token with less time left is not worth using.
const minValidity = 2 * time.Minute

// The steps that only the user can take, beside [profile.ErrPassphrase].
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

// attempt is a request with its secrets opened.
type attempt struct {
	Request
	tenant          tenant
	password, token string
	// shut is why the password, or a token that is all there is, did not open.
	shut error
}

func (r Request) destination() tenant { return tenant{r.Profile.Host, r.Transport, r.Logins} }

func (r Request) open(value string) (string, error) {
	if profile.Encrypted(value) && r.Passphrase == "" {
		return "", ErrNeedsPassphrase
	}
	return profile.Decrypt(value, r.Passphrase)
}

// Do logs in with the stored token if the tenant still takes it, and else with
// the password. Its errors hold no secret.
func Do(ctx context.Context, r Request) (*Grant, error) {
	p := r.Profile
	a := &attempt{Request: r, tenant: r.destination()}
	var err error
	// A variable may give one secret in clear while the file has the other
	// encrypted, so one that stays shut fails the login only if it is needed.
	a.password, a.shut = r.open(p.Password)
	if p.LoginType != profile.Basic && (a.shut == nil || !profile.Encrypted(p.Token)) {
		a.token, err = r.open(p.Token)
		if p.Password == "" {
			a.shut = err
		}
	}
	secrets := slices.DeleteFunc([]string{a.password, a.token, p.TOTPSecret}, func(s string) bool { return s == "" })
	grant, err := a.run(ctx)
	if err != nil {
		// Basic authentication does not send the password as it is, but the tenant has it so.
		if refused, ok := errors.AsType[*refusal](
			err,
		); ok && a.password != "" &&
			strings.Contains(refused.message, a.password) {
			refused.message = redact.Text(refused.message, a.password)
		}
		return nil, err
	}
	_, proof, _ := strings.Cut(grant.Authorization, " ")
	grant.Secrets = append(secrets, proof)
	return grant, nil
}

func (a *attempt) run(ctx context.Context) (*Grant, error) {
	p := a.Profile
	byPassword := p.Password != "" && p.User != "" &&
		slices.Contains([]string{"", profile.Basic, profile.OAuth}, p.LoginType)
	if a.token != "" && (!byPassword || a.tokenFits()) {
		grant, err := a.bearer(ctx, a.token)
		if _, revoked := unauthorized(err); !revoked {
			return grant, err
		}
	}
	switch {
	case a.shut != nil:
		return nil, a.shut
	case !byPassword && a.token != "":
		return nil, errors.New(
			"the session's token has expired or was revoked, and there is no password to log in with; get a new token with the c8y CLI",
		)
	case !byPassword && a.password != "" && p.User != "":
		return nil, fmt.Errorf(
			"the login type %.40q needs a token; get one with the c8y CLI, or set settings.login.type to BASIC or OAUTH2_INTERNAL",
			p.LoginType,
		)
	case !byPassword:
		return nil, errors.New("the session has no user and password to log in with; store them with the c8y CLI")
	case p.LoginType == profile.Basic:
		return a.basic(ctx)
	case p.LoginType == profile.OAuth && p.Tenant != "":
		return a.oauth(ctx, p.Tenant)
	}
	offer, err := a.tenant.offer(ctx)
	if err != nil {
		return nil, err
	}
	if p.LoginType == "" && !offer.oauth {
		return a.basic(ctx)
	}
	grant, err := a.oauth(ctx, cmp.Or(p.Tenant, offer.tenant))
	if p.LoginType == "" && offer.basic && a.basicMayWork(err) {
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
	c := claimsOf(a.token)
	same := func(a, b string) bool { return a == "" || b == "" || strings.EqualFold(a, b) }
	return same(c.user, a.Profile.User) && same(c.tenant, a.Profile.Tenant) &&
		(c.expiry.IsZero() || time.Until(c.expiry) > minValidity)
}

func (a *attempt) bearer(ctx context.Context, token string) (*Grant, error) {
	id, err := a.tenant.verify(ctx, "Bearer "+token)
	if err != nil {
		return nil, err
	}
	c := claimsOf(token)
	if time.Until(c.expiry) <= 0 {
		// The tenant has just taken it, so this machine's clock is no guide.
		c.expiry = time.Time{}
	}
	return &Grant{
		Tenant:        cmp.Or(id, c.tenant, a.Profile.Tenant),
		User:          cmp.Or(c.user, a.Profile.User),
		Authorization: "Bearer " + token,
		Expiry:        c.expiry,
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
		return nil, errors.New(
			"this user has two-factor authentication, which a Basic login cannot do; set settings.login.type to OAUTH2_INTERNAL",
		)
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
		switch message, _ := unauthorized(err); {
		case err == nil:
			return a.bearer(ctx, token)
		case !wantsCode(err):
			return nil, err
		case strings.Contains(message, "setup required"):
			return nil, errors.New(
				"this user must first set up two-factor authentication, in the tenant's web interface or with the c8y CLI",
			)
		}
	}
	if a.Code != "" {
		return nil, ErrWrongCode
	}
	return nil, ErrNeedsCode
}
