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

type itemKey struct {
	target, item string
	// heldBy is the ancestor that holds the item already, or nil. Its descendants
	// take turns among themselves, where waiting for it would never end.
	heldBy *call
}

type itemLock struct {
	// held has a token in it while a call holds the item.
	held chan struct{}
	// users counts the calls that hold the item or wait for it.
	users int
	// holder is the call that holds the item, or nil.
	holder *call
}

// Lock waits until no other call holds an item. See [sdk.Lock].
func (c *call) Lock(ctx context.Context, target, item string) (unlock func(), err error) {
	items := &c.engine.items
	key, lock := items.join(itemKey{target: target, item: item}, c)
	select {
	case lock.held <- struct{}{}:
		items.setHolder(lock, c)
		return func() {
			items.setHolder(lock, nil)
			<-lock.held
			items.leave(key, lock)
		}, nil
	case <-ctx.Done():
		items.leave(key, lock)
		return nil, ctx.Err()
	}
}

// join counts a call among the users of the lock that it must wait for.
func (l *itemLocks) join(key itemKey, user *call) (itemKey, *itemLock) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.locks == nil {
		l.locks = map[itemKey]*itemLock{}
	}
	lock := l.locks[key]
	for lock != nil && user.descendsFrom(lock.holder) {
		key.heldBy = lock.holder
		lock = l.locks[key]
	}
	if lock == nil {
		lock = &itemLock{held: make(chan struct{}, 1)}
		l.locks[key] = lock
	}
	lock.users++
	return key, lock
}

func (l *itemLocks) setHolder(lock *itemLock, holder *call) {
	l.mu.Lock()
	defer l.mu.Unlock()
	lock.holder = holder
}

func (l *itemLocks) leave(key itemKey, lock *itemLock) {
	l.mu.Lock()
	defer l.mu.Unlock()
	lock.users--
	if lock.users == 0 {
		delete(l.locks, key)
	}
}
