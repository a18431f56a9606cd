package main_test

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/rigs/need"
	"github.com/toolmill/toolmill/servers/umbraco-mcp/internal/demo"
)

// foreignClient is an MCP client that shares no code with the server.
type foreignClient struct {
	version string
	list    func() gjson.Result
	call    func(tool, args string) gjson.Result
}

func TestIndependentClientsOfBothErasReadCreateUpdateAndPublishAPage(t *testing.T) {
	binary := need.Binary(t, "./servers/umbraco-mcp")
	printed, err := exec.Command(binary, "--demo", "--list-tools", "--json").Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ client, version string }{
		{"@modelcontextprotocol/sdk", "2025-11-25"},
		{"@modelcontextprotocol/client", "2026-07-28"},
		{"go-sdk", "2024-11-05"},
		{"go-sdk", "2025-11-25"},
		{"go-sdk", "2026-07-28"},
	} {
		t.Run(c.client+" "+c.version, func(t *testing.T) {
			var client foreignClient
			if c.client == "go-sdk" {
				client = goClient(t, c.version, binary, "--demo")
			} else {
				client = typeScriptClient(t, c.client, binary, "--demo")
			}
			if client.version != c.version {
				t.Fatalf("the client speaks %s", client.version)
			}
			names := client.list().Get("tools.#.name")
			want := gjson.GetBytes(printed, "#.name")
			if len(names.Array()) < 390 || names.Raw != want.Raw {
				t.Fatalf("the client has %d tools, and --list-tools prints %d", len(names.Array()), len(want.Array()))
			}
			editAPage(t, client)
		})
	}
}

func editAPage(t *testing.T, client foreignClient) {
	call := func(tool, format string, args ...any) gjson.Result {
		t.Helper()
		result := client.call(tool, fmt.Sprintf(format, args...))
		text := gjson.Parse(result.Get("content.0.text").Str)
		if result.Get("isError").Bool() || !text.IsObject() ||
			len(text.Map()) != len(result.Get("structuredContent").Map()) {
			t.Fatalf("%s gave %s", tool, result)
		}
		return result.Get("structuredContent")
	}
	want := func(id, path, value string) {
		t.Helper()
		if page := call("get-document-by-id", `{"id":%q}`, id); page.Get(path).String() != value {
			t.Fatalf("want %s to be %q in %s", path, value, page)
		}
	}

	if root := call("get-document-root", "{}"); !strings.Contains(root.Get("items.#.id").Raw, demo.HomeID) {
		t.Fatalf("the home page is not in %s", root)
	}
	id := call(
		"copy-document",
		`{"idToCopy":%q,"parentId":%q,"relateToOriginal":false,"includeDescendants":false}`,
		demo.AboutID,
		demo.HomeID,
	).Get("id").
		Str
	want(id, "variants.0.state", "Draft")

	call("publish-document", `{"id":%q,"data":{"publishSchedules":[{"culture":null}]}}`, id)
	want(id, "variants.0.state", "Published")

	const title = `Q&A: "Why us?" – 100% <b>på dansk</b> 🙂`
	call(
		"update-and-publish-document",
		`{"id":%q,"data":{"culturesToPublish":[],"variants":[{"name":"Q&A"}],"values":[{"alias":"title","value":%q}]}}`,
		id,
		title,
	)
	want(id, `values.#(alias=="title").value`, title)
	want(id, "variants.0.[name,state]", `["Q&A","Published"]`)

	failure := client.call("get-document-by-id", `{"id":"not-a-uuid"}`)
	if !failure.Get("isError").Bool() || gjson.Get(failure.Get("content.0.text").Str, "errors.0.field").Str != "id" {
		t.Fatalf("a bad id gave %s", failure)
	}
}

func goClient(t *testing.T, version, server string, args ...string) foreignClient {
	transport := &mcp.CommandTransport{Command: exec.Command(server, args...)}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "toolmill-test", Version: "1"}, nil).
		Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: version})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := session.Close(); err != nil {
			t.Errorf("the server did not exit cleanly: %v", err)
		}
	})
	asJSON := func(result mcp.Result, err error) gjson.Result {
		data, encodeErr := json.Marshal(result)
		if err := errors.Join(err, encodeErr); err != nil {
			t.Fatal(err)
		}
		return gjson.ParseBytes(data)
	}
	return foreignClient{
		version: session.InitializeResult().ProtocolVersion,
		list:    func() gjson.Result { return asJSON(session.ListTools(t.Context(), nil)) },
		call: func(tool, args string) gjson.Result {
			raw := jsontext.Value(args)
			return asJSON(session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: raw}))
		},
	}
}

func typeScriptClient(t *testing.T, pkg string, server ...string) foreignClient {
	modules := need.NPM(t, pkg)
	node := exec.Command("node", append([]string{"testdata/client.cjs", pkg}, server...)...)
	node.Env = append(os.Environ(), "NODE_PATH="+modules)
	node.Stderr = t.Output()
	in, inErr := node.StdinPipe()
	out, outErr := node.StdoutPipe()
	if err := errors.Join(inErr, outErr, node.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		in.Close()
		if err := node.Wait(); err != nil {
			t.Errorf("the client saw a fault: %v", err)
		}
	})
	lines := bufio.NewReader(out)
	ask := func(method, params string) gjson.Result {
		fmt.Fprintf(in, "[%q,%s]\n", method, params)
		line, err := lines.ReadString('\n')
		if err != nil {
			t.Fatalf("%s: %v", method, err)
		}
		return gjson.Parse(line)
	}
	return foreignClient{
		version: ask("getNegotiatedProtocolVersion", "{}").Str,
		list:    func() gjson.Result { return ask("listTools", "{}") },
		call: func(tool, args string) gjson.Result {
			return ask("callTool", fmt.Sprintf(`{"name":%q,"arguments":%s}`, tool, args))
		},
	}
}
