package rest

import (
	"context"
	"crypto/tls"
	"errors"
	"math/rand/v2"
	"net/http"
	"net/http/httptrace"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/toolmill/toolmill/internal/plumbing/lockout"
	"github.com/toolmill/toolmill/sdk"
)

const (
	maxAttempts  = 3
	maxRedirects = 5
	firstPause   = 100 * time.Millisecond
	// A longer Retry-After is passed on to the caller instead of waited for.
	maxPause = 30 * time.Second
)

// Send sends a request and reads its answer. Anything but a success is an
// [sdk.Problem] that names the cause.
//
// A read is tried again after a lost connection, 429, 502, 503 or 504. A write
// is sent again only after a 401 or 429, which say that it was not applied.
func (c *Client) Send(ctx context.Context, r *Request) (*Response, error) {
	attempt, err := sdk.Begin(ctx, r.Step())
	if err != nil {
		return nil, err
	}
	call := ctx
	ctx, cancel := context.WithTimeout(ctx, c.config.Timeout)
	defer cancel()
	x := &exchange{client: c, request: r, url: r.url, credentials: c.config.Credentials, cancel: cancel}
	x.deadline, _ = ctx.Deadline()
	x.share.room = c.room
	defer x.share.release()
	x.chooser, _ = x.credentials.(Chooser)
	if x.chooser != nil {
		x.credentials = x.chooser.For(r.security)
	}
	response, err := x.run(ctx)
	if err != nil {
		attempt.End(x.outcome(0), 0)
		return nil, x.unreachable(ctx, err)
	}
	if problem := response.problem(r); problem != nil {
		attempt.End(x.outcome(response.Status), response.Status)
		x.explain(problem)
		if c.config.Annotate != nil {
			extra := sdk.Result{JSON: problem.Extra}
			c.config.Annotate(response, &extra)
			problem.Extra = extra.JSON
		}
		return nil, problem
	}
	attempt.End(sdk.Succeeded, response.Status)
	attempt.Created(response.ID)
	response.attempt = attempt
	x.share.keep(call)
	return response, nil
}

// exchange is the state of one request across its attempts.
type exchange struct {
	client             *Client
	request            *Request
	url                string
	retries, redirects int
	renewed            bool
	credentials        Credentials
	chooser            Chooser
	deadline           time.Time
	share              share
	// renewable says that the credentials answer a 401 by getting new ones, and
	// reauthorize that the last attempt's 401 is worth another attempt.
	renewable, reauthorize bool
	// cancel hangs up on a body that does not end, and late says that it did.
	cancel context.CancelFunc
	late   bool
	// connected says that the last attempt of a write reached the upstream.
	connected atomic.Bool
	// stopped says that the transport was kept from sending a write again.
	stopped atomic.Bool
}

// outcome says what became of a request that did not succeed.
func (x *exchange) outcome(status int) sdk.Outcome {
	refused := status/100 == 4 || status == http.StatusNotImplemented || status == http.StatusMovedPermanently ||
		status == http.StatusTemporaryRedirect || status == http.StatusPermanentRedirect
	if x.connected.Load() && !refused {
		return sdk.Unknown
	}
	return sdk.Failed
}

func (x *exchange) run(ctx context.Context) (*Response, error) {
	c := x.client
	reads := x.request.effect == sdk.Read
	for {
		x.connected.Store(false)
		out, err := c.outgoing(ctx, x.request, x.url, x.credentials)
		if err != nil {
			return nil, err
		}
		response, err := x.attempt(ctx, out)
		if held, ok := errors.AsType[*lockout.HeldError](err); ok {
			if x.tryOtherCredentials(out) {
				continue
			}
			return nil, held.Problem()
		}
		var again bool
		switch {
		case err != nil:
			again = reads && connectionLost(err) && x.pause(ctx, nil)
		case response.Cut != "":
		case response.Status == http.StatusUnauthorized:
			again = x.reauthorize
		case response.Status == http.StatusTooManyRequests, reads && response.Status >= 502 && response.Status <= 504:
			again = x.pause(ctx, response.Header)
		case response.Status/100 == 3 && reads && (out.Method == http.MethodGet || out.Method == http.MethodHead):
			again, err = x.follow(out, response)
		}
		if !again {
			return response, err
		}
		x.share.release()
	}
}

// tryOtherCredentials reports whether other credentials may help after a 401.
// It says so once for each request.
func (x *exchange) tryOtherCredentials(rejected *http.Request) bool {
	if x.renewed || !x.client.ours(rejected.URL) {
		return false
	}
	x.renewed = true
	if x.credentials == nil && x.chooser != nil {
		// The spec called the operation public, and the upstream disagrees.
		x.credentials = x.chooser.For(nil)
		return x.credentials != nil && x.chooser.Advise(nil) == ""
	}
	x.renewable = x.credentials != nil && x.credentials.Renew(rejected)
	return x.renewable
}

// explain adds to a refusal what the settings have to do with it.
func (x *exchange) explain(p *sdk.Problem) {
	if notice := x.request.route.Notice; notice != "" {
		p.Hint += " For the person who runs this server: " + notice + "."
	} else if x.chooser != nil && p.Status == http.StatusUnauthorized {
		p.Hint = strings.TrimSpace(p.Hint + " " + x.chooser.Advise(x.request.security))
	}
}

func (x *exchange) attempt(ctx context.Context, out *http.Request) (*Response, error) {
	if x.request.effect != sdk.Read {
		out = out.WithContext(httptrace.WithClientTrace(ctx, x.watchWrite()))
	}
	in, err := x.roundTrip(ctx, out)
	if err != nil && x.stopped.Load() {
		return nil, &sdk.Problem{
			Type:   "upstream_unreachable",
			Title:  "Upstream Unreachable",
			Status: http.StatusBadGateway,
			Detail: "the upstream reset the HTTP/2 stream before it had answered " + x.request.method + " " + x.request.url,
		}
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = in.Body.Close() }()
	return x.read(ctx, in)
}

// watchWrite notes when a write has reached the upstream, and keeps it from
// doing so twice. Over HTTP/2 the transport repeats any request whose stream is
// reset for a protocol error, which does not say that it was not applied.
func (x *exchange) watchWrite() *httptrace.ClientTrace {
	var multiplexed, sent atomic.Bool
	return &httptrace.ClientTrace{
		GotConn: func(info httptrace.GotConnInfo) {
			if sent.Load() {
				x.stopped.Store(true)
				x.cancel()
			}
			conn, secure := info.Conn.(*tls.Conn)
			multiplexed.Store(secure && conn.ConnectionState().NegotiatedProtocol == "h2")
			x.connected.Store(true)
		},
		WroteHeaderField: func(string, []string) { sent.Store(multiplexed.Load()) },
	}
}

// follow points the exchange at a redirect's target. Credentials are added
// for each attempt by origin, so they cannot follow to another.
func (x *exchange) follow(out *http.Request, response *Response) (bool, error) {
	location := response.Header.Get("Location")
	if location == "" {
		return false, nil
	}
	target, err := out.URL.Parse(location)
	if err != nil || target.Scheme != "http" && target.Scheme != "https" {
		return false, errors.New("it redirected to something that is no http or https URL")
	}
	x.redirects++
	if x.redirects > maxRedirects {
		return false, errors.New("it redirected more than " + strconv.Itoa(maxRedirects) + " times")
	}
	target.User = nil
	x.url = target.String()
	return true, nil
}

// pause waits before another attempt, and reports whether to make one.
func (x *exchange) pause(ctx context.Context, header http.Header) bool {
	x.retries++
	if x.retries >= maxAttempts {
		return false
	}
	wait := firstPause << (x.retries - 1)
	wait = max(wait/2+rand.N(wait/2), retryAfter(header))
	if deadline, _ := ctx.Deadline(); wait > min(maxPause, time.Until(deadline)) {
		return false
	}
	select {
	case <-time.After(wait):
		return true
	case <-ctx.Done():
		return false
	}
}

// retryAfter reads the header of that name, in seconds or as a date.
func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 31); err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(value); err == nil {
		return time.Until(date)
	}
	return 0
}
