package rest

import (
	"cmp"
	"context"
	"hash/maphash"
	"net/http"
	"slices"
	"strings"

	"github.com/toolmill/toolmill/internal/plumbing/lockout"
)

// tokenCredentials are [Credentials] that send a token from a login of their
// own. They keep a rejected password from being tried again themselves.
type tokenCredentials interface{ LogsIn() bool }

// rejections is what a client knows of the credentials that it has sent.
type rejections struct {
	seed     maphash.Seed
	requests lockout.Requests
}

// roundTrip makes one attempt, unless its credentials have been rejected. The
// error is then a [*lockout.HeldError].
func (x *exchange) roundTrip(ctx context.Context, out *http.Request) (*http.Response, error) {
	attempt, err := x.begin(ctx, out)
	if err != nil {
		if out.Body != nil {
			_ = out.Body.Close()
		}
		return nil, err
	}
	verdict := 0
	defer func() { attempt.End(verdict) }()
	in, err := x.client.config.Transport.RoundTrip(out)
	if err != nil {
		return nil, err
	}
	if in.StatusCode == http.StatusUnauthorized {
		x.reauthorize = x.tryOtherCredentials(out)
	}
	// Credentials that renew themselves judge their own 401s.
	if in.StatusCode != http.StatusUnauthorized || !x.renewable {
		verdict = in.StatusCode
	}
	return in, nil
}

func (x *exchange) begin(ctx context.Context, out *http.Request) (lockout.Attempt, error) {
	tokens, ok := x.credentials.(tokenCredentials)
	if ok && tokens.LogsIn() {
		return lockout.Attempt{}, nil
	}
	request := lockout.Request{Credential: x.credentialHash(out)}
	if request.Credential == 0 {
		return lockout.Attempt{}, nil
	}
	request.Operation.Method = out.Method
	request.Operation.Path = cmp.Or(x.request.template, out.URL.Path)
	if out.Body == nil {
		request.Target = x.url
	}
	return x.client.rejections.requests.Begin(ctx, request)
}

// credentialHash sums up what the credentials and [Config.Header] added to a
// request, so that it changes when they do. It is 0 if they added nothing.
func (x *exchange) credentialHash(out *http.Request) uint64 {
	seed := x.client.rejections.seed
	var sum uint64
	for name, values := range out.Header {
		own := x.request.Header[name]
		switch {
		case name == "User-Agent", name == "Accept", name == "Content-Type", slices.Equal(values, own):
		case name == "Cookie":
			sum += hashAdded(seed, strings.Join(values, "; "), "; ", strings.Join(own, "; "))
		default:
			for _, value := range values {
				sum += maphash.String(seed, value)
			}
		}
	}
	_, ownQuery, _ := strings.Cut(x.url, "?")
	return sum + hashAdded(seed, out.URL.RawQuery, "&", ownQuery)
}

// hashAdded sums up the items of a list that the request's own list lacks.
func hashAdded(seed maphash.Seed, list, separator, own string) uint64 {
	if list == own {
		return 0
	}
	var sum uint64
	for item := range strings.SplitSeq(list, separator) {
		sum += maphash.String(seed, item)
	}
	for item := range strings.SplitSeq(own, separator) {
		if item != "" {
			sum -= maphash.String(seed, item)
		}
	}
	return sum
}
