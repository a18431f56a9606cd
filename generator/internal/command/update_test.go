package command_test

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/toolmill/toolmill/generator/internal/command"
)

const ticketSchemas = `
components:
  schemas:
    Ticket:
      required: [title, note]
      properties: {id: {type: integer, readOnly: true}, title: {type: string}, note: {type: string, maxLength: 3}}
    Pet: {properties: {id: {type: integer}, title: {type: string}, note: {type: string}}}
`

// putCase is a spec of one PUT and one GET, and a call of the PUT's tool.
type putCase struct {
	rule string
	// The zero values stand for a ticket that is read and written as JSON at /t/{id}.
	putPath, getPath, putKeys, getKeys string
	mediaType, body, answer            string
	item, args, curation               string
	// want is a part of the requests and the result, as one text.
	want string
}

func (c putCase) spec() string {
	const ticket = `{$ref: "#/components/schemas/Ticket"}`
	put := fmt.Sprintf(`put: {operationId: save, %srequestBody: {content: {"%s": {schema: %s}}}}`,
		c.putKeys, cmp.Or(c.mediaType, "application/json"), cmp.Or(c.body, ticket))
	get := fmt.Sprintf(`get: {%sresponses: {"200": {content: {application/json: {schema: %s}}}}}`,
		c.getKeys, cmp.Or(c.answer, ticket))
	putPath := cmp.Or(c.putPath, "/t/{id}")
	getPath := cmp.Or(c.getPath, putPath)
	paths := `  "` + putPath + `": {` + put + `, ` + get + "}\n"
	if getPath != putPath {
		paths = `  "` + putPath + `": {` + put + "}\n" + `  "` + getPath + `": {` + get + "}\n"
	}
	return "openapi: 3.0.3\npaths:\n" + paths + ticketSchemas
}

// serve runs "toolmill serve" against an API that has one item, and returns the
// requests that arrived and what was printed.
func (c putCase) serve(t *testing.T, flags ...string) string {
	t.Helper()
	var mu sync.Mutex
	var out bytes.Buffer
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		mu.Lock()
		defer mu.Unlock()
		words := strings.Fields(r.Method + " " + r.RequestURI + " " + r.Header.Get("If-Match") + " " + string(body))
		out.WriteString(strings.Join(words, " ") + ";")
		w.Header().Set("Content-Type", "application/json")
		if strings.Contains(c.putKeys, "If-Match") {
			w.Header().Set("ETag", `"7"`)
		}
		_, _ = io.WriteString(w, cmp.Or(c.item, `{"id":1,"title":"a","note":"n"}`))
	}))
	defer api.Close()
	dir := t.TempDir()
	files := map[string]string{
		"spec.yaml":     c.spec(),
		"toolmill.yaml": "version: 1\nspec: {path: spec.yaml}\n" + c.curation,
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var printed, logged bytes.Buffer
	args := []string{"toolmill", "serve", "--config", filepath.Join(dir, "toolmill.yaml"), "--base-url", api.URL}
	command.Run(append(args, flags...), nil, &printed, &logged)
	mu.Lock()
	defer mu.Unlock()
	return out.String() + printed.String() + logged.String()
}

func TestAPutMergesWhereverAGetGivesTheItem(t *testing.T) {
	const ticket, pet = `{$ref: "#/components/schemas/Ticket"}`, `{$ref: "#/components/schemas/Pet"}`
	const union = `{properties: {title: {}, owner: {oneOf: [` + pet + `, {required: [link], properties: {link: {}}}]}}}`
	const merged = `PUT /t/1 {"title":"b","note":"n"};`
	const wrapped, inData = `{required: [ticket], properties: {ticket: ` + ticket + `}}`, `{"data":{"id":1,"title":"a","note":"n"},"meta":{}}`
	for _, c := range []putCase{
		{rule: "the same path", want: merged},
		{rule: "another name for the parameter, and a slash", getPath: "/t/{ticketId}/", want: "GET /t/1/;" + merged},
		{rule: "an envelope of the read", answer: `{properties: {data: ` + ticket + `, meta: {}}}`, item: inData, want: merged},
		{rule: "one that the spec does not mention", answer: "{}", item: inData, body: `{properties: {title: {}, note: {}}, additionalProperties: false}`, want: merged},
		{rule: "a wrapper of the body", body: wrapped, args: `{"id":"1","ticket":{"title":"b"}}`, want: `PUT /t/1 {"ticket":{"title":"b","note":"n"}};`},
		{rule: "both", body: wrapped, answer: `{properties: {data: ` + ticket + `}}`, item: inData,
			args: `{"id":"1","ticket":{"title":"b"}}`, want: `PUT /t/1 {"ticket":{"title":"b","note":"n"}};`},
		{rule: "an envelope with nothing in it", body: wrapped, answer: wrapped, item: `{"ticket":{}}`,
			args: `{"id":"1","ticket":{"title":"b"}}`, want: "an empty object"},
		{rule: "a map", body: `{additionalProperties: {type: string}}`, answer: `{additionalProperties: {type: string}}`, item: `{"a":"1","b":"2"}`,
			args: `{"id":"1","body":{"a":null,"c":"3"}}`, want: `PUT /t/1 {"b":"2","c":"3"};`},
		{rule: "free-form JSON", body: "{}", answer: "{}", args: `{"id":"1","body":{"title":"b"}}`, want: `PUT /t/1 {"id":1,"title":"b","note":"n"};`},
		{rule: "any media type", mediaType: "*/*", want: merged},
		{rule: "a form", mediaType: "application/x-www-form-urlencoded", want: "PUT /t/1 title=b&note=n;"},
		{rule: "allOf", body: `{allOf: [` + ticket + `, {properties: {due: {type: string}}}]}`, want: merged},
		{rule: "oneOf", body: `{oneOf: [` + ticket + `, {required: [link], properties: {link: {type: string}}}]}`, args: `{"id":"1","body":{"title":"b"}}`, want: merged},
		{rule: "a member that stays within its alternative", body: union, answer: union, item: `{"title":"a","owner":{"id":2,"title":"t"}}`,
			args: `{"id":"1","owner":{"title":"u"}}`, want: `PUT /t/1 {"title":"a","owner":{"id":2,"title":"u"}};`},
		{rule: "but not one that leaves it", body: union, answer: union, item: `{"title":"a","owner":{"id":2,"title":"t"}}`,
			args: `{"id":"1","owner":{"link":"l"}}`, want: `PUT /t/1 {"title":"a","owner":{"link":"l"}};`},
		{rule: "an id in the body", putPath: "/t", getPath: "/t/{petId}", body: pet, answer: pet, args: `{"id":1,"title":"b"}`,
			want: `GET /t/1;PUT /t {"id":1,"title":"b","note":"n"};`},
		{rule: "an item that misses its spec", item: `{"title":"a","note":"too long"}`, want: `PUT /t/1 {"title":"b","note":"too long"};`},
		{rule: "a member that is read in another form must be given", answer: `{properties: {title: {}, owner: {type: object}}}`,
			body: `{properties: {title: {}, owner: {type: integer}}}`, item: `{"title":"a","owner":{"id":2}}`, want: "must be integer"},
		{rule: "a choice of fields does not narrow the read", args: `{"id":"1","title":"b","fields":"id"}`,
			putKeys: "parameters: [{name: fields, in: query}], ", getKeys: "parameters: [{name: fields, in: query}], ", want: "GET /t/1;PUT /t/1?fields=id"},
		{rule: "the read supplies a required If-Match", putKeys: "parameters: [{name: If-Match, in: header, required: true}], ", want: `PUT /t/1 "7" {"title":"b"`},
		{rule: "replace opts out", body: pet, answer: pet, putPath: "/t/{key}", args: `{"key":"1","title":"b","replace":true}`, want: `PUT /t/1 {"title":"b"};`},
		{rule: "and so does toolmill.yaml", body: pet, answer: pet, putPath: "/t/{key}", args: `{"key":"1","title":"b"}`,
			curation: "operations: {save: {merge: false}}", want: `PUT /t/1 {"title":"b"};`},
	} {
		got := c.serve(t, "--call", "save", "--call-args", cmp.Or(c.args, `{"id":"1","title":"b"}`))
		if !strings.Contains(got, c.want) {
			t.Errorf("%s: want %s in\n%s", c.rule, c.want, got)
		}
	}
}

func TestAPutThatCannotMergeSaysThatItReplaces(t *testing.T) {
	const warning = "This replaces what is there"
	for _, c := range []putCase{
		{getPath: "/other", want: "no GET gives the item"},
		{body: "{type: array}", want: "its body is no object"},
		{mediaType: "text/plain", want: "its body is no object"},
		{answer: "{type: array}", want: "its GET gives something else than the item"},
		{answer: "{properties: {state: {}, progress: {}}}", want: "its GET gives something else than the item"},
		{getKeys: "operationId: deleteTicket, ", want: "its GET is itself a write"},
		{getKeys: "parameters: [{name: locale, in: query, required: true}], ", want: "its GET needs the parameter locale"},
		{getKeys: "parameters: [{name: offset, in: query}], ", body: "{}", answer: "{}", want: "its GET gives only a page of the item"},
		{curation: "operations: {save: {merge: false}}", want: "toolmill.yaml says merge: false"},
	} {
		got := c.serve(t, "--verbose", "--describe-tool", "save")
		if !strings.Contains(got, "save: "+c.want) || !strings.Contains(got, warning) {
			t.Errorf("want %s and a warning in\n%s", c.want, got)
		}
	}
	for want, c := range map[string]putCase{
		"save: reads GET /t/{id}": {},
		"PUT /t/{id}/cancel":      {putPath: "/t/{id}/cancel", getPath: "/other"},
	} {
		got := c.serve(t, "--verbose", "--describe-tool", "save")
		if !strings.Contains(got, want) || strings.Contains(got, warning) {
			t.Errorf("want %s and no warning in\n%s", want, got)
		}
	}
}
