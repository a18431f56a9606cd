package app

import (
	"context"
	"fmt"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/engine"
	"github.com/toolmill/toolmill/internal/engine/approval"
	"github.com/toolmill/toolmill/internal/engine/policy"
	"github.com/toolmill/toolmill/sdk"
)

// identifyLimit keeps launch under three seconds when the back end hangs.
const identifyLimit = 2500 * time.Millisecond

// Session is the tools that a client is served, and the one way to call them.
// Its methods wait until the user's access is known.
type Session struct {
	ready     chan struct{}
	selection *policy.Selection
	engine    *engine.Engine
	// offline says that there is no back end, so the tools can only be listed.
	offline bool
}

// Connect checks the filters, runs the hooks of [App.OnConnect] and starts
// [App.Identify], without waiting for it. Call it once.
func (a *App) openSession(ctx context.Context) (*Session, error) {
	unrestricted, err := a.Select(policy.Access{})
	if err != nil {
		return nil, err
	}
	if err := a.runHooks(ctx, a.connect...); err != nil {
		return nil, Usage(err)
	}
	if err := a.checkBackends(); err != nil {
		return nil, err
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

// checkBackends keeps a tool whose back end is misnamed from reaching another.
func (a *App) checkBackends() error {
	for _, tool := range a.Catalog.Tools {
		if tool.Backend != "" && !a.Backends.Has(tool.Backend) {
			return fmt.Errorf(
				"the tool %s is bound to the back end %q, which no feature provides",
				tool.Name,
				tool.Backend,
			)
		}
	}
	return nil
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
	options := a.engine
	options.Selection = selection
	options.Backends = a.Backends
	options.Secrets = a.concealed
	options.Reveal = a.Reveal
	options.DryRun = a.DryRun
	options.Approval = approval.Approval(a.Approval)
	s.selection = selection
	s.engine = engine.New(options)
	close(s.ready)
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
			a.Logf(
				"could not learn what the API user may do, so every tool that passes the filters is offered: %v",
				err,
			)
		}
	}
	if len(selection.Tools) == 0 {
		a.Logf("no tool passes the filters and the API user's access")
	}
	return selection
}

func (a *App) identified(ctx context.Context) (*policy.Selection, error) {
	access, err := a.Identify((&sdk.Call{Backends: a.Backends}).Context(ctx))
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

// Tools returns the tools that a caller is listed.
func (s *Session) Tools(caller sdk.Caller) []*sdk.Tool {
	<-s.ready
	return s.engine.Tools(caller)
}

// Call takes one call down the path that every call takes. Within a running
// call it is [sdk.Invoke].
func (s *Session) Call(ctx context.Context, name string, args jsontext.Value) *sdk.Result {
	<-s.ready
	return s.engine.Call(ctx, name, args)
}

// Answer is [Session.Call] for a transport.
func (s *Session) Answer(ctx context.Context, call *sdk.Call) *sdk.Result {
	<-s.ready
	return s.engine.Answer(ctx, call)
}

// Prompt gives a transport the messages of a prompt.
func (s *Session) Prompt(ctx context.Context, call *sdk.Call, prompt sdk.Prompt) *sdk.Result {
	<-s.ready
	return s.engine.Prompt(ctx, call, prompt)
}
