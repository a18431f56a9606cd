package rest_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/auth"
	"github.com/toolmill/toolmill/sdk/rest"
)

type bookID struct {
	ID string `json:"id"`
}

// connected gives what package restapp gives each call of a server.
func connected(baseURL string) context.Context {
	client, err := rest.NewClient(rest.Config{BaseURL: baseURL, Credentials: auth.Bearer("an-api-token")})
	if err != nil {
		log.Fatal(err)
	}
	return sdk.WithBackend(context.Background(), client)
}

func ExampleDo() {
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprint(w, `{"title": "Odes"}`)
	}))
	defer api.Close()

	// The generator writes such types and values.
	type book struct {
		Title string `json:"title"`
	}
	getBook := rest.Typed[bookID, book]{Op: &rest.Operation{
		Method: "GET", Path: "/books/{id}", Effect: sdk.Read, Params: []rest.Param{{Name: "id", In: rest.InPath}},
	}}

	found, err := rest.Do(connected(api.URL), getBook, bookID{"7"})
	fmt.Println(found.Title, err)
	// Output: Odes <nil>
}

func ExamplePrepare() {
	deleteBook := rest.Typed[bookID, struct{}]{Op: &rest.Operation{
		Method: "DELETE", Path: "/books/{id}", Effect: sdk.Delete, Params: []rest.Param{{Name: "id", In: rest.InPath}},
	}}

	// Nothing is sent. A tool returns the action, and the server decides whether it runs.
	action, err := rest.Prepare(connected("http://127.0.0.1:8080"), deleteBook, bookID{"a b"})
	if err != nil {
		log.Fatal(err)
	}
	step := action.Preview().Steps[0]
	fmt.Println(step.Effect, step.Method, step.URL)
	// Output: delete DELETE http://127.0.0.1:8080/books/a%20b
}
