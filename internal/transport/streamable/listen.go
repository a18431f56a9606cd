package streamable

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/toolmill/toolmill/internal/transport/serve"
)

// What a slow or idle client can hold on to.
const (
	headerLimit    = 10 * time.Second
	bodyLimit      = time.Minute
	writeLimit     = 30 * time.Second
	idleLimit      = 2 * time.Minute
	maxHeaderBytes = 32 << 10
	maxConnections = 4096
)

// Serve answers on the listener until ctx ends, and closes it. It then drains:
// new requests get 503, while those in flight finish and their questions can
// still be answered. When [Options.Drain] is up it cancels what is left, and
// says so in its error.
func Serve(ctx context.Context, listener net.Listener, server *serve.Server, options Options) error {
	defer listener.Close()
	if address, ok := listener.Addr().(*net.TCPAddr); options.NoAuth && (!ok || !address.IP.IsLoopback()) {
		return fmt.Errorf("%s is not on loopback, so callers must authenticate", listener.Addr())
	}
	calls, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	h, err := newHandler(calls, server, options)
	if err != nil {
		return err
	}
	open := &connections{states: map[net.Conn]http.ConnState{}}
	web := &http.Server{
		Handler:           h,
		ConnState:         open.track,
		ErrorLog:          slog.NewLogLogger(h.log.Handler(), slog.LevelError),
		ReadHeaderTimeout: headerLimit,
		ReadTimeout:       bodyLimit,
		WriteTimeout:      writeLimit,
		IdleTimeout:       idleLimit,
		MaxHeaderBytes:    maxHeaderBytes,
	}
	// Shutdown would close the listener while answers are still to come, and
	// drop requests that it has read.
	defer web.Close()
	accepting := make(chan error, 1)
	go func() { accepting <- web.Serve(listener) }()
	select {
	case err = <-accepting:
		return errors.Join(fmt.Errorf("accepting connections: %w", err), h.drain(cancel))
	case <-ctx.Done():
	}
	err = h.drain(cancel)
	holdOff(listener)
	_ = listener.Close()
	<-accepting
	open.settle()
	return err
}

func (h *handler) drain(cancel context.CancelFunc) error {
	empty := h.room.close()
	h.log.Info("stopping", "drain", h.Drain)
	select {
	case <-empty:
		return nil
	case <-time.After(h.Drain):
	}
	cancel()
	select {
	case <-empty:
	case <-time.After(serve.Grace):
	}
	return fmt.Errorf("calls were still in flight %s after the signal to stop, and were cancelled", h.Drain)
}

// connections bounds how many are open, and knows which may yet need an answer.
type connections struct {
	mu     sync.Mutex
	states map[net.Conn]http.ConnState
}

func (c *connections) track(conn net.Conn, state http.ConnState) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case state == http.StateClosed:
		delete(c.states, conn)
	case state == http.StateNew && len(c.states) >= maxConnections:
		_ = conn.Close()
	default:
		c.states[conn] = state
	}
}

// settle gives requests that are on their way a moment to be refused in words.
func (c *connections) settle() {
	for end := time.Now().Add(time.Second); c.busy() && time.Now().Before(end); {
		time.Sleep(5 * time.Millisecond)
	}
}

func (c *connections) busy() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, state := range c.states {
		if state != http.StateIdle {
			return true
		}
	}
	return false
}
