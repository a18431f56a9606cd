package sendtest

import (
	"io"
	"net/http"
	"strings"
	"testing"
)

// jsonOf is the content of a body or an answer with a schema.
func jsonOf(schema string) string { return "{content: {application/json: {schema: " + schema + "}}}" }

// putAndGet is a spec with the PUT "op" and a GET, both at /products/{id}.
func putAndGet(body, answer string) string {
	return "paths:\n  /products/{id}:\n" +
		"    parameters: [{name: id, in: path, required: true}]\n" +
		"    put: {operationId: op, requestBody: " + body + "}\n" +
		"    get: {responses: {'200': " + jsonOf(answer) + "}}\n"
}

const sharedProduct = "{$ref: '#/components/schemas/Product'}"

// putAndGetByID is a spec with the PUT "op" at /products, and a GET at /products/{id}.
func putAndGetByID(summary, answer string) string {
	return "paths:\n" +
		"  /products: {put: {operationId: op, summary: " + summary + ", requestBody: " + jsonOf(sharedProduct) + "}}\n" +
		"  /products/{id}: {get: {responses: {'200': " + jsonOf(answer) + "}}}\n" +
		"components: {schemas: {Product: {properties: {ID: {type: string}, name: {}, color: {}}}}}"
}

func TestAPutMergesWhereverItsGetGivesTheItem(t *testing.T) {
	const (
		product = "{properties: {name: {type: string}, color: {type: string}}}"
		stored  = `{"name":"Lamp","color":"red"}`
		rename  = `{"id":"1","name":"Light"}`
		merged  = `{"name":"Light","color":"red"}`
		many    = "{properties: {name: {type: string}, color: {type: string}, a: {}, b: {}, c: {}, d: {}, e: {}}}"
	)
	for _, c := range []struct{ rule, spec, answer, args, wantBody string }{
		{
			rule:   "the body holds the item beside an option",
			spec:   putAndGet(jsonOf("{properties: {product: "+product+", notify: {type: boolean}}}"), product),
			answer: stored, args: `{"id":"1","product":{"name":"Light"},"notify":true}`,
			wantBody: `{"product":` + merged + `,"notify":true}`,
		},
		{
			rule:   "the answer holds the item beside its id",
			spec:   putAndGet(jsonOf(product), "{properties: {id: {}, product: "+product+"}}"),
			answer: `{"id":"1","product":` + stored + `}`, args: rename, wantBody: merged,
		},
		{
			rule: "the answer holds the item among many remarks",
			spec: putAndGet(jsonOf(product),
				"{properties: {a: {}, b: {}, c: {}, d: {}, e: {}, f: {}, content: "+product+"}}"),
			answer: `{"a":1,"content":` + stored + `}`, args: rename, wantBody: merged,
		},
		{
			rule:   "the answer is a list of one",
			spec:   putAndGet(jsonOf(product), "{type: array, items: "+product+"}"),
			answer: "[" + stored + "]", args: rename, wantBody: merged,
		},
		{
			rule: "the answer holds a list of one under the name of the body's wrapper",
			spec: putAndGet(jsonOf("{properties: {product: "+product+"}}"),
				"{properties: {product: {type: array, items: "+product+"}}}"),
			answer: `{"product":[` + stored + "]}", args: `{"id":"1","product":{"name":"Light"}}`,
			wantBody: `{"product":` + merged + "}",
		},
		{
			rule:   "a list of two is no item, so nothing is written",
			spec:   putAndGet(jsonOf(product), "{type: array, items: "+product+"}"),
			answer: "[" + stored + "," + stored + "]", args: rename,
		},
		{
			rule:   "the spec lists few members of the answer",
			spec:   putAndGet(jsonOf(many), "{properties: {id: {}, url: {}, name: {type: string}}}"),
			answer: stored, args: rename, wantBody: merged,
		},
		{
			rule:   "the body is a multipart form without files",
			spec:   putAndGet("{content: {multipart/form-data: {schema: "+product+"}}}", product),
			answer: stored, args: rename, wantBody: `|name="name"||Light||name="color"||red|--|`,
		},
		{
			rule:   "the item is read by the id in the body, from an envelope",
			spec:   putAndGetByID("Update a product", "{properties: {item: "+sharedProduct+"}}"),
			answer: `{"item":{"ID":"1","name":"Lamp","color":"red"}}`, args: `{"ID":"1","name":"Light"}`,
			wantBody: `{"ID":"1","name":"Light","color":"red"}`,
		},
		{
			rule:   "a PUT that only creates has no item to read",
			spec:   putAndGetByID("Create a product", sharedProduct),
			answer: stored, args: `{"name":"Light"}`, wantBody: `{"name":"Light"}`,
		},
		{
			rule:   "another object with the same members is not the item",
			spec:   putAndGet(jsonOf(product), "{properties: {id: {}, maker: "+product+"}}"),
			answer: `{"id":"1","maker":` + stored + `}`, args: rename, wantBody: `{"name":"Light"}`,
		},
		{
			rule:   "nor is the answer a part of the body that has another name",
			spec:   putAndGet(jsonOf("{properties: {maker: "+product+", notify: {type: boolean}}}"), product),
			answer: stored, args: `{"id":"1","maker":{"name":"Ann"}}`, wantBody: `{"maker":{"name":"Ann"}}`,
		},
	} {
		t.Run(c.rule, func(t *testing.T) {
			api := newUpstream(t, func(w http.ResponseWriter, r *http.Request) {
				if r.Method != http.MethodGet {
					w.WriteHeader(http.StatusNoContent)
					return
				}
				w.Header().Set("Content-Type", "application/json")
				_, _ = io.WriteString(w, c.answer)
			})
			out := call(t, serve(t, c.spec), c.args, "--base-url", api.URL)
			var sent string
			for request := range strings.SplitSeq(api.requests(), "\n") {
				if strings.HasPrefix(request, "PUT") {
					_, sent, _ = strings.Cut(request, "} ")
				}
			}
			if sent != c.wantBody || api.requests() == "" {
				t.Errorf("sent %s\nwant the body %s\n%+v", api.requests(), c.wantBody, out)
			}
		})
	}
}
