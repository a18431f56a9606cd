// Package speccheck fails a test when HTTP traffic does not match an OpenAPI
// spec. It is for tests only: it links a whole OpenAPI validator.
package speccheck

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
)

// Spec is a loaded OpenAPI document. Loading a large one is slow, so share it
// between tests; it is safe for concurrent use.
type Spec struct {
	doc       *openapi3.T
	templates []pathTemplate
}

// Load reads an OpenAPI 3.0 or 3.1 file, or ends the test.
func Load(t testing.TB, path string) *Spec {
	t.Helper()
	doc, err := openapi3.NewLoader().LoadFromFile(path)
	if err != nil {
		t.Fatalf("loading the spec %s: %v", path, err)
	}
	_ = doc.WalkSchemas(func(_ string, schema *openapi3.SchemaRef) error {
		allowNullInEmptySchema(schema.Value)
		moveEnumToItems(schema.Value)
		return nil
	})
	return &Spec{doc: doc, templates: templatesOf(doc)}
}

// allowNullInEmptySchema spells out that a schema that says nothing allows any
// value. The validator would refuse null for it.
func allowNullInEmptySchema(schema *openapi3.Schema) {
	if schema.IsEmpty() {
		schema.Type = &openapi3.Types{"null", "boolean", "number", "string", "array", "object"}
	}
}

// moveEnumToItems repairs a list that has the enum that is meant for its items.
func moveEnumToItems(list *openapi3.Schema) {
	if !list.Type.Is("array") || list.Items == nil || len(list.Enum) == 0 {
		return
	}
	if _, isText := list.Enum[0].(string); !isText {
		return
	}
	items := *list.Items.Value
	items.Enum = list.Enum
	list.Enum = nil
	list.Items = items.NewRef()
}

// Options says what Wrap checks beside requests.
type Options struct {
	// Responses also checks each answer: a success must have a declared status,
	// and a body must match its schema where one is declared.
	Responses bool
	// Skip exempts requests that the spec leaves out, such as those for a token.
	Skip func(*http.Request) bool
}

// Wrap returns a handler that passes every request to next, and fails the test
// for each that the spec does not accept. Paths are matched as the spec writes
// them, without its servers; credentials are not checked.
func (s *Spec) Wrap(t testing.TB, next http.Handler, opts Options) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if opts.Skip != nil && opts.Skip(r) {
			next.ServeHTTP(w, r)
			return
		}
		body, err := io.ReadAll(r.Body)
		if err != nil {
			panic(http.ErrAbortHandler) // the client gave up, so there is no request to judge
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		request := r.Method + " " + r.URL.RequestURI()
		input, err := s.checkRequest(r, body)
		if err != nil {
			t.Errorf("the spec does not accept %s: %s", request, brief(err))
		}
		if !opts.Responses || input == nil {
			next.ServeHTTP(w, r)
			return
		}
		answer := httptest.NewRecorder()
		next.ServeHTTP(answer, r)
		if err := checkResponse(input, answer); err != nil {
			t.Errorf("the spec does not accept the answer %d to %s: %s", answer.Code, request, brief(err))
		}
		maps.Copy(w.Header(), answer.Header())
		w.WriteHeader(answer.Code)
		_, _ = w.Write(answer.Body.Bytes())
	})
}

// checkRequest returns a nil input when the spec has no such operation.
func (s *Spec) checkRequest(r *http.Request, body []byte) (*openapi3filter.RequestValidationInput, error) {
	route, params := s.find(r)
	if route == nil {
		return nil, errors.New("it has no such operation")
	}
	clone := r.Clone(r.Context())
	clone.Body = io.NopCloser(bytes.NewReader(body))
	input := &openapi3filter.RequestValidationInput{
		Request:    clone,
		PathParams: params,
		Route:      route,
		Options: &openapi3filter.Options{
			AuthenticationFunc:  openapi3filter.NoopAuthenticationFunc,
			SkipSettingDefaults: true,
		},
	}
	if len(body) > 0 && route.Operation.RequestBody == nil {
		return input, errors.New("the operation takes no body")
	}
	declared := slices.Concat(route.PathItem.Parameters, route.Operation.Parameters)
	for name := range r.URL.Query() {
		if !slices.ContainsFunc(declared, func(p *openapi3.ParameterRef) bool { return covers(p.Value, name) }) {
			return input, fmt.Errorf("the operation has no query parameter %q", name)
		}
	}
	return input, openapi3filter.ValidateRequest(r.Context(), input)
}

// covers reports whether a query key may come from a parameter. An object spreads
// over keys of its own.
func covers(param *openapi3.Parameter, key string) bool {
	isObject := param.Schema != nil && param.Schema.Value.Type.Includes("object")
	return param.In == openapi3.ParameterInQuery && (param.Name == key || isObject)
}

func checkResponse(request *openapi3filter.RequestValidationInput, answer *httptest.ResponseRecorder) error {
	header := answer.Header().Clone()
	if declared := request.Route.Operation.Responses.Status(answer.Code); declared != nil {
		// Specs commonly declare problem details as plain JSON.
		mediaType := header.Get("Content-Type")
		isProblem := strings.HasPrefix(mediaType, "application/problem+json")
		if isProblem && declared.Value.Content.Get(mediaType) == nil {
			header.Set("Content-Type", "application/json")
		}
	}
	return openapi3filter.ValidateResponse(request.Request.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: request,
		Status:                 answer.Code,
		Header:                 header,
		Body:                   io.NopCloser(bytes.NewReader(answer.Body.Bytes())),
		Options: &openapi3filter.Options{
			IncludeResponseStatus: answer.Code < http.StatusBadRequest,
			ExcludeResponseBody:   answer.Code == http.StatusNoContent,
		},
	})
}

// brief drops the dump of the schema and the value that the validator appends.
func brief(err error) string {
	message, _, _ := strings.Cut(err.Error(), "\nSchema:")
	return message
}
