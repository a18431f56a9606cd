package streamable

import (
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/toolmill/toolmill/internal/transport/serve"
)

// heartbeatInterval is well within the idle limit of common proxies.
const heartbeatInterval = 15 * time.Second

// response writes the answer to one HTTP request. That is one JSON object,
// unless something must go out ahead of it, which makes it an event stream.
type response struct {
	w        http.ResponseWriter
	inFlight *serve.InFlight
	// jsonOnly marks a client that takes no stream, and so gets no progress.
	jsonOnly bool

	// mu guards the rest while a call runs, as it may send from any goroutine.
	mu sync.Mutex
	// status is zero until the header has been written.
	status    int
	streaming bool
	finished  bool
	heartbeat *time.Timer
}

func (r *response) setHeader(name, value string) { r.w.Header().Set(name, value) }

func (r *response) writeHeader(status int) {
	if r.inFlight.Closed() {
		r.setHeader("Connection", "close")
	}
	r.status = status
	r.w.WriteHeader(status)
}

// write gives up on a client that does not read. A failed write ends the
// request's context, so there is nothing more to do about it.
func (r *response) write(parts ...[]byte) {
	control := http.NewResponseController(r.w)
	_ = control.SetWriteDeadline(time.Now().Add(writeTimeout))
	for _, part := range parts {
		_, _ = r.w.Write(part)
	}
	// Even the last write is flushed, because a stopping server may close the
	// connection as soon as the call has ended.
	_ = control.Flush()
}

func (r *response) writeJSON(status int, body []byte) {
	r.setHeader("Content-Type", "application/json")
	r.setHeader("Content-Length", strconv.Itoa(len(body)))
	r.writeHeader(status)
	r.write(body)
}

// send writes a message of the call. If the last message is also the first, it
// goes out as plain JSON, under the status that plainStatus returns for it.
func (r *response) send(message []byte, last bool, plainStatus func([]byte) int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.finished || (r.jsonOnly && !last) {
		return
	}
	r.finished = last
	if last && !r.streaming {
		r.writeJSON(plainStatus(message), message)
		return
	}
	r.openStream()
	r.write([]byte("event: message\ndata: "), message, []byte("\n\n"))
}

func (r *response) openStream() {
	if r.streaming {
		return
	}
	r.streaming = true
	r.setHeader("Content-Type", "text/event-stream")
	r.setHeader("X-Accel-Buffering", "no")
	r.writeHeader(http.StatusOK)
}

// startHeartbeat keeps the connection of a long call, or of an open question,
// in use until [response.endCall].
func (r *response) startHeartbeat() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.heartbeat = time.AfterFunc(heartbeatInterval, r.sendHeartbeat)
}

func (r *response) sendHeartbeat() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.finished || r.jsonOnly {
		return
	}
	r.openStream()
	r.write([]byte(":\n\n"))
	r.heartbeat.Reset(heartbeatInterval)
}

// endCall ends the response to a call. One that was cancelled has had no answer,
// and gets a stream with nothing in it.
func (r *response) endCall() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.finished = true
	r.heartbeat.Stop()
	if r.status == 0 {
		r.openStream()
		r.write()
	}
}
