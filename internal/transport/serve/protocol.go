package serve

import (
	"bytes"
	"context"
	stdjson "encoding/json"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/toolmill/toolmill/internal/text/rawjson"
)

// client is what the other side has said about itself.
type client struct {
	version string
	// elicits says that it can put a form before the user.
	elicits bool
}

func (c client) stateless() bool { return mcp.IsModernProtocol(c.version) }

func newClient(version string, declared *mcp.ClientCapabilities) client {
	// An empty elicitation capability means forms alone.
	e := declared.Elicitation
	return client{version: version, elicits: e != nil && (e.Form != nil || e.URL == nil)}
}

// capabilities pairs the clientCapabilities of a request with their meaning.
type capabilities struct {
	raw    jsontext.Value
	client client
}

// statelessClient reads the _meta of a plain request in the stateless era. It
// reports false if mcp-go has an error to give for it.
func (s *Server) statelessClient(p *params) (client, bool) {
	raw := p.Meta.Capabilities
	if last := s.lastCapabilities.Load(); last != nil && last.client.version == p.Meta.Version &&
		bytes.Equal(last.raw, raw) {
		return last.client, true
	}
	var declared mcp.ClientCapabilities
	if !mcp.IsValidProtocolVersion(p.Meta.Version) || raw.Kind() != '{' || stdjson.Unmarshal(raw, &declared) != nil {
		return client{}, false
	}
	c := newClient(p.Meta.Version, &declared)
	s.lastCapabilities.Store(&capabilities{raw, c})
	return c, true
}

func identityMember(name, version string) string {
	return `"_meta":{"` + mcp.MetaKeyServerInfo + `":{"name":` + string(
		rawjson.Quote(name),
	) + `,"version":` + string(
		rawjson.Quote(version),
	) + `}}`
}

// newProtocol sets up mcp-go with no tools. A tools request that is not plain
// is shown to it all the same, and its hooks tell whether it found a fault.
func newProtocol(options Options) *server.MCPServer {
	hooks := &server.Hooks{}
	hooks.AddAfterInitialize(
		func(ctx context.Context, _ any, request *mcp.InitializeRequest, result *mcp.InitializeResult) {
			c := newClient(result.ProtocolVersion, &request.Params.Capabilities)
			exchangeOf(ctx).session.client.Store(&c)
		},
	)
	hooks.AddBeforeListTools(func(ctx context.Context, _ any, _ *mcp.ListToolsRequest) { accept(ctx) })
	hooks.AddBeforeCallTool(func(ctx context.Context, _ any, _ *mcp.CallToolRequest) { accept(ctx) })

	settings := []server.ServerOption{
		server.WithHooks(hooks), server.WithToolCapabilities(false), server.WithInstructions(options.Instructions),
	}
	if len(options.Prompts) > 0 {
		settings = append(settings, server.WithPromptCapabilities(false))
	}
	protocol := server.NewMCPServer(options.Name, options.Version, settings...)
	for _, prompt := range options.Prompts {
		addPrompt(protocol, options.Dispatcher, prompt)
	}
	return protocol
}

// exchange is the session that mcp-go sees, for the length of one message.
type exchange struct {
	session       *Session
	notifications chan mcp.JSONRPCNotification
	// accepted is set when the message is a valid tools request.
	accepted *client
}

func (*exchange) Initialize()       {}
func (*exchange) Initialized() bool { return true }
func (*exchange) SessionID() string { return "" }

func (e *exchange) NotificationChannel() chan<- mcp.JSONRPCNotification { return e.notifications }

func exchangeOf(ctx context.Context) *exchange {
	return server.ClientSessionFromContext(ctx).(*exchange)
}

func accept(ctx context.Context) {
	e := exchangeOf(ctx)
	e.accepted = e.session.client.Load()
	if info := server.RequestProtocolInfoFromContext(ctx); info.Modern {
		e.accepted = new(newClient(info.ProtocolVersion, info.ClientCapabilities))
	}
}

// consult hands a message to mcp-go. It returns the client if the message is a
// valid tools request, and otherwise the response, if there is one.
func (s *Session) consult(ctx context.Context, m *Message, send Send) (*client, []byte) {
	// The one notification that mcp-go sends here acknowledges subscriptions/listen.
	e := &exchange{session: s, notifications: make(chan mcp.JSONRPCNotification, 1)}
	response := s.server.protocol.HandleMessage(s.server.protocol.WithContext(ctx, e), m.raw)
	if e.accepted != nil || response == nil {
		return e.accepted, nil
	}
	if len(e.notifications) > 0 {
		if data, err := stdjson.Marshal(<-e.notifications); err == nil {
			send(data, false)
		}
	}
	data, err := stdjson.Marshal(response)
	if err != nil {
		return nil, AppendError(nil, m.ID, mcp.INTERNAL_ERROR, "encoding the response: "+err.Error())
	}
	return nil, data
}
