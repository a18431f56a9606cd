package serve

import (
	"context"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

// The limits that every transport keeps.
const (
	// MaxMessage is the size in bytes of the longest message that is read.
	MaxMessage = 16 << 20
	// MaxCalls is how many requests run at once. Further ones wait their turn.
	MaxCalls = 128
	// RequestMemory is shared by all requests that run or wait. Each counts for
	// at least MinRequestCost, so there are at most 1,024 of them.
	RequestMemory  = 64 << 20
	MinRequestCost = 64 << 10
	// CancelGrace is how long cancelled requests get to say how they ended.
	CancelGrace = 2 * time.Second
	// memoryWait is how long a request waits for others to free memory before it
	// is refused. Waiting lets a client pipe in any number of requests. Refusing
	// in the end lets the cancellations behind them through.
	memoryWait = time.Second
)

// TooLongReason is the error text for a message that is longer than [MaxMessage].
func TooLongReason() string {
	const reason = "The message is longer than the limit of %d bytes and was not run. Send less in one call."
	return fmt.Sprintf(reason, MaxMessage)
}

// RequestCost returns how much of [RequestMemory] a message of that size counts for.
func RequestCost(size int) int64 { return int64(min(max(size, MinRequestCost), RequestMemory)) }

// InFlight keeps count of the requests that a transport has taken and not yet
// answered. It bounds their memory, and tells a stopping server when all are done.
type InFlight struct {
	memory *semaphore.Weighted

	mu     sync.Mutex
	closed bool
	active sync.WaitGroup
}

// NewInFlight returns a count with all of [RequestMemory] free.
func NewInFlight() *InFlight { return &InFlight{memory: semaphore.NewWeighted(RequestMemory)} }

// Begin counts one more request, or reports false after [InFlight.Close].
func (f *InFlight) Begin() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.closed {
		return false
	}
	f.active.Add(1)
	return true
}

// TryReserve takes memory for a request, if it is free now.
func (f *InFlight) TryReserve(cost int64) bool { return f.memory.TryAcquire(cost) }

// Reserve is [InFlight.TryReserve], but waits a second for the memory.
func (f *InFlight) Reserve(ctx context.Context, cost int64) bool {
	ctx, cancel := context.WithTimeout(ctx, memoryWait)
	defer cancel()
	return f.memory.Acquire(ctx, cost) == nil
}

// End undoes [InFlight.Begin], and frees the memory that the request reserved.
func (f *InFlight) End(reserved int64) {
	f.memory.Release(reserved)
	f.active.Done()
}

// Close lets no more requests begin. The channel is closed once all have ended.
func (f *InFlight) Close() <-chan struct{} {
	f.mu.Lock()
	f.closed = true
	f.mu.Unlock()
	ended := make(chan struct{})
	go func() {
		f.active.Wait()
		close(ended)
	}()
	return ended
}

// Closed reports whether [InFlight.Close] has been called.
func (f *InFlight) Closed() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.closed
}
