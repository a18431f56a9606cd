package restapp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/toolmill/toolmill/internal/text/suggest"
	"github.com/toolmill/toolmill/sdk/app"
	"github.com/toolmill/toolmill/sdk/app/setting"
	"github.com/toolmill/toolmill/sdk/auth"
	"github.com/toolmill/toolmill/sdk/rest"
)

// described is the settings that a spec's servers and security schemes bring.
type described struct {
	keys, servers, scopes, tokenParams setting.Value[[]string]
	basic                              setting.Value[string]

	service rest.Service
	given   auth.Given
}

// AddService is [Add] for an API that is known only from its spec. It also
// offers a setting for each kind of security scheme, and --server-url. Service
// is called after the [app.App.OnConfigure] hooks of earlier features.
// Credentials that a feature sets in the result's Config go with every request,
// in place of those that the settings give.
func AddService(a *app.App, service func() rest.Service) *Upstream {
	var u *Upstream
	d := new(described)
	a.OnConnect(func(context.Context) error { return d.prepare(a, u) })
	u = Add(a, Upstream{})
	d.declare(a.Settings)
	u.complete = d.complete
	a.OnConfigure(func(context.Context) error {
		d.service = service()
		u.Config.Server = cmp.Or(u.Config.Server, d.service.Server)
		return errors.Join(d.readKeys(a, u), d.readServers(u))
	})
	return u
}

func (d *described) declare(set *setting.Set) {
	const group = setting.GroupUpstream
	d.keys = set.Repeated(setting.Spec{
		Name:        "api-key",
		Placeholder: "[SCHEME=]KEY",
		Group:       group,
		Credential:  true,
		Check:       checkHeaderValue,
		Usage:       "An API key, sent in the header, query or cookie that the spec names. Name the scheme if the spec needs several.",
	})
	d.basic = set.String(setting.Spec{
		Name:        "basic-auth",
		Placeholder: "USER:PASSWORD",
		Group:       group,
		Credential:  true,
		Check:       needs(":", "USER:PASSWORD"),
		Usage:       "A user and password for HTTP basic authentication.",
	})
	d.scopes = set.List(setting.Spec{
		Name: "scopes", Placeholder: "A,B", Group: group, Needs: []string{"client-id"}, Trust: setting.OwnCredentials,
		Usage: "The OAuth2 scopes to ask for. Default: those that the spec gives each operation.",
	})
	d.tokenParams = set.Repeated(setting.Spec{
		Name:        "token-param",
		Placeholder: "NAME=VALUE",
		Group:       group,
		Needs:       []string{"client-id"},
		Trust:       setting.OwnCredentials,
		Check:       needs("=", "NAME=VALUE"),
		Usage:       "A further field of the OAuth2 login, such as audience or resource.",
	})
	d.servers = set.Repeated(setting.Spec{
		Name: "server-url", Placeholder: "SERVER[=URL]", Group: group, Trust: setting.OwnCredentials,
		Usage: "Where another server that the spec names is. It gets the credentials too.",
	})
}

func needs(separator, form string) func(string) error {
	return func(value string) error {
		if !strings.Contains(value, separator) {
			return errors.New("must look like " + form)
		}
		return nil
	}
}

func (d *described) readKeys(a *app.App, u *Upstream) error {
	schemes := slices.DeleteFunc(
		slices.Clone(d.service.Schemes),
		func(s rest.Scheme) bool { return s.Kind != rest.APIKey },
	)
	var names []string
	for _, scheme := range schemes {
		names = append(names, scheme.Name)
	}
	where := d.keys.Origin().Where
	d.given = auth.Given{Keys: map[string]string{}, Token: u.token}
	for _, entry := range d.keys.Get() {
		name, key, _ := strings.Cut(entry, "=")
		at := slices.IndexFunc(schemes, func(s rest.Scheme) bool { return strings.EqualFold(s.Name, name) })
		if at < 0 {
			at = slices.IndexFunc(schemes, func(s rest.Scheme) bool { return s.Param == name })
		}
		// A key may hold "=" too, but hardly after a near miss of a scheme's name.
		misspelt := len(schemes) > 1 && strings.Trim(key, "=") != "" && suggest.Nearest(name, names) != ""
		switch {
		case len(schemes) == 0:
			return fmt.Errorf("%s has no use: the spec describes no API key; send it with --header 'NAME: KEY'", where)
		case at >= 0 && key == "":
			return fmt.Errorf("%s has no key after %s=", where, names[at])
		case at >= 0 && d.given.Keys[names[at]] == "":
			d.given.Keys[names[at]] = key
		case at >= 0 || misspelt || d.given.Key != "" || !slices.ContainsFunc(schemes, func(s rest.Scheme) bool { return !s.Paired }):
			return fmt.Errorf(
				"%s must say which scheme each key is for, as SCHEME=KEY; the spec has %s",
				where,
				strings.Join(names, ", "),
			)
		default:
			d.given.Key = entry
		}
	}
	// Where nothing takes a token, the one secret that the user gave is the key.
	takesToken := func(s rest.Scheme) bool {
		return s.Kind == rest.BearerToken || s.Paired ||
			s.In == rest.InHeader && strings.EqualFold(s.Param, "Authorization")
	}
	if d.given.Token != nil && !d.keys.Given() && len(schemes) > 0 &&
		!slices.ContainsFunc(d.service.Schemes, takesToken) {
		d.given.Token = nil
		d.given.Key = strings.TrimSpace(a.Settings.Lookup("token").Values()[0])
	}
	u.identities = identitiesAmong(d.given.Keys, schemes)
	concealLoginFields(a, d.tokenParams.Get())
	if user, password, given := strings.Cut(d.basic.Get(), ":"); given {
		d.given.Basic = auth.Basic(user, password)
	}
	return nil
}

func (d *described) readServers(u *Upstream) error {
	own := u.Config.Servers
	u.Config.Servers = map[string]string{}
	maps.Copy(u.Config.Servers, own)
	for _, entry := range d.servers.Get() {
		server, target, replaced := strings.Cut(entry, "=")
		server = strings.TrimSuffix(server, "/")
		if !replaced {
			target = server
		}
		if server == "" {
			server = "/"
		}
		if !slices.Contains(d.service.OtherServers, server) {
			return fmt.Errorf(
				"%s names a server that no operation of the spec has; they have %q",
				d.servers.Origin().Where,
				d.service.OtherServers,
			)
		}
		if err := checkBaseURL(target); err != nil {
			return fmt.Errorf("%s %w", d.servers.Origin().Where, err)
		}
		u.Config.Servers[server] = target
	}
	return nil
}

// prepare fills in from the spec what the user left open. A spec may be a
// stranger's, so it never chooses who gets credentials.
func (d *described) prepare(a *app.App, u *Upstream) error {
	mention := func(name string) string { return a.Settings.Mention(a.Settings.Lookup(name)) }
	if u.Config.BaseURL == "" {
		if _, err := rest.ParseBaseURL(d.service.Server); err != nil {
			return nil // Add asks for a base URL
		}
		given := slices.ContainsFunc(
			a.Settings.Entries(),
			func(e *setting.Entry) bool { return e.Credential && e.Given() },
		)
		if given || u.hasOwnCredentials() || u.OAuth.Secret != "" {
			return fmt.Errorf("%w: credentials go only to a server that you name, so give %s; the spec suggests %q",
				app.ErrNotConfigured, mention("base-url"), d.service.Server)
		}
		u.Config.BaseURL = d.service.Server
	}
	for _, unused := range []*setting.Entry{d.keys.Entry, d.basic.Entry} {
		if unused.Given() && u.hasOwnCredentials() {
			a.Logf("%s is not used, because this server brings its own credentials", unused.Origin().Where)
		}
	}
	client, err := rest.NewClient(u.Config)
	if err != nil {
		return err
	}
	for _, server := range d.service.OtherServers {
		if route, err := client.Route(server); err != nil {
			a.Logf("%v", err)
		} else if route.Notice != "" {
			a.Logf("%s", route.Notice)
		}
	}
	at := slices.IndexFunc(d.service.Schemes, func(s rest.Scheme) bool { return s.TokenURL != "" })
	if at < 0 || u.OAuth.TokenURL != "" || u.OAuth.ID == "" {
		return nil
	}
	var ours bool
	u.OAuth.TokenURL, ours = client.TokenURL(d.service.Schemes[at].TokenURL)
	if !ours {
		return fmt.Errorf("%w: the client secret goes only to a server that you name, so give %s; the spec suggests %q",
			app.ErrNotConfigured, mention("token-url"), d.service.Schemes[at].TokenURL)
	}
	return nil
}

func (d *described) complete(client auth.OAuthClient) rest.Credentials {
	if d.scopes.Given() {
		client.Scopes = strings.Fields(strings.Join(d.scopes.Get(), " "))
	}
	params := url.Values{}
	for _, entry := range d.tokenParams.Get() {
		name, value, _ := strings.Cut(entry, "=")
		params.Add(name, value)
	}
	for name, values := range client.Params {
		if !params.Has(name) {
			params[name] = values
		}
	}
	client.Params = params
	d.given.Client = client
	return auth.NewKeyring(d.service, d.given)
}
