package sdktest

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/app"
)

// Client is connected to a running server. It is safe for concurrent use, and
// fails the test when the server breaks the protocol or exits early.
type Client struct {
	// Instructions is what the server said in the handshake.
	Instructions string

	t      T
	stdin  *io.PipeWriter
	lastID atomic.Int64
	// waiting maps the id of each open request to the channel for its answer.
	waiting sync.Map
	// ended is closed when the server has exited and output is complete.
	ended  chan struct{}
	output Output
}

// Start serves the server over stdio and completes the handshake. The server
// is stopped when the test ends.
func Start(t T, server app.Server, options Options) *Client {
	t.Helper()
	process := options.process(t)
	serverIn, stdin := io.Pipe()
	stdout, serverOut := io.Pipe()
	var stderr strings.Builder
	process.Stdin = serverIn
	process.Stdout = serverOut
	process.Stderr = &stderr

	c := &Client{t: t, stdin: stdin, ended: make(chan struct{})}
	ctx, stop := context.WithCancel(context.Background())
	go func() {
		c.output.Code = server.Run(ctx, process)
		c.output.Stderr = stderr.String()
		_ = serverIn.Close()
		_ = serverOut.Close()
	}()
	go c.read(stdout)
	t.Cleanup(func() {
		stop()
		c.Close()
	})
	hello := c.request(
		"initialize",
		`{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"sdktest","version":"1"}}`,
	)
	c.Instructions = hello.Get("instructions").Str
	_, _ = io.WriteString(stdin, `{"jsonrpc":"2.0","method":"notifications/initialized"}`+"\n")
	return c
}

func (c *Client) read(stdout io.Reader) {
	defer close(c.ended)
	lines := bufio.NewReader(stdout)
	for {
		line, err := lines.ReadString('\n')
		if line != "" {
			c.receive(line)
		}
		if err != nil {
			return
		}
	}
}

// receive hands an answer to whoever waits for it, and keeps a line that is no message.
func (c *Client) receive(line string) {
	message := gjson.Parse(line)
	if !gjson.Valid(line) || message.Get("jsonrpc").Str != "2.0" {
		c.output.Stdout += line
		return
	}
	if answer, ok := c.waiting.LoadAndDelete(message.Get("id").Int()); ok {
		answer.(chan gjson.Result) <- message
	}
}

// Close ends the server's input and waits for it to exit. It fails the test if
// the server wrote anything but protocol messages to stdout.
func (c *Client) Close() Output {
	c.t.Helper()
	_ = c.stdin.Close()
	<-c.ended
	if c.output.Stdout != "" {
		c.t.Fatalf("the server wrote more than the protocol to stdout:\n%s", c.output.Stdout)
	}
	return c.output
}

func (c *Client) request(method, params string) gjson.Result {
	c.t.Helper()
	id := c.lastID.Add(1)
	answer := make(chan gjson.Result, 1)
	c.waiting.Store(id, answer)
	// If this fails the server has exited, which is reported below.
	_, _ = fmt.Fprintf(c.stdin, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", id, method, params)
	var message gjson.Result
	select {
	case message = <-answer:
	case <-c.ended:
		if len(answer) == 0 {
			c.t.Fatalf("the server exited with %d before it answered %s:\n%s", c.output.Code, method, c.output.Stderr)
		}
		message = <-answer
	}
	if failure := message.Get("error"); failure.Exists() {
		c.t.Fatalf("%s was answered with a protocol error: %s", method, failure.Raw)
	}
	return message.Get("result")
}

// Tool is an entry of tools/list.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	InputSchema jsontext.Value  `json:"inputSchema"`
	Annotations sdk.Annotations `json:"annotations"`
}

// ListJSON returns the array of tools/list as it was sent.
func (c *Client) ListJSON() jsontext.Value {
	c.t.Helper()
	return jsontext.Value(c.request("tools/list", "{}").Get("tools").Raw)
}

// List returns the tools that the server lists.
func (c *Client) List() []Tool {
	c.t.Helper()
	var tools []Tool
	if err := json.Unmarshal(c.ListJSON(), &tools); err != nil {
		c.t.Fatalf("reading tools/list: %v", err)
	}
	return tools
}

// Names returns the names of the tools that the server lists.
func (c *Client) Names() []string {
	c.t.Helper()
	var names []string
	for _, tool := range c.List() {
		names = append(names, tool.Name)
	}
	return names
}

// Result is the answer to a call.
type Result struct {
	IsError bool
	// JSON is the result's object or, for an error, its RFC 7807 object.
	JSON string
	// Raw is the whole result of tools/call, with any media.
	Raw string
}

// Get returns the value at a gjson path of the result, such as "items.0.id".
func (r Result) Get(path string) gjson.Result { return gjson.Get(r.JSON, path) }

// Call calls a tool. Args is JSON text in a string, nil for no arguments, or a
// value to encode.
func (c *Client) Call(name string, args any) Result {
	c.t.Helper()
	if text, ok := args.(string); ok {
		args = jsontext.Value(text)
	}
	params, err := json.Marshal(struct {
		Name      string `json:"name"`
		Arguments any    `json:"arguments,omitzero"`
	}{name, args})
	if err != nil {
		c.t.Fatalf("encoding the arguments of %s: %v", name, err)
	}
	answer := c.request("tools/call", string(params))
	result := Result{IsError: answer.Get("isError").Bool(), JSON: answer.Get("structuredContent").Raw, Raw: answer.Raw}
	if result.JSON == "" {
		result.JSON = answer.Get("content.0.text").Str
	}
	return result
}

// MustCall is [Client.Call] for a call that has to succeed.
func (c *Client) MustCall(name string, args any) Result {
	c.t.Helper()
	result := c.Call(name, args)
	if result.IsError {
		c.t.Fatalf("%s failed: %s", name, result.JSON)
	}
	return result
}
