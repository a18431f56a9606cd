package engine

import (
	"context"
	"sync"
)

// itemLocks lets one call at a time read and write each item. It holds only the
// items that some call holds or waits for.
type itemLocks struct {
	mu    sync.Mutex
	locks map[itemKey]*itemLock
}

type itemKey struct{ target, item string }

type itemLock struct {
	// held has a token in it while a call holds the item.
	held chan struct{}
	// users counts the calls that hold the item or wait for it.
	users int
}

// Lock implements [sdk.Path].
func (c *call) Lock(ctx context.Context, target, item string) (unlock func(), err error) {
	items := &c.engine.items
	key := itemKey{target, item}
	lock := items.join(key)
	select {
	case lock.held <- struct{}{}:
		return func() {
			<-lock.held
			items.leave(key, lock)
		}, nil
	case <-ctx.Done():
		items.leave(key, lock)
		return nil, ctx.Err()
	}
}

func (l *itemLocks) join(key itemKey) *itemLock {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.locks == nil {
		l.locks = map[itemKey]*itemLock{}
	}
	lock := l.locks[key]
	if lock == nil {
		lock = &itemLock{held: make(chan struct{}, 1)}
		l.locks[key] = lock
	}
	lock.users++
	return lock
}

func (l *itemLocks) leave(key itemKey, lock *itemLock) {
	l.mu.Lock()
	defer l.mu.Unlock()
	lock.users--
	if lock.users == 0 {
		delete(l.locks, key)
	}
}
