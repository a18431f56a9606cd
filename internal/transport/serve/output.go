package serve

import (
	"io"
	"runtime"
	"sync"
)

const (
	// outputBacklog is how much may wait to be written before senders block.
	outputBacklog = 64 << 10
	// directWrite is the size from which a copy costs more than a second write
	// for the line's end.
	directWrite = 128 << 10
	// keptBuffer is the size of the largest buffer that is kept for reuse.
	keptBuffer = 256 << 10
)

// output writes lines for many goroutines. The sender that finds it idle does
// the writing, and takes along the lines that arrive meanwhile.
type output struct {
	w io.Writer
	// failed is closed once err is set. Later lines are dropped.
	failed chan struct{}
	err    error

	mu             sync.Mutex
	room           sync.Cond
	pending, spare []byte
	writing        bool
}

func newOutput(w io.Writer) *output {
	o := &output{w: w, failed: make(chan struct{})}
	o.room.L = &o.mu
	return o
}

func (o *output) send(message []byte, _ bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.waitForRoom()
	if o.writing || len(message) < directWrite {
		o.pending = append(o.pending, message...)
		message = nil
	}
	o.pending = append(o.pending, '\n')
	if o.writing {
		return
	}
	o.writing = true
	o.mu.Unlock()
	if message != nil {
		o.write(message)
	} else {
		// Calls that are about to finish can then share the write.
		runtime.Gosched()
	}
	o.mu.Lock()
	for len(o.pending) > 0 {
		batch := o.pending
		o.pending = o.spare[:0]
		o.spare = nil
		o.room.Broadcast()
		o.mu.Unlock()
		o.write(batch)
		o.mu.Lock()
		o.spare = reusable(batch)
	}
	o.writing = false
}

func (o *output) write(batch []byte) {
	if o.err != nil {
		return
	}
	if _, o.err = o.w.Write(batch); o.err != nil {
		close(o.failed)
	}
}

// stalled waits until the client reads on, and reports whether it had stopped.
func (o *output) stalled() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.waitForRoom()
}

func (o *output) waitForRoom() (waited bool) {
	for len(o.pending) >= outputBacklog {
		o.room.Wait()
		waited = true
	}
	return waited
}

func reusable(buffer []byte) []byte {
	if cap(buffer) > keptBuffer {
		return nil
	}
	return buffer
}
