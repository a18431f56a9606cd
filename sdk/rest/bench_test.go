package rest_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/toolmill/toolmill/internal/engine"
	"github.com/toolmill/toolmill/internal/engine/policy"
	"github.com/toolmill/toolmill/internal/rigs/fixed"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/auth"
	"github.com/toolmill/toolmill/sdk/rest"
)

// canned is a transport that answers every request with one body, without a network.
type canned string

func (c canned) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{
		StatusCode:    http.StatusOK,
		Header:        http.Header{"Content-Type": {"application/json"}},
		ContentLength: int64(len(c)),
		Body:          io.NopCloser(strings.NewReader(string(c))),
	}, nil
}

func BenchmarkCall(b *testing.B) {
	item := `{"id":"n7","name":"A note","text":"` + strings.Repeat("Some words. ", 30) + `"}`
	page := `{"total":900,"rows":[` + strings.Repeat(item+",", 99) + item + `]}`
	byID := &rest.Operation{Method: "GET", Path: "/notes/{id}", Params: []rest.Param{{Name: "id", In: rest.InPath}}}
	paged := pagedOp(rest.Paging{Items: "rows", Total: "total"})
	paged.Params = append(paged.Params, rest.Param{Name: "parent"})
	create := &rest.Operation{Method: "POST", Path: "/notes", Body: &rest.Body{}}
	for _, c := range []struct {
		name         string
		op           *rest.Operation
		args, answer string
	}{
		{"small", byID, `{"id":"n7"}`, item},
		{"page", paged, `{"parent":"p1"}`, page},
		{"create", create, `{"name":"A note","text":"Some words."}`, item},
	} {
		b.Run(c.name, func(b *testing.B) {
			config := rest.Config{BaseURL: "http://127.0.0.1", Transport: canned(c.answer)}
			config.Credentials = auth.Bearer("a-long-token")
			client, err := rest.NewClient(config)
			if err != nil {
				b.Fatal(err)
			}
			catalog := sdk.Catalog{Tools: []*sdk.Tool{toolOf(c.op)}}
			selection, err := policy.Select(catalog, policy.Filter{}, policy.Access{})
			if err != nil {
				b.Fatal(err)
			}
			d := engine.New(
				engine.Options{Selection: selection, Secrets: client.Secrets, Backends: fixed.Backend(client)},
			)
			b.ReportAllocs()
			for b.Loop() {
				if result := d.Call(b.Context(), "op", []byte(c.args)); result.Problem != nil {
					b.Fatal(result.Problem)
				}
			}
		})
	}
}
