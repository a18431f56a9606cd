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
	// A body is read in chunks of this size, and its first chunk is not counted.
	chunkSize = 256 << 10
	// The bodies of one client share this many chunks, which is 64 MiB.
	sharedChunks = 256
	// A body that has been read stays counted until its call ends, for masking
	// and shaping, but no longer than this, since the call may wait for a person.
	maxKeep = 2 * time.Second
)

// memoryBudget bounds the memory of all response bodies of a client together. A
// body that finds the budget used up waits, and so does the upstream that sends it.
// Both channels are semaphores.
type memoryBudget struct {
	chunks chan struct{}
	// exemption lets one body at a time grow past the budget, up to its own limit.
	// Otherwise bodies that are half read could wait for each other for ever.
	exemption chan struct{}
}

func newMemoryBudget() memoryBudget {
	return memoryBudget{chunks: make(chan struct{}, sharedChunks), exemption: make(chan struct{}, 1)}
}

// reservation is what one body holds of the budget.
type reservation struct {
	budget   memoryBudget
	chunks   int
	isExempt bool
}

// grow waits until the body may take one more chunk. It also waits for a caller
// that is behind with reading its answers. Such a caller never gets the
// exemption, which stays free for the bodies of other callers.
func (r *reservation) grow(ctx context.Context) error {
	if r.isExempt {
		return nil
	}
	caller := budget.From(ctx)
	for {
		if err := caller.Wait(ctx); err != nil {
			return err
		}
		// A free chunk is preferred to the exemption.
		select {
		case r.budget.chunks <- struct{}{}:
			r.chunks++
			return nil
		default:
		}
		select {
		case r.budget.chunks <- struct{}{}:
			r.chunks++
			return nil
		case r.budget.exemption <- struct{}{}:
			if !caller.Behind() {
				r.isExempt = true
				return nil
			}
			<-r.budget.exemption
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (r *reservation) release() {
	for range r.chunks {
		<-r.budget.chunks
	}
	if r.isExempt {
		<-r.budget.exemption
	}
	*r = reservation{budget: r.budget}
}

// keepUntilDone puts off the release until the call ends, or for [maxKeep].
func (r *reservation) keepUntilDone(call context.Context) {
	if r.chunks == 0 && !r.isExempt {
		return
	}
	kept := *r
	*r = reservation{budget: r.budget}
	ctx, cancel := context.WithTimeout(call, maxKeep)
	context.AfterFunc(ctx, func() {
		cancel()
		kept.release()
	})
}

// chunkedBody is a body that has not been put together. One that is over its
// limit never is.
type chunkedBody struct {
	first []byte
	// pooled are the chunks after the first. They come from chunkPool.
	pooled [][]byte
	size   int64
}

var chunkPool = sync.Pool{New: func() any { return new([chunkSize]byte) }}

// read reads a body to its end, or until it has more than limit bytes. What came
// before an error is returned with it.
func (r *reservation) read(ctx context.Context, source io.Reader, limit int64) (chunkedBody, error) {
	source = io.LimitReader(source, limit+1)
	chunk, err := io.ReadAll(io.LimitReader(source, chunkSize))
	body := chunkedBody{first: chunk, size: int64(len(chunk))}
	for len(chunk) == chunkSize && err == nil {
		if err := r.grow(ctx); err != nil {
			return body, err
		}
		chunk, err = readChunk(source)
		body.pooled = append(body.pooled, chunk)
		body.size += int64(len(chunk))
	}
	if errors.Is(err, io.EOF) {
		return body, nil
	}
	return body, err
}

// readChunk fills a chunk from the pool. It does not use io.ReadFull, which
// would not tell the body's end from its being cut short.
func readChunk(source io.Reader) ([]byte, error) {
	chunk := chunkPool.Get().(*[chunkSize]byte)
	filled := 0
	for filled < chunkSize {
		count, err := source.Read(chunk[filled:])
		filled += count
		if err != nil {
			return chunk[:filled], err
		}
	}
	return chunk[:], nil
}

func (b chunkedBody) join() []byte {
	if len(b.pooled) == 0 {
		return b.first
	}
	chunks := append([][]byte{b.first}, b.pooled...)
	return slices.Concat(chunks...)
}

func (b chunkedBody) recycle() {
	for _, chunk := range b.pooled {
		chunkPool.Put((*[chunkSize]byte)(chunk[:chunkSize]))
	}
}
