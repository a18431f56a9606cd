package activity

import (
	"context"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/route"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/session"
)

// peek is how much of an answer is searched for its self link or its error.
const peek = 64 << 10

// exchange is what the log's format wants of a request, and a call's record lacks.
type exchange struct {
	began                              time.Time
	method, path                       string
	accept, processingMode, etag, self string
	failure                            requestError
}

// redacted masks what the tenant said, which may echo the credentials.
func (x exchange) redacted(redact func(string) string) exchange {
	x.self, x.failure = redact(x.self), requestError{redact(x.failure.Error), redact(x.failure.Message)}
	return x
}

type exchanges struct {
	mu   sync.Mutex
	list []exchange
}

type exchangesKey struct{}

func withExchanges(ctx context.Context) context.Context {
	return context.WithValue(ctx, exchangesKey{}, new(exchanges))
}

// exchangeOf returns the last attempt at a step, or the zero value.
func exchangeOf(ctx context.Context, taken sdk.Taken) exchange {
	seen, _ := ctx.Value(exchangesKey{}).(*exchanges)
	if seen == nil {
		return exchange{}
	}
	seen.mu.Lock()
	defer seen.mu.Unlock()
	path, _ := route.Split(taken.URL)
	for _, x := range slices.Backward(seen.list) {
		if since := x.began.Sub(
			taken.Began,
		); x.method == taken.Method && x.path == path && since >= 0 &&
			since <= taken.Duration {
			return x
		}
	}
	return exchange{}
}

// Watch is for [session.Options.Client]. It lets the log see the headers and
// the answers of a session's requests.
func Watch(s *session.Session, config *rest.Config) {
	if s.ActivityLog.Enabled {
		config.Transport = watcher{config.Transport}
	}
}

type watcher struct{ next http.RoundTripper }

func (w watcher) RoundTrip(request *http.Request) (*http.Response, error) {
	x := exchange{
		began: time.Now(), method: request.Method, path: request.URL.EscapedPath(),
		accept: request.Header.Get("Accept"), processingMode: request.Header.Get("X-Cumulocity-Processing-Mode"),
	}
	response, err := w.next.RoundTrip(request)
	if seen, _ := request.Context().Value(exchangesKey{}).(*exchanges); seen != nil && err == nil {
		x.etag = response.Header.Get("ETag")
		response.Body = &watchedBody{
			ReadCloser: response.Body,
			exchange:   x,
			seen:       seen,
			json:       strings.Contains(response.Header.Get("Content-Type"), "json"),
		}
	}
	return response, err
}

type watchedBody struct {
	io.ReadCloser
	exchange
	seen  *exchanges
	json  bool
	start []byte
}

func (b *watchedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if b.json {
		b.start = append(b.start, p[:min(n, peek-len(b.start))]...)
	}
	return n, err
}

func (b *watchedBody) Close() error {
	member := func(name string) string { return gjson.GetBytes(b.start, name).Str }
	b.self = member("self")
	b.failure = requestError{member("error"), member("message")}
	b.seen.mu.Lock()
	defer b.seen.mu.Unlock()
	b.seen.list = append(b.seen.list, b.exchange)
	return b.ReadCloser.Close()
}
