package serve

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/toolmill/toolmill/internal/engine"
	"github.com/toolmill/toolmill/sdk"
)

func (r *Request) listTools(c client) []byte {
	m := r.message
	if m.params.Cursor != "" {
		return AppendError(nil, m.ID, mcp.INVALID_PARAMS, "The tools come in one page. Ask again without a cursor.")
	}
	dst := r.openResult(c, mcp.ResultTypeComplete)
	if c.stateless() {
		// The list depends on who logged in, so no one else may be given a copy.
		dst = append(dst, `"ttlMs":0,"cacheScope":"private",`...)
	}
	tools := r.session.server.options.Dispatcher.Tools()
	if engine.CallerOf(r.ctx).MaxEffect == sdk.Read {
		// Any other caller sees them all: a tool that can delete may also do less.
		tools = slices.DeleteFunc(slices.Clone(tools), func(t *sdk.Tool) bool { return t.Effect > sdk.Read })
	}
	dst = engine.AppendList(append(dst, `"tools":`...), tools)
	return append(dst, "}}"...)
}

func (r *Request) callTool(c client) []byte {
	p, options := &r.message.params, &r.session.server.options
	caller := &Caller{request: r, client: c}
	ctx := context.WithValue(r.ctx, callerKey{}, caller)
	if token := asID(p.Meta.ProgressToken); token != nil {
		ctx = sdk.WithProgress(ctx, r.progress(token))
	}
	args := p.Arguments
	if args == nil || args.Kind() == 'n' {
		args = jsontext.Value("{}")
	}

	result := options.Dispatcher.Call(ctx, p.Name, args)
	if caller.rejected != "" {
		return AppendError(nil, r.message.ID, mcp.INVALID_PARAMS, caller.rejected)
	}
	if caller.deferred != nil {
		return append(appendInputRequest(r.openResult(c, mcp.ResultTypeInputRequired), caller.deferred), "}}"...)
	}
	return append(appendContent(r.openResult(c, mcp.ResultTypeComplete), result, c, options.OmitText), "}}"...)
}

// openResult starts a response, up to the first member that is the method's own.
func (r *Request) openResult(c client, kind mcp.ResultType) (dst []byte) {
	if used, ok := r.session.server.buffers.Get().(*[]byte); ok {
		dst = (*used)[:0]
	}
	dst = append(appendHead(dst, r.message.ID), `,"result":{`...)
	if c.stateless() {
		dst = append(append(dst, r.session.server.identity...), `,"resultType":"`...)
		dst = append(append(dst, kind...), `",`...)
	}
	return dst
}

// progress drops a report that does not move forward, which MCP forbids.
func (r *Request) progress(token jsontext.Value) sdk.ProgressFunc {
	type report struct {
		Token    jsontext.Value `json:"progressToken"`
		Progress float64        `json:"progress"`
		Total    float64        `json:"total,omitzero"`
		Message  string         `json:"message,omitzero"`
	}
	var mu sync.Mutex
	reached := math.Inf(-1)
	return func(done, total float64, message string) {
		mu.Lock()
		defer mu.Unlock()
		params, err := json.Marshal(report{token, done, total, message}, jsontext.AllowInvalidUTF8(true))
		if err == nil && done > reached {
			reached = done
			r.notify(outgoing(nil, mcp.MethodNotificationProgress, params))
		}
	}
}

// outgoing makes a request of the server's own, or a notification if id is nil.
func outgoing(id jsontext.Value, method mcp.MCPMethod, params jsontext.Value) []byte {
	message := jsontext.Value(`{"jsonrpc":"2.0"}`)
	if id != nil {
		message = sdk.AppendMember(message, "id", id)
	}
	return sdk.AppendMember(sdk.AppendMember(message, "method", sdk.Quote(string(method))), "params", params)
}
