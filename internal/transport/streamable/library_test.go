package streamable_test

import (
	"bufio"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"github.com/tidwall/gjson"
)

// These tests show why mcp-go's Streamable HTTP server is not used. Each fails
// once it has caught up, so that the choice is looked at again.

const initialize = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25",` +
	`"capabilities":{"elicitation":{}},"clientInfo":{"name":"test","version":"1"}}}`

// libraryReplica returns mcp-go's server as it is set up for replicas, where
// any of them takes a session that another has opened.
func libraryReplica() http.Handler {
	library := server.NewMCPServer("library", "1", server.WithElicitation())
	add := func(name string, run func(context.Context) string) {
		handler := func(ctx context.Context, _ mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return mcp.NewToolResultText(run(ctx)), nil
		}
		library.AddTool(mcp.NewTool(name), handler)
	}
	add("can-ask", func(ctx context.Context) string {
		session := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo)
		return fmt.Sprint(session.GetClientCapabilities().Elicitation != nil)
	})
	add("ask", func(ctx context.Context) string {
		question := mcp.ElicitationParams{Message: "Go on?", RequestedSchema: map[string]string{"type": "object"}}
		answer, err := library.RequestElicitation(ctx, mcp.ElicitationRequest{Params: question})
		if err != nil {
			return err.Error()
		}
		return string(answer.Action)
	})
	add("slow", func(context.Context) string {
		time.Sleep(time.Hour)
		return "done"
	})
	return server.NewStreamableHTTPServer(library, server.WithHeartbeatInterval(15*time.Second))
}

func callOf(tool string) string {
	return `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"` + tool + `"}}`
}

func newPost(t *testing.T, url, session, body string) *http.Request {
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, url, strings.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	request.Header.Set(mcp.HeaderSessionID, session)
	return request
}

// post returns the session that the response names, and a function that reads
// the response's next message.
func post(t *testing.T, url, session, body string) (string, func() gjson.Result) {
	t.Helper()
	response, err := http.DefaultClient.Do(newPost(t, url, session, body))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = response.Body.Close() })
	lines := bufio.NewScanner(response.Body)
	return response.Header.Get(mcp.HeaderSessionID), func() gjson.Result {
		for lines.Scan() {
			message := gjson.Parse(strings.TrimPrefix(lines.Text(), "data: "))
			if message.IsObject() {
				return message
			}
		}
		return gjson.Result{}
	}
}

// twoLibraryReplicas returns their URLs, and a session that the first has opened.
func twoLibraryReplicas(t *testing.T) (first, second, session string) {
	start := func() string {
		replica := httptest.NewServer(libraryReplica())
		t.Cleanup(replica.Close)
		return replica.URL
	}
	first = start()
	session, _ = post(t, first, "", initialize)
	return first, start(), session
}

func TestMcpGoForgetsAtAnotherReplicaThatAClientCanBeAsked(t *testing.T) {
	// Compare TestASessionGoesOnAtAnotherReplicaAndAnApprovalDoesNot in httpapp.
	first, second, session := twoLibraryReplicas(t)
	for url, want := range map[string]string{first: "true", second: "false"} {
		_, next := post(t, url, session, callOf("can-ask"))
		if answer := next(); answer.Get("result.content.0.text").Str != want {
			t.Errorf("want %s, got %s", want, answer)
		}
	}
}

func TestMcpGoLetsTheAnswerToOneReplicaApproveAnothersCall(t *testing.T) {
	// Compare TestAnAnswerApprovesOnlyAtTheReplicaThatAsked in httpapp.
	first, second, session := twoLibraryReplicas(t)
	_, nextOfFirst := post(t, first, session, callOf("ask"))
	_, nextOfSecond := post(t, second, session, callOf("ask"))
	id := nextOfFirst().Get("id").Raw
	if other := nextOfSecond().Get("id").Raw; other != id {
		t.Fatalf("mcp-go now tells the questions apart: %s and %s", id, other)
	}
	// A load balancer takes the answer for the first replica to the second.
	post(t, second, session, `{"jsonrpc":"2.0","id":`+id+`,"result":{"action":"accept"}}`)
	if result := nextOfSecond(); result.Get("result.content.0.text").Str != "accept" {
		t.Errorf("mcp-go now gives %s", result)
	}
}

func TestMcpGoSendsNothingDuringALongCall(t *testing.T) {
	// Compare TestALongCallGetsAHeartbeat. A proxy closes a connection that is silent.
	synctest.Test(t, func(t *testing.T) {
		const session = "mcp-session-00000000-0000-4000-8000-000000000000"
		response := httptest.NewRecorder()
		libraryReplica().ServeHTTP(response, newPost(t, "http://localhost/mcp", session, callOf("slow")))
		body := response.Body.String()
		if !gjson.Valid(body) || gjson.Get(body, "result.content.0.text").Str != "done" {
			t.Errorf("mcp-go now sends %.200q", body)
		}
	})
}
