package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/toolmill/toolmill/sdk/sdktest"
)

// start serves a shelf whose first copy of Odes is out. The channel gets each loan.
func start(t *testing.T, flags ...string) (*sdktest.Client, <-chan string) {
	loans := make(chan string, 1)
	mux := http.NewServeMux()
	mux.HandleFunc("GET /v1/books", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(
			w,
			`[{"id":1,"title":"Odes","author":"Horace","available":false},{"id":2,"title":"Odes","author":"Horace","available":true}]`,
		)
	})
	mux.HandleFunc("POST /v1/loans", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		loans <- string(body)
		w.WriteHeader(http.StatusCreated)
	})
	shelf := httptest.NewServer(mux)
	t.Cleanup(shelf.Close)
	return sdktest.Start(t, server(), sdktest.Options{Args: append(flags, "--base-url", shelf.URL)}), loans
}

func TestGeneratedAndHandWrittenToolsWorkSideBySide(t *testing.T) {
	client, loans := start(t)
	if got := client.MustCall("list-books", nil).Get("items.#").Int(); got != 2 {
		t.Errorf("got %d books, want 2", got)
	}
	client.MustCall("lend-book", `{"title":"odes","reader":"Room 4"}`)
	const want = `{"bookId":2,"reader":"Room 4"}`
	if got := <-loans; got != want {
		t.Errorf("the loan is %s, want %s", got, want)
	}
	result := client.Call("lend-book", `{"title":"Satires","reader":"Room 4"}`)
	if !result.IsError || !strings.Contains(result.JSON, "list-books") {
		t.Errorf("an unknown title gave %s", result.JSON)
	}
}

func TestGuardsCoverTheHandWrittenTool(t *testing.T) {
	client, loans := start(t, "--dry-run")
	result := client.MustCall("lend-book", `{"title":"Odes","reader":"Room 4"}`)
	if result.Get("requests.0.body.bookId").Int() != 2 || len(loans) > 0 {
		t.Errorf("a dry run gave %s and made %d loans", result.JSON, len(loans))
	}
	client, _ = start(t, "--readonly")
	if !slices.Equal(client.Names(), []string{"list-books"}) {
		t.Errorf("--readonly lists %v", client.Names())
	}
}
