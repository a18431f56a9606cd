// Package restapp connects a server to an HTTP API: it offers the upstream
// settings, and gives each call a client that holds the credentials.
package restapp

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/toolmill/toolmill/internal/wiring"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/app"
	"github.com/toolmill/toolmill/sdk/app/setting"
	"github.com/toolmill/toolmill/sdk/auth"
	"github.com/toolmill/toolmill/sdk/rest"
)

// Upstream describes the API. A server fills in what it knows, the settings
// fill in the rest, and the client is made from the result.
type Upstream struct {
	// Service describes the API by its spec.
	Service func() rest.Service
	baseURL setting.Value[string]
	// Config configures the client. Its Credentials and Transport are made
	// from the other fields unless they are set.
	Config rest.Config
	// OAuth is used if it has an ID and a Secret. Its TokenURL may be a path
	// that starts with "/", which is then appended to the base URL.
	OAuth auth.OAuthClient
	TLS   rest.TLS
	// NeedsCredentials says that the API does nothing for an anonymous caller.
	NeedsCredentials bool

	// identities are sent as API keys are, and are no secrets.
	identities []string
	// complete, if set, makes the credentials, given the client that may log in.
	complete func(auth.OAuthClient) rest.Credentials
	// token is the credentials that --token put in Config, if it did.
	token rest.Credentials
}

// hasOwnCredentials reports whether a feature has set the credentials.
func (u *Upstream) hasOwnCredentials() bool {
	return u.Config.Credentials != nil && u.Config.Credentials != u.token
}

// Feature offers the upstream settings, and connects with them.
func Feature(upstream Upstream) app.Feature {
	return func(a *app.App) { Add(a, upstream) }
}

// Add is [Feature] for a feature that has more to say. The result holds the
// settings in any [app.App.OnConfigure] hook that is added afterwards, which
// may change it.
func Add(a *app.App, upstream Upstream) *Upstream {
	if upstream.Service != nil {
		return AddService(a, upstream.Service)
	}
	u := &upstream
	s := declare(a)
	u.baseURL = s.baseURL
	parts := wiring.Of(a)
	parts.BeforeConfigure = append(parts.BeforeConfigure, func(context.Context) error {
		parts.Upstream = wiring.UpstreamSettings{BaseURL: s.baseURL.Get(), Token: strings.TrimSpace(s.token.Get()), Headers: s.headers.Get(), CAFile: s.trust().CAFile, Insecure: s.trust().Insecure}
		return nil
	})
	a.OnConfigure(func(context.Context) error { return s.apply(a, u) })
	withholdPresets(a, u)
	a.OnConnect(func(context.Context) error {
		if lacking := s.lacking(a.Settings, u); len(lacking) > 0 {
			return fmt.Errorf("%w: give %s", app.ErrNotConfigured, strings.Join(lacking, " and "))
		}
		client, err := u.client(a)
		if err != nil {
			return err
		}
		a.Conceal(without(client.Secrets, u.identities))
		return sdk.Provide(a.Backends, "", func(context.Context) (*rest.Client, error) { return client, nil })
	})
	return u
}

func (u *Upstream) client(a *app.App) (*rest.Client, error) {
	config, oauth := u.Config, u.OAuth
	config.UserAgent = cmp.Or(config.UserAgent, strings.ReplaceAll(a.Name, " ", "-")+"/"+a.Version)
	if config.Transport == nil {
		transport, err := rest.NewTransport(u.TLS)
		if err != nil {
			return nil, err
		}
		config.Transport = transport
		a.OnExit(func() error {
			transport.CloseIdleConnections()
			return nil
		})
	}
	if strings.HasPrefix(oauth.TokenURL, "/") {
		oauth.TokenURL = strings.TrimRight(config.BaseURL, "/") + oauth.TokenURL
	}
	if oauth.Transport == nil {
		oauth.Transport = config.Transport
	}
	switch {
	case u.hasOwnCredentials():
	case u.complete != nil:
		config.Credentials = u.complete(oauth)
	case config.Credentials == nil && oauth.ID != "":
		config.Credentials = auth.ClientCredentials(oauth)
	}
	if u.TLS.Insecure {
		a.Logf("TLS certificates are not verified")
	}
	return rest.NewClient(config)
}

// Trust offers --ca-file and --insecure alone, for a server that makes its own
// clients. The function that it returns gives their values.
func Trust(a *app.App) func() rest.TLS {
	caFile := a.Settings.String(setting.Spec{
		Name: "ca-file", Placeholder: "FILE", Group: setting.GroupUpstream, Trust: setting.OwnCredentials,
		Usage: "Also trust the certificates in this PEM file.",
	})
	insecure := a.Settings.Bool(setting.Spec{
		Name: "insecure", Group: setting.GroupUpstream, Trust: setting.OwnCredentials,
		Usage: "Accept any TLS certificate. Prefer --ca-file.",
	})
	trust := func() rest.TLS {
		if !caFile.Given() {
			return rest.TLS{Insecure: insecure.Get()}
		}
		return rest.TLS{CAFile: a.Path(caFile.Get()), Insecure: insecure.Get()}
	}
	a.OnConfigure(func(context.Context) error {
		// A bad file stops every command, not only those that connect.
		_, err := rest.NewTransport(trust())
		return err
	})
	return trust
}

// BaseURLSetting returns --base-url.
func (u *Upstream) BaseURLSetting() setting.Value[string] { return u.baseURL }
