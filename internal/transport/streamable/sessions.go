package streamable

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"strings"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/toolmill/toolmill/internal/transport/serve"
)

// sessionID spells out a handshake, so that any replica can carry the session
// on, and ends with a digest that ties it to its caller. That needs no key: who
// makes up an id gets only what a handshake in their own name would give.
func sessionID(h serve.Handshake, nonce, caller string) string {
	asks := "plain"
	if h.Elicits {
		asks = "forms"
	}
	id := h.Version + "." + asks + "." + nonce + "."
	digest := sha256.Sum256([]byte(id + caller))
	return id + hex.EncodeToString(digest[:16])
}

func newSessionID(h serve.Handshake, caller string) string { return sessionID(h, rand.Text(), caller) }

func parseSessionID(id, caller string) (serve.Handshake, bool) {
	const maxLength = 128
	parts := strings.Split(id, ".")
	if len(id) > maxLength || len(parts) != 4 || !mcp.IsValidProtocolVersion(parts[0]) ||
		mcp.IsModernProtocol(parts[0]) {
		return serve.Handshake{}, false
	}
	h := serve.Handshake{Version: parts[0], Elicits: parts[1] == "forms"}
	return h, id == sessionID(h, parts[2], caller)
}

// sessions holds a session only while it has a request in flight.
type sessions struct {
	server *serve.Server
	ended  *lru.Cache[string, struct{}]

	mu     sync.Mutex
	active map[string]*activeSession
}

type activeSession struct {
	*serve.Session
	users int
}

func newSessions(server *serve.Server) *sessions {
	return &sessions{server: server, ended: remembered[struct{}](), active: map[string]*activeSession{}}
}

func (s *sessions) hold(id, caller string) (*serve.Session, func(), *refusal) {
	handshake, ok := parseSessionID(id, caller)
	if !ok || s.ended.Contains(id) {
		return nil, nil, refusef(
			http.StatusNotFound,
			"This caller has no such session. Send initialize without a session id.",
		)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	held := s.active[id]
	if held == nil {
		held = &activeSession{Session: s.server.Resume(handshake)}
		s.active[id] = held
	}
	held.users++
	return held.Session, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		held.users--
		if held.users == 0 {
			delete(s.active, id)
		}
	}, nil
}

// session returns the message's session, and the function that lets go of it.
// As on stdio, a request needs no handshake before it.
func (e *exchange) session() (*serve.Session, func(), *refusal) {
	id := e.r.Header.Get(mcp.HeaderSessionID)
	if id != "" && !e.stateless && mcp.MCPMethod(e.message.Method) != mcp.MethodInitialize {
		return e.sessions.hold(id, e.caller.Name)
	}
	if e.stateless {
		return e.server.NewSession(), func() {}, nil
	}
	version := cmp.Or(e.r.Header.Get(mcp.HeaderProtocolVersion), mcp.ProtocolVersion20250326)
	return e.server.Resume(serve.Handshake{Version: version}), func() {}, nil
}

func (e *exchange) endSession() *refusal {
	id := e.r.Header.Get(mcp.HeaderSessionID)
	session, release, refused := e.sessions.hold(id, e.caller.Name)
	if refused != nil {
		return refused
	}
	defer release()
	if refused := e.checkRate(); refused != nil {
		return refused
	}
	e.sessions.ended.Add(id, struct{}{})
	session.Close()
	e.writeHeader(http.StatusNoContent)
	return nil
}
