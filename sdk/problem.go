package sdk

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/engine/problemtype"
)

// Problem is a failure as RFC 7807 describes it. Return one from a handler to
// tell the model what went wrong and what to do next.
type Problem struct {
	// Type is a short, stable code for the kind of failure, such as
	// "invalid_arguments".
	Type   string `json:"type"`
	Title  string `json:"title"`
	Status int    `json:"status"`
	Detail string `json:"detail,omitempty"`
	// Errors lists every bad field.
	Errors []FieldError `json:"errors,omitempty"`
	// Hint says what to do next.
	Hint string `json:"hint,omitempty"`
	// StateHint says what the tool knows of the state that its failed write left.
	// The server puts it first in the hint. Unlike Hint, it is kept when the
	// server adds its own advice on a write that was applied, or may have been.
	StateHint string `json:"-"`
	// Upstream is whatever else the back end said.
	Upstream jsontext.Value `json:"upstream,omitzero"`
	// Applied lists the writes that succeeded before the failure.
	Applied []Step `json:"applied,omitempty"`
	// OutcomeUnknown is set when a write was sent and may have been applied.
	OutcomeUnknown bool `json:"outcomeUnknown,omitzero"`
	// Media holds the files that the call got before it failed. They follow the problem.
	Media []Media `json:"-"`
	// Extra is a JSON object whose members are added to the problem's own.
	Extra jsontext.Value `json:",embed"`
}

// FieldError is what is wrong with one argument.
type FieldError struct {
	Field   string `json:"field"`
	Message string `json:"message"`
}

// Error implements error.
func (p *Problem) Error() string {
	parts := []string{p.Title}
	if p.Detail != "" {
		parts = append(parts, p.Detail)
	}
	for _, e := range p.Errors {
		parts = append(parts, e.Field+" "+e.Message)
	}
	text := strings.Join(parts, ": ")
	if p.Hint != "" {
		text += " (" + p.Hint + ")"
	}
	return text
}

// Result returns the failed result that carries the problem.
func (p *Problem) Result() *Result {
	data, err := json.Marshal(p, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	if err != nil {
		return Failure(fmt.Errorf("%s (its details could not be encoded: %w)", p.Error(), err)).Result()
	}
	return &Result{JSON: data, Media: p.Media, Problem: p}
}

// Invalid is the problem of arguments that the caller can correct.
func Invalid(fields ...FieldError) *Problem {
	return &Problem{
		Type: problemtype.InvalidArguments, Title: "Invalid Input", Status: 400, Errors: fields,
		Hint: "Nothing was changed. Correct the arguments and call again.",
	}
}

// Invalidf is [Invalid] for a single field.
func Invalidf(field, format string, args ...any) *Problem {
	return Invalid(FieldError{Field: field, Message: fmt.Sprintf(format, args...)})
}

// Refusedf is the problem of a call that a guard does not let through.
func Refusedf(format string, args ...any) *Problem {
	return &Problem{
		Type: problemtype.Refused, Title: "Refused", Status: 403, Detail: fmt.Sprintf(format, args...),
		Hint: "Do not retry. Only the person who runs this server can change what it allows.",
	}
}

// Failure returns a copy of the problem that err holds, or a problem made
// from its text.
func Failure(err error) *Problem {
	if p, ok := errors.AsType[*Problem](err); ok {
		clone := *p
		return &clone
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return &Problem{Type: "timeout", Title: "Timed Out", Status: 504, Detail: err.Error()}
	case errors.Is(err, context.Canceled):
		return &Problem{Type: "cancelled", Title: "Cancelled", Status: 499, Detail: err.Error()}
	default:
		return &Problem{Type: "tool_failed", Title: "Tool Failed", Status: 500, Detail: err.Error()}
	}
}
