// Package linelog appends whole lines to a file that several processes share.
//
// Lines go to the file that has the name at the time, so it can be rotated by
// renaming it. A failed write leaves no part of a line behind, and a line never
// continues one that another writer left unfinished. No call waits for long,
// whatever holds the file's lock and however stuck the disk or the pipe is.
package linelog

import (
	"bytes"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"
)

const (
	// lockWait is how long a write waits for another process to unlock the file.
	lockWait = 2 * time.Second
	// writeWait is how long callers wait for a batch, the lock included.
	writeWait = 5 * time.Second
	// maxBacklog bounds the bytes that are kept while the file cannot be written,
	// and retryPause is how often they are tried again.
	maxBacklog = 4 << 20
	retryPause = time.Second
)

var (
	// ErrLocked says that another process has not let go of the file.
	ErrLocked = fmt.Errorf("another process has held the file's lock for more than %s", lockWait)
	// ErrStuck says that a write has not returned, as to a pipe that nobody reads.
	ErrStuck = fmt.Errorf("a write to the file has not ended within %s", writeWait)
)

// Options says how to treat the file.
type Options struct {
	// Borrowed marks another program's file. Its folder is made if need be, and
	// it is written even if it cannot be made private.
	Borrowed bool
}

// Log is one file of lines. It is safe for concurrent use.
type Log struct {
	// writing guards the file.
	writing sync.Mutex
	file    file

	mu sync.Mutex
	// next gathers the lines that come during a write.
	next *batch
	// err is the outcome of the last write.
	err error
	// backlog holds lines that could not be written yet, and retry will try them.
	backlog []byte
	retry   *time.Timer
}

// batch is lines that are written together, and share one outcome.
type batch struct {
	lines []byte
	// durable asks for a flush to disk, and closing for the file to be closed.
	durable, closing bool

	// settled is closed once err is set. That happens when the write ends, or
	// when it has taken too long and overdue is set.
	settled chan struct{}
	err     error
	overdue bool
}

// New returns a log that opens the file, with the mode 0600, at its first line.
func New(path string, options Options) *Log {
	return &Log{file: file{path: path, options: options}}
}

// Open creates the file if need be, and reports whether it can be locked.
func (l *Log) Open() error {
	_, err := l.submit(batch{})
	return err
}

// Append adds lines, of which the last ends in a line break too. If it fails,
// they are kept in memory, up to a limit, until the file can be written again.
func (l *Log) Append(lines []byte) error {
	stillWriting, err := l.submit(batch{lines: lines})
	if err != nil && !stillWriting {
		l.keep(lines)
	}
	return err
}

// Commit is [Log.Append] for lines that must be on disk before the caller goes
// on. If it fails, they are not tried again.
func (l *Log) Commit(lines []byte) error {
	_, err := l.submit(batch{lines: lines, durable: true})
	return err
}

// Err returns why the last write failed, or nil if it did not.
func (l *Log) Err() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.err
}

// Close tries the kept lines once more and lets go of the file. Its error counts
// the lines that are lost. A later line would open the file again.
func (l *Log) Close() error {
	_, err := l.submit(batch{closing: true})
	l.mu.Lock()
	defer l.mu.Unlock()
	lost := bytes.Count(l.backlog, []byte("\n"))
	l.backlog = nil
	if lost > 0 {
		return fmt.Errorf("%d lines were not written: %w", lost, err)
	}
	return err
}

// submit adds to the next batch and waits for it. Callers that wait together
// share one write and one flush. If the write takes too long, submit returns
// while it goes on, and stillWriting says so.
func (l *Log) submit(more batch) (stillWriting bool, err error) {
	l.mu.Lock()
	if errors.Is(l.err, ErrStuck) {
		l.mu.Unlock()
		return false, ErrStuck
	}
	if l.next == nil {
		l.next = &batch{settled: make(chan struct{})}
		// A system call cannot be given up, so no caller makes one itself.
		go l.flush(l.next)
	}
	b := l.next
	b.lines = append(b.lines, more.lines...)
	b.durable = b.durable || more.durable
	b.closing = b.closing || more.closing
	l.mu.Unlock()

	<-b.settled
	return b.overdue, b.err
}

// flush writes a batch, with the backlog ahead of it.
func (l *Log) flush(b *batch) {
	deadline := time.AfterFunc(writeWait, func() { l.giveUpOn(b) })
	defer deadline.Stop()
	// Calls that are about to finish can then join the batch.
	runtime.Gosched()
	l.writing.Lock()
	defer l.writing.Unlock()

	l.mu.Lock()
	l.next = nil
	lines := b.lines
	fromBacklog := len(l.backlog)
	if fromBacklog > 0 {
		lines = slices.Concat(l.backlog, lines)
	}
	wait := lockWait
	if errors.Is(l.err, ErrLocked) {
		// The last wait showed that the lock is held for long, so none is made again.
		wait = 0
	}
	l.mu.Unlock()

	var err error
	if len(lines) > 0 || !b.closing {
		err = l.file.append(lines, b.durable, wait)
	}
	written := err == nil
	if b.closing {
		err = errors.Join(err, l.file.close())
	}

	l.mu.Lock()
	defer l.mu.Unlock()
	l.err = err
	if written && fromBacklog > 0 {
		// Meanwhile the backlog may have grown, or been dropped by Close.
		l.backlog = bytes.Clone(l.backlog[min(fromBacklog, len(l.backlog)):])
	}
	if !b.overdue {
		b.err = err
		close(b.settled)
	}
}

// giveUpOn lets the callers of a batch go on without waiting for its write.
func (l *Log) giveUpOn(b *batch) {
	l.mu.Lock()
	defer l.mu.Unlock()
	select {
	case <-b.settled:
	default:
		l.err = ErrStuck
		b.err = ErrStuck
		b.overdue = true
		close(b.settled)
	}
}

// keep adds lines to the backlog, unless that is full.
func (l *Log) keep(lines []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.backlog)+len(lines) <= maxBacklog {
		l.backlog = append(l.backlog, lines...)
	}
	if l.retry == nil {
		l.retry = time.AfterFunc(retryPause, l.tryBacklog)
	}
}

// tryBacklog goes on until the backlog is empty, so that a log recovers even if
// no further line comes.
func (l *Log) tryBacklog() {
	l.mu.Lock()
	empty := len(l.backlog) == 0
	if empty {
		l.retry = nil
	}
	l.mu.Unlock()
	if empty {
		return
	}
	_, _ = l.submit(batch{}) // Err has the outcome.
	l.mu.Lock()
	defer l.mu.Unlock()
	l.retry.Reset(retryPause)
}
