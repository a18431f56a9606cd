package sdk

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

// Permit is the gate beneath every handler. It lets reads through, lets each
// write through only if [Permit.Grant] declared it, and records both. Back
// ends ask it by calling [Begin]; a server's author has no use for it.
type Permit struct {
	// Gate, if set before the first step, may refuse any step, reads too.
	Gate func(context.Context, Step) error
	// Tool is the tool that is called and Args its checked arguments. They are
	// set before the tool's handler runs.
	Tool *Tool
	Args jsontext.Value

	mu        sync.Mutex
	declared  []Step
	approved  bool
	taken     []Taken
	concealed []string
}

// Taken is a step that a back end began, and how it ended.
type Taken struct {
	Step
	Outcome Outcome `json:"outcome"`
	// Status is the HTTP status or the exit code.
	Status   int           `json:"status,omitzero"`
	Began    time.Time     `json:"-"`
	Duration time.Duration `json:"-"`
}

// Outcome is what became of a step.
type Outcome string

// A step's outcome is unknown until its back end reports otherwise.
const (
	Unknown   Outcome = "unknown"
	Succeeded Outcome = "succeeded"
	Failed    Outcome = "failed"
)

// The HTTP statuses by which an API refuses a write that is out of date.
const (
	statusConflict           = 409
	statusPreconditionFailed = 412
)

type permitKey struct{}

// WithPermit returns a context in which no write is allowed yet.
func WithPermit(ctx context.Context) (context.Context, *Permit) {
	p := new(Permit)
	return context.WithValue(ctx, permitKey{}, p), p
}

// Grant allows the given steps. Approved says that a person agreed to them.
func (p *Permit) Grant(steps []Step, approved bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.declared, p.approved = slices.Clone(steps), approved
}

// Taken returns the steps begun so far, in order.
func (p *Permit) Taken() []Taken {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.taken)
}

// Concealed returns what was given to [Conceal].
func (p *Permit) Concealed() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.concealed)
}

// Conceal masks the texts wherever this call would show them. It is for secrets
// that [Tool.Secrets] cannot name, such as one word of a command line.
func Conceal(ctx context.Context, texts ...string) {
	if p, ok := ctx.Value(permitKey{}).(*Permit); ok {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.concealed = append(p.concealed, texts...)
	}
}

// Calling returns the tool that is being called with its arguments, or nil
// outside a call. A back end ties its cursors to them.
func Calling(ctx context.Context) (*Tool, jsontext.Value) {
	if p, ok := ctx.Value(permitKey{}).(*Permit); ok {
		return p.Tool, p.Args
	}
	return nil, nil
}

// Approved reports whether a person approved the preview of the running action.
func Approved(ctx context.Context) bool {
	p, _ := ctx.Value(permitKey{}).(*Permit)
	if p == nil {
		return false
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.approved
}

// Begin asks whether a back end may take a step now. If so, the back end
// takes it and reports the outcome to end. Outside a call, only reads pass.
func Begin(ctx context.Context, step Step) (end func(Outcome, int), err error) {
	p, _ := ctx.Value(permitKey{}).(*Permit)
	if p == nil {
		p = new(Permit)
	}
	if p.Gate != nil {
		if err := p.Gate(ctx, step); err != nil {
			return nil, err
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	var used []Step
	if step.Effect != Read {
		i := slices.IndexFunc(p.declared, step.declaredBy)
		if i < 0 {
			return nil, Refusedf("The tool tried a write that it had not declared, which was not sent: %s", step.String())
		}
		if !p.declared[i].Repeats {
			used = []Step{p.declared[i]}
			p.declared = slices.Delete(p.declared, i, i+1)
		}
	}
	at := len(p.taken)
	p.taken = append(p.taken, Taken{Step: step, Outcome: Unknown, Began: time.Now()})
	return func(outcome Outcome, status int) {
		p.mu.Lock()
		defer p.mu.Unlock()
		taken := &p.taken[at]
		taken.Outcome, taken.Status, taken.Duration = outcome, status, time.Since(taken.Began)
		// A write that was refused as out of date changed nothing, so one that is
		// completed as it runs may be made anew.
		outOfDate := outcome == Failed && (status == statusConflict || status == statusPreconditionFailed)
		if outOfDate && used != nil && used[0].Provisional {
			p.declared = append(p.declared, used[0])
		}
	}, nil
}

// String returns the step in a line, without its body.
func (s *Step) String() string {
	switch {
	case s.Method != "":
		return s.Method + " " + s.URL
	case len(s.Argv) > 0:
		return strings.Join(s.Argv, " ")
	default:
		return s.Note
	}
}

func (s *Step) declaredBy(d Step) bool {
	return s.effect() <= d.effect() && s.Method == d.Method && fills(s.URL, d.URL) && slices.Equal(s.Argv, d.Argv) &&
		(d.Provisional || bytes.Equal(s.Body, d.Body) && maps.Equal(s.Header, d.Header))
}

// Later is a placeholder in a declared URL for one path segment or query
// value that is not known until an earlier step has run. A step with one in
// its body is [Step.Provisional].
func Later(name string) string { return "{" + name + "}" }

// fills reports whether url is pattern with a value for each placeholder.
// Real braces are always percent-encoded, so a brace marks a placeholder.
func fills(url, pattern string) bool {
	for {
		literal, rest, found := strings.Cut(pattern, "{")
		if !found {
			return url == pattern
		}
		var ok bool
		if url, ok = strings.CutPrefix(url, literal); !ok {
			return false
		}
		_, pattern, _ = strings.Cut(rest, "}")
		end := strings.IndexAny(url, "/?&")
		if end < 0 {
			end = len(url)
		}
		if end == 0 {
			return false
		}
		url = url[end:]
	}
}
