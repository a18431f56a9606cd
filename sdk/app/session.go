package app

import (
	"context"
	"fmt"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/engine"
	"github.com/toolmill/toolmill/internal/engine/policy"
	"github.com/toolmill/toolmill/sdk"
)

// identifyLimit keeps launch under three seconds when the back end hangs.
const identifyLimit = 2500 * time.Millisecond

// Session is the tools that a client is served, and the one way to call them.
// Its methods wait until the user's access is known.
type Session struct {
	ready      chan struct{}
	selection  *policy.Selection
	dispatcher *engine.Dispatcher
	// offline says that there is no back end, so the tools can only be listed.
	offline bool
}

// Connect checks the filters, runs the hooks of [App.OnConnect] and starts
// [App.Identify], without waiting for it. Call it once.
func (a *App) Connect(ctx context.Context) (*Session, error) {
	unrestricted, err := a.Select(policy.Access{})
	if err != nil {
		return nil, err
	}
	if err := runHooks(ctx, a.connect); err != nil {
		return nil, Usage(err)
	}
	ctx, cancel := context.WithTimeout(ctx, identifyLimit)
	s := &Session{ready: make(chan struct{})}
	a.OnExit(func() error {
		cancel()
		<-s.ready
		return nil
	})
	go func() {
		defer cancel()
		s.open(a, a.narrow(ctx, unrestricted))
	}()
	return s, nil
}

// offline returns a session that only lists.
func (a *App) offline(access policy.Access) (*Session, error) {
	selection, err := a.Select(access)
	if err != nil {
		return nil, err
	}
	s := &Session{ready: make(chan struct{}), offline: true}
	s.open(a, selection)
	return s, nil
}

func (s *Session) open(a *App, selection *policy.Selection) {
	options := a.dispatchOptions()
	options.Selection = selection
	if a.front != nil {
		options.Front = a.front(selection)
	}
	s.selection, s.dispatcher = selection, engine.New(options)
	close(s.ready)
}

// dispatchOptions adds the app's own hooks to those that features have set.
func (a *App) dispatchOptions() engine.Options {
	own, options := a.Dispatch, a.Dispatch
	options.Bind, options.Secrets = a.bind, a.concealed
	if own.Bind != nil {
		options.Bind = func(ctx context.Context) (context.Context, error) {
			ctx, err := a.bind(ctx)
			if err != nil {
				return nil, err
			}
			return own.Bind(ctx)
		}
	}
	if own.Secrets != nil {
		options.Secrets = func() []string { return append(a.concealed(), own.Secrets()...) }
	}
	switch {
	case own.Journal == nil:
		options.Journal = a.journal
	case a.journal != nil:
		options.Journal = func(ctx context.Context, record *engine.Record) error {
			if err := own.Journal(ctx, record); err != nil {
				return err
			}
			return a.journal(ctx, record)
		}
	}
	return options
}

// narrow hides the tools that the back end's user may not use. The back end
// enforces that itself, so nothing is opened up when it cannot be asked.
func (a *App) narrow(ctx context.Context, selection *policy.Selection) *policy.Selection {
	if a.Identify != nil {
		narrowed, err := a.identified(ctx)
		switch {
		case err == nil:
			selection = narrowed
		case ctx.Err() != context.Canceled:
			a.Logf("could not learn what the API user may do, so every tool that passes the filters is offered: %v", err)
		}
	}
	if len(selection.Tools) == 0 {
		a.Logf("no tool passes the filters and the API user's access")
	}
	return selection
}

func (a *App) identified(ctx context.Context) (*policy.Selection, error) {
	bound, err := a.bind(ctx)
	if err != nil {
		return nil, err
	}
	access, err := a.Identify(bound)
	if err != nil && ctx.Err() == context.DeadlineExceeded {
		return nil, fmt.Errorf("no answer within %s", identifyLimit)
	}
	if err != nil {
		return nil, err
	}
	return a.Select(access)
}

// Selection returns the tools that may be called, and why the rest may not.
func (s *Session) Selection() *policy.Selection {
	<-s.ready
	return s.selection
}

// Tools returns the tools that a client is listed.
func (s *Session) Tools() []*sdk.Tool {
	<-s.ready
	return s.dispatcher.Tools()
}

// Call takes one call down the path that every call takes.
func (s *Session) Call(ctx context.Context, name string, args jsontext.Value) *sdk.Result {
	<-s.ready
	return s.dispatcher.Call(ctx, name, args)
}
