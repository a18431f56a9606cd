package auth

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/toolmill/toolmill/internal/backend/lockout"
	"github.com/toolmill/toolmill/internal/engine/mask"
	"github.com/toolmill/toolmill/sdk"
)

// OAuthClient is an OAuth2 client that logs in as itself.
type OAuthClient struct {
	TokenURL, ID, Secret string
	Scopes               []string
	// Params are further fields of the login, such as an audience.
	Params url.Values
	// InForm sends the id and secret in the form. Otherwise Basic
	// authentication is tried first, and whichever works is remembered.
	InForm bool
	// Transport should be the one that the API's client uses.
	Transport http.RoundTripper
}

// ClientCredentials returns the tokens of the client credentials grant. A redirect
// from the token endpoint is not followed, as it would take the secret along.
func ClientCredentials(client OAuthClient) *TokenSource { return client.TokenSources()(client.Scopes) }

// TokenSources returns a function that is [ClientCredentials] for any scopes. Its
// sources remember a rejected login together, so that a wrong secret is not tried
// once for each set of scopes.
func (c OAuthClient) TokenSources() func(scopes []string) *TokenSource {
	logins := new(lockout.Logins)
	return func(scopes []string) *TokenSource {
		scoped := c
		scoped.Scopes = scopes
		return scoped.tokenSource(logins)
	}
}

func (c OAuthClient) tokenSource(logins *lockout.Logins) *TokenSource {
	config := &clientcredentials.Config{
		ClientID:       c.ID,
		ClientSecret:   c.Secret,
		TokenURL:       c.TokenURL,
		Scopes:         c.Scopes,
		EndpointParams: c.Params,
	}
	if c.InForm {
		config.AuthStyle = oauth2.AuthStyleInParams
	}
	client := &http.Client{
		Transport:     c.Transport,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	login := func(ctx context.Context) (string, time.Time, error) {
		var token *oauth2.Token
		err := logins.Try(ctx, c.Secret, func() (rejected bool, err error) {
			token, err = config.Token(context.WithValue(ctx, oauth2.HTTPClient, client))
			if err != nil {
				return rejectsClient(err), c.failure(err)
			}
			return false, nil
		})
		if err != nil {
			return "", time.Time{}, err
		}
		return token.AccessToken, token.Expiry, nil
	}
	return &TokenSource{Login: login, LoginSecrets: []string{c.Secret, c.encodedSecret()}}
}

// rejectsClient reports whether a login failed for its id or secret, and not
// for what it asked for.
func rejectsClient(err error) bool {
	refusal, ok := errors.AsType[*oauth2.RetrieveError](err)
	if !ok {
		return false
	}
	switch refusal.ErrorCode {
	case "invalid_scope":
		return false
	case "invalid_client", "unauthorized_client", "invalid_grant":
		return true
	default:
		return refusal.Response.StatusCode == http.StatusUnauthorized
	}
}

// encodedSecret is the secret as RFC 6749 puts it in an Authorization header.
func (c OAuthClient) encodedSecret() string {
	return base64.StdEncoding.EncodeToString([]byte(url.QueryEscape(c.ID) + ":" + url.QueryEscape(c.Secret)))
}

// failure words a refused login. It leaves out the body, which may echo the
// secret, and passes on a network error for the API's client to explain.
func (c OAuthClient) failure(err error) error {
	if _, ok := errors.AsType[*url.Error](err); ok {
		return err
	}
	problem := &sdk.Problem{
		Type:   "login_failed",
		Title:  "Login Failed",
		Status: http.StatusBadGateway,
		Detail: fmt.Sprintf("%s did not answer with an OAuth2 token", c.TokenURL),
		Hint:   "The upstream may be down, or its URL wrong. Try again later.",
	}
	refusal, ok := errors.AsType[*oauth2.RetrieveError](err)
	if !ok {
		return problem
	}

	status := refusal.Response.StatusCode
	detail := fmt.Sprintf("%s answered %d %s %s", c.TokenURL, status, refusal.ErrorCode, refusal.ErrorDescription)
	problem.Detail = mask.Known(strings.TrimSpace(detail), c.Secret, c.encodedSecret())
	switch status {
	case http.StatusBadRequest, http.StatusUnauthorized, http.StatusForbidden:
		problem.Status = http.StatusUnauthorized
		toCheck := "its client id and secret"
		if refusal.ErrorCode == "invalid_scope" {
			toCheck = fmt.Sprintf("that its client may have the scopes %q", c.Scopes)
		}
		problem.Hint = "The person who runs this server must check " + toCheck + "."
	}
	return problem
}
