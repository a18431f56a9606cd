package streamable

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/toolmill/toolmill/internal/plumbing/budget"
	"github.com/toolmill/toolmill/internal/text/textfile"
	"github.com/toolmill/toolmill/internal/transport/serve"
	"github.com/toolmill/toolmill/sdk/dispatch"
)

// post takes one message from its body to its response.
func (e *exchange) post() *refusal {
	defer e.leave()
	if refused := e.checkMediaTypes(); refused != nil {
		return refused
	}
	if refused := e.read(); refused != nil {
		return refused
	}
	if refused := e.checkVersion(); refused != nil {
		return refused
	}
	session, release, refused := e.session()
	if refused != nil {
		return refused
	}
	defer release()
	if e.jsonOnly && session.Handshake().Elicits && mcp.MCPMethod(e.message.Method) == mcp.MethodToolsCall {
		return notAcceptable()
	}
	if !session.Awaits(e.message) {
		if e.message.IsResponse() {
			// With this status a load balancer tries the replica that did ask.
			return refusef(
				http.StatusServiceUnavailable,
				"This process is not waiting for that answer: it came too late, or another replica asked.",
			)
		}
		if refused := e.admit(int64(e.message.Size())); refused != nil {
			return refused
		}
	}
	if refused := e.checkMirrors(); refused != nil {
		return refused
	}
	if !e.stateless && mcp.MCPMethod(e.message.Method) == mcp.MethodInitialize {
		e.opened = session
	}
	e.run(session)
	return nil
}

// read gets the message. A small one is read ahead of the limits, as it may be
// the answer or the cancellation that makes room. A large one takes room as it
// arrives, so a slow client holds no more than it has sent.
func (e *exchange) read() *refusal {
	limit := int64(e.server.Options().MaxMessage)
	length := e.r.ContentLength
	tooLarge := func() *refusal {
		return refusef(
			http.StatusRequestEntityTooLarge,
			"The message is longer than the limit of %d bytes and was not run. Send less in one call.",
			limit,
		)
	}
	if length > limit {
		return tooLarge()
	}
	body := http.MaxBytesReader(e.w, e.r.Body, limit)
	var buffer bytes.Buffer
	buffer.Grow(int(min(max(length, 0), serve.RequestCost)) + bytes.MinRead)
	read, err := buffer.ReadFrom(io.LimitReader(body, serve.RequestCost))
	for err == nil && read == serve.RequestCost {
		if refused := e.admit(int64(buffer.Len())); refused != nil {
			return refused
		}
		read, err = buffer.ReadFrom(io.LimitReader(body, serve.RequestCost))
	}
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return tooLarge()
	}
	var text []byte
	if err == nil {
		text, err = textfile.Decode(buffer.Bytes())
	}
	if err != nil {
		return refusef(http.StatusBadRequest, "The body did not arrive whole and in time, and was not run.")
	}
	e.message = serve.Parse(text)
	return nil
}

func (e *exchange) run(session *serve.Session) {
	ctx := budget.With(dispatch.WithCaller(e.calls, e.caller), e.account)
	// Hanging up cancels a stateless request. After a handshake it does not:
	// the call ends as it would have, and is recorded.
	if e.stateless {
		var cancel context.CancelFunc
		ctx, cancel = context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(e.r.Context(), cancel)()
	}
	request := session.Receive(ctx, e.message, e.send)
	if request != nil {
		e.mu.Lock()
		e.request = request
		e.pulse = time.AfterFunc(heartbeat, e.beat)
		e.mu.Unlock()
		request.ServeUntil(e.r.Context().Done())
	}
	e.finish(request != nil)
}
