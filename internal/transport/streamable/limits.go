package streamable

import (
	"context"
	"crypto/sha256"
	"math"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"github.com/toolmill/toolmill/internal/plumbing/budget"
	"github.com/toolmill/toolmill/internal/transport/serve"
)

// ownCalls is how many small calls each caller can have in flight, whatever
// the other callers hold.
const ownCalls = 8

// room is the requests that run or wait, within the limits of stdio.
type room struct {
	held *semaphore.Weighted

	mu     sync.Mutex
	closed bool
	busy   sync.WaitGroup
}

func newRoom() *room { return &room{held: semaphore.NewWeighted(serve.HeldBytes)} }

func (r *room) enter() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.closed {
		r.busy.Add(1)
	}
	return !r.closed
}

// await waits a little for space, for one who has entered.
func (r *room) await(ctx context.Context, cost int64) bool {
	ctx, cancel := context.WithTimeout(ctx, serve.Patience)
	defer cancel()
	return r.held.Acquire(ctx, cost) == nil
}

func (r *room) leave(cost int64) {
	r.held.Release(cost)
	r.busy.Done()
}

// close lets no more in, and returns a channel that is closed once all have left.
func (r *room) close() <-chan struct{} {
	r.mu.Lock()
	r.closed = true
	r.mu.Unlock()
	empty := make(chan struct{})
	go func() {
		r.busy.Wait()
		close(empty)
	}()
	return empty
}

func (r *room) closing() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.closed
}

// admit counts the request against the caller's rate, once, and takes room for
// as much of it as has arrived.
func (e *exchange) admit(size int64) *refusal {
	if !e.entered {
		if refused := e.checkRate(); refused != nil {
			return refused
		}
		e.entered = e.room.enter()
		if !e.entered {
			return refusef(
				http.StatusServiceUnavailable,
				"The server is stopping, and this request was not run. Send it again.",
			)
		}
		e.account = e.callersAccount()
	}
	more := max(0, serve.Cost(size)-e.cost)
	e.cost += more
	held := e.account.Requests.Add(more)
	switch {
	case more == 0:
	case e.room.held.TryAcquire(more):
		e.taken += more
	case held <= ownCalls*serve.RequestCost:
	case e.room.await(e.r.Context(), more):
		e.taken += more
	default:
		return refusef(
			http.StatusServiceUnavailable,
			"Too many requests are in flight, and this one was not run. Send it again.",
		)
	}
	return nil
}

// callersAccount tells callers apart by name or, where none authenticates, by session.
func (e *exchange) callersAccount() *budget.Account {
	key := e.caller.Name
	if e.NoAuth {
		hash := sha256.Sum256([]byte(e.r.Header.Get(mcp.HeaderSessionID)))
		key = string(hash[:])
	}
	account, known := e.accounts.Get(key)
	if known {
		return account
	}
	account = e.answers.NewAccount(ownCalls)
	if other, raced, _ := e.accounts.PeekOrAdd(key, account); raced {
		return other
	}
	return account
}

func (e *exchange) leave() {
	if e.entered {
		e.account.Requests.Add(-e.cost)
		e.room.leave(e.taken)
	}
}

func (e *exchange) checkRate() *refusal {
	if e.Rate == 0 {
		return nil
	}
	limiter, known := e.rates.Get(e.caller.Name)
	if !known {
		limiter = rate.NewLimiter(rate.Limit(float64(e.Rate)/time.Minute.Seconds()), e.Rate)
		if other, raced, _ := e.rates.PeekOrAdd(e.caller.Name, limiter); raced {
			limiter = other
		}
	}
	if limiter.Allow() {
		return nil
	}
	wait := max(1, int(math.Ceil((1-limiter.Tokens())/float64(limiter.Limit()))))
	e.w.Header().Set("Retry-After", strconv.Itoa(wait))
	return refusef(
		http.StatusTooManyRequests,
		"A caller may make %d requests a minute, and this one was not run. Send it again in %d s.",
		e.Rate,
		wait,
	)
}
