package main

import (
	"context"
	"io"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/toolmill/toolmill/sdk/app"
	"github.com/toolmill/toolmill/sdk/sdktest"
)

// person gives the same answer to every question, and keeps the questions.
type person struct {
	answer    mcp.ElicitationResponseAction
	questions []string
}

func (p *person) Elicit(_ context.Context, request mcp.ElicitationRequest) (*mcp.ElicitationResult, error) {
	p.questions = append(p.questions, request.Params.Message)
	response := mcp.ElicitationResponse{Action: p.answer, Content: map[string]any{}}
	return &mcp.ElicitationResult{ElicitationResponse: response}, nil
}

// connectWith serves mcp-go's client, which puts its questions to a person.
func connectWith(t *testing.T, user *person, protocol string, options sdktest.Options) *client.Client {
	t.Helper()
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	process := app.Process{
		Args: options.Args, Env: options.Env, Dir: options.Dir,
		Stdin: serverIn, Stdout: serverOut, Stderr: io.Discard,
	}
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		server().Run(t.Context(), process)
		_ = serverOut.Close()
	}()
	t.Cleanup(func() {
		_ = clientOut.Close()
		<-ended
	})

	pipes := transport.NewIO(clientIn, clientOut, io.NopCloser(strings.NewReader("")))
	connected := client.NewClient(pipes, client.WithElicitationHandler(user))
	if err := connected.Start(t.Context()); err != nil {
		t.Fatal(err)
	}
	hello := mcp.InitializeParams{ProtocolVersion: protocol, ClientInfo: mcp.Implementation{Name: "test", Version: "1"}}
	if _, err := connected.Initialize(t.Context(), mcp.InitializeRequest{Params: hello}); err != nil {
		t.Fatal(err)
	}
	return connected
}

func TestUnderASessionsConfirmAWriteIsSentOnlyIfAPersonApproves(t *testing.T) {
	for _, protocol := range []string{"2025-11-25", mcp.LATEST_PROTOCOL_VERSION} {
		for answer, wantWrites := range map[mcp.ElicitationResponseAction]int{
			mcp.ElicitationResponseActionAccept:  1,
			mcp.ElicitationResponseActionDecline: 0,
		} {
			r, options := setup{}.prepareWithDefaults(t, "confirm: true")
			user := &person{answer: answer}
			call := mcp.CallToolParams{Name: "c8y_write", Arguments: map[string]string{"command": "events delete 4101"}}
			result, err := connectWith(
				t,
				user,
				protocol,
				options,
			).CallTool(t.Context(), mcp.CallToolRequest{Params: call})
			if err != nil {
				t.Fatal(err)
			}
			if len(user.questions) != 1 || !strings.Contains(user.questions[0], "/event/events/4101") {
				t.Errorf("%s: the person was asked %q", protocol, user.questions)
			}
			if writes := len(r.tenant.Writes()); writes != wantWrites || result.IsError != (wantWrites == 0) {
				t.Errorf(
					"%s: after %s, %d writes were sent, and the result is %v",
					protocol,
					answer,
					writes,
					result.Content,
				)
			}
		}
	}
}
