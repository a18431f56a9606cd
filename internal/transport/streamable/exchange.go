package streamable

import (
	"bytes"
	"cmp"
	"fmt"
	"log/slog"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/plumbing/budget"
	"github.com/toolmill/toolmill/internal/transport/bearer"
	"github.com/toolmill/toolmill/internal/transport/serve"
	"github.com/toolmill/toolmill/sdk"
)

// heartbeat is well within the idle limit of common proxies.
const heartbeat = 15 * time.Second

// exchange is one HTTP request. Its response is one JSON object, unless
// something must go out ahead of that, which makes it an event stream.
type exchange struct {
	*handler
	w     http.ResponseWriter
	r     *http.Request
	began time.Time

	caller    sdk.Caller
	message   *serve.Message
	stateless bool
	// jsonOnly marks a script that takes no stream, and so gets no progress.
	jsonOnly bool
	// Once the request has entered, cost is what it counts for in its caller's
	// account, and taken is the part of that which it holds of the room.
	entered     bool
	account     *budget.Account
	cost, taken int64
	// opened is the session whose handshake this is.
	opened *serve.Session
	// request is set once the message has turned out to be one.
	request *serve.Request
	refused *refusal
	// routine marks a refusal that clients provoke on purpose.
	routine bool

	// mu guards the response, which a call may add to from any goroutine.
	mu        sync.Mutex
	status    int
	streaming bool
	over      bool
	pulse     *time.Timer
}

// needed returns the effect for which the caller lacks a scope, or zero.
func (e *exchange) needed() sdk.Effect {
	if e.Issuer == "" || e.request == nil {
		return 0
	}
	return e.request.Needed()
}

func (e *exchange) writeHeader(status int) {
	if e.room.closing() {
		e.w.Header().Set("Connection", "close")
	}
	e.status = status
	e.w.WriteHeader(status)
}

// write gives up on a client that does not read. A failed write ends the
// request's context, so there is nothing more to do about it.
func (e *exchange) write(parts ...[]byte) {
	control := http.NewResponseController(e.w)
	_ = control.SetWriteDeadline(time.Now().Add(writeLimit))
	for _, part := range parts {
		_, _ = e.w.Write(part)
	}
	// Also the last part, which must be out before a stopping server counts it done.
	_ = control.Flush()
}

func (e *exchange) writeJSON(status int, body []byte) {
	e.w.Header().Set("Content-Type", "application/json")
	e.w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	e.writeHeader(status)
	e.write(body)
}

func (e *exchange) refuse(r *refusal) {
	var id []byte
	e.refused = r
	if e.message != nil && e.message.Method != "" {
		id = e.message.ID
	}
	if e.message == nil && e.r.ContentLength != 0 {
		// Or else the answer would wait for a body that nobody wants.
		e.w.Header().Set("Connection", "close")
	}
	if r.status == http.StatusServiceUnavailable {
		e.w.Header().Set("Retry-After", "1")
	}
	body := serve.AppendError(nil, id, r.code, r.reason)
	if r.code == mcp.UNSUPPORTED_PROTOCOL_VERSION {
		body = withRevisions(body, e.r.Header.Get(mcp.HeaderProtocolVersion))
	}
	e.writeJSON(r.status, body)
}

// send is the [serve.Send] of the request.
func (e *exchange) send(message []byte, last bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	switch {
	case e.over, e.jsonOnly && !last:
	case last && !e.streaming:
		e.writeJSON(e.statusOf(message), message)
	default:
		e.stream()
		e.write([]byte("event: message\ndata: "), message, []byte("\n\n"))
	}
	e.over = e.over || last
}

func (e *exchange) stream() {
	if !e.streaming {
		e.streaming = true
		e.w.Header().Set("Content-Type", "text/event-stream")
		e.w.Header().Set("X-Accel-Buffering", "no")
		e.writeHeader(http.StatusOK)
	}
}

// beat keeps the connection of a long call, or of an open question, in use.
func (e *exchange) beat() {
	e.mu.Lock()
	defer e.mu.Unlock()
	if !e.over && !e.jsonOnly {
		e.stream()
		e.write([]byte(":\n\n"))
		e.pulse.Reset(heartbeat)
	}
}

// finish ends the response. A request that was cancelled has had no answer, and
// gets a stream with nothing in it.
func (e *exchange) finish(wasRequest bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.over = true
	if wasRequest {
		e.pulse.Stop()
	}
	switch {
	case e.status != 0:
	case wasRequest:
		e.stream()
		e.write()
	default:
		e.writeHeader(http.StatusAccepted)
	}
}

// statusOf returns the status that goes with a response, and sets its headers.
func (e *exchange) statusOf(response []byte) int {
	code := errorCode(response, len(e.message.ID))
	switch {
	case e.needed() != 0:
		e.challenge("insufficient_scope", bearer.Scope(e.needed()))
		return http.StatusForbidden
	case code == 0 && e.opened != nil:
		e.w.Header().Set(mcp.HeaderSessionID, newSessionID(e.opened.Handshake(), e.caller.Name))
	case code == mcp.PARSE_ERROR, code == mcp.INVALID_REQUEST:
		return http.StatusBadRequest
	case !e.stateless:
	case code == mcp.METHOD_NOT_FOUND:
		return http.StatusNotFound
	case code == mcp.INVALID_PARAMS,
		code == mcp.UNSUPPORTED_PROTOCOL_VERSION,
		code == mcp.MISSING_REQUIRED_CLIENT_CAPABILITY:
		return http.StatusBadRequest
	}
	return http.StatusOK
}

// errorCode returns 0 for a result, without reading through a long one.
func errorCode(response []byte, idLength int) int {
	if rest := response[min(len(response), len(`{"jsonrpc":"2.0","id":`)+idLength):]; bytes.HasPrefix(
		rest,
		[]byte(`,"result":`),
	) {
		return 0
	}
	return int(gjson.GetBytes(response, "error.code").Int())
}

// record logs the request, with nothing of its headers, query or arguments.
func (e *exchange) record() {
	level := slog.LevelInfo
	what := "request"
	if !e.routine && (e.refused != nil || e.needed() != 0) {
		level = slog.LevelWarn
		what = "refused"
	}
	if e.Quiet && level == slog.LevelInfo || (e.refused != nil || e.caller.Name == "") && !e.refusals.Allow() {
		return
	}
	attrs := make([]slog.Attr, 0, 8)
	text := func(key, value string) {
		if value != "" {
			attrs = append(attrs, slog.String(key, fmt.Sprintf("%.200s", value)))
		}
	}
	text("caller", e.caller.Name)
	text("remote", e.r.RemoteAddr)
	text("http", e.r.Method)
	if e.message != nil {
		text("method", e.message.Method)
		text("name", e.message.Name())
	}
	attrs = append(
		attrs,
		slog.Int("status", cmp.Or(e.status, http.StatusOK)),
		slog.Duration("took", time.Since(e.began).Round(time.Microsecond)),
	)
	switch {
	case e.refused != nil && e.refused.code == mcp.HEADER_MISMATCH:
		// The reason may quote an argument.
		text("reason", "The headers do not match the body.")
	case e.refused != nil:
		text("reason", e.refused.reason)
	case e.needed() != 0:
		text("reason", "The token lacks the scope "+bearer.Scope(e.needed())+".")
	}
	e.log.LogAttrs(e.r.Context(), level, what, attrs...)
}
