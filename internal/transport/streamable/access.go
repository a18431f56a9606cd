package streamable

import (
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/server"

	"github.com/toolmill/toolmill/internal/transport/bearer"
)

// anonymous is the caller's name when nobody authenticates.
const anonymous = "anonymous"

// checkHost stops a page whose own name has been pointed at this server.
func (e *exchange) checkHost() *refusal {
	host := (&url.URL{Host: e.r.Host}).Hostname()
	if e.NoAuth {
		proxied := func(name string) bool { return e.r.Header.Get(name) != "" }
		if !bearer.IsLoopback(host) ||
			slices.ContainsFunc([]string{"Forwarded", "X-Forwarded-For", "X-Real-Ip"}, proxied) {
			return refusef(
				http.StatusForbidden,
				"Without authentication only this machine may call, by a loopback name and through no proxy.",
			)
		}
	}
	if bearer.IsLoopback(host) || strings.EqualFold(host, e.URL.Hostname()) || containsFold(e.Hosts, host) {
		return nil
	}
	return refusef(
		http.StatusForbidden,
		"The host %.100q is not this server's. Whoever runs it can name it in --http-url or --http-hosts.",
		host,
	)
}

// checkOrigin lets a page in only if it was named. This server has no pages,
// so its own origin can only be that of whatever shares its host and port.
func (e *exchange) checkOrigin() *refusal {
	origin := e.r.Header.Get("Origin")
	if containsFold(e.Origins, origin) {
		e.w.Header().Set("Access-Control-Allow-Origin", origin)
		e.w.Header().Set("Access-Control-Expose-Headers", "Mcp-Session-Id, WWW-Authenticate, Retry-After")
		return nil
	}
	if origin == "" || strings.EqualFold(origin, e.URL.Scheme+"://"+e.URL.Host) ||
		strings.EqualFold(origin, e.URL.Scheme+"://"+e.r.Host) {
		return nil
	}
	return refusef(
		http.StatusForbidden,
		"Pages of %.100q may not call. Whoever runs this server can name it in --http-origins.",
		origin,
	)
}

func containsFold(list []string, text string) bool {
	return slices.ContainsFunc(list, func(item string) bool { return strings.EqualFold(item, text) })
}

func (e *exchange) preflight() {
	e.w.Header().Set("Access-Control-Allow-Methods", "GET, POST, DELETE")
	e.w.Header().Set("Access-Control-Allow-Headers", e.r.Header.Get("Access-Control-Request-Headers"))
	e.w.Header().Set("Access-Control-Max-Age", "600")
	e.writeHeader(http.StatusNoContent)
}

func (e *exchange) isMetadata() bool {
	rest, ok := strings.CutPrefix(e.r.URL.Path, server.WellKnownProtectedResourcePath)
	return ok && e.Issuer != "" && (rest == "" || rest == Path || rest == e.URL.Path)
}

// authenticate finds the caller. The token goes no further than this.
func (e *exchange) authenticate() *refusal {
	if e.NoAuth {
		e.caller.Name = anonymous
		return nil
	}
	values := e.r.Header.Values("Authorization")
	words := strings.Fields(strings.Join(values, " "))
	if len(values) != 1 || len(words) != 2 || !strings.EqualFold(words[0], "Bearer") {
		e.challenge("", e.Scopes...)
		return refusef(http.StatusUnauthorized, `Send a token in the header "Authorization: Bearer TOKEN".`)
	}
	caller, err := e.Verifier.Verify(e.r.Context(), words[1])
	status := http.StatusUnauthorized
	switch {
	case err == nil:
		e.caller = caller
		return nil
	case errors.Is(err, bearer.ErrUnavailable):
		status = http.StatusServiceUnavailable
	case errors.Is(err, bearer.ErrNoScope):
		status = http.StatusForbidden
		e.challenge("insufficient_scope", e.Scopes...)
	default:
		e.challenge("invalid_token", e.Scopes...)
	}
	return refusef(status, "Not authorized: %v.", err)
}

// challenge tells a client how to get a token that would do (RFC 6750, RFC 9728).
func (e *exchange) challenge(fault string, scopes ...string) {
	text := `Bearer realm="mcp"`
	if fault != "" {
		text += `, error="` + fault + `"`
	}
	if e.Issuer != "" {
		text += `, scope="` + strings.Join(scopes, " ") + `", resource_metadata="` +
			e.URL.Scheme + "://" + e.URL.Host + server.ProtectedResourceMetadataPath(e.URL.String()) + `"`
	}
	e.w.Header().Set("WWW-Authenticate", text)
}
