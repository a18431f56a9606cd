package session

import (
	"context"
	"time"

	"github.com/toolmill/toolmill/sdk"
)

// progressInterval is how often a call that waits for a login says so.
const progressInterval = 5 * time.Second

// pendingLogin is a login that is under way, and that any number of calls wait for.
type pendingLogin struct {
	cancel context.CancelFunc
	done   chan struct{}
	// err is set before done closes.
	err error
}

// startLogin runs a login in the background, so that it outlasts a call that gives up.
func (m *manager) startLogin(logIn func(context.Context, *pendingLogin) error) *pendingLogin {
	ctx, cancel := context.WithCancel(m.lifetime)
	pending := &pendingLogin{cancel: cancel, done: make(chan struct{})}
	m.background.Go(func() {
		defer close(pending.done)
		defer cancel()
		pending.err = logIn(ctx, pending)
	})
	return pending
}

// wait reports progress, which keeps some clients from timing out while the
// user is in the browser.
func (p *pendingLogin) wait(ctx context.Context) error {
	const message = "Waiting for the login to Cumulocity; a page may be open in the browser"
	began := time.Now()
	ticker := time.NewTicker(progressInterval)
	defer ticker.Stop()
	for {
		select {
		case <-p.done:
			return p.err
		case <-ctx.Done():
			return ctx.Err()
		case <-ticker.C:
			sdk.Progress(ctx, time.Since(began).Seconds(), 0, message)
		}
	}
}
