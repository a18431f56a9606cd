package speccheck_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolmill/toolmill/sdk/sdktest/speccheck"
)

const spec = `
openapi: %s
info: {title: Notes, version: "1"}
servers: [{url: "https://notes.example"}]
paths:
  /notes/{name}:
    put:
      parameters:
        - {name: name, in: path, required: true, schema: {type: string, pattern: "^[a-z/]+$"}}
        - {name: take, in: query, schema: {type: integer}}
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Note"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Note"}}}}
        "404": {description: Missing, content: {application/json: {schema: {type: object, required: [title]}}}}
  /notes/all:
    delete: {responses: {"200": {description: OK}}}
components:
  schemas:
    Tag: {type: object, required: [id], properties: {id: {type: string}}}
    Note:
      type: object
      required: [text]
      properties: {text: {type: string}, extra: {}, tags: {type: array, items: {$ref: "#/components/schemas/Tag"}}}
`

// failures collects what Wrap reports, in place of failing the test.
type failures struct {
	testing.TB
	text string
}

func (f *failures) Errorf(format string, args ...any) { f.text += fmt.Sprintf(format, args...) }

func TestTrafficThatTheSpecRefusesFailsTheTest(t *testing.T) {
	const note = `{"text":"a"}`
	for _, version := range []string{"3.0.3", "3.1.1"} {
		file := filepath.Join(t.TempDir(), "spec.yaml")
		if err := os.WriteFile(file, fmt.Appendf(nil, spec, version), 0o600); err != nil {
			t.Fatal(err)
		}
		loaded := speccheck.Load(t, file)
		for _, tc := range []struct {
			name, request, body string
			status              int
			answer, want        string
		}{
			{"valid, with a slash in a parameter", "PUT /notes/a%2Fb?take=1", note, 200, note, ""},
			{"a literal path that lacks the method", "PUT /notes/all", note, 200, note, ""},
			{"null for a value of any type", "PUT /notes/a", `{"text":"a","extra":null}`, 200, note, ""},
			{"anything for a value of any type", "PUT /notes/a", `{"text":"a","extra":[1,{"b":null}]}`, 200, note, ""},
			{"skipped", "POST /token", note, 200, note, ""},
			{"an undeclared error", "PUT /notes/a", note, 500, "{}", ""},
			{"problem details declared as JSON", "PUT /notes/a", note, 404, `{"title":"x"}`, ""},
			{"unknown path", "PUT /notes/a/b", note, 200, note, "no such operation"},
			{"bad path parameter", "PUT /notes/A", note, 200, note, `"name"`},
			{"bad query value", "PUT /notes/a?take=x", note, 200, note, `"take"`},
			{"unknown query parameter", "PUT /notes/a?limit=1", note, 200, note, `"limit"`},
			{"missing member", "PUT /notes/a", `{}`, 200, note, "text"},
			{"wrong type behind a reference", "PUT /notes/a", `{"text":"a","tags":[{"id":1}]}`, 200, note, "id"},
			{"null where none is allowed", "PUT /notes/a", `{"text":null}`, 200, note, "text"},
			{"unexpected body", "DELETE /notes/all", note, 200, "", "no body"},
			{"bad answer", "PUT /notes/a", note, 200, `{"text":1}`, "answer 200"},
			{"bad problem", "PUT /notes/a", note, 404, `{}`, "answer 404"},
			{"undeclared success", "PUT /notes/a", note, 201, note, "answer 201"},
		} {
			t.Run(version+" "+tc.name, func(t *testing.T) {
				next := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
					if body, _ := io.ReadAll(r.Body); string(body) != tc.body {
						t.Errorf("the handler got the body %q", body)
					}
					w.Header().Set("Content-Type", "application/json")
					if tc.status >= 400 {
						w.Header().Set("Content-Type", "application/problem+json")
					}
					w.WriteHeader(tc.status)
					_, _ = io.WriteString(w, tc.answer)
				})
				method, target, _ := strings.Cut(tc.request, " ")
				r := httptest.NewRequest(method, target, strings.NewReader(tc.body))
				w := httptest.NewRecorder()
				got := &failures{TB: t}
				r.Header.Set("Content-Type", "application/json")
				loaded.Wrap(got, next, speccheck.Options{Responses: true, Skip: func(r *http.Request) bool { return r.URL.Path == "/token" }}).
					ServeHTTP(w, r)
				if (tc.want == "") != (got.text == "") || !strings.Contains(got.text, tc.want) {
					t.Errorf("reported %q, want %q", got.text, tc.want)
				}
				if w.Code != tc.status || w.Body.String() != tc.answer {
					t.Errorf("the client got %d %q", w.Code, w.Body)
				}
			})
		}
	}
}
