package app

import (
	"fmt"
	"io"
	"sync"
	"time"
)

const (
	// maxQueuedLog is how many bytes may wait for the reader of stderr.
	maxQueuedLog = 1 << 20
	// burstWait lets a reader that keeps up take a full queue, before lines are dropped.
	burstWait = 200 * time.Millisecond
	// flushWait is how long a result or the exit waits for the lines before it.
	flushWait = time.Second
)

// logQueue holds the lines for stderr, so that a reader who has stopped holds up no
// call. Lines that do not fit are dropped, and counted in a later line.
type logQueue struct {
	name string
	out  io.Writer

	mu      sync.Mutex
	queued  []byte
	dropped int
	// written is closed when the write under way ends. It is nil if there is none.
	written chan struct{}
}

// Write never fails: there would be nowhere to say so.
func (q *logQueue) Write(line []byte) (int, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.queued) >= maxQueuedLog && q.dropped == 0 {
		q.awaitWrite(time.After(burstWait))
	}
	if len(q.queued) >= maxQueuedLog {
		q.dropped++
		return len(line), nil
	}
	q.queued = append(q.queued, line...)
	if q.written == nil {
		q.written = make(chan struct{})
		go q.drain()
	}
	return len(line), nil
}

// drain writes until nothing is queued. It holds no lock while it writes.
func (q *logQueue) drain() {
	for {
		q.mu.Lock()
		lines := q.queued
		if q.dropped > 0 {
			lines = fmt.Appendf(lines, "%s: %d lines were dropped, because stderr was not read\n", q.name, q.dropped)
		}
		q.queued = nil
		q.dropped = 0
		q.mu.Unlock()

		_, _ = q.out.Write(lines)

		q.mu.Lock()
		close(q.written)
		if len(q.queued) == 0 {
			q.written = nil
			q.mu.Unlock()
			return
		}
		q.written = make(chan struct{})
		q.mu.Unlock()
	}
}

// flush waits a little for all that is queued to be written.
func (q *logQueue) flush() {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.written == nil {
		return
	}
	timeout := time.After(flushWait)
	for q.written != nil {
		if !q.awaitWrite(timeout) {
			return
		}
	}
}

// awaitWrite lets go of the lock until the write under way ends, and reports
// whether it did so in time.
func (q *logQueue) awaitWrite(timeout <-chan time.Time) bool {
	written := q.written
	q.mu.Unlock()
	defer q.mu.Lock()
	select {
	case <-written:
		return true
	case <-timeout:
		return false
	}
}
