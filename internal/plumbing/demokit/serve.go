// Package demokit holds what the stand-ins behind --demo have in common: a
// loopback listener, and small helpers for requests, answers and lists. It is
// linked into the servers, so what only tests need is in internal/rigs/standin.
package demokit

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// MaxBody is the size of the largest request body that a stand-in reads.
const MaxBody = 50 << 20

// BodyRefusal is what a stand-in tells a client for whom ReadBody failed.
const BodyRefusal = "The request body was cut short or is over 50 MB."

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

// ReadBody returns the body of a request, and leaves it there to be read again.
func ReadBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, MaxBody))
	if err != nil {
		return nil, err
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	return body, nil
}

// Response is an encoded answer. It does not point into a stand-in's state, so
// it can be sent after the stand-in's lock is released.
type Response struct {
	Status int
	Header http.Header
	Body   []byte
}

// Send writes the response.
func (r Response) Send(w http.ResponseWriter) {
	maps.Copy(w.Header(), r.Header)
	w.WriteHeader(r.Status)
	_, _ = w.Write(r.Body)
}

// JSON encodes one of a stand-in's own values, with the keys of maps in order.
// It panics on a value that has no JSON form, which is a mistake in the stand-in.
func JSON(value any) jsontext.Value {
	data, err := json.Marshal(value,
		json.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	if err != nil {
		panic(err)
	}
	return data
}
