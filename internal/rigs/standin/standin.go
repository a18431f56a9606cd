// Package standin is what the stand-ins for real services have in common: a
// loopback listener, a record of requests, and faults on demand. It does not
// link package testing, so a server's --demo may use it.
package standin

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"
)

// Listen serves a handler on a free loopback port until stop is called.
func Listen(handler http.Handler) (baseURL string, stop func(), err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, fmt.Errorf("starting the demo on a loopback port: %w", err)
	}
	server := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }()
	return "http://" + listener.Addr().String(), func() { _ = server.Close() }, nil
}

// Hooks lets a test watch and disturb a stand-in. It is safe for concurrent use.
type Hooks struct {
	record bool
	logins []string

	mu       sync.Mutex
	requests []Request
	faults   []*Fault
}

// NewHooks returns hooks that keep requests only if record is set. Requests to
// the paths of logins are no writes, and a Fault must name them to touch them.
func NewHooks(record bool, logins ...string) *Hooks {
	return &Hooks{record: record, logins: logins}
}

// Serve answers one request, whose body has been read. The stand-in's apply
// carries the request out and returns what sends its answer; a Fault may call
// either, both or neither.
func (h *Hooks) Serve(
	w http.ResponseWriter,
	r *http.Request,
	body []byte,
	apply func() (send func(http.ResponseWriter)),
) {
	fault := h.observe(r, body)
	if fault == nil {
		apply()(w)
		return
	}
	if fault.Applied {
		apply()
	}
	fault.serve(w, r, func() { apply()(w) })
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
// ClearRequests, logins included, if the hooks record.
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
	if h.record {
		h.requests = append(h.requests, Request{r.Method, r.URL.EscapedPath(), r.URL.Query(), r.Header.Clone(), body})
	}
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

func (f *Fault) serve(w http.ResponseWriter, r *http.Request, asUsual func()) {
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
		asUsual()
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
