// Package session decides which tenant a call goes to, and as whom. The user
// chooses, with a flag, the environment or a page in the browser; nothing that
// the agent sends has a say.
package session

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/mode"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/session/profile"
)

// Session is a tenant that the user has logged in to. It never changes: a
// switch makes a new one, and calls that are running keep theirs.
type Session struct {
	// Name is the file's name in the session home, or says what else the
	// session came from.
	Name string
	// Host is the tenant's base URL.
	Host         string
	Tenant, User string
	// File is empty unless the session came from one.
	File string
	// OwnMode is the session's setting. Mode, which counts, is the lower of
	// that and the ceiling.
	OwnMode, Mode mode.Mode
	// Limits is what else the session's settings forbid.
	Limits profile.Limits

	ActivityLog ActivityLog
	// SSHUser is the default user for remote access, or empty.
	SSHUser string
	// DeniedPaths are absolute paths that no command may read: the session
	// home, the files that hold credentials, and settings.files.deniedPaths.
	DeniedPaths []string

	// Client sends requests to the tenant.
	Client *rest.Client
	// Transport has the session's TLS and proxy settings, and Credentials its
	// login, for a connection that Client cannot make, such as a WebSocket.
	Transport   *http.Transport
	Credentials rest.Credentials
}

// ActivityLog is where and what the session wants logged.
type ActivityLog struct {
	Enabled bool
	// Dir is the folder of the daily files.
	Dir string
	// Methods are the HTTP methods whose requests are logged, in upper case.
	Methods []string
}

// choice is the session of one call, from when the call first needs one.
type choice struct {
	open    func(context.Context) (*Session, error)
	once    sync.Once
	session atomic.Pointer[Session]
	err     error
}

// Provide makes sessions and their clients a server's back end. Open runs once
// for each call that needs a session.
func Provide(backends *sdk.Backends, open func(context.Context) (*Session, error)) error {
	newChoice := func(context.Context) (*choice, error) { return &choice{open: open}, nil }
	client := func(ctx context.Context) (*rest.Client, error) {
		s, err := Open(ctx)
		if err != nil {
			return nil, err
		}
		return s.Client, nil
	}
	return errors.Join(sdk.Provide(backends, "", newChoice), sdk.Provide(backends, "", client))
}

// Open returns the session of a call. It may wait for the user to log in.
func Open(ctx context.Context) (*Session, error) {
	c, err := sdk.Use[*choice](ctx)
	if err != nil {
		return nil, err
	}
	c.once.Do(func() {
		var s *Session
		s, c.err = c.open(ctx)
		c.session.Store(s)
	})
	return c.session.Load(), c.err
}

// From returns the session that a call has opened, or nil if it has opened none.
func From(ctx context.Context) *Session {
	c, err := sdk.Use[*choice](ctx)
	if err != nil {
		return nil
	}
	return c.session.Load()
}
