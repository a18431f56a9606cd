// Package fetch downloads from URLs that an agent chose.
//
// Such a URL must not reach what only this machine can: its own ports, the
// local network, a cloud's metadata service. A [Guard] therefore resolves each
// host itself, judges the addresses, and dials one that it has judged. That
// holds for every redirect, and leaves no second lookup to answer differently.
package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"time"

	"github.com/toolmill/toolmill/internal/backend/httpapi"
	"github.com/toolmill/toolmill/internal/backend/sizelimit"
	"github.com/toolmill/toolmill/sdk"
)

const (
	maxRedirects   = 5
	defaultTimeout = 10 * time.Minute
	// maxWait bounds each wait before the body: connection, TLS, headers.
	maxWait = 30 * time.Second
)

// Guard fetches public http and https URLs. The zero value is ready for use.
// It sends no credentials, always verifies TLS, and uses no proxy, because a
// proxy would dial addresses that were never judged.
type Guard struct {
	// Flag is how the user allows a host, for refusals to name.
	Flag string
	// Timeout bounds a whole download. The default is 10 minutes.
	Timeout time.Duration
	// Resolve and Dial replace the system's resolver and dialer.
	Resolve func(ctx context.Context, host string) ([]netip.Addr, error)
	Dial    func(ctx context.Context, address netip.AddrPort) (net.Conn, error)

	allowed []allowedHost
}

// File is what a server said of a download.
type File struct {
	// URL is where it came from, after redirects.
	URL    *url.URL
	Header http.Header
	Size   int64
}

// Check refuses what can be refused without the network: a URL that is
// malformed, has credentials, or holds an address that is not allowed.
func (g *Guard) Check(rawURL string) (*url.URL, error) {
	u, err := url.Parse(rawURL)
	if err != nil || !httpapi.IsWebURL(u) {
		return nil, failed(http.StatusBadRequest, "the URL must look like https://host/path")
	}
	if u.User != nil {
		return nil, failed(http.StatusBadRequest, "the URL must not hold a user name or password")
	}
	port, err := portOf(u)
	if err != nil {
		return nil, failed(http.StatusBadRequest, "the URL has no valid port")
	}
	host := u.Hostname()
	address, err := netip.ParseAddr(host)
	if err == nil && !g.permits(host, netip.AddrPortFrom(address, port)) {
		return nil, g.refusal(host)
	}
	return u, nil
}

// Step is how an action's preview declares a download.
func Step(rawURL string) sdk.Step {
	step := sdk.Step{Effect: sdk.Read, Method: http.MethodGet, URL: rawURL}
	if u, err := url.Parse(rawURL); err == nil {
		step.Target = httpapi.Origin(u)
	}
	return step
}

// Download copies the body at a URL to w. It fails as soon as the body is known
// to be longer than limit bytes, after decompression, or if it is cut short.
func (g *Guard) Download(ctx context.Context, rawURL string, w io.Writer, limit int64) (*File, error) {
	u, err := g.Check(rawURL)
	if err != nil {
		return nil, err
	}
	// The query of a download link is often its key.
	attempt, err := sdk.Begin(ctx, Step(u.Scheme+"://"+u.Host+u.EscapedPath()))
	if err != nil {
		return nil, err
	}
	file, err := g.download(ctx, u, w, limit)
	if err == nil {
		attempt.End(sdk.Succeeded, http.StatusOK)
		return file, nil
	}
	attempt.End(sdk.Failed, 0)
	if problem, ok := errors.AsType[*sdk.Problem](err); ok {
		return nil, problem
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	// The URL in this error has the query.
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	return nil, failed(http.StatusBadGateway, "downloading from %s failed: %v", u.Host, err)
}

func (g *Guard) download(ctx context.Context, u *url.URL, w io.Writer, limit int64) (*File, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), http.NoBody)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "toolmill")
	response, err := g.client().Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		const format = "%s answered %d %s"
		host := response.Request.URL.Host
		status := response.StatusCode
		return nil, failed(http.StatusBadGateway, format, host, status, http.StatusText(status))
	}
	file := &File{URL: response.Request.URL, Header: response.Header, Size: response.ContentLength}
	if file.Size <= limit {
		if file.Size, err = io.Copy(w, io.LimitReader(response.Body, limit+1)); err != nil {
			return nil, err
		}
	}
	if file.Size > limit {
		return nil, sizelimit.TooLarge("the file at "+u.Host, limit)
	}
	return file, nil
}

func (g *Guard) client() *http.Client {
	return &http.Client{
		Timeout:       cmp.Or(g.Timeout, defaultTimeout),
		CheckRedirect: g.checkRedirect,
		Transport: &http.Transport{
			DialContext:            g.dial,
			DisableKeepAlives:      true,
			TLSHandshakeTimeout:    maxWait,
			ResponseHeaderTimeout:  maxWait,
			MaxResponseHeaderBytes: 1 << 20,
		},
	}
}

func (g *Guard) checkRedirect(next *http.Request, earlier []*http.Request) error {
	if len(earlier) > maxRedirects {
		return fmt.Errorf("it redirected more than %d times", maxRedirects)
	}
	next.Header.Del("Referer")
	_, err := g.Check(next.URL.String())
	return err
}

func failed(status int, format string, args ...any) *sdk.Problem {
	return &sdk.Problem{
		Type:   "download_failed",
		Title:  "Download Failed",
		Status: status,
		Detail: fmt.Sprintf(format, args...),
		Hint:   "The URL must give the file itself, to anyone, without a login.",
	}
}

// From returns the running call's guard, or else one that allows only public hosts.
func From(ctx context.Context) *Guard {
	guard, err := sdk.Use[*Guard](ctx)
	if err != nil {
		return new(Guard)
	}
	return guard
}
