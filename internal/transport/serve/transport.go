package serve

import (
	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/tidwall/gjson"
)

// This file is what a transport with many clients needs beyond [Session.Receive].

// Options returns the server's options, with the defaults filled in.
func (s *Server) Options() Options { return s.options }

// Handshake is all that a session keeps of its initialize request.
type Handshake struct {
	Version string
	// Elicits says that the client can put a form before the user.
	Elicits bool
}

// Handshake returns what has been agreed with the client.
func (s *Session) Handshake() Handshake {
	c := s.client.Load()
	return Handshake{Version: c.version, Elicits: c.elicits}
}

// Resume starts a session whose handshake was made earlier, or with another process.
func (s *Server) Resume(h Handshake) *Session {
	session := s.NewSession()
	session.client.Store(&client{version: h.Version, elicits: h.Elicits})
	return session
}

// Awaits reports whether the message answers one of the session's questions or
// cancels one of its requests. Such a message ends work and starts none, so it
// should pass any limit.
func (s *Session) Awaits(m *Message) bool {
	response := m.IsResponse()
	cancellation := m.IsCancellation()
	s.mu.Lock()
	defer s.mu.Unlock()
	return response && s.questions[idKey(m.ID)] != nil ||
		cancellation && s.requests[idKey(m.member("params.requestId"))] != nil
}

// IsResponse reports whether the message answers a request of the server's.
func (m *Message) IsResponse() bool {
	return m.notJSON == nil && m.Method == "" && (m.member("result") != nil || m.member("error") != nil)
}

// IsCancellation reports whether the message cancels a request.
func (m *Message) IsCancellation() bool {
	return m.ID == nil && mcp.MCPMethod(m.Method) == mcp.MethodNotificationCancelled
}

// Version returns the revision that the message's _meta names, or "".
func (m *Message) Version() string {
	if m.plain || m.notJSON != nil {
		return m.params.Meta.Version
	}
	return gjson.GetBytes(m.raw, "params._meta."+gjson.Escape(mcp.MetaKeyProtocolVersion)).Str
}

// Name returns the tool or prompt that the message is for, or "".
func (m *Message) Name() string {
	if m.plain || m.notJSON != nil {
		return m.params.Name
	}
	return gjson.GetBytes(m.raw, "params.name").Str
}

// Params returns the message's params, or nil.
func (m *Message) Params() jsontext.Value { return m.member("params") }
