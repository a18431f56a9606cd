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

// These bound what a slow or idle client can hold on to.
const (
	headerTimeout  = 10 * time.Second
	bodyTimeout    = time.Minute
	writeTimeout   = 30 * time.Second
	idleTimeout    = 2 * time.Minute
	maxHeaderBytes = 32 << 10
	maxConnections = 4096
)

// Serve answers on the listener until ctx ends, and closes it. It then drains:
// new requests get 503, while those in flight finish and their questions can
// still be answered. When [Options.Drain] is up it cancels what is left, and
// says so in its error.
func Serve(ctx context.Context, listener net.Listener, server *serve.Server, options Options) error {
	defer listener.Close()
	address, isTCP := listener.Addr().(*net.TCPAddr)
	onLoopback := isTCP && address.IP.IsLoopback()
	if options.NoAuth && !onLoopback {
		return fmt.Errorf("%s is not on loopback, so callers must authenticate", listener.Addr())
	}
	callContext, cancelCalls := context.WithCancel(context.WithoutCancel(ctx))
	defer cancelCalls()
	h, err := newHandler(callContext, server, options)
	if err != nil {
		return err
	}
	open := &connections{states: map[net.Conn]http.ConnState{}}
	web := &http.Server{
		Handler:           h,
		ConnState:         open.track,
		ErrorLog:          slog.NewLogLogger(h.log.Handler(), slog.LevelError),
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       bodyTimeout,
		WriteTimeout:      writeTimeout,
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    maxHeaderBytes,
	}
	// web.Shutdown is of no use here. It would close the listener while answers
	// to questions are still to come, and drop requests that it has read.
	defer web.Close()
	stopped := make(chan error, 1)
	go func() { stopped <- web.Serve(listener) }()
	select {
	case err = <-stopped:
		return errors.Join(fmt.Errorf("accepting connections: %w", err), h.drain(cancelCalls))
	case <-ctx.Done():
	}
	err = h.drain(cancelCalls)
	emptyAcceptQueue(listener)
	_ = listener.Close()
	<-stopped
	open.waitUntilIdle()
	return err
}

// drain takes no more requests and waits for those in flight.
func (h *handler) drain(cancelCalls context.CancelFunc) error {
	allEnded := h.inFlight.Close()
	h.log.Info("stopping", "drain", h.options.Drain)
	select {
	case <-allEnded:
		return nil
	case <-time.After(h.options.Drain):
	}
	cancelCalls()
	select {
	case <-allEnded:
	case <-time.After(serve.CancelGrace):
	}
	const format = "calls were still in flight %s after the signal to stop, and were cancelled"
	return fmt.Errorf(format, h.options.Drain)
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

// waitUntilIdle gives requests that are on their way a second to get their 503.
func (c *connections) waitUntilIdle() {
	deadline := time.Now().Add(time.Second)
	for c.busy() && time.Now().Before(deadline) {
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
