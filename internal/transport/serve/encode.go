package serve

import (
	"fmt"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/toolmill/toolmill/internal/text/rawjson"
)

// CodeRefused is the JSON-RPC error of a request that was not run, for a reason
// that is no fault of its own. MCP asks that new codes lie outside JSON-RPC's
// reserved range.
const CodeRefused = -31000

// ErrorResponse returns a JSON-RPC error response. The id may be nil.
func ErrorResponse(id jsontext.Value, code int, message string) []byte {
	failure := rawjson.AppendMember(nil, "code", jsontext.Value(strconv.Itoa(code)))
	failure = rawjson.AppendMember(failure, "message", rawjson.Quote(message))
	return fmt.Appendf(openResponse(nil, id), `,"error":%s}`, failure)
}

// openResponse appends the start of the response to the request with this id.
func openResponse(out []byte, id jsontext.Value) []byte {
	out = append(out, `{"jsonrpc":"2.0","id":`...)
	if id == nil {
		return append(out, "null"...)
	}
	return append(out, id...)
}

// serverMessage makes a request of the server's own, or a notification if id is nil.
func serverMessage(id jsontext.Value, method mcp.MCPMethod, params jsontext.Value) []byte {
	message := jsontext.Value(`{"jsonrpc":"2.0"}`)
	if id != nil {
		message = rawjson.AppendMember(message, "id", id)
	}
	message = rawjson.AppendMember(message, "method", rawjson.Quote(string(method)))
	return rawjson.AppendMember(message, "params", params)
}

// serverInfoMember returns the _meta member with which a stateless result names its server.
func serverInfoMember(name, version string) string {
	const format = `"_meta":{%q:{"name":%s,"version":%s}}`
	return fmt.Sprintf(format, mcp.MetaKeyServerInfo, rawjson.Quote(name), rawjson.Quote(version))
}
