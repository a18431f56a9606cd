package serve

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/toolmill/toolmill/internal/plumbing/budget"
)

// Send delivers one message, which has no line break in it, to the client. It
// must not keep the bytes. Last marks the response, after which nothing more
// is sent for that request.
type Send func(message []byte, last bool)

// Session is the state of one client: its handshake, its requests in flight
// and the questions that it has yet to answer. It is safe for concurrent use.
type Session struct {
	server *Server
	client atomic.Pointer[client]
	closed chan struct{}
	close  func()

	mu        sync.Mutex
	requests  map[string]*Request
	questions map[string]chan *Message
}

// NewSession starts a session. A stateless request may have one to itself.
func (s *Server) NewSession() *Session {
	session := &Session{
		server:    s,
		closed:    make(chan struct{}),
		requests:  map[string]*Request{},
		questions: map[string]chan *Message{},
	}
	session.close = sync.OnceFunc(func() { close(session.closed) })
	session.client.Store(&client{version: mcp.LATEST_LEGACY_PROTOCOL_VERSION})
	return session
}

// Close says that the client will send no more. Requests in flight carry on,
// but their questions to the user fail.
func (s *Session) Close() { s.close() }

// Receive takes the client's next message. What needs no work, such as a ping,
// a cancellation or the handshake, is dealt with at once and gives nil.
// Otherwise the caller must serve or refuse the request, on any goroutine.
func (s *Session) Receive(ctx context.Context, m *Message, send Send) *Request {
	switch method := mcp.MCPMethod(m.Method); {
	case m.notJSON != nil:
		send(AppendError(nil, nil, mcp.PARSE_ERROR, "The message is not one JSON value: "+m.notJSON.Error()), true)
	case m.IsCancellation():
		s.cancel(m.member("params.requestId"))
	case m.IsResponse():
		s.deliver(m)
	case jsontext.Value(m.raw).Kind() == '[':
		send(
			AppendError(
				nil,
				nil,
				mcp.INVALID_REQUEST,
				"Batches are not supported. Send each request as a message of its own.",
			),
			true,
		)
	case m.ID == nil,
		method == "",
		method == mcp.MethodInitialize,
		method == mcp.MethodPing,
		method == mcp.MethodServerDiscover:
		accepted, response := s.consult(ctx, m, send)
		if accepted != nil {
			response = AppendError(nil, nil, mcp.INVALID_REQUEST, "The id of a request must be a string or an integer.")
		}
		if response != nil {
			send(response, true)
		}
	default:
		return s.begin(ctx, m, send)
	}
	return nil
}

func (s *Session) begin(ctx context.Context, m *Message, send Send) *Request {
	r := &Request{session: s, message: m, send: send, key: idKey(m.ID), account: budget.From(ctx)}
	r.ctx, r.cancel = context.WithCancel(ctx)
	s.mu.Lock()
	_, taken := s.requests[r.key]
	if !taken {
		s.requests[r.key] = r
	}
	s.mu.Unlock()
	if taken {
		r.cancel()
		// With the id, this would pass for the answer to the first request.
		send(AppendError(nil, nil, mcp.INVALID_REQUEST, "Request ID is already in use"), true)
		return nil
	}
	return r
}

func (s *Session) cancel(id jsontext.Value) {
	s.mu.Lock()
	r := s.requests[idKey(id)]
	s.mu.Unlock()
	if r != nil {
		r.withdrawn.Store(true)
		r.cancel()
	}
}

func (s *Session) end(r *Request) {
	s.mu.Lock()
	delete(s.requests, r.key)
	s.mu.Unlock()
	r.cancel()
}
