package login

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/engine/redact"
	"github.com/toolmill/toolmill/internal/plumbing/lockout"
)

const (
	requestTimeout = 20 * time.Second
	maxAnswer      = 1 << 20
)

// tenant makes the requests of a login. It follows no redirect, which would
// take the password along.
type tenant struct {
	host      string
	transport http.RoundTripper
	logins    *lockout.Logins
}

// refusal is an answer that is no success.
type refusal struct {
	status  int
	message string
}

func (r *refusal) Error() string {
	return fmt.Sprintf("the tenant answered %d: %.300s", r.status, cmp.Or(r.message, http.StatusText(r.status)))
}

var errUnreachable = errors.New("cannot be reached")

// Unreachable reports whether a login failed with no verdict on its credentials.
func Unreachable(err error) bool {
	r, refused := errors.AsType[*refusal](err)
	return errors.Is(err, errUnreachable) || refused && (r.status >= 500 || r.status == http.StatusTooManyRequests)
}

// unauthorized returns the message of a 401 in lower case. The platform tells
// its causes apart by nothing else.
func unauthorized(err error) (message string, ok bool) {
	if r, ok := errors.AsType[*refusal](err); ok && r.status == http.StatusUnauthorized {
		return strings.ToLower(r.message), true
	}
	return "", false
}

func (t tenant) send(ctx context.Context, path, authorization string, form url.Values) (gjson.Result, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	method := http.MethodGet
	body := io.Reader(nil)
	if form != nil {
		method = http.MethodPost
		body = strings.NewReader(form.Encode())
	}
	request, err := http.NewRequestWithContext(ctx, method, t.host+path, body)
	if err != nil {
		return gjson.Result{}, err
	}
	request.Header.Set("Accept", "application/json")
	if form != nil {
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	if authorization != "" {
		request.Header.Set("Authorization", authorization)
	}
	response, err := t.transport.RoundTrip(request)
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return gjson.Result{}, fmt.Errorf(
			"the certificate of %s is not trusted; start the server with --ca-file: %w",
			t.host,
			err,
		)
	}
	if err != nil {
		return gjson.Result{}, fmt.Errorf("%s %w: %w", t.host, errUnreachable, err)
	}
	defer func() { _ = response.Body.Close() }()
	data, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	switch {
	case err != nil:
		return gjson.Result{}, fmt.Errorf("reading the answer of %s: %w", t.host, err)
	case response.StatusCode/100 == 3:
		target, _, _ := strings.Cut(response.Header.Get("Location"), "?")
		return gjson.Result{}, &refusal{
			response.StatusCode,
			fmt.Sprintf("a redirect to %.200s; correct the session's host", target),
		}
	case response.StatusCode/100 != 2:
		message := gjson.GetBytes(data, "message").Str
		// A tenant, or a proxy before it, may echo what it was sent.
		_, proof, _ := strings.Cut(authorization, " ")
		message = redact.Text(redact.Text(message, proof), form.Get("password"))
		return gjson.Result{}, &refusal{response.StatusCode, message}
	}
	return gjson.ParseBytes(data), nil
}

// present is send for a request that carries a credential. One that the tenant
// has rejected is not sent again, since failed logins lock an account.
func (t tenant) present(
	ctx context.Context,
	credential, path, authorization string,
	form url.Values,
) (answer gjson.Result, err error) {
	err = t.logins.Try(ctx, t.host+path+"\x00"+credential, func() (rejected bool, err error) {
		answer, err = t.send(ctx, path, authorization, form)
		_, rejected = unauthorized(err)
		// An OAuth endpoint may refuse a password with another status.
		_, refused := errors.AsType[*refusal](err)
		return rejected || form != nil && refused && !Unreachable(err), err
	})
	return answer, err
}

// verify tries an Authorization value, and returns the tenant's id if it may
// be read.
func (t tenant) verify(ctx context.Context, authorization string) (string, error) {
	answer, err := t.present(ctx, authorization, "/tenant/currentTenant", authorization, nil)
	// Only a user who is logged in can lack a role.
	if r, ok := errors.AsType[*refusal](err); ok && r.status == http.StatusForbidden && r.message != "" {
		return "", nil
	}
	id := answer.Get("name").Str
	if err == nil && id == "" {
		return "", fmt.Errorf("%s does not answer as a Cumulocity tenant; check the session's host", t.host)
	}
	return id, err
}

// offer is the ways to log in that a tenant announces.
type offer struct {
	oauth, basic bool
	tenant       string
}

func (t tenant) offer(ctx context.Context) (offer, error) {
	answer, err := t.send(ctx, "/tenant/loginOptions", "", nil)
	if _, refused := errors.AsType[*refusal](err); refused && !Unreachable(err) {
		return offer{basic: true}, nil
	}
	var o offer
	for _, option := range answer.Get("loginOptions").Array() {
		switch strings.ToUpper(option.Get("type").Str) {
		case "BASIC":
			o.basic = true
		case "OAUTH2_INTERNAL":
			o.oauth = true
			// Only the id is taken: the password goes to the session's own host.
			if u, err := url.Parse(option.Get("initRequest").Str); err == nil {
				o.tenant = u.Query().Get("tenant_id")
			}
		}
	}
	return o, err
}

func (t tenant) token(ctx context.Context, id, user, password string, code secondFactor) (string, error) {
	path := "/tenant/oauth/token"
	form := url.Values{"grant_type": {"PASSWORD"}, "username": {user}, "password": {password}}
	if id != "" {
		path += "?" + url.Values{"tenant_id": {id}}.Encode()
	}
	if code.value != "" {
		form.Set("tfa_code", code.value)
	}
	credential := strings.Join([]string{user, password, code.source}, "\x00")
	answer, err := t.present(ctx, credential, path, "", form)
	token := answer.Get("access_token").Str
	if err == nil && token == "" {
		return "", fmt.Errorf("%s did not answer the login with a token; check the session's host", t.host)
	}
	return token, err
}

// claims is what a token says of itself. Nothing is verified: the tenant does that.
type claims struct {
	user, tenant string
	expiry       time.Time
}

func claimsOf(token string) claims {
	_, rest, _ := strings.Cut(token, ".")
	payload, _, _ := strings.Cut(rest, ".")
	data, _ := base64.RawURLEncoding.DecodeString(strings.TrimRight(payload, "=")) // An opaque token has no claims.
	c := claims{user: gjson.GetBytes(data, "sub").Str, tenant: gjson.GetBytes(data, "ten").Str}
	if seconds := gjson.GetBytes(data, "exp").Int(); seconds > 0 {
		c.expiry = time.Unix(seconds, 0)
	}
	return c
}
