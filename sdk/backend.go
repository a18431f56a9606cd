package sdk

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
)

// ErrNoBackend says that the server has no back end of the kind that a tool asked for.
var ErrNoBackend = errors.New("this server has no such back end")

// Backends is what a server's tools reach the outside through: the client of
// an API, the guard on local files. A back end is known by its Go type and, in
// a server with several of one type, by its name.
type Backends struct{ sources []namedBackend }

// namedBackend is a [source] or a [backend], of any type.
type namedBackend interface{ backendName() string }

// source opens a back end for a call.
type source[T any] struct {
	name string
	open func(context.Context) (T, error)
}

func (s *source[T]) backendName() string { return s.name }

// backend is what a source gave one call and its children.
type backend[T any] struct {
	name string

	mu     sync.Mutex
	isOpen bool
	value  T
	err    error
}

// get opens the back end the first time. If that panics, or ends because ctx
// did, the next user tries again: one child's timeout is not its siblings' failure.
func (b *backend[T]) get(ctx context.Context, from *source[T]) (T, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.isOpen {
		b.value, b.err = from.open(ctx)
		b.isOpen = b.err == nil || ctx.Err() == nil
	}
	return b.value, b.err
}

func (b *backend[T]) backendName() string { return b.name }

// Provide adds a back end. The name is that of [Catalog.On], or empty for the
// one that every tool gets unless it is bound to another of the type.
//
// Open runs when a call first uses the back end, so it may choose by the
// call's [Caller], and a call that needs no back end waits for no login.
func Provide[T any](backends *Backends, name string, open func(context.Context) (T, error)) error {
	if find[*source[T]](backends.sources, name) != nil {
		var kind T
		return fmt.Errorf("two back ends of the type %T are named %q; give each a name of its own", kind, name)
	}
	backends.sources = append(backends.sources, &source[T]{name, open})
	return nil
}

// Has reports whether a back end has that name.
func (b *Backends) Has(name string) bool {
	return slices.ContainsFunc(b.sources, func(s namedBackend) bool { return s.backendName() == name })
}

// Use returns the running tool's back end of type T, or [ErrNoBackend]. A call
// and its children get the same value each time.
func Use[T any](ctx context.Context) (T, error) {
	call := CallFrom(ctx)
	from, name := sourceOf[T](call)
	for given := replacementsIn[T](ctx); given != nil; given = given.outer {
		if given.name == name {
			return given.value, nil
		}
	}
	if from == nil {
		var none T
		return none, ErrNoBackend
	}

	root := call.root()
	root.mu.Lock()
	opened := find[*backend[T]](root.opened, name)
	if opened == nil {
		opened = &backend[T]{name: name}
		root.opened = append(root.opened, opened)
	}
	root.mu.Unlock()
	// The call's lock is not held here, since opening one back end may use another.
	return opened.get(ctx, from)
}

// WithBackend returns a context in which [Use] returns value in place of the
// running tool's back end. It also works outside a server, as in a test of a
// generated operation, where the back end may only read.
func WithBackend[T any](ctx context.Context, value T) context.Context {
	_, name := sourceOf[T](CallFrom(ctx))
	given := &replacement[T]{name: name, value: value, outer: replacementsIn[T](ctx)}
	return context.WithValue(ctx, replacementKey[T]{}, given)
}

// replacement is a back end that was given to [WithBackend].
type replacement[T any] struct {
	name  string
	value T
	// outer is the one that the context had before, which may have another name.
	outer *replacement[T]
}

type replacementKey[T any] struct{}

func replacementsIn[T any](ctx context.Context) *replacement[T] {
	innermost, _ := ctx.Value(replacementKey[T]{}).(*replacement[T])
	return innermost
}

// sourceOf returns the source of type T that the call's tool is bound to, or
// else the one without a name, or nil. It also returns the name that goes with it.
func sourceOf[T any](call *Call) (from *source[T], name string) {
	if call.Backends == nil {
		return nil, ""
	}
	if bound := find[*source[T]](call.Backends.sources, call.Backend); bound != nil {
		return bound, bound.name
	}
	return find[*source[T]](call.Backends.sources, ""), ""
}

// find returns the first entry of type B that has the name, or nil.
func find[B namedBackend](entries []namedBackend, name string) B {
	for _, entry := range entries {
		if typed, ok := entry.(B); ok && typed.backendName() == name {
			return typed
		}
	}
	var none B
	return none
}
