package rest

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/sdk"
)

// Request is one HTTP request, ready to be previewed or sent. Build it with
// [Operation.Request], or with [Client.NewRequest] where the spec has no
// operation. It holds no credentials; they are added as it leaves.
type Request struct {
	// Header is nil until something is set in it; see [Request.SetHeader].
	Header http.Header

	method, url string
	effect      sdk.Effect
	accept      string
	content     Content
	security    Security
	route       Route
	// template is the operation's path with its placeholders, or "" if there is no operation.
	template string
}

// Content is the body of a request.
type Content struct {
	MediaType string
	// Bytes is the body, unless Open is set.
	Bytes []byte
	// Open streams a body of Length bytes (-1 if unknown), once per attempt.
	Open   func(context.Context) (io.ReadCloser, error)
	Length int64
	// Shown stands for the body in previews and logs.
	Shown jsontext.Value
}

// NewRequest returns a request for a path, with its query, below the base
// URL. The caller has percent-encoded it. The method decides the effect.
func (c *Client) NewRequest(method, path string, content Content) *Request {
	method = strings.ToUpper(method)
	return &Request{
		method:  method,
		url:     c.base + "/" + strings.TrimPrefix(path, "/"),
		effect:  EffectOf(method),
		content: content,
		route:   Route{Base: c.base},
	}
}

// EffectOf returns the effect that an HTTP method implies. A method that it
// does not know counts as a delete.
func EffectOf(method string) sdk.Effect {
	switch method {
	case http.MethodGet, http.MethodHead, http.MethodOptions, http.MethodTrace, "QUERY":
		return sdk.Read
	case http.MethodPost:
		return sdk.Create
	case http.MethodPut, http.MethodPatch:
		return sdk.Update
	default:
		return sdk.Delete
	}
}

// SetHeader sets a header of the request.
func (r *Request) SetHeader(name, value string) {
	if r.Header == nil {
		r.Header = http.Header{}
	}
	r.Header.Set(name, value)
}

// Step describes the request as an action declares it.
func (r *Request) Step() sdk.Step {
	step := sdk.Step{Effect: r.effect, Target: r.route.Base, Method: r.method, URL: r.url, Body: r.content.Shown}
	if len(r.Header) > 0 {
		step.Header = make(map[string]string, len(r.Header))
		for name, values := range r.Header {
			step.Header[name] = strings.Join(values, ", ")
		}
	}
	return step
}

// outgoing builds the request for one attempt at one URL.
func (c *Client) outgoing(ctx context.Context, r *Request, url string, credentials Credentials) (*http.Request, error) {
	var body io.Reader
	if r.content.Bytes != nil {
		body = bytes.NewReader(r.content.Bytes)
	}
	out, err := http.NewRequestWithContext(ctx, r.method, url, body)
	if err != nil {
		return nil, fmt.Errorf("building the request: %w", err)
	}
	out.Header["User-Agent"] = []string{c.config.UserAgent}
	out.Header["Accept"] = []string{"application/json, */*;q=0.5"}
	if r.accept != "" {
		out.Header["Accept"][0] = r.accept
	}
	if r.content.MediaType != "" {
		out.Header["Content-Type"] = []string{r.content.MediaType}
	}
	if url == r.url || c.ours(out.URL) {
		copyHeader(out.Header, r.Header)
	}
	if c.ours(out.URL) {
		c.addHeader(out)
		if credentials != nil {
			if err := r.authorize(ctx, out, credentials, url == r.url); err != nil {
				return nil, err
			}
		}
	}
	if r.content.Open != nil {
		if out.Body, err = r.content.Open(ctx); err != nil {
			return nil, err
		}
		out.ContentLength = r.content.Length
		if out.ContentLength == 0 {
			// Otherwise the transport takes the length for unknown.
			_ = out.Body.Close()
			out.Body = http.NoBody
		}
	}
	if r.effect != sdk.Read && looksRepeatable(out) {
		// The transport would send it again by itself after a lost
		// connection, unless it has a body that cannot be rewound.
		out.GetBody = nil
		if out.Body == nil || out.Body == http.NoBody {
			out.Body = io.NopCloser(strings.NewReader(""))
		}
	}
	return out, nil
}

// addHeader lays the user's headers over a request's own.
func (c *Client) addHeader(out *http.Request) {
	for name, values := range c.config.Header {
		switch own := out.Header.Get(name); {
		case name == "Host" && len(values) > 0:
			// It is meant for the base URL, not for the API's other servers.
			if out.URL.Host == c.origin.Host {
				out.Host = values[0]
			}
		case name == "Content-Type" && strings.HasPrefix(own, "multipart/"):
			// Without its boundary the body could not be read.
		case name == "Cookie" && own != "":
			out.Header.Set(name, strings.Join(values, "; ")+"; "+own)
		default:
			out.Header[name] = values[:len(values):len(values)]
		}
	}
}

func looksRepeatable(r *http.Request) bool {
	return EffectOf(r.Method) == sdk.Read || r.Header["Idempotency-Key"] != nil || r.Header["X-Idempotency-Key"] != nil
}

func copyHeader(to, from http.Header) {
	for name, values := range from {
		to[name] = values[:len(values):len(values)]
	}
}
