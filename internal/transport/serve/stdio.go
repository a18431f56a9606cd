package serve

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"golang.org/x/sync/semaphore"

	"github.com/toolmill/toolmill/internal/plumbing/budget"
)

// The limits that every transport keeps.
const (
	// The requests that run or wait share HeldBytes, and each counts for at
	// least RequestCost, so there are at most 1,024 of them.
	HeldBytes   = 64 << 20
	RequestCost = 64 << 10
	// Patience is how long reading pauses for a request to end before the next
	// one is refused. Pausing lets a client pipe in any number of requests;
	// refusing lets the cancellations behind them through.
	Patience = time.Second
	// Grace is how long cancelled requests get to say how they ended.
	Grace = 2 * time.Second
)

// Stdio serves one client, a message to a line. At the end of the input it
// lets the requests in flight finish and returns nil. When ctx ends it cancels
// them, and returns nil too; a Read of in may then be left pending.
func (s *Server) Stdio(ctx context.Context, in io.Reader, out io.Writer) error {
	in, restore := tune(in, out)
	defer restore()
	ctx = budget.With(ctx, new(budget.Budget).NewAccount(0))
	c := &connection{
		session: s.NewSession(),
		out:     newOutput(out),
		held:    semaphore.NewWeighted(HeldBytes),
		work:    make(chan *Request),
		over:    make(chan struct{}),
	}
	defer close(c.over)
	read := make(chan error, 1)
	go func() { read <- c.read(ctx, newLineReader(in, s.options.MaxMessage)) }()

	var err error
	select {
	case err = <-read:
	case <-c.out.failed:
	case <-ctx.Done():
	}
	if s.options.OnHangup != nil {
		s.options.OnHangup()
	}
	c.drain(ctx)
	select {
	case <-c.out.failed:
		return fmt.Errorf("writing to the client: %w", c.out.err)
	default:
		return err
	}
}

// connection is one run of [Server.Stdio].
type connection struct {
	session *Session
	out     *output
	held    *semaphore.Weighted
	// refusing is set from a refusal until there is room again.
	refusing bool

	// work reaches the idle workers, which stay for their grown stacks.
	work chan *Request
	idle atomic.Int32
	over chan struct{}

	mu       sync.Mutex
	draining bool
	busy     sync.WaitGroup
}

func (c *connection) read(ctx context.Context, lines *lineReader) error {
	send := c.out.send
	for {
		line, err := lines.next()
		long, skipped := errors.AsType[*tooLong](err)
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil && !skipped:
			return fmt.Errorf("reading from the client: %w", err)
		case !c.enter():
			return nil
		case skipped:
			reason := fmt.Sprintf(
				"The message is longer than the limit of %d bytes and was not run. Send less in one call.",
				lines.limit,
			)
			send(AppendError(nil, long.id, mcp.INVALID_REQUEST, reason), true)
		case len(line) > 0:
			if r := c.session.Receive(ctx, Parse(line), send); r != nil {
				c.start(ctx, r)
			}
		}
		c.busy.Done()
	}
}

// enter counts the handling of a line as work, unless it is too late for any.
func (c *connection) enter() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.draining {
		c.busy.Add(1)
	}
	return !c.draining
}

func (c *connection) start(ctx context.Context, r *Request) {
	c.refusing = !c.admit(ctx, cost(r))
	if c.refusing {
		r.Refuse(
			"Too many requests are in flight, and this one was not run. Send it again when others have been answered.",
		)
		return
	}
	c.busy.Add(1)
	select {
	case c.work <- r:
	default:
		go c.worker(r)
	}
}

// Cost returns what a message of that size counts for among [HeldBytes].
func Cost(size int64) int64 { return min(max(size, RequestCost), HeldBytes) }

func cost(r *Request) int64 { return Cost(int64(r.message.Size())) }

func (c *connection) admit(ctx context.Context, cost int64) bool {
	if c.held.TryAcquire(cost) {
		return true
	}
	for !c.refusing {
		wait, cancel := context.WithTimeout(ctx, Patience)
		err := c.held.Acquire(wait, cost)
		cancel()
		// A client that is slow to read is waited for, not refused.
		if err == nil || !c.out.stalled() {
			return err == nil
		}
	}
	return false
}

func (c *connection) worker(r *Request) {
	for {
		r.Serve()
		c.held.Release(cost(r))
		c.busy.Done()
		if int(c.idle.Add(1)) > c.session.server.options.MaxCalls {
			c.idle.Add(-1)
			return
		}
		select {
		case r = <-c.work:
			c.idle.Add(-1)
		case <-c.over:
			return
		}
	}
}

// drain takes no more requests and waits for those in flight.
func (c *connection) drain(ctx context.Context) {
	c.mu.Lock()
	c.draining = true
	c.mu.Unlock()
	c.session.Close()
	done := make(chan struct{})
	go func() {
		c.busy.Wait()
		close(done)
	}()
	select {
	case <-done:
	case <-ctx.Done():
		select {
		case <-done:
		case <-time.After(Grace):
		}
	}
}
