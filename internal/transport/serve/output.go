package serve

import (
	"io"
	"runtime"
	"sync"
)

const (
	// maxPending is how many bytes may wait to be written before senders block.
	maxPending = 64 << 10
	// minUncopied is the size from which a line is written from where it lies. To
	// copy it, as with a long list of tools, would leave a batch of that size in memory.
	minUncopied = 128 << 10
	// maxReused is the size of the largest buffer that is kept for reuse.
	maxReused = 256 << 10
)

// output writes lines for many goroutines. The sender that finds it idle does
// the writing, and also writes the lines that arrive meanwhile, in batches.
type output struct {
	w io.Writer
	// failed is closed once err is set. Later lines are dropped.
	failed chan struct{}
	err    error

	mu      sync.Mutex
	writing bool
	// pending holds the lines of the next batch, and spare the storage of the last.
	pending, spare []byte
	// batchTaken is signalled when pending has been emptied.
	batchTaken sync.Cond
}

func newOutput(w io.Writer) *output {
	o := &output{w: w, failed: make(chan struct{})}
	o.batchTaken.L = &o.mu
	return o
}

// writeLine writes a message and a line break, or leaves them to the sender
// that is writing already.
func (o *output) writeLine(message []byte) {
	o.mu.Lock()
	o.waitForSpace()
	isWriter := !o.writing
	o.writing = true
	uncopied := isWriter && len(message) >= minUncopied
	if !uncopied {
		o.pending = append(o.pending, message...)
	}
	o.pending = append(o.pending, '\n')
	o.mu.Unlock()
	if !isWriter {
		return
	}
	if uncopied {
		o.write(message)
	} else {
		// Calls that are about to finish can then join the batch.
		runtime.Gosched()
	}
	o.writeBatches()
}

// writeBatches writes until nothing is pending.
func (o *output) writeBatches() {
	o.mu.Lock()
	defer o.mu.Unlock()
	for len(o.pending) > 0 {
		batch := o.pending
		o.pending = o.spare[:0]
		o.spare = nil
		o.batchTaken.Broadcast()

		o.mu.Unlock()
		o.write(batch)
		o.mu.Lock()
		if isWorthReusing(batch) {
			o.spare = batch
		}
	}
	o.writing = false
}

func (o *output) write(batch []byte) {
	if o.err != nil {
		return
	}
	_, o.err = o.w.Write(batch)
	if o.err != nil {
		close(o.failed)
	}
}

// waitForClient waits until the client reads on, and reports whether it had stopped.
func (o *output) waitForClient() (hadStalled bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.waitForSpace()
}

// waitForSpace is called with the mutex held.
func (o *output) waitForSpace() (waited bool) {
	for len(o.pending) >= maxPending {
		o.batchTaken.Wait()
		waited = true
	}
	return waited
}

func isWorthReusing(buffer []byte) bool { return buffer != nil && cap(buffer) <= maxReused }
