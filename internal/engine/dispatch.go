// Package engine is the one path that every call takes, whichever way it
// came in:
//
//	select, validate, sanitize, prepare, guard, preview or approve, run, shape, audit
package engine

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/toolmill/toolmill/internal/engine/approval"
	"github.com/toolmill/toolmill/internal/engine/policy"
	"github.com/toolmill/toolmill/sdk"
)

// Options configures a [Dispatcher]. Only Selection is required.
type Options struct {
	Selection *policy.Selection
	// Front, if set, is listed and called in place of the selection's tools,
	// which are then reached only by an [sdk.Delegation].
	Front []*sdk.Tool
	// DryRun answers a write tool with its preview instead of running it.
	DryRun bool
	// Bind gives a call its back end, once its arguments have passed.
	Bind func(context.Context) (context.Context, error)
	// Unbound reports that a call's handler will answer or refuse it with no
	// back end. It spares such a call a Bind that may wait for a person.
	Unbound func(context.Context, *Call) bool
	// Secrets returns the server's own credentials, which no answer may show.
	Secrets func() []string
	// Reveal names the secret fields that callers are shown, beside each tool's own.
	Reveal []string
	// Log gets what only the operator should see, such as a handler's panic.
	Log *slog.Logger
	// MaxOutput is the size in bytes past which a result is cut, or 0 for none.
	MaxOutput int

	// Ceiling returns the most that a call may do now, or zero for no limit. It
	// is for a limit that changes while the server runs. The selection's own
	// limit and the [Caller]'s hold as well.
	Ceiling func(context.Context) sdk.Effect
	// Guards judge every prepared call, reads and dry runs too, before anyone is
	// asked to approve it, and again afterwards.
	Guards []Guard
	// Gate judges each step as a back end begins it. Unlike a guard it also sees
	// the reads that no preview declares, such as those of Prepare.
	Gate func(context.Context, sdk.Step) error
	// Approval says whether the user is asked about a write, through the asker
	// of [WithAsker]. ApprovalLife defaults to [DefaultApprovalLife].
	Approval     approval.Approval
	ApprovalLife time.Duration
	// Confirm has the last word on a write, after approval and before it runs.
	Confirm []Guard
	// Journal is told of a write just before it runs. An error stops the write.
	Journal func(context.Context, *Record) error
	// Observers are told of every finished call, before it is answered. They get
	// the context as far as it was bound, and must not change the record.
	Observers []func(context.Context, *Record)
}

// Dispatcher answers calls. It is safe for concurrent use.
type Dispatcher struct {
	options Options
	// schemas maps a tool, or an inner tool's schema, to a function that
	// compiles the schema once.
	schemas sync.Map
	// pending has the calls that stateless clients were asked about, and waiting
	// counts those that wait for the answer of any other.
	pending               approval.Pending[shown]
	waiting, waitingBytes atomic.Int64
	// checking lets large arguments be checked one at a time, since a check takes
	// many times their size in memory.
	checking sync.Mutex
}

// New returns a dispatcher for the selected tools.
func New(options Options) *Dispatcher {
	if options.Log == nil {
		options.Log = slog.Default()
	}
	return &Dispatcher{options: options}
}

// Tools returns the tools that are served.
func (d *Dispatcher) Tools() []*sdk.Tool {
	if d.options.Front != nil {
		return d.options.Front
	}
	return d.options.Selection.Tools
}

// find returns the listed tool of that name.
func (d *Dispatcher) find(name string) (*sdk.Tool, error) {
	if d.options.Front == nil {
		return d.options.Selection.Find(name)
	}
	var names []string
	for _, tool := range d.options.Front {
		if names = append(names, tool.Name); tool.Name == name {
			return tool, nil
		}
	}
	return nil, &sdk.Problem{
		Type: "unknown_tool", Title: "Unknown Tool", Status: 404, Detail: fmt.Sprintf("%.100q is not listed", name),
		Hint: "This server's tools are reached through " + strings.Join(names, ", ") + ".",
	}
}
