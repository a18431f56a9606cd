package serve

import (
	"bytes"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/text/rawjson"
)

// Message is one JSON-RPC message from a client.
type Message struct {
	// ID is nil unless the message has a string or a number as its id.
	ID jsontext.Value
	// Method is empty in a response, and in a message that is not JSON.
	Method string

	raw     []byte
	notJSON error
	params  params
	// plain says that params is complete, and that the message has nothing in
	// it which mcp-go must judge.
	plain bool
}

// params is what tools/list and tools/call take.
type params struct {
	Name           string         `json:"name"`
	Arguments      jsontext.Value `json:"arguments"`
	Cursor         string         `json:"cursor"`
	InputResponses jsontext.Value `json:"inputResponses"`
	RequestState   string         `json:"requestState"`
	Meta           struct {
		ProgressToken jsontext.Value `json:"progressToken"`
		Version       string         `json:"io.modelcontextprotocol/protocolVersion"`
		Capabilities  jsontext.Value `json:"io.modelcontextprotocol/clientCapabilities"`
	} `json:"_meta"`
	Unknown jsontext.Value `json:",embed"`
}

// Parse takes over data. It never fails: the [Session] that receives a
// malformed message answers with the error.
func Parse(data []byte) *Message {
	var envelope struct {
		JSONRPC string         `json:"jsonrpc"`
		ID      jsontext.Value `json:"id"`
		Method  string         `json:"method"`
		Params  *params        `json:"params"`
		Unknown jsontext.Value `json:",embed"`
	}
	m := &Message{raw: data}
	envelope.Params = &m.params
	if json.Unmarshal(data, &envelope) == nil {
		m.ID = asID(envelope.ID)
		m.Method = envelope.Method
		m.plain = envelope.JSONRPC == mcp.JSONRPC_VERSION && envelope.Unknown == nil && m.params.Unknown == nil &&
			m.params.InputResponses == nil && plainID(m.ID)
		return m
	}
	m.params = params{}
	// Compact lets repeated names and bad UTF-8 through, as mcp-go does, so that
	// they are named by whoever reads the member that has them.
	m.notJSON = new(jsontext.Value(data).Clone()).Compact()
	if m.notJSON == nil {
		m.ID = asID(m.member("id"))
		m.Method = gjson.GetBytes(data, "method").Str
	}
	return m
}

// Size returns the length of the message in bytes.
func (m *Message) Size() int { return len(m.raw) }

// member returns the JSON at a gjson path, or nil.
func (m *Message) member(path string) jsontext.Value {
	if found := gjson.GetBytes(m.raw, path); found.Exists() {
		return jsontext.Value(found.Raw)
	}
	return nil
}

// reread fills params from a message that is not plain, once mcp-go has
// accepted it.
func (m *Message) reread() {
	p := &m.params
	p.Name = gjson.GetBytes(m.raw, "params.name").Str
	p.Cursor = gjson.GetBytes(m.raw, "params.cursor").Str
	p.RequestState = gjson.GetBytes(m.raw, "params.requestState").Str
	p.Arguments = m.member("params.arguments")
	p.InputResponses = m.member("params.inputResponses")
	p.Meta.ProgressToken = m.member("params._meta.progressToken")
}

func asID(value jsontext.Value) jsontext.Value {
	if kind := value.Kind(); kind == '"' || kind == '0' {
		return value
	}
	return nil
}

func plainID(id jsontext.Value) bool {
	return id != nil && (id.Kind() == '"' || !bytes.ContainsAny(id, ".eE"))
}

// idKey is the same for two spellings of one id.
func idKey(id jsontext.Value) string {
	if bytes.IndexByte(id, '\\') >= 0 {
		return string(rawjson.Quote(gjson.ParseBytes(id).Str))
	}
	return string(id)
}

// appendHead opens the response to the request with this id.
func appendHead(dst []byte, id jsontext.Value) []byte {
	if id == nil {
		id = jsontext.Value("null")
	}
	return append(append(dst, `{"jsonrpc":"2.0","id":`...), id...)
}

// AppendError appends a JSON-RPC error response. The id may be nil.
func AppendError(dst []byte, id jsontext.Value, code int, message string) []byte {
	dst = append(appendHead(dst, id), `,"error":{"code":`...)
	dst = append(strconv.AppendInt(dst, int64(code), 10), `,"message":`...)
	return append(append(dst, rawjson.Quote(message)...), "}}"...)
}
