package serve_test

import (
	"context"
	stdjson "encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/toolmill/toolmill/internal/engine"
	"github.com/toolmill/toolmill/internal/transport/serve"
	"github.com/toolmill/toolmill/sdk"
)

const echoSchema = `{"type":"object","properties":{"n":{"type":"integer"}}}`

// twin has the same tools as [reference].
type twin struct{ answering }

func (twin) Tools(sdk.Caller) []*sdk.Tool {
	var tools []*sdk.Tool
	for _, name := range []string{"echo", "fail", "files"} {
		tools = append(tools, &sdk.Tool{Name: name, Description: `Says "<it>".`, Effect: sdk.Read, Schema: echoSchema})
	}
	return tools
}

func (w twin) Answer(ctx context.Context, call *sdk.Call) *sdk.Result {
	return answering(w.Call).Answer(ctx, call)
}

func (twin) Call(ctx context.Context, name string, args jsontext.Value) *sdk.Result {
	switch name {
	case "fail":
		return sdk.Refusedf("no").Result()
	case "files":
		return &sdk.Result{Media: []sdk.Media{
			{Type: "text/plain", Data: []byte("a\n")},
			{Type: "image/png", Data: []byte("png")},
			{
				Type: "audio/wav",
				Data: []byte("wav"),
			},
			{Type: "application/pdf", Data: []byte("pdf"), URI: "file:///a.pdf"},
		}}
	}
	return echo(ctx, name, args)
}

// reference is written as mcp-go's own users would write it.
func reference() *server.MCPServer {
	s := server.NewMCPServer("twin", "1.0", server.WithToolCapabilities(false))
	add := func(name string, answer func(args stdjson.RawMessage) *mcp.CallToolResult) {
		tool := mcp.NewToolWithRawSchema(
			name,
			`Says "<it>".`,
			engine.AppendSchema(nil, &sdk.Tool{Effect: sdk.Read, Schema: echoSchema}),
		)
		tool.Annotations = mcp.ToolAnnotation{
			ReadOnlyHint:    new(true),
			DestructiveHint: new(false),
			IdempotentHint:  new(true),
			OpenWorldHint:   new(false),
		}
		s.AddTool(tool, func(_ context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return answer(request.Params.RawArguments), nil
		})
	}
	add("echo", func(args stdjson.RawMessage) *mcp.CallToolResult {
		if len(args) == 0 || string(args) == "null" {
			args = stdjson.RawMessage("{}")
		}
		return mcp.NewToolResultStructured(args, string(args))
	})
	add("fail", func(stdjson.RawMessage) *mcp.CallToolResult {
		return mcp.NewToolResultError(string(sdk.Refusedf("no").Result().JSON))
	})
	add("files", func(stdjson.RawMessage) *mcp.CallToolResult {
		return &mcp.CallToolResult{Content: []mcp.Content{
			mcp.NewTextContent("a\n"),
			mcp.NewImageContent("cG5n", "image/png"),
			mcp.NewAudioContent("d2F2", "audio/wav"),
			mcp.NewEmbeddedResource(
				mcp.BlobResourceContents{URI: "file:///a.pdf", MIMEType: "application/pdf", Blob: "cGRm"},
			),
		}}
	})
	return s
}

func decode(t *testing.T, text string) (value any) {
	t.Helper()
	decoder := stdjson.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		t.Fatal(err)
	}
	return value
}

func TestTheWireIsWhatMcpGoWouldWrite(t *testing.T) {
	lines := []string{
		"42", "{}",
		`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`,
		`{"jsonrpc":"2.0","id":1,"method":"tools/list","params":null}`,
		`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":[]}`,
		`{"jsonrpc":"1.0","id":1,"method":"tools/call","params":{"name":"echo"}}`,
		`{"jsonrpc":"2.0","method":"tools/call","params":{"name":"echo"}}`,
		`{"jsonrpc":"2.0","id":1,"method":"ping","method":"tools/call","params":{"name":"echo"}}`,
		`{"jsonrpc":"2.0","id":1,"Method":"tools/call","params":{"name":"echo"}}`,
		`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"echo"},"vendor":true}`,
		`{"jsonrpc":"2.0","id":1,"result":{}}`,
		` { "params" : { "name" : "\u0065cho" } , "method" : "tools\/call" , "id" : 1 , "jsonrpc" : "2.0" }`,
		initialize("2025-03-26", "{}"), initialize("1999-01-01", "{}"),
	}
	for _, meta := range []string{
		`"_meta":{}`, `"_meta":null`, `"_meta":5`, stateless, elicits,
		`"_meta":{"io.modelcontextprotocol/protocolVersion":"2025-06-18","progressToken":"t","vendor/key":[1]}`,
		`"_meta":{"io.modelcontextprotocol/protocolVersion":7}`,
		`"_meta":{"io.modelcontextprotocol/protocolVersion":"2099-01-01","io.modelcontextprotocol/clientCapabilities":{}}`,
		`"_meta":{` + version + `}`,
		`"_meta":{` + version + `,"io.modelcontextprotocol/clientCapabilities":null}`,
		`"_meta":{` + version + `,"io.modelcontextprotocol/clientCapabilities":{"elicitation":5}}`,
		`"_meta":{` + version + `,"io.modelcontextprotocol/clientCapabilities":{},"io.modelcontextprotocol/clientInfo":{"name":"c","version":"1"}}`,
	} {
		for _, method := range []string{"tools/list", "ping", "server/discover", "prompts/list", "resources/list", "no/such"} {
			lines = append(lines, request(1, method, meta))
		}
		for _, id := range []string{"0", "-3", `""`, `"a\"é"`, "9007199254740993", "null"} {
			lines = append(lines, call(id, "echo", meta))
		}
		for _, more := range []string{
			`"arguments":{"n":9007199254740993,"s":"<\"é\\\u2028\n>"}`, `"arguments":null`, `"arguments":{"n":1,"n":2}`,
			`"Arguments":{"n":1}`, `"name":"fail"`, `"vendor":1`, `"task":{"ttl":1}`, `"task":1`,
			`"requestState":5`, `"inputResponses":5`, `"inputResponses":{}`,
		} {
			lines = append(lines, call(1, "echo", more, meta))
		}
		lines = append(lines, call(1, "fail", meta), call(1, "files", meta), request(1, "tools/call", `"name":5,`+meta))
	}

	theirs := reference()
	ours := serve.New(serve.Options{Name: "twin", Version: "1.0", Dispatcher: twin{}})
	for _, line := range lines {
		want, err := stdjson.Marshal(theirs.HandleMessage(t.Context(), []byte(line)))
		if err != nil {
			t.Fatal(err)
		}
		var got strings.Builder
		if err := ours.Stdio(t.Context(), strings.NewReader(line), &got); err != nil {
			t.Fatal(err)
		}
		if got.Len() == 0 {
			got.WriteString("null")
		}
		if !reflect.DeepEqual(decode(t, got.String()), decode(t, string(want))) {
			t.Errorf("for %s\n got %s\nwant %s", line, &got, want)
		}
	}
}

func TestRequestsThatCannotBeServedAreNamedAsSuch(t *testing.T) {
	for line, code := range map[string]string{
		"[" + request(1, "ping", "") + "]":                         "-32600",
		call("true", "echo"):                                       "-32600",
		request(1, "tools/list", `"cursor":"x"`):                   "-32602",
		call(1, "echo", `"arguments":`+strings.Repeat("[", 1<<20)): "-32700",
	} {
		check(t, transcript(t, serve.Options{Dispatcher: twin{}}, line)[0], "error.code", code)
	}
}

func TestAMalformedCallDoesNotRunEvenWhereMcpGoWouldRunIt(t *testing.T) {
	const token = `"progressToken":1`
	options := serve.Options{Dispatcher: twin{}}
	once := call(1, "echo", `"_meta":{`+token+`}`)
	check(t, transcript(t, options, once)[0], "result.structuredContent", "{}")

	twice := call(1, "echo", `"_meta":{`+token+`,`+token+`}`)
	if _, ran := reference().HandleMessage(t.Context(), []byte(twice)).(mcp.JSONRPCResponse); !ran {
		t.Fatal("mcp-go now refuses this call too")
	}
	const reason = `The request is malformed: "progressToken" is repeated or in the wrong letter case, in _meta.`
	check(t, transcript(t, options, twice)[0], "id", "1", "error.code", "-32600", "error.message", reason)
}

func TestALineThatIsNotJSONGetsTheCause(t *testing.T) {
	for line, cause := range map[string]string{
		"# a comment": "invalid character '#'",
		`{"jsonrpc":"2.0","id":1,"method":"tools/call"`: "unexpected EOF",
		request(1, "ping", "") + request(2, "ping", ""): "after top-level value",
		request(1, "ping", `"a":1,`):                    "invalid character '}'",
	} {
		message := transcript(t, serve.Options{}, line)[0]
		check(t, message, "[id]", "[null]", "error.code", "-32700")
		if !strings.Contains(message.Get("error.message").Str, cause) {
			t.Errorf("%s gave %s", line, message)
		}
	}
}

func TestASubscriptionIsAcknowledgedAndEnds(t *testing.T) {
	messages := transcript(
		t,
		serve.Options{},
		request(1, "subscriptions/listen", `"notifications":{"toolsListChanged":true},`+stateless),
	)
	check(t, messages[0], "method", "notifications/subscriptions/acknowledged")
	check(t, messages[1], "id", "1", "result.resultType", "complete")
}
