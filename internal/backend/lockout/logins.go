// Package lockout keeps a wrong or outdated credential from locking its
// account. A credential that was rejected is not tried again until it changes
// or [HoldTime] has passed.
//
// [Logins] is for a credential that is exchanged for a token, where a refusal
// clearly means that it is wrong. [Requests] is for one that goes with every request, where
// a 401 may concern only one operation.
package lockout

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/toolmill/toolmill/sdk"
)

// HoldTime is how long a rejected credential is left alone. Most lockout policies
// have forgotten a failed login by then.
const HoldTime = 15 * time.Minute

// maxRemembered bounds each table of this package.
const maxRemembered = 1024

// Logins runs logins one at a time, and remembers those that were rejected.
// The zero value is ready, and is safe for concurrent use.
type Logins struct {
	once sync.Once
	// turn is held by the login that runs, and guards rejections.
	turn       chan struct{}
	rejections map[[sha256.Size]byte]rejection
}

type rejection struct {
	at  time.Time
	err error
}

// Try runs login, unless the same credential was rejected less than [HoldTime]
// ago. Then it returns a [*HeldError], and sends nothing.
//
// Credential is whatever makes a login a different one, such as the host, the
// user and the password joined. Only its hash is kept. Login reports whether its
// error means that the credential is wrong, which an outage or a timeout does not.
func (l *Logins) Try(ctx context.Context, credential string, login func() (rejected bool, err error)) error {
	l.once.Do(func() {
		l.turn = make(chan struct{}, 1)
		l.rejections = map[[sha256.Size]byte]rejection{}
	})
	select {
	case l.turn <- struct{}{}:
		defer func() { <-l.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}

	key := sha256.Sum256([]byte(credential))
	earlier, found := l.rejections[key]
	if found && time.Since(earlier.at) < HoldTime {
		return &HeldError{Cause: earlier.err, Until: earlier.at.Add(HoldTime)}
	}
	delete(l.rejections, key)
	rejected, err := login()
	if rejected {
		makeSpace(l.rejections)
		l.rejections[key] = rejection{at: time.Now(), err: err}
	}
	return err
}

// makeSpace drops an arbitrary entry from a table that is full.
func makeSpace[K comparable, V any](table map[K]V) {
	if len(table) < maxRemembered {
		return
	}
	for key := range table {
		delete(table, key)
		return
	}
}

// HeldError says that a credential was not sent because it had been rejected.
type HeldError struct {
	// Cause is the rejection.
	Cause error
	// Until is when the credential will be tried again.
	Until time.Time
}

func (e *HeldError) Error() string { return fmt.Sprintf("%v. %s", e.Cause, e.Advice()) }

func (e *HeldError) Unwrap() error { return e.Cause }

// Advice says in whole sentences why nothing was sent, and for how long.
func (e *HeldError) Advice() string {
	minutes := int(time.Until(e.Until)/time.Minute) + 1
	return fmt.Sprintf("So that the account is not locked, the same credentials are not tried again "+
		"for %d min, or until the server is restarted.", minutes)
}

// Problem returns the rejection as a failure for the model, with the advice.
func (e *HeldError) Problem() *sdk.Problem {
	problem := sdk.Failure(e.Cause)
	problem.Status = http.StatusUnauthorized
	problem.Hint = strings.TrimSpace(problem.Hint + " " + e.Advice())
	return problem
}
