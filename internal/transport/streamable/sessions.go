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

// The second part of a session's id says whether the client can show forms.
const (
	withForms    = "forms"
	withoutForms = "plain"
)

func newSessionID(profile serve.Profile, caller string) string {
	return formatSessionID(profile, rand.Text(), caller)
}

// formatSessionID returns VERSION.FORMS.NONCE.DIGEST. The first parts let any
// replica carry the session on, and the digest ties it to its caller.
//
// The digest needs no secret key. A caller who makes up an id gets only what a
// handshake in their own name would give them.
func formatSessionID(profile serve.Profile, nonce, caller string) string {
	forms := withoutForms
	if profile.Elicits {
		forms = withForms
	}
	id := profile.Version + "." + forms + "." + nonce + "."
	digest := sha256.Sum256([]byte(id + caller))
	return id + hex.EncodeToString(digest[:16])
}

// parseSessionID reports false for an id that is malformed or is another caller's.
func parseSessionID(id, caller string) (serve.Profile, bool) {
	const maxLength = 128
	parts := strings.Split(id, ".")
	if len(id) > maxLength || len(parts) != 4 {
		return serve.Profile{}, false
	}
	profile := serve.Profile{Version: parts[0], Elicits: parts[1] == withForms}
	nonce := parts[2]
	hasHandshake := mcp.IsValidProtocolVersion(profile.Version) && !mcp.IsModernProtocol(profile.Version)
	return profile, hasHandshake && id == formatSessionID(profile, nonce, caller)
}

// sessions keeps a session in memory only while it has a request in flight.
type sessions struct {
	server *serve.Server
	// ended holds the ids of the sessions that clients have deleted.
	ended *lru.Cache[string, struct{}]

	mu     sync.Mutex
	active map[string]*activeSession
}

type activeSession struct {
	session  *serve.Session
	requests int
}

func newSessions(server *serve.Server) *sessions {
	return &sessions{server: server, ended: newTable[struct{}](), active: map[string]*activeSession{}}
}

// acquire returns the session with that id, for [sessions.release].
func (s *sessions) acquire(id, caller string) (*serve.Session, *refusal) {
	profile, ok := parseSessionID(id, caller)
	if !ok || s.ended.Contains(id) {
		return nil, refusef(http.StatusNotFound,
			"This caller has no such session. Send initialize without a session id.")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	active := s.active[id]
	if active == nil {
		active = &activeSession{session: s.server.Resume(profile)}
		s.active[id] = active
	}
	active.requests++
	return active.session, nil
}

func (s *sessions) release(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	active := s.active[id]
	active.requests--
	if active.requests == 0 {
		delete(s.active, id)
	}
}

func (r *httpRequest) sessionID() string { return r.in.Header.Get(mcp.HeaderSessionID) }

// findSession sets the message's session, and returns the function that lets go
// of it. As on stdio, a request needs no handshake before it.
func (r *httpRequest) findSession() (release func(), refused *refusal) {
	id := r.sessionID()
	switch {
	case r.stateless:
		r.session = r.server.NewSession()
	case id == "", r.message.Method == mcp.MethodInitialize:
		// MCP says to assume this revision of a client that names none.
		version := cmp.Or(r.in.Header.Get(mcp.HeaderProtocolVersion), mcp.ProtocolVersion20250326)
		r.session = r.server.Resume(serve.Profile{Version: version})
	default:
		r.session, refused = r.sessions.acquire(id, r.caller.Name)
		return func() { r.sessions.release(id) }, refused
	}
	return func() {}, nil
}

// endSession answers a DELETE.
func (r *httpRequest) endSession() *refusal {
	id := r.sessionID()
	session, refused := r.sessions.acquire(id, r.caller.Name)
	if refused != nil {
		return refused
	}
	defer r.sessions.release(id)
	if refused := r.checkRate(); refused != nil {
		return refused
	}
	r.sessions.ended.Add(id, struct{}{})
	session.Close()
	r.out.writeHeader(http.StatusNoContent)
	return nil
}
