package connect

import (
	"context"
	"errors"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"github.com/toolmill/toolmill/sdk/app"
	"github.com/toolmill/toolmill/sdk/app/restapp"
	"github.com/toolmill/toolmill/sdk/app/setting"
	"github.com/toolmill/toolmill/sdk/rest"
)

// This file holds the settings that users bring from the official server.

// Overrides gives --allow-path the names that it has in the official server.
func Overrides() app.Overrides {
	return app.Overrides{
		AllowPath: setting.Override{
			Aliases: []string{"allowed-media-paths"},
			Env:     []string{"UMBRACO_ALLOWED_MEDIA_PATHS"},
		},
	}
}

func offerStructuredOnly(a *app.App) {
	flag := a.Settings.Bool(setting.Spec{
		Name:  "disable-output-compatibility-mode",
		Env:   []string{"DISABLE_OUTPUT_COMPATIBILITY_MODE"},
		Group: setting.GroupPresent,
		Usage: "Send each result once, as structuredContent, and not as text too. " +
			"Only for clients that read structuredContent.",
	})
	a.OnConfigure(func(context.Context) error {
		a.OmitText = a.OmitText || flag.Get()
		return nil
	})
}

func offerExpectedMajor(a *app.App) setting.Value[string] {
	return a.Settings.String(setting.Spec{
		Name:        "expected-major",
		Placeholder: "N",
		Group:       setting.GroupUpstream,
		Usage: "The site's major version. It is used if the site does not tell its own, " +
			"and a site that tells another is logged.",
		Check: func(text string) error {
			if _, err := strconv.ParseUint(text, 10, 8); err != nil {
				return errors.New("must be a major version, such as 17")
			}
			return nil
		},
	})
}

// offerNodeTLS honours Node's switch for development certificates, but only for a
// site on this machine, where nobody can intercept the connection.
func offerNodeTLS(a *app.App, upstream *restapp.Upstream) {
	applies := func(value string) bool {
		site, err := url.Parse(upstream.BaseURLSetting().Get())
		return value == "0" && err == nil && site.Scheme == "https" && isLoopback(site)
	}
	flag := a.Settings.String(setting.Spec{
		Name:        "node-tls-reject-unauthorized",
		Placeholder: "0",
		Env:         []string{"NODE_TLS_REJECT_UNAUTHORIZED"},
		Group:       setting.GroupUpstream,
		Trust:       setting.OwnCredentials,
		Loosens:     applies,
		Usage:       "0 accepts any TLS certificate of a site on localhost. It has no effect on any other.",
	})
	a.OnConfigure(func(context.Context) error {
		if !applies(flag.Get()) || upstream.TLS.Insecure {
			return nil
		}
		verifying, err := rest.NewTransport(upstream.TLS)
		if err != nil {
			return err
		}
		trusting := verifying.Clone()
		trusting.TLSClientConfig.InsecureSkipVerify = true
		trusting.Proxy = nil
		upstream.Config.Transport = byHost{loopback: trusting, others: verifying}
		a.OnExit(func() error {
			trusting.CloseIdleConnections()
			verifying.CloseIdleConnections()
			return nil
		})
		a.Logf("%s is 0, so TLS certificates on localhost are not verified", flag.Origin().Where)
		return nil
	})
}

// byHost chooses a transport by the request's host, so that a token endpoint or a
// redirect on another machine is still verified.
type byHost struct{ loopback, others http.RoundTripper }

func (t byHost) RoundTrip(request *http.Request) (*http.Response, error) {
	if isLoopback(request.URL) {
		return t.loopback.RoundTrip(request)
	}
	return t.others.RoundTrip(request)
}

func isLoopback(u *url.URL) bool {
	address, _ := netip.ParseAddr(u.Hostname())
	return address.IsLoopback() || strings.EqualFold(u.Hostname(), "localhost")
}
