package serve

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/toolmill/toolmill/internal/engine"
	"github.com/toolmill/toolmill/internal/text/rawjson"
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
	tools := r.session.server.options.Dispatcher.Tools(sdk.CallFrom(r.ctx).Caller)
	dst = engine.AppendList(append(dst, `"tools":`...), tools)
	return append(dst, "}}"...)
}

func (r *Request) callTool(c client) []byte {
	p := &r.message.params
	options := &r.session.server.options
	caller := &Client{request: r, client: c, progressToken: asID(p.Meta.ProgressToken)}
	args := p.Arguments
	if args == nil || args.Kind() == 'n' {
		args = jsontext.Value("{}")
	}

	result := options.Dispatcher.Answer(
		r.ctx,
		&sdk.Call{Name: p.Name, Input: args, Caller: sdk.CallFrom(r.ctx).Caller, Client: caller},
	)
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

// Progress implements [sdk.Client]. It drops a report that does not move
// forward, which MCP forbids.
func (c *Client) Progress(done, total float64, message string) {
	if c.progressToken == nil {
		return
	}
	report := struct {
		Token    jsontext.Value `json:"progressToken"`
		Progress float64        `json:"progress"`
		Total    float64        `json:"total,omitzero"`
		Message  string         `json:"message,omitzero"`
	}{c.progressToken, done, total, message}
	params, err := json.Marshal(report, jsontext.AllowInvalidUTF8(true))

	c.progressMu.Lock()
	defer c.progressMu.Unlock()
	if err != nil || c.reported && done <= c.reached {
		return
	}
	c.reported = true
	c.reached = done
	c.request.notify(outgoing(nil, mcp.MethodNotificationProgress, params))
}

// outgoing makes a request of the server's own, or a notification if id is nil.
func outgoing(id jsontext.Value, method mcp.MCPMethod, params jsontext.Value) []byte {
	message := jsontext.Value(`{"jsonrpc":"2.0"}`)
	if id != nil {
		message = rawjson.AppendMember(message, "id", id)
	}
	return rawjson.AppendMember(
		rawjson.AppendMember(message, "method", rawjson.Quote(string(method))),
		"params",
		params,
	)
}
