package rest

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/toolmill/toolmill/internal/plumbing/budget"
)

const (
	// A body is counted in parts, and its first is free.
	partSize = 256 << 10
	// The bodies of one client share this many parts: 64 MiB.
	sharedParts = 256
	// When those are taken, this many bodies may still grow to their limit.
	// Otherwise bodies that are half read could wait for each other for ever.
	overdrafts = 1
	// A body that has been read keeps its room until its call ends, for masking
	// and shaping, but no longer than this: the call may wait for a person.
	maxKeep = 2 * time.Second
)

// room bounds the memory of all response bodies together. A body that finds
// none waits, and with it the upstream's sending.
type room struct{ parts, overdrafts chan struct{} }

func newRoom() room {
	return room{make(chan struct{}, sharedParts), make(chan struct{}, overdrafts)}
}

// share is what one body holds of the room.
type share struct {
	room
	held      int
	overdrawn bool
}

// grow waits for room for one more part. It also waits for a caller that is
// behind with reading its answers, who then never holds the overdraft: that
// stays free for the bodies of other callers.
func (s *share) grow(ctx context.Context) error {
	if s.overdrawn {
		return nil
	}
	caller := budget.From(ctx)
	for {
		if err := caller.Wait(ctx); err != nil {
			return err
		}
		select {
		case s.parts <- struct{}{}:
			s.held++
			return nil
		default:
		}
		select {
		case s.parts <- struct{}{}:
			s.held++
			return nil
		case s.overdrafts <- struct{}{}:
			if !caller.Behind() {
				s.overdrawn = true
				return nil
			}
			<-s.overdrafts
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (s *share) release() {
	for ; s.held > 0; s.held-- {
		<-s.parts
	}
	if s.overdrawn {
		s.overdrawn = false
		<-s.overdrafts
	}
}

// keep releases the share when the call ends, or after [maxKeep].
func (s *share) keep(call context.Context) {
	if s.held == 0 && !s.overdrawn {
		return
	}
	kept := *s
	*s = share{room: s.room}
	ctx, cancel := context.WithTimeout(call, maxKeep)
	context.AfterFunc(ctx, func() {
		cancel()
		kept.release()
	})
}

// pieces is a body that has not been put together, as one past the limit never is.
type pieces struct {
	read [][]byte
	size int64
}

// buffers spares the collector the parts of bodies that are done with.
var buffers = sync.Pool{New: func() any { return new([partSize]byte) }}

// read reads a body to its end, or until it has more than limit bytes. What came
// before an error is returned with it.
func (s *share) read(ctx context.Context, body io.Reader, limit int64) (p pieces, err error) {
	body = io.LimitReader(body, limit+1)
	first, err := io.ReadAll(io.LimitReader(body, partSize))
	p = pieces{[][]byte{first}, int64(len(first))}
	for n := len(first); n == partSize && err == nil; {
		if err = s.grow(ctx); err != nil {
			break
		}
		part := buffers.Get().(*[partSize]byte)
		// io.ReadFull would not tell the body's end from its being cut short.
		for n = 0; n < partSize && err == nil; {
			var more int
			more, err = body.Read(part[n:])
			n += more
		}
		p.read, p.size = append(p.read, part[:n]), p.size+int64(n)
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return p, err
}

func (p pieces) join() []byte {
	if len(p.read) == 1 {
		return p.read[0]
	}
	return slices.Concat(p.read...)
}

func (p pieces) recycle() {
	for _, part := range p.read[1:] {
		buffers.Put((*[partSize]byte)(part[:partSize]))
	}
}
