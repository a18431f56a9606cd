// Package serve speaks MCP for a set of tools, in both protocol eras: the one
// that opens with initialize, and the stateless one from 2026-07-28.
//
// Most programs want [Server.Stdio]. Another transport passes what it reads to
// a [Session]. The handshake, discovery, prompts and protocol errors are
// mcp-go's; tools/list and tools/call are answered here, from bytes.
package serve

import (
	"cmp"
	"context"
	"log/slog"
	"sync"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/server"

	"github.com/toolmill/toolmill/sdk"
)

// The limits that apply unless [Options] sets others.
const (
	DefaultMaxCalls   = 128
	DefaultMaxMessage = 16 << 20
)

// Dispatcher is the tools behind a server. Its methods are called concurrently,
// and only for tools and prompts. They may block, as for a login: the
// handshake does not wait for them.
type Dispatcher interface {
	// Tools returns what a caller is shown.
	Tools(sdk.Caller) []*sdk.Tool
	// Answer gives a result, whatever the call's name and arguments are.
	Answer(ctx context.Context, call *sdk.Call) *sdk.Result
	// Prompt gives a prompt's messages as the media of a result.
	Prompt(ctx context.Context, call *sdk.Call, prompt sdk.Prompt) *sdk.Result
}

// Options describes a server.
type Options struct {
	Name, Version string
	// Instructions tells the model how to use the tools together.
	Instructions string
	Dispatcher   Dispatcher
	Prompts      []sdk.Prompt
	// OnHangup, if set, is called when the client of [Server.Stdio] will send no
	// more. Calls in flight are waited for, so it should end their waits for a person.
	OnHangup func()
	// OmitText sends a result's JSON as structuredContent alone.
	OmitText bool
	// MaxCalls is how many requests run at once. Further ones wait their turn.
	MaxCalls int
	// MaxMessage is the size in bytes of the longest message that is read.
	MaxMessage int
	// Health lists what a transport asks before it calls the server healthy. Each
	// returns at once, with the reason why calls cannot be served as they should.
	Health []func() error
	// Log receives faults of the server's own. The default is slog's.
	Log *slog.Logger
}

// Server answers any number of sessions.
type Server struct {
	options  Options
	protocol *server.MCPServer
	// running holds a token for each request that is being worked on.
	running chan struct{}
	// buffers holds responses that have been sent, as *[]byte, to build others in.
	buffers sync.Pool
	// identity is the _meta member of every result in the stateless era.
	identity string
	// lastCapabilities saves decoding what a client repeats on each request.
	lastCapabilities atomic.Pointer[capabilities]
}

// New returns a server. Options.Dispatcher must be set.
func New(options Options) *Server {
	options.MaxCalls = cmp.Or(options.MaxCalls, DefaultMaxCalls)
	options.MaxMessage = cmp.Or(options.MaxMessage, DefaultMaxMessage)
	options.Log = cmp.Or(options.Log, slog.Default())
	return &Server{
		options:  options,
		protocol: newProtocol(options),
		running:  make(chan struct{}, options.MaxCalls),
		identity: identityMember(options.Name, options.Version),
	}
}
