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
	// maxRejections is how many 401s one operation may give, and also how many
	// operations may give one, before the credential counts as wrong.
	maxRejections = 2
	// maxUnprovenOperations is how many operations may give a 401 if the
	// credential has worked elsewhere, and none of these ever accepted it.
	maxUnprovenOperations = 4
	// trialWait is how long requests wait to learn whether a credential is good.
	// An upstream that takes longer is working on the request, so it has let it in.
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
	credentials map[uint64]*history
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

// history is what is known of one credential.
type history struct {
	// trusted says that the last answer was not a 401, so requests need not queue.
	trusted bool
	// accepted holds the last target that succeeded, for each operation.
	accepted map[Operation]string
	// rejected holds the targets that got a 401 since the last success.
	rejected     map[Operation][]string
	lastRejected time.Time
	// trials holds the operations of the requests that are testing the credential.
	// Other requests wait for their answers.
	trials map[Operation]bool
	// changed is closed, and replaced, when waiting requests should look again.
	changed chan struct{}
}

// Attempt is a request that may be sent. Its [Attempt.End] must be called.
type Attempt struct {
	requests *Requests
	history  *history
	request  Request
	// isTrial says that other requests wait for this one's answer.
	isTrial bool
}

// Begin waits until the request may be sent. Until an answer has shown that a
// credential is not rejected, only one or two requests carry it at a time. If it
// must not be sent at all, the error is a [*HeldError].
func (r *Requests) Begin(ctx context.Context, request Request) (Attempt, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	h := r.historyOf(request.Credential)
	attempt := Attempt{requests: r, history: h, request: request}
	var timeout <-chan time.Time
	var waitingSince time.Time
	timedOut := false
	for {
		switch {
		case h.mustHoldBack(request):
			return Attempt{}, h.heldError()
		case h.trusted || timedOut:
			return attempt, nil
		case h.canStartTrial(request.Operation):
			h.trials[request.Operation] = true
			attempt.isTrial = true
			return attempt, nil
		case timeout == nil, h.lastRejected.After(waitingSince):
			// After a 401, the wait starts afresh for the next trial.
			timeout = time.After(trialWait)
			waitingSince = time.Now()
		}
		changed := h.changed
		r.mu.Unlock()
		select {
		case <-changed:
		case <-timeout:
			timedOut = true
		case <-ctx.Done():
		}
		r.mu.Lock()
		if ctx.Err() != nil {
			return Attempt{}, ctx.Err()
		}
	}
}

func (r *Requests) historyOf(credential uint64) *history {
	h := r.credentials[credential]
	if h != nil {
		return h
	}
	if r.credentials == nil {
		r.credentials = map[uint64]*history{}
	}
	makeSpace(r.credentials)
	h = &history{
		accepted: map[Operation]string{},
		rejected: map[Operation][]string{},
		trials:   map[Operation]bool{},
		changed:  make(chan struct{}),
	}
	r.credentials[credential] = h
	return h
}

// canStartTrial reports whether a request of that operation may go now. A second
// operation need not wait for a slow first one, unless there has been a 401.
func (h *history) canStartTrial(operation Operation) bool {
	if len(h.trials) == 0 {
		return true
	}
	return len(h.rejected) == 0 && len(h.trials) < maxRejections && !h.trials[operation]
}

// mustHoldBack reports whether the request would most likely be one more failed login.
func (h *history) mustHoldBack(request Request) bool {
	if len(h.rejected) == 0 || time.Since(h.lastRejected) >= HoldTime {
		return false
	}
	rejectedTargets := h.rejected[request.Operation]
	operationFails := len(rejectedTargets) >= maxRejections
	severalOperationsFail := len(h.rejected) >= maxRejections

	credentialNeverWorked := len(h.accepted) == 0
	if credentialNeverWorked {
		isRepeat := request.Target != "" && slices.Contains(rejectedTargets, request.Target)
		return isRepeat || operationFails || severalOperationsFail
	}

	lastGoodTarget, operationHasWorked := h.accepted[request.Operation]
	// The 401s may concern single items, so a target that has worked gets one try.
	deservesTry := operationHasWorked && request.Target == lastGoodTarget &&
		!slices.Contains(rejectedTargets, lastGoodTarget)
	if operationFails && !deservesTry {
		return true
	}
	if h.hasLostAnOperation() {
		return severalOperationsFail
	}
	return !operationHasWorked && len(h.rejected) >= maxUnprovenOperations
}

// hasLostAnOperation reports whether an operation that once accepted the
// credential now rejects it.
func (h *history) hasLostAnOperation() bool {
	for operation := range h.rejected {
		if _, worked := h.accepted[operation]; worked {
			return true
		}
	}
	return false
}

func (h *history) heldError() *HeldError {
	cause := &sdk.Problem{
		Type:   "credentials_rejected",
		Title:  "Credentials Rejected",
		Status: http.StatusUnauthorized,
		Detail: "the request was not sent, because the upstream has answered 401 to this server's " +
			"credentials and has accepted nothing since",
		Hint: "The person who runs this server must check them.",
	}
	return &HeldError{Cause: cause, Until: h.lastRejected.Add(HoldTime)}
}

// End takes the status of the answer, or 0 if it says nothing of the credential.
func (a Attempt) End(status int) {
	if a.requests == nil {
		return
	}
	a.requests.mu.Lock()
	defer a.requests.mu.Unlock()
	h := a.history
	operation := a.request.Operation
	othersWait := a.isTrial || !h.trusted
	switch {
	case status == 0:
	case status == http.StatusUnauthorized:
		h.trusted = false
		h.lastRejected = time.Now()
		h.addRejection(a.request)
	case status/100 == 2:
		h.trusted = true
		clear(h.rejected)
		if _, known := h.accepted[operation]; !known {
			makeSpace(h.accepted)
		}
		h.accepted[operation] = a.request.Target
	default:
		h.trusted = true
	}
	if a.isTrial {
		delete(h.trials, operation)
	}
	if othersWait {
		close(h.changed)
		h.changed = make(chan struct{})
	}
}

// addRejection keeps the last few targets of the operation.
func (h *history) addRejection(request Request) {
	targets, known := h.rejected[request.Operation]
	if !known {
		makeSpace(h.rejected)
	}
	if len(targets) > maxRejections {
		targets = targets[1:]
	}
	h.rejected[request.Operation] = append(targets, request.Target)
}
