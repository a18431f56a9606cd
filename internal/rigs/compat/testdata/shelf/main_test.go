package main

import (
	"testing"

	"github.com/toolmill/toolmill/sdk/sdktest"
)

// list starts the server as a client would. Listing sends no request.
func list(t *testing.T, flags ...string) []sdktest.Tool {
	return sdktest.Start(t, server(), sdktest.Options{Args: append(flags, "--base-url", "http://127.0.0.1:8080")}).List()
}

func TestEveryToolIsListed(t *testing.T) {
	if got, want := len(list(t)), len(server().Catalog.Tools); got != want {
		t.Errorf("the server lists %d tools, want %d", got, want)
	}
}

func TestReadonlyListsNoToolThatWrites(t *testing.T) {
	for _, tool := range list(t, "--readonly") {
		if !tool.Annotations.ReadOnly {
			t.Errorf("%s is listed, and it writes", tool.Name)
		}
	}
}
