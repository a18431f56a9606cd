package streamable_test

import (
	"context"
	"log/slog"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolmill/toolmill/internal/transport/serve"
	"github.com/toolmill/toolmill/internal/transport/streamable"
	"github.com/toolmill/toolmill/sdk"
)

// Most of this package is tested through whole servers, in package httpapp.

// slowTools takes a little more than a minute for each call.
type slowTools struct{ serve.Dispatcher }

func (slowTools) Answer(context.Context, *sdk.Call) *sdk.Result {
	time.Sleep(61 * time.Second)
	return &sdk.Result{JSON: []byte(`{"done":true}`)}
}

func newServer() (*serve.Server, streamable.Options) {
	server := serve.New(serve.Options{Dispatcher: slowTools{}, Log: slog.New(slog.DiscardHandler)})
	return server, streamable.Options{NoAuth: true, URL: &url.URL{Scheme: "http", Host: "localhost", Path: "/mcp"}}
}

func TestALongCallGetsAHeartbeat(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server, options := newServer()
		handler, err := streamable.NewHandler(t.Context(), server, options)
		if err != nil {
			t.Fatal(err)
		}
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, newPost(t, options.URL.String(), "", callOf("slow")))
		heartbeats, result, _ := strings.Cut(response.Body.String(), "event: message\n")
		if heartbeats != strings.Repeat(":\n\n", 4) || !strings.Contains(result, `{"done":true}`) {
			t.Errorf("got %q", response.Body)
		}
	})
}
