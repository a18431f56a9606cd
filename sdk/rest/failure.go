package rest

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"html"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/engine/mask"
	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
)

const (
	maxDetail   = 1000
	maxUpstream = 8000
)

// problem returns what makes the response a failure, or nil.
func (r *Response) problem(request *Request) *sdk.Problem {
	done := r.Status/100 == 2 || r.Status == http.StatusNotModified ||
		r.Status == http.StatusSeeOther && request.effect != sdk.Read
	if done {
		return r.impostor(request)
	}
	p := &sdk.Problem{
		Type: "upstream_error", Status: r.Status, Hint: r.advice(),
		Title: cmp.Or(http.StatusText(r.Status), "Upstream Error"),
	}
	if r.JSON {
		r.quoteJSON(p)
	} else {
		p.Detail = r.excerpt()
	}
	if p.Detail == "" && len(p.Errors) == 0 {
		p.Detail = fmt.Sprintf("%s %s answered %d", request.method, request.url, r.Status)
	}
	return p
}

// impostor catches a success that cannot be the API's: a login or proxy page,
// or JSON that is cut short.
func (r *Response) impostor(request *Request) *sdk.Problem {
	if r.JSON || r.Status/100 != 2 || !request.wantsJSON() || len(bytes.TrimSpace(r.Body)) == 0 {
		return nil
	}
	var what string
	switch start := bytes.TrimSpace(r.Body)[0]; {
	case r.isHTML():
		what = "an HTML page instead of JSON"
	case isJSON(r.MediaType) && (start == '{' || start == '[') && r.records() == nil:
		what = "malformed JSON"
	default:
		return nil
	}
	return &sdk.Problem{
		Type: "unexpected_response", Title: "Unexpected Response", Status: http.StatusBadGateway,
		Detail: fmt.Sprintf("%s %s answered %d with %s: %s", request.method, request.url, r.Status, what, r.excerpt()),
		Hint:   "A proxy or login page may have answered in place of the API. The base URL may be wrong.",
	}
}

func (r *Response) isHTML() bool {
	return r.MediaType == "text/html" || strings.HasPrefix(http.DetectContentType(r.Body), "text/html")
}

// quoteJSON carries the upstream's own words into the problem.
func (r *Response) quoteJSON(p *sdk.Problem) {
	body := gjson.ParseBytes(r.Body)
	if !body.IsObject() {
		p.Detail = clip(body.String())
		return
	}
	body.ForEach(func(name, value gjson.Result) bool {
		isText := value.Type == gjson.String
		switch key := name.Str; {
		case key == "title" && isText && value.Str != "":
			p.Title = clip(value.Str)
		case (key == "detail" || key == "message" || key == "error_description") && isText && p.Detail == "":
			p.Detail = clip(value.Str)
		case key == "errors" && value.IsObject() && len(value.Raw) < maxUpstream:
			value.ForEach(func(field, messages gjson.Result) bool {
				for _, message := range messages.Array() {
					p.Errors = append(p.Errors, sdk.FieldError{Field: field.Str, Message: message.String()})
				}
				return true
			})
		case key == "status" && value.Type == gjson.Number, value.Type == gjson.Null:
		case len(p.Upstream)+len(value.Raw) < maxUpstream:
			p.Upstream = rawjson.AppendMember(p.Upstream, key, []byte(value.Raw))
		case len(p.Upstream) < maxUpstream:
			p.Upstream = rawjson.AppendMember(p.Upstream, clip(key), rawjson.Quote(clip(value.String())))
		}
		return true
	})
}

// excerpt returns the start of a body that is not JSON, or an HTML page's title.
func (r *Response) excerpt() string {
	text := string(r.Body[:min(len(r.Body), maxUpstream)])
	if len(r.Body) > maxUpstream {
		text += mask.Ellipsis
	}
	if r.isHTML() {
		if _, rest, ok := strings.Cut(text, "<title>"); ok {
			title, _, _ := strings.Cut(rest, "</")
			text = "page titled " + html.UnescapeString(title)
		}
	}
	return clip(strings.Join(strings.Fields(text), " "))
}

// clip cuts at a word's end, so that little of an echoed secret is left.
func clip(text string) string {
	if len(text) <= maxDetail {
		return text
	}
	// Chinese and Japanese have no spaces, and marks of their own.
	inWord := func(r rune) bool { return !strings.ContainsRune(` ",，、。；：！？`, r) }
	return strings.TrimRightFunc(text[:maxDetail], inWord) + mask.Ellipsis
}

func (r *Response) advice() string {
	switch status := r.Status; {
	case status/100 == 3:
		target, _, _ := strings.Cut(r.Header.Get("Location"), "?")
		return "The upstream redirected to " + clip(target) + ", which only a GET follows. The base URL may be wrong."
	case status == http.StatusUnauthorized:
		return "The upstream refused this server's credentials. The person who runs it must check them."
	case status == http.StatusForbidden:
		return "The API user is not allowed to do this. Do not retry."
	case status == http.StatusNotFound:
		return "Check the id or path; list or search to find the right one."
	case status == http.StatusConflict || status == http.StatusPreconditionFailed:
		return "Read the current state, then decide whether to call again."
	case status == http.StatusNotImplemented:
		return "This upstream does not have the operation. Do not retry."
	case status == http.StatusTooManyRequests || status >= 500:
		if wait := retryAfter(r.Header); wait > 0 {
			return fmt.Sprintf("Wait %s before you call again.", wait.Round(time.Second))
		}
		return "The upstream is busy or failing. Try again later."
	default:
		return "Correct the arguments as the message says, and call again."
	}
}

func connectionLost(err error) bool {
	op, isNet := errors.AsType[*net.OpError](err)
	return isNet && (op.Op == "read" || op.Op == "write") || errors.Is(err, io.EOF) ||
		errors.Is(err, io.ErrUnexpectedEOF)
}

// unreachable names the cause of a request that got no whole answer.
func (x *exchange) unreachable(ctx context.Context, err error) error {
	c, r := x.client, x.request
	if problem, ok := errors.AsType[*sdk.Problem](err); ok {
		return problem
	}
	// Its URL may hold an API key.
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	p := &sdk.Problem{
		Type: "upstream_unreachable", Title: "Upstream Unreachable", Status: http.StatusBadGateway,
		Detail: fmt.Sprintf("%s %s failed: %v", r.method, r.url, err),
		Hint:   "Check that " + r.route.Base + " is running and that the base URL is right, then call again.",
	}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case errors.Is(ctx.Err(), context.Canceled) && !x.late:
		return ctx.Err()
	case ctx.Err() != nil:
		p.Type = "timeout"
		p.Title = "Timed Out"
		p.Status = http.StatusGatewayTimeout
		p.Detail = fmt.Sprintf("%s %s timed out before the upstream had answered", r.method, r.url)
		p.Hint = fmt.Sprintf(
			"Try again, or ask for less. A request may take %s, which --timeout sets.",
			c.config.Timeout,
		)
	case untrusted:
		p.Type = "untrusted_certificate"
		p.Title = "Untrusted Certificate"
		p.Hint = "The person who runs this server can trust the certificate with --ca-file, or skip the check with --insecure."
	case connectionLost(err):
		p.Detail = fmt.Sprintf(
			"the upstream reset or closed the connection before it had answered %s %s in full: %v",
			r.method,
			r.url,
			err,
		)
	}
	return p
}
