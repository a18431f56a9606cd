package streamable_test

import (
	"context"
	"flag"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/toolmill/toolmill/internal/transport/streamable"
)

var stops = flag.Int("stops", 3, "how often a server is stopped under load")

// stopUnderLoad stops a server while clients keep connecting. It counts the
// connections that were made, and those among them that got no response.
func stopUnderLoad(t *testing.T) (connected, lost int64) {
	var config net.ListenConfig
	config.SetMultipathTCP(false)
	listener, err := config.Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	// No client may go on dialling once the port is free for others.
	dialling, stopDialling := context.WithCancel(t.Context())
	var made, unanswered atomic.Int64
	var clients sync.WaitGroup
	for range 8 {
		clients.Go(func() {
			for {
				conn, err := new(net.Dialer).DialContext(dialling, "tcp", listener.Addr().String())
				if err != nil {
					return
				}
				made.Add(1)
				_, _ = io.WriteString(conn, "GET /healthz HTTP/1.0\r\n\r\n")
				_ = conn.SetDeadline(time.Now().Add(10 * time.Second))
				if response, _ := io.ReadAll(conn); len(response) == 0 {
					unanswered.Add(1)
				}
				_ = conn.Close()
			}
		})
	}
	running, stop := context.WithTimeout(t.Context(), 30*time.Millisecond)
	defer stop()
	server, options := newServer()
	if err := streamable.Serve(running, listener, server, options); err != nil {
		t.Error(err)
	}
	stopDialling()
	clients.Wait()
	return made.Load(), unanswered.Load()
}

func TestStoppingLeavesNoConnectionUnanswered(t *testing.T) {
	var connected, lost int64
	for range *stops {
		made, unanswered := stopUnderLoad(t)
		connected += made
		lost += unanswered
	}
	t.Logf("in %d stops, %d of %d connections got no response", *stops, lost, connected)
	if connected == 0 || lost > 0 {
		t.Fail()
	}
}
