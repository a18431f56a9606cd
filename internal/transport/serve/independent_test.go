package serve_test

import (
	"context"
	"io"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolmill/toolmill/internal/transport/serve"
)

func TestAnIndependentClientAnswersAQuestionInBothEras(t *testing.T) {
	for _, version := range []string{"2025-06-18", "2025-11-25", "2026-07-28"} {
		t.Run(version, func(t *testing.T) {
			serverIn, in := io.Pipe()
			out, serverOut := io.Pipe()
			done := make(chan error, 1)
			go func() {
				done <- serve.New(serve.Options{Name: "s", Version: "1", Dispatcher: answering(asking)}).Stdio(t.Context(), serverIn, serverOut)
			}()
			var question string
			client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, &mcp.ClientOptions{
				ElicitationHandler: func(_ context.Context, request *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
					question = request.Params.Message
					return &mcp.ElicitResult{Action: "accept"}, nil
				},
			})
			session, err := client.Connect(
				t.Context(),
				&mcp.IOTransport{Reader: out, Writer: in},
				&mcp.ClientSessionOptions{ProtocolVersion: version},
			)
			if err != nil {
				t.Fatal(err)
			}
			result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "ask"})
			if err != nil {
				t.Fatal(err)
			}
			answer, _ := result.StructuredContent.(map[string]any)
			if spoken := session.InitializeResult().ProtocolVersion; spoken != version || question != "Delete it?" ||
				answer["action"] != "accept" {
				t.Errorf("in %s the question %q gave %v", spoken, question, answer)
			}
			session.Close()
			if err := <-done; err != nil {
				t.Error(err)
			}
		})
	}
}
