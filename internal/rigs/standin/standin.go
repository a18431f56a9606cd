// Package standin lets a test watch and disturb the stand-in for a service: it
// records the requests that an http.Handler receives, and injects faults.
package standin

import (
	"bytes"
	"cmp"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"
)

// Hooks is a handler that stands in front of another. It is safe for concurrent use.
type Hooks struct {
	next   http.Handler
	logins []string

	mu       sync.Mutex
	requests []Request
	faults   []*Fault
}

// Wrap puts hooks in front of a stand-in. Requests to the paths of logins do not
// count as writes, and a Fault must name such a path to affect them.
func Wrap(next http.Handler, logins ...string) *Hooks {
	return &Hooks{next: next, logins: logins}
}

// ServeHTTP records a request, and passes it on unless a Fault answers it.
func (h *Hooks) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		http.Error(w, "the request body was cut short", http.StatusBadRequest)
		return
	}
	r.Body = io.NopCloser(bytes.NewReader(body))

	fault := h.observe(r, body)
	if fault == nil {
		h.next.ServeHTTP(w, r)
		return
	}
	if fault.Applied {
		h.next.ServeHTTP(httptest.NewRecorder(), r)
	}
	fault.serve(w, r, func() { h.next.ServeHTTP(w, r) })
}

// Request is one request as the stand-in received it.
type Request struct {
	Method string
	// Path is the whole path, still percent-encoded.
	Path   string
	Query  url.Values
	Header http.Header
	Body   []byte
}

// Requests returns what the stand-in has received since it was made or since
// ClearRequests, logins included.
func (h *Hooks) Requests() []Request {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.requests)
}

// Writes returns the Requests that are neither a GET nor a login.
func (h *Hooks) Writes() []Request {
	return slices.DeleteFunc(h.Requests(), func(r Request) bool {
		return r.Method == http.MethodGet || slices.Contains(h.logins, r.Path)
	})
}

// ClearRequests forgets the requests recorded so far.
func (h *Hooks) ClearRequests() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.requests = nil
}

// Fault changes how matching requests are answered. One that sets none of
// Status, Body, Reset and Applied lets the stand-in answer, after Before and Delay
// and with Header added.
type Fault struct {
	// Method must equal the request's; empty matches all.
	Method string
	// Path must be part of the request's path. Empty matches all but logins.
	Path string
	// Times is how many requests are affected; zero means all.
	Times int

	// Applied carries the request out first, as when only the answer is lost.
	Applied bool
	// Before runs before the answer is sent. It may block, or call the stand-in.
	Before func(*http.Request)
	// Delay holds the answer back, unless the client gives up first.
	Delay time.Duration
	// Reset drops the connection without an answer.
	Reset bool
	// Status (200 when zero) and Body replace the stand-in's answer.
	Status int
	Body   string
	Header http.Header
}

// Inject adds a fault and returns a function that removes it. Of several that
// match a request, the oldest applies.
func (h *Hooks) Inject(fault Fault) (remove func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.faults = append(h.faults, &fault)
	return func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.faults = slices.DeleteFunc(h.faults, func(f *Fault) bool { return f == &fault })
	}
}

// observe records a request and returns the fault that applies to it, if any.
func (h *Hooks) observe(r *http.Request, body []byte) *Fault {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.requests = append(h.requests, Request{
		Method: r.Method,
		Path:   r.URL.EscapedPath(),
		Query:  r.URL.Query(),
		Header: r.Header.Clone(),
		Body:   body,
	})
	for i, fault := range h.faults {
		if !h.matches(fault, r) {
			continue
		}
		fault.Times--
		if fault.Times == 0 {
			h.faults = slices.Delete(h.faults, i, i+1)
		}
		return fault
	}
	return nil
}

func (h *Hooks) matches(f *Fault, r *http.Request) bool {
	if f.Path == "" && slices.Contains(h.logins, r.URL.Path) {
		return false
	}
	return (f.Method == "" || f.Method == r.Method) && strings.Contains(r.URL.Path, f.Path)
}

func (f *Fault) serve(w http.ResponseWriter, r *http.Request, passOn func()) {
	if f.Before != nil {
		f.Before(r)
	}
	select {
	case <-time.After(f.Delay):
	case <-r.Context().Done():
		return
	}
	maps.Copy(w.Header(), f.Header)
	switch {
	case f.Reset:
		reset(w)
	case f.Status != 0 || f.Body != "" || f.Applied:
		w.WriteHeader(cmp.Or(f.Status, http.StatusOK))
		_, _ = io.WriteString(w, f.Body)
	default:
		passOn()
	}
}

func reset(w http.ResponseWriter) {
	conn, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	if tcp, ok := conn.(*net.TCPConn); ok {
		_ = tcp.SetLinger(0) // close with RST rather than FIN
	}
	_ = conn.Close()
}
