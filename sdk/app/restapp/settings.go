package restapp

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"

	"github.com/toolmill/toolmill/internal/engine/mask"
	"github.com/toolmill/toolmill/sdk/app"
	"github.com/toolmill/toolmill/sdk/app/setting"
	"github.com/toolmill/toolmill/sdk/auth"
	"github.com/toolmill/toolmill/sdk/rest"
)

type settings struct {
	baseURL, clientID, clientSecret, tokenURL, token setting.Value[string]

	headers setting.Value[[]string]
	trust   func() rest.TLS
	timeout setting.Value[time.Duration]
}

func declare(a *app.App) *settings {
	const group, own = setting.GroupUpstream, setting.OwnCredentials
	set := a.Settings
	return &settings{
		baseURL: set.String(setting.Spec{
			Name: "base-url", Placeholder: "URL", Group: group, Trust: own, Check: checkBaseURL,
			Usage: "Where the API is served, such as https://localhost:44391.",
		}),
		clientID: set.String(
			setting.Spec{Name: "client-id", Placeholder: "ID", Group: group, Usage: "The OAuth2 client id."},
		),
		clientSecret: set.String(setting.Spec{
			Name:        "client-secret",
			Placeholder: "SECRET",
			Group:       group,
			Credential:  true,
			Usage:       "The OAuth2 client secret.",
		}),
		tokenURL: set.String(setting.Spec{
			Name: "token-url", Placeholder: "URL", Group: group, Trust: own, Check: checkTokenURL,
			Usage: "The OAuth2 token endpoint, if it is not the API's usual one.",
		}),
		token: set.String(setting.Spec{
			Name: "token", Placeholder: "TOKEN", Group: group, Credential: true, Check: checkHeaderValue,
			Usage: "A bearer token to send, instead of logging in as a client.",
		}),
		headers: set.Repeated(setting.Spec{
			Name:        "header",
			Placeholder: "'NAME: VALUE'",
			Group:       group,
			Credential:  true,
			Trust:       own,
			Check:       checkHeader,
			Usage:       "A header for each request to the API.",
		}),
		trust: Trust(a),
		timeout: set.Duration(setting.Spec{
			Name:  "timeout",
			Group: group,
			Usage: fmt.Sprintf(
				"How long one request may take, with its retries. Default: %.0fs.",
				rest.DefaultTimeout.Seconds(),
			),
		}),
	}
}

func (s *settings) apply(a *app.App, u *Upstream) error {
	u.Config.BaseURL = cmp.Or(s.baseURL.Get(), u.Config.BaseURL)
	u.Config.Timeout = cmp.Or(s.timeout.Get(), u.Config.Timeout)
	u.TLS = cmp.Or(s.trust(), u.TLS)
	u.OAuth.TokenURL = cmp.Or(s.tokenURL.Get(), u.OAuth.TokenURL)
	u.Config.Header = withHeaders(a, u.Config.Header, s.headers.Get())

	// Of two ways to log in, the one from the stronger source is meant.
	switch token, secret := s.token.Origin(), s.clientSecret.Origin(); {
	case token.Rank < secret.Rank:
		u.token = auth.Bearer(strings.TrimSpace(s.token.Get()))
		u.Config.Credentials = u.token
	case s.token.Given() && token.Rank == secret.Rank:
		return fmt.Errorf("%s and %s are two ways to log in; keep one", token.Where, secret.Where)
	default:
		u.OAuth.ID, u.OAuth.Secret = cmp.Or(s.clientID.Get(), u.OAuth.ID), cmp.Or(s.clientSecret.Get(), u.OAuth.Secret)
	}
	return nil
}

// lacking names the settings without which no call could succeed.
func (s *settings) lacking(set *setting.Set, u *Upstream) []string {
	var names []string
	want := func(value string, of setting.Value[string]) {
		if value == "" {
			names = append(names, set.Mention(of.Entry))
		}
	}
	want(u.Config.BaseURL, s.baseURL)
	anonymous := u.NeedsCredentials && u.Config.Header.Get("Authorization") == ""
	if u.Config.Credentials == nil && (anonymous || u.OAuth.ID != "" || u.OAuth.Secret != "") {
		want(u.OAuth.ID, s.clientID)
		want(u.OAuth.Secret, s.clientSecret)
		want(u.OAuth.TokenURL, s.tokenURL)
	}
	return names
}

// withHeaders lays the user's headers over the server's own.
func withHeaders(a *app.App, own http.Header, lines []string) http.Header {
	header := http.Header{}
	var secrets []string
	for _, line := range lines {
		name, value, _ := strings.Cut(line, ":")
		value = strings.TrimSpace(value)
		header.Add(name, value)
		// Masking every value would blot words such as a tenant's name out of results.
		if mask.IsCredential(name, value) {
			secrets = append(secrets, auth.Header(name, value).Secrets()...)
		}
	}
	a.Conceal(func() []string { return secrets })
	for name, values := range own {
		if header[name] == nil {
			header[name] = values
		}
	}
	return header
}

func checkBaseURL(text string) error {
	if _, err := rest.ParseBaseURL(text); err != nil {
		return fmt.Errorf("is refused: %w", err)
	}
	return nil
}

func checkTokenURL(text string) error {
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || u.User != nil {
		return errors.New("must look like https://host/path, with no user name or password")
	}
	return nil
}

func checkHeader(line string) error {
	name, value, found := strings.Cut(line, ":")
	illegal := func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`"(),/;<=>?@[\]{}`, r) }
	if !found || name == "" || strings.ContainsFunc(name, illegal) {
		return errors.New(`must look like "Name: value"`)
	}
	return checkHeaderValue(value)
}

func checkHeaderValue(value string) error {
	if strings.ContainsFunc(value, func(r rune) bool { return r != '\t' && unicode.IsControl(r) }) {
		return errors.New("must not hold a line break or another control character")
	}
	return nil
}
