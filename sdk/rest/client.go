package rest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/toolmill/toolmill/sdk"
)

// The limits that a [Config] has unless it sets its own.
const (
	DefaultTimeout     = 60 * time.Second
	DefaultMaxResponse = 32 << 20
	DefaultListen      = 10 * time.Second
)

// Credentials prove to the upstream who is asking. Package auth has the
// usual kinds.
type Credentials interface {
	// Authorize adds the proof to a request, logging in first if need be.
	Authorize(ctx context.Context, request *http.Request) error
	// Renew is told of a request that got a 401, and reports whether
	// authorizing it anew may help.
	Renew(rejected *http.Request) bool
	// Secrets returns the values that must never be shown.
	Secrets() []string
}

// Config configures a [Client]. Only BaseURL is required.
type Config struct {
	// BaseURL and Servers name the only origins that get Credentials and Header.
	BaseURL string
	// Server is the spec's server URL. Its path applies if BaseURL has none.
	Server string
	// Servers gives the URL to use for an [Operation.Server]. See [Client.Route].
	Servers map[string]string
	// Credentials may also be a [Chooser].
	Credentials Credentials
	// Header goes with every request. A call cannot give another value for it.
	Header http.Header
	// Transport comes from [NewTransport]; nil is one with default TLS.
	Transport http.RoundTripper
	// Timeout bounds one request, with its login and retries.
	Timeout time.Duration
	// Listen is how long a read listens to a stream of events.
	Listen time.Duration
	// MaxResponse bounds a response body in bytes, after decompression.
	MaxResponse int64
	UserAgent   string
	// IDHeader is the response header that holds the id of what was created.
	// Without it, the id is the last segment of a 201's Location.
	IDHeader string
	// FlagPrefix starts the names of this API's flags in messages, as "billing-"
	// does in --billing-timeout.
	FlagPrefix string
	// BareOffsets accepts a cursor that holds only an offset and a page size, as
	// those of another server for the same API do. Such a cursor does not say
	// which query it belongs to, so it is accepted with any arguments.
	BareOffsets bool
	// Annotate may add to the result of each request, or to its problem.
	Annotate func(*Response, *sdk.Result)
}

// Client sends requests to one API. It refuses any write that the running
// action has not declared. It is safe for concurrent use.
type Client struct {
	config Config
	origin *url.URL
	// base is the origin and the base path, with no slash at the end.
	base string
	// origins holds those that the user configured, the base URL's first, and
	// named the base of each entry of Servers.
	origins []string
	named   map[string]string
	// specOrigin and specPath are the parts of the spec's server URL.
	specOrigin, specPath string
	// merging lets large items be merged one at a time, since a merge takes many
	// times their size in memory.
	merging sync.Mutex
	room    room
	// rejections keeps a credential that got a 401 from being sent again and again.
	rejections rejections
}

// NewClient checks the configuration and makes no request.
func NewClient(config Config) (*Client, error) {
	u, err := ParseBaseURL(config.BaseURL)
	if err != nil {
		return nil, err
	}
	if config.Transport == nil {
		if config.Transport, err = NewTransport(TLS{}); err != nil {
			return nil, err
		}
	}
	config.Timeout = cmp.Or(config.Timeout, DefaultTimeout)
	config.MaxResponse = cmp.Or(config.MaxResponse, DefaultMaxResponse)
	config.UserAgent = cmp.Or(config.UserAgent, "toolmill")
	c := &Client{config: config, origin: &url.URL{Scheme: u.Scheme, Host: u.Host}, room: newRoom()}
	c.rejections.seed = maphash.MakeSeed()
	c.specOrigin, c.specPath = splitServer(config.Server)
	c.base = withPath(u, c.specPath)
	c.origins = []string{originOf(u)}
	c.named = map[string]string{}
	if strings.Contains(c.specPath, "%7B") && strings.HasSuffix(c.base, c.specPath) {
		return nil, fmt.Errorf(
			"the spec's server %s has a variable with no value; give the base URL with its whole path",
			config.Server,
		)
	}
	for server, target := range config.Servers {
		if u, err = ParseBaseURL(target); err != nil {
			return nil, fmt.Errorf("the URL for the server %s: %w", server, err)
		}
		_, path := splitServer(server)
		c.named[server], c.origins = withPath(u, path), append(c.origins, originOf(u))
	}
	return c, nil
}

// withPath spells a URL with the spec's path, unless it has its own.
func withPath(u *url.URL, specPath string) string {
	return (&url.URL{Scheme: u.Scheme, Host: u.Host}).String() + cmp.Or(rooted(u.EscapedPath()), specPath)
}

// rooted returns a path with a slash before it and none after, or "".
func rooted(path string) string {
	return strings.TrimRight("/"+strings.TrimLeft(path, "/"), "/")
}

// ParseBaseURL parses an http or https URL with no credentials, query or
// fragment. Its errors do not repeat the text, which may hold a secret.
func ParseBaseURL(text string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(text))
	switch {
	case err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "":
		return nil, errors.New("the base URL must look like https://host[:port][/path]")
	case u.User != nil:
		return nil, errors.New(
			"the base URL must not hold a user name or password; pass credentials in their own settings",
		)
	case u.RawQuery != "" || u.Fragment != "":
		return nil, errors.New("the base URL must not have a query or a fragment")
	}
	return u, nil
}

// BaseURL returns the URL that paths are appended to.
func (c *Client) BaseURL() string { return c.base }

// Secrets returns the credentials that the client holds now.
func (c *Client) Secrets() []string {
	if c.config.Credentials == nil {
		return nil
	}
	return c.config.Credentials.Secrets()
}

// ClientFrom returns the client of the API that the running tool is bound to.
func ClientFrom(ctx context.Context) (*Client, error) {
	client, err := sdk.Use[*Client](ctx)
	if errors.Is(err, sdk.ErrNoBackend) {
		return nil, errors.New("this server has no upstream to call; set its base URL")
	}
	return client, err
}
