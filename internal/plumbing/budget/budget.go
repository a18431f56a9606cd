// Package budget accounts for what each caller of a server holds, so that one
// who does not read its answers holds up only itself.
//
// A transport counts an answer from when it is built until it has been written.
// While a caller is behind, its calls do not start and its large responses are
// not read from the upstream.
package budget

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/toolmill/toolmill/sdk"
)

const (
	// callerLimit is how many bytes of unread answers put a caller behind.
	callerLimit = 16 << 20
	// serverLimit is for all callers together. Past it, every caller that has an
	// unread answer is behind.
	serverLimit = 64 << 20
)

// Budget is the unread answers of one server. The zero value is ready.
type Budget struct {
	unread atomic.Int64

	mu sync.Mutex
	// freed is closed when an answer has been read. It is nil if nobody waits.
	freed chan struct{}
}

// Account is one caller's part of a [Budget]. A nil account is never behind.
type Account struct {
	budget *Budget
	unread atomic.Int64
	// Turns holds a token for each call that runs on the caller's own allowance,
	// which no other caller can use up. It is nil if there is none.
	Turns chan struct{}
	// Requests is the memory that the caller's requests in flight count for.
	Requests atomic.Int64
}

// NewAccount returns an account with that many turns of its own.
func (b *Budget) NewAccount(turns int) *Account {
	account := &Account{budget: b}
	if turns > 0 {
		account.Turns = make(chan struct{}, turns)
	}
	return account
}

// Hold counts an answer that is about to be written.
func (a *Account) Hold(size int) {
	a.unread.Add(int64(size))
	a.budget.unread.Add(int64(size))
}

// Release undoes [Account.Hold], once the answer has been written or given up.
func (a *Account) Release(size int) {
	a.Hold(-size)
	b := a.budget
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.freed != nil {
		close(b.freed)
		b.freed = nil
	}
}

// Behind reports whether the caller must read before it is given more.
func (a *Account) Behind() bool {
	if a == nil {
		return false
	}
	unread := a.unread.Load()
	serverIsFull := a.budget.unread.Load() >= serverLimit
	return unread >= callerLimit || (unread > 0 && serverIsFull)
}

// Wait returns once the caller is not behind, or the context has ended.
func (a *Account) Wait(ctx context.Context) error {
	for a.Behind() {
		freed := a.budget.nextRelease()
		// A release may have come just before we began to listen for one.
		if !a.Behind() {
			break
		}
		select {
		case <-freed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// nextRelease returns a channel that the next [Account.Release] closes.
func (b *Budget) nextRelease() <-chan struct{} {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.freed == nil {
		b.freed = make(chan struct{})
	}
	return b.freed
}

// Holder is a contract.Client whose caller has an account.
type Holder interface {
	Account() *Account
}

// From returns the account of the caller whose call is running, or nil.
func From(ctx context.Context) *Account {
	holder, ok := sdk.CallFrom(ctx).Client.(Holder)
	if !ok {
		return nil
	}
	return holder.Account()
}
