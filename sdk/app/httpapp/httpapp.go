// Package httpapp offers --http, which serves a team over Streamable HTTP in
// place of one client on stdio. A server that leaves it out links none of it.
package httpapp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"

	"github.com/toolmill/toolmill/internal/transport/bearer"
	"github.com/toolmill/toolmill/internal/transport/serve"
	"github.com/toolmill/toolmill/internal/transport/streamable"
	"github.com/toolmill/toolmill/sdk/app"
	"github.com/toolmill/toolmill/sdk/app/setting"
)

// minToken is the length below which a token could be found by trying.
const minToken = 16

// Feature offers --http and the settings that go with it.
func Feature(a *app.App) {
	s := declare(a.Settings)
	a.OnConfigure(func(context.Context) error {
		if !s.address.Given() {
			return stray(a.Settings)
		}
		tokens, err := s.readTokens(a)
		if err = cmp.Or(s.check(a.Settings), err); err != nil {
			return err
		}
		_, port, _ := splitAddress(s.address.Get())
		a.Endpoint = (&app.Endpoint{URL: s.endpoint(port).String()})
		if s.tokens.Given() {
			a.Endpoint.Token = s.tokens.Entry
		}
		// Calls that the drain cancels still answer, and connections get a moment to close.
		a.AllowDrain(s.drain.Get() + serve.Grace)
		a.Transport = func(ctx context.Context, server *serve.Server) error { return s.serve(ctx, a, server, tokens) }
		return nil
	})
}

// stray refuses a flag that would do nothing. A variable may be there for another run.
func stray(set *setting.Set) error {
	for _, entry := range set.Entries() {
		if entry.Group == setting.GroupHTTP && entry.Origin().Rank == setting.RankFlag {
			return fmt.Errorf("%s works only with --http", entry.Origin().Where)
		}
	}
	return nil
}

// local reports that only this machine is meant to reach the server.
func (s *settings) local() bool {
	host, _, _ := splitAddress(s.address.Get())
	public, _ := url.Parse(s.url.Get())
	return bearer.IsLoopback(host) && !s.hosts.Given() && (!s.url.Given() || bearer.IsLoopback(public.Hostname()))
}

func (s *settings) check(set *setting.Set) error {
	var ways []string
	for _, way := range []*setting.Entry{s.tokens.Entry, s.issuer.Entry, s.noAuth.Entry} {
		if way.Active() {
			ways = append(ways, way.Origin().Where)
		}
	}
	switch {
	case len(ways) == 0:
		return fmt.Errorf(
			"callers over HTTP must authenticate: give %s or %s; on loopback alone, --http-no-auth does without",
			set.Mention(s.tokens.Entry),
			set.Mention(s.issuer.Entry),
		)
	case len(ways) > 1:
		return fmt.Errorf("%s are different ways to let callers in; keep one", strings.Join(ways, " and "))
	case s.noAuth.Get() && !s.local():
		return fmt.Errorf(
			"%s is for loopback alone, with no other name in --http, --http-url or --http-hosts; give --http-token or --http-issuer",
			ways[0],
		)
	case s.audience.Given() && !s.issuer.Given():
		return fmt.Errorf("%s works only with --http-issuer", s.audience.Origin().Where)
	case s.issuer.Given() && !s.url.Given() && !s.local():
		return fmt.Errorf(
			"%s needs %s, the address at which clients reach this server",
			ways[0],
			set.Mention(s.url.Entry),
		)
	default:
		return nil
	}
}

func (s *settings) readTokens(a *app.App) (*bearer.Tokens, error) {
	var tokens bearer.Tokens
	var secrets []string
	where := s.tokens.Origin().Where
	for i, value := range s.tokens.Get() {
		name, secret, named := strings.Cut(value, ":")
		if !named {
			name = fmt.Sprintf("token-%d", i+1)
			secret = value
		}
		upstream := func(e *setting.Entry) bool { return e.Credential && slices.Contains(e.Values(), secret) }
		switch {
		case len(secret) < minToken && !s.local():
			return nil, fmt.Errorf(
				"%s must have at least %d characters where other machines can call; `openssl rand -hex 32` makes one",
				where,
				minToken,
			)
		case slices.Contains(secrets, secret):
			return nil, fmt.Errorf("%s has one token twice, so its callers could not be told apart", where)
		case slices.ContainsFunc(a.Settings.Entries(), upstream):
			return nil, fmt.Errorf(
				"%s is also a credential for the API, which callers could then use past every guard; give them another",
				where,
			)
		}
		tokens.Add(name, secret)
		secrets = append(secrets, secret)
	}
	a.Conceal(func() []string { return secrets })
	return &tokens, nil
}

// endpoint returns the URL at which clients reach a server on that port.
func (s *settings) endpoint(port string) *url.URL {
	host, _, _ := splitAddress(s.address.Get())
	if net.ParseIP(host).IsUnspecified() {
		host = "localhost"
	}
	endpoint := &url.URL{Scheme: "http", Host: net.JoinHostPort(host, port)}
	if s.url.Given() {
		endpoint, _ = url.Parse(s.url.Get()) // Check has seen it.
	}
	if strings.Trim(endpoint.Path, "/") == "" {
		endpoint.Path = streamable.Path
	}
	return endpoint
}

func (s *settings) serve(ctx context.Context, a *app.App, server *serve.Server, tokens *bearer.Tokens) error {
	host, port, _ := splitAddress(s.address.Get())
	// A multipath socket cannot stop without resetting connections.
	var config net.ListenConfig
	config.SetMultipathTCP(false)
	listener, err := config.Listen(ctx, "tcp", net.JoinHostPort(host, port))
	if err != nil {
		return fmt.Errorf("opening the address in %s: %w", s.address.Origin().Where, err)
	}
	options := streamable.Options{
		NoAuth: s.noAuth.Get(),
		Hosts:  s.hosts.Get(),
		Rate:   s.rate.Get(),
		Drain:  s.drain.Get(),
		Quiet:  s.log.Get() == "refusals",
	}
	for _, origin := range s.origins.Get() {
		options.Origins = append(options.Origins, strings.TrimSuffix(origin, "/"))
	}
	_, port, _ = net.SplitHostPort(listener.Addr().String())
	options.URL = s.endpoint(port)
	if net.ParseIP(host).IsUnspecified() && !s.url.Given() && !s.hosts.Given() {
		a.Logf("only requests for localhost are answered; give the name that clients use in --http-url")
	}
	log := server.Options().Log
	switch {
	case s.tokens.Given():
		options.Verifier = tokens
	case s.issuer.Given():
		options.Issuer = s.issuer.Get()
		options.Scopes = bearer.Scopes(a.Filter.MaxEffect)
		audience := cmp.Or(s.audience.Get(), options.URL.String())
		if options.Verifier, err = bearer.Discover(
			ctx,
			bearer.IssuerOptions{URL: options.Issuer, Audience: audience, Log: log},
		); err != nil {
			return errors.Join(err, listener.Close())
		}
	}
	log.Info("listening", "address", listener.Addr().String(), "url", options.URL.String())
	return streamable.Serve(ctx, listener, server, options)
}
