package serve_test

import (
	"bufio"
	"context"
	"io"
	"log"
	"strings"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/transport/serve"
)

// These tests show why mcp-go's stdio loop is not used. Each fails once it has
// caught up, so that the choice is looked at again. The comment in each names
// the test of the same case for this package.

// libraryStdio returns mcp-go's loop, with the tool "wait" that ends with its call.
func libraryStdio() *server.StdioServer {
	library := server.NewMCPServer("library", "1")
	library.AddTool(mcp.NewTool("wait"), func(ctx context.Context, _ mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		<-ctx.Done()
		return mcp.NewToolResultText("cancelled"), nil
	})
	stdio := server.NewStdioServer(library)
	stdio.SetErrorLogger(log.New(io.Discard, "", 0))
	return stdio
}

func libraryAnswer(t *testing.T, input string) gjson.Result {
	t.Helper()
	var out strings.Builder
	if err := libraryStdio().Listen(t.Context(), strings.NewReader(input), &out); err != nil {
		t.Fatal(err)
	}
	return gjson.Parse(out.String())
}

func TestMcpGosStdioReadsALineOfAnyLength(t *testing.T) {
	// Compare TestALongLineIsNotKeptInMemory.
	line := "{" + strings.Repeat(" ", serve.MaxMessage) + request(1, "ping", "")[1:]
	check(t, libraryAnswer(t, line+"\n"), "result", "{}")
}

func TestMcpGosStdioRefusesAByteOrderMark(t *testing.T) {
	// Compare TestInputAsEditorsSaveItGivesTheSameAnswers.
	check(t, libraryAnswer(t, "\uFEFF"+request(1, "ping", "")+"\n"), "error.code", "-32700")
}

// libraryAnswersPing reports whether a ping behind that many waiting calls is
// answered in time, by a loop with one worker and a queue of one.
func libraryAnswersPing(t *testing.T, waitingCalls int, wait time.Duration) bool {
	stdio := libraryStdio()
	server.WithWorkerPoolSize(1)(stdio)
	server.WithQueueSize(1)(stdio)
	input := strings.Join(append(calls(waitingCalls), request(`"p"`, "ping", "")), "\n")
	// The input stays open, because at its end mcp-go cancels the calls.
	serverIn, in := io.Pipe()
	defer in.Close()
	go func() { _, _ = io.WriteString(in, input+"\n") }()
	out, serverOut := io.Pipe()
	defer out.Close()
	go func() { _ = stdio.Listen(t.Context(), serverIn, serverOut) }()
	giveUp := time.AfterFunc(wait, func() { out.Close() })
	defer giveUp.Stop()
	answer, _ := bufio.NewReader(out).ReadString('\n')
	return gjson.Get(answer, "id").Str == "p"
}

func TestMcpGosStdioReadsNoPingOrCancellationWhileItsQueueIsFull(t *testing.T) {
	// Compare TestRequestsPastTheQueueAreRefusedAndTheServerCarriesOn.
	if !libraryAnswersPing(t, 1, 20*time.Second) {
		t.Fatal("a ping behind one call was not answered")
	}
	if libraryAnswersPing(t, 3, 300*time.Millisecond) {
		t.Error("mcp-go now reads on")
	}
}
