package session

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest"
)

// Source gives the calls of a server their sessions.
type Source interface {
	// Open returns the session for a new call. It may wait for the user to log in.
	Open(context.Context) (*Session, error)
	// Current returns the session that is logged in, or nil. It never waits.
	Current() *Session
}

// callSession keeps one call in one session, from when the call first needs one.
type callSession struct {
	source  Source
	once    sync.Once
	session atomic.Pointer[Session]
	err     error
}

// Provide makes sessions and their clients back ends of a server.
func Provide(backends *sdk.Backends, source Source) error {
	forCall := func(context.Context) (*callSession, error) { return &callSession{source: source}, nil }
	client := func(ctx context.Context) (*rest.Client, error) {
		current, err := Open(ctx)
		if err != nil {
			return nil, err
		}
		return current.Client, nil
	}
	return errors.Join(sdk.Provide(backends, "", forCall), sdk.Provide(backends, "", client))
}

// Open returns the session of a call, which is the same each time. The first time
// it may wait for the user to log in.
func Open(ctx context.Context) (*Session, error) {
	call, err := sdk.Use[*callSession](ctx)
	if err != nil {
		return nil, err
	}
	call.once.Do(func() {
		opened, err := call.source.Open(ctx)
		call.session.Store(opened)
		call.err = err
	})
	return call.session.Load(), call.err
}

// Peek returns the session that a call has opened or, if it has opened none, the one
// that is logged in. It starts no login, so it is for wording a refusal or finding
// the log. Whatever reaches the tenant uses [Open].
func Peek(ctx context.Context) (current *Session, isKnown bool) {
	call, err := sdk.Use[*callSession](ctx)
	if err != nil {
		return nil, false
	}
	current = call.session.Load()
	if current == nil {
		current = call.source.Current()
	}
	return current, current != nil
}
