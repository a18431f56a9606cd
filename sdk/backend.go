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

// backend is what a source gave one call.
type backend[T any] struct {
	name  string
	once  sync.Once
	value T
	err   error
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
	source := sourceOf[T](call)
	name := call.Backend
	if source != nil {
		name = source.name
	}

	root := call.root()
	root.mu.Lock()
	opened := find[*backend[T]](root.opened, name)
	if opened == nil && source != nil {
		opened = &backend[T]{name: name}
		root.opened = append(root.opened, opened)
	}
	root.mu.Unlock()

	if opened == nil {
		var none T
		return none, ErrNoBackend
	}
	// The lock is not held here, since opening one back end may use another.
	opened.once.Do(func() { opened.value, opened.err = source.open(ctx) })
	return opened.value, opened.err
}

// WithBackend makes [Use] return value for the rest of the running call. Outside
// a server, as in a test of a generated operation, it starts a call that may read.
func WithBackend[T any](ctx context.Context, value T) context.Context {
	call := CallFrom(ctx)
	given := &backend[T]{name: call.Backend, value: value}
	if source := sourceOf[T](call); source != nil {
		given.name = source.name
	}
	given.once.Do(func() {})

	root := call.root()
	root.mu.Lock()
	defer root.mu.Unlock()
	root.opened = slices.Insert(root.opened, 0, namedBackend(given))
	return call.Context(ctx)
}

// sourceOf returns the source of type T that the call's tool is bound to, or
// else the one without a name, or nil.
func sourceOf[T any](call *Call) *source[T] {
	if call.Backends == nil {
		return nil
	}
	if bound := find[*source[T]](call.Backends.sources, call.Backend); bound != nil {
		return bound
	}
	return find[*source[T]](call.Backends.sources, "")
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
