package lockout

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/toolmill/toolmill/sdk"
)

const (
	// maxRejections is how many 401s an operation may give, and how many
	// operations may give one, before the credential counts as wrong.
	maxRejections = 2
	// maxUntriedRejections takes the place of the second number where the
	// credential has worked, and only operations that never took it refuse it.
	maxUntriedRejections = 4
	// trialWait is how long requests wait for the verdict on a credential. An
	// upstream that takes longer is working on the request, not checking a password.
	trialWait = 3 * time.Second
)

// Requests watches the answers to requests that carry a fixed credential. The
// zero value is ready, and is safe for concurrent use.
//
// A 401 counts against its operation first, since some operations refuse a
// credential that is good for the rest. When a second operation refuses it too,
// with no success in between, it counts against the credential. Any success
// clears the count.
type Requests struct {
	mu          sync.Mutex
	credentials map[uint64]*standing
}

// Request is what [Requests] needs to know of a request.
type Request struct {
	// Credential is a hash of the credentials that the request carries.
	Credential uint64
	Operation  Operation
	// Target tells the requests of one operation apart, as a URL does. It is
	// empty if nothing short does.
	Target string
}

// Operation is a method, and a path that may hold placeholders.
type Operation struct{ Method, Path string }

// standing is what is known of one credential.
type standing struct {
	// answered says that the last answer was no 401, so requests need not queue.
	answered bool
	// accepted holds the last target that succeeded, for each operation.
	accepted map[Operation]string
	// rejected holds the targets that got a 401 since the last success.
	rejected     map[Operation][]string
	lastRejected time.Time
	// trials holds the operations of the requests that others are waiting for.
	trials map[Operation]bool
	// changed is closed, and replaced, when waiting requests should look again.
	changed chan struct{}
}

// Attempt is a request that may be sent. Its [Attempt.End] must be called.
type Attempt struct {
	requests *Requests
	standing *standing
	request  Request
	trial    bool
}

// Begin waits until the request may be sent. Until an answer has shown that a
// credential is not rejected, only one or two requests carry it at a time. If it
// must not be sent at all, the error is a [*HeldError].
func (r *Requests) Begin(ctx context.Context, request Request) (Attempt, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	s := r.standingOf(request.Credential)
	attempt := Attempt{requests: r, standing: s, request: request}
	var timeout <-chan time.Time
	var waitingSince time.Time
	for waited := false; ; {
		switch {
		case s.holds(request):
			return Attempt{}, s.heldError()
		case s.answered || waited:
			return attempt, nil
		case s.hasTrialFor(request.Operation):
			s.trials[request.Operation] = true
			attempt.trial = true
			return attempt, nil
		case timeout == nil, s.lastRejected.After(waitingSince):
			// A 401 is a reason to wait for the next verdict too.
			timeout = time.After(trialWait)
			waitingSince = time.Now()
		}
		changed := s.changed
		r.mu.Unlock()
		select {
		case <-changed:
		case <-timeout:
			waited = true
		case <-ctx.Done():
		}
		r.mu.Lock()
		if ctx.Err() != nil {
			return Attempt{}, ctx.Err()
		}
	}
}

func (r *Requests) standingOf(credential uint64) *standing {
	s := r.credentials[credential]
	if s != nil {
		return s
	}
	if r.credentials == nil {
		r.credentials = map[uint64]*standing{}
	}
	makeSpace(r.credentials)
	s = &standing{
		accepted: map[Operation]string{},
		rejected: map[Operation][]string{},
		trials:   map[Operation]bool{},
		changed:  make(chan struct{}),
	}
	r.credentials[credential] = s
	return s
}

// hasTrialFor reports whether a request of that operation may go now. A second
// operation need not wait for a slow first one, unless there has been a 401.
func (s *standing) hasTrialFor(operation Operation) bool {
	if len(s.trials) == 0 {
		return true
	}
	return len(s.rejected) == 0 && len(s.trials) < maxRejections && !s.trials[operation]
}

// holds reports whether the request would most likely be one more failed login.
func (s *standing) holds(request Request) bool {
	if len(s.rejected) == 0 || time.Since(s.lastRejected) >= Wait {
		return false
	}
	own := s.rejected[request.Operation]
	if len(s.accepted) == 0 {
		repeated := request.Target != "" && slices.Contains(own, request.Target)
		return repeated || len(own) >= maxRejections || len(s.rejected) >= maxRejections
	}
	lastGood, worked := s.accepted[request.Operation]
	if len(own) >= maxRejections {
		// The 401s may concern single items, so one that has worked gets its try.
		if !worked || request.Target != lastGood || slices.Contains(own, lastGood) {
			return true
		}
	}
	for operation := range s.rejected {
		if _, lost := s.accepted[operation]; lost {
			return len(s.rejected) >= maxRejections
		}
	}
	return !worked && len(s.rejected) >= maxUntriedRejections
}

func (s *standing) heldError() *HeldError {
	cause := &sdk.Problem{
		Type: "credentials_rejected", Title: "Credentials Rejected", Status: http.StatusUnauthorized,
		Detail: "the request was not sent, because the upstream has answered 401 to this server's " +
			"credentials and has accepted nothing since",
		Hint: "The person who runs this server must check them.",
	}
	return &HeldError{Cause: cause, Until: s.lastRejected.Add(Wait)}
}

// End takes the status of the answer, or 0 if there was no verdict.
func (a Attempt) End(status int) {
	if a.requests == nil {
		return
	}
	a.requests.mu.Lock()
	defer a.requests.mu.Unlock()
	s := a.standing
	operation := a.request.Operation
	othersWait := a.trial || !s.answered
	switch {
	case status == 0:
	case status == http.StatusUnauthorized:
		s.answered = false
		s.lastRejected = time.Now()
		s.addRejection(a.request)
	case status/100 == 2:
		s.answered = true
		clear(s.rejected)
		if _, known := s.accepted[operation]; !known {
			makeSpace(s.accepted)
		}
		s.accepted[operation] = a.request.Target
	default:
		s.answered = true
	}
	if a.trial {
		delete(s.trials, operation)
	}
	if othersWait {
		close(s.changed)
		s.changed = make(chan struct{})
	}
}

// addRejection keeps the last few targets of the operation.
func (s *standing) addRejection(request Request) {
	targets, known := s.rejected[request.Operation]
	if !known {
		makeSpace(s.rejected)
	}
	if len(targets) > maxRejections {
		targets = targets[1:]
	}
	s.rejected[request.Operation] = append(targets, request.Target)
}
