package serve

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/toolmill/toolmill/internal/plumbing/budget"
	"github.com/toolmill/toolmill/sdk"
)

// CodeRefused is the JSON-RPC error of a request that was not run, for a reason
// outside it. MCP asks that new codes lie outside JSON-RPC's reserved range.
const CodeRefused = -31000

// Request is a request that has been received and not yet answered.
type Request struct {
	session *Session
	message *Message
	send    Send
	key     string
	ctx     context.Context
	cancel  context.CancelFunc
	// withdrawn is set when the client cancels, and silences the request.
	withdrawn atomic.Bool
	// abandoned is closed when the client stops listening to this request alone.
	abandoned <-chan struct{}

	// mu keeps whatever else the request sends ahead of its response.
	mu       sync.Mutex
	answered bool
	// account is the caller's, if the transport keeps any.
	account *budget.Account
	// turn is the channel in which the request holds a token while it runs.
	turn   chan struct{}
	needed sdk.Effect
}

// Needed returns the effect of a call that only the caller's own limit refused,
// or zero. It is known by the time that the response is sent.
func (r *Request) Needed() sdk.Effect { return r.needed }

// Serve waits for the request's turn, works on it and sends the response.
func (r *Request) Serve() {
	defer r.yieldTurn()
	if !r.takeTurn() {
		r.Refuse("The server is stopping. This request was not started.")
		return
	}
	response := r.answer()
	// A small answer is covered by what its request counts for.
	if r.account != nil && len(response) > RequestCost {
		r.account.Hold(len(response))
		defer r.account.Release(len(response))
	}
	r.finish(response)
	response = reusable(response)
	if response != nil {
		r.session.server.buffers.Put(&response)
	}
}

// ServeUntil is [Request.Serve] for a request with a stream of its own. Once
// gone is closed the work carries on, but its questions to the user fail.
func (r *Request) ServeUntil(gone <-chan struct{}) {
	r.abandoned = gone
	r.Serve()
}

// Refuse answers that the server is too busy, and runs nothing.
func (r *Request) Refuse(reason string) {
	r.finish(AppendError(nil, r.message.ID, CodeRefused, reason))
}

// takeTurn waits until the caller has read enough of its earlier answers, and
// then for one of the server's turns or one of the caller's own.
func (r *Request) takeTurn() bool {
	if err := r.account.Wait(r.ctx); err != nil {
		return false
	}
	shared := r.session.server.running
	var own chan struct{}
	if r.account != nil {
		own = r.account.Turns
	}
	select {
	case shared <- struct{}{}:
		r.turn = shared
	case own <- struct{}{}:
		r.turn = own
	case <-r.ctx.Done():
	}
	// The caller may have fallen behind while this request waited.
	return r.account.Wait(r.ctx) == nil && r.ctx.Err() == nil
}

func (r *Request) yieldTurn() {
	if r.turn != nil {
		<-r.turn
		r.turn = nil
	}
}

func (r *Request) answer() (response []byte) {
	m, s := r.message, r.session
	defer func() {
		// The value may hold a secret, so not even the log gets it.
		if value := recover(); value != nil {
			s.server.options.Log.Error(
				"a request panicked",
				"method",
				m.Method,
				"type",
				fmt.Sprintf("%T", value),
				"stack",
				string(debug.Stack()),
			)
			response = AppendError(
				nil,
				m.ID,
				mcp.INTERNAL_ERROR,
				"The server failed on this request. Its log has the details.",
			)
		}
	}()
	c, direct := r.plainClient()
	if !direct {
		accepted, response := s.consult(r.ctx, m, func(message []byte, _ bool) { r.notify(message) })
		if accepted == nil {
			return response
		}
		c = *accepted
		m.reread()
	}
	if mcp.MCPMethod(m.Method) == mcp.MethodToolsList {
		return r.listTools(c)
	}
	return r.callTool(c)
}

// plainClient reports whether this is a tools request that mcp-go need not see.
func (r *Request) plainClient() (client, bool) {
	m := r.message
	if method := mcp.MCPMethod(m.Method); !m.plain || method != mcp.MethodToolsCall && method != mcp.MethodToolsList {
		return client{}, false
	}
	if mcp.IsModernProtocol(m.params.Meta.Version) {
		return r.session.server.statelessClient(&m.params)
	}
	return *r.session.client.Load(), true
}

// notify sends a message that belongs to the request, unless that is over.
func (r *Request) notify(message []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.answered && !r.withdrawn.Load() {
		r.send(message, false)
	}
}

func (r *Request) finish(response []byte) {
	r.mu.Lock()
	r.answered = true
	r.mu.Unlock()
	// The id is free before the client can know of the response and reuse it.
	r.session.end(r)
	if len(response) > 0 && !r.withdrawn.Load() {
		r.send(response, true)
	}
}
