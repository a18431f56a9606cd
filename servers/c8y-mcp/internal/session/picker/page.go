// Package picker is the page on which the user chooses and unlocks a session.
// It listens on loopback only while it is open, and only the browser that got
// its one-time link can use it. The link goes nowhere else: not into an error,
// and not into a log, which an agent may be able to read.
package picker

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"time"

	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/mode"
)

// These are the ways in which a page ends without a login.
var (
	ErrCancelled = errors.New("the user closed the login page without logging in")
	ErrTimeout   = errors.New("nobody answered the login page in time")
	ErrNoBrowser = errors.New("the login page could not be opened in a browser")
)

// errLoggedIn is the cause with which a page ends well.
var errLoggedIn = errors.New("logged in")

// Choice is a session as the page lists it.
type Choice struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Host        string `json:"host"`
	Tenant      string `json:"tenant"`
	User        string `json:"user"`
	// Mode is what the agent would get, and OwnMode what the session allows.
	Mode    mode.Mode `json:"mode"`
	OwnMode mode.Mode `json:"ownMode"`
	// Locked marks an encrypted session, and Current the one in use.
	Locked   bool `json:"locked"`
	Current  bool `json:"current"`
	Insecure bool `json:"insecure"`
	// Problem says why the session cannot be chosen.
	Problem string `json:"problem"`
}

// Attempt is what the user sent.
type Attempt struct {
	// Choice indexes [Page.Choices], and is one without a Problem.
	Choice     int    `json:"choice"`
	Passphrase string `json:"passphrase"`
	Code       string `json:"code"`
}

// Next is what the page does after an attempt.
type Next string

// The page closes, asks for something, or offers to try again.
const (
	Done       Next = "done"
	Passphrase Next = "passphrase"
	Code       Next = "code"
	Retry      Next = "retry"
)

// Step is the answer to an attempt. Message, if any, is shown as an error.
type Step struct {
	Next    Next   `json:"next"`
	Message string `json:"message"`
}

// Page describes one opening of the page.
type Page struct {
	Choices []Choice
	// Home is the folder that the choices came from.
	Home string
	// First skips the list: the only choice has been tried, with this result.
	First *Step
	// Expired says that the login is a renewal.
	Expired bool
	// Login is called for one attempt at a time, and not again after [Done].
	Login func(context.Context, Attempt) Step
	// Browse opens the link. It may block for as long as the browser runs.
	Browse func(link string) error
	// Idle is how long the page waits for an attempt; 3 minutes by default.
	Idle time.Duration
}

// Show opens the page, and returns nil once an attempt is [Done].
func (p Page) Show(ctx context.Context) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp4", "127.0.0.1:0")
	if err != nil {
		return fmt.Errorf("opening the login page: %w", err)
	}
	p.Idle = cmp.Or(p.Idle, 3*time.Minute)
	s := &site{
		Page:      p,
		host:      listener.Addr().String(),
		root:      "/" + rand.Text() + "/",
		linkCode:  secret(),
		cookie:    secret(),
		csrf:      secret(),
		loginLock: make(chan struct{}, 1),
	}
	s.whileOpen, s.closePage = context.WithCancelCause(ctx)
	s.idleTimer = time.AfterFunc(p.Idle, func() { s.closePage(ErrTimeout) })
	defer s.idleTimer.Stop()

	server := &http.Server{
		Handler:           s,
		ReadHeaderTimeout: 10 * time.Second,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          log.New(io.Discard, "", 0),
	}
	go func() { s.closePage(fmt.Errorf("serving the login page: %w", server.Serve(listener))) }()
	go func() {
		// A launcher may fail after it has handed the link over.
		err := p.Browse("http://" + s.host + "/open?code=" + s.linkCode)
		if err != nil && !s.linkUsed.Load() {
			s.closePage(fmt.Errorf("%w: %w", ErrNoBrowser, err))
		}
	}()

	<-s.whileOpen.Done()
	_ = listener.Close()
	// The browser gets a moment to learn why the page has closed.
	time.AfterFunc(time.Second, func() { _ = server.Close() })
	if err := context.Cause(s.whileOpen); !errors.Is(err, errLoggedIn) {
		return err
	}
	return nil
}

// secret returns 260 random bits as text.
func secret() string { return rand.Text() + rand.Text() }
