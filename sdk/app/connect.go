package app

import (
	"context"
	"errors"

	"github.com/toolmill/toolmill/sdk/app/setting"
)

// ErrNotConfigured says that the settings name no back end, or no credentials
// for it. That stops a server, but tools can still be listed.
var ErrNotConfigured = errors.New("cannot connect")

// Missing returns the error of an [App.OnConnect] hook that lacks settings. The
// advice is what the user reads, and --print-config leaves a blank for each of the
// settings. The error wraps [ErrNotConfigured].
func (a *App) Missing(advice error, settings ...*setting.Entry) error {
	return &missingError{advice: advice, settings: settings}
}

type missingError struct {
	advice   error
	settings []*setting.Entry
}

func (e *missingError) Error() string   { return ErrNotConfigured.Error() + ": " + e.advice.Error() }
func (e *missingError) Unwrap() []error { return []error{ErrNotConfigured, e.advice} }

// Connect runs the hooks of [App.OnConnect], for a command that needs the back end.
// Call it at most once. A command that returns its error exits with 2.
func (a *App) Connect(ctx context.Context) error {
	var missing *missingError
	for _, connect := range a.connectHooks {
		err := connect(ctx)
		a.collectDispatchHooks()
		if err == nil {
			continue
		}
		// The other back ends are tried too, so that the user learns of all that is lacking.
		more, isMissing := errors.AsType[*missingError](err)
		if !isMissing && missing == nil {
			return asUsageError(err)
		}
		if !isMissing {
			break // This hook may have failed for the lack of an earlier one.
		}
		missing = missing.and(more)
	}
	if missing != nil {
		return asUsageError(missing)
	}
	return nil
}

// and returns an error for the settings of both. The receiver may be nil.
func (e *missingError) and(other *missingError) *missingError {
	if e == nil {
		return other
	}
	return &missingError{advice: errors.Join(e.advice, other.advice), settings: append(e.settings, other.settings...)}
}
