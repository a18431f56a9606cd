package sendtest

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// withoutBrackets checks a request's deepObject parameters and forms, and
// returns the operation without them. OpenAPI defines that style for one level
// of an object and openapi3filter reads no more, so a[b][0]=c is decoded here,
// as Rack and PHP do, and kin-openapi validates the value.
func withoutBrackets(r *http.Request, op openapi3.Operation) (*openapi3.Operation, error) {
	query := unbracket(r.URL.Query())
	var err error
	op.Parameters = slices.DeleteFunc(slices.Clone(op.Parameters), func(ref *openapi3.ParameterRef) bool {
		p := ref.Value
		value, given := query[p.Name]
		if given && p.Style == openapi3.SerializationDeepObject {
			if fault := validate(value, p.Schema.Value); fault != nil {
				err = fmt.Errorf("parameter %q: %w", p.Name, fault)
			}
			return true
		}
		return p.Style == openapi3.SerializationDeepObject && !p.Required
	})
	mediaType, _, _ := strings.Cut(r.Header.Get("Content-Type"), ";")
	if err != nil || mediaType != formType && mediaType != "multipart/form-data" {
		return &op, err
	}
	media := op.RequestBody.Value.Content.Get(mediaType)
	if !slices.ContainsFunc(
		slices.Collect(maps.Values(media.Encoding)),
		func(e *openapi3.Encoding) bool { return e.Style == openapi3.SerializationDeepObject },
	) {
		return &op, nil
	}
	op.RequestBody = nil
	// Package net/http reads no form from a DELETE.
	post := r.Clone(r.Context())
	post.Method = http.MethodPost
	if err := post.ParseMultipartForm(1 << 20); err != nil && !errors.Is(err, http.ErrNotMultipart) {
		return nil, err
	}
	form := post.PostForm
	if post.MultipartForm != nil {
		for name := range post.MultipartForm.File {
			form.Set(name, "a file")
		}
	}
	return &op, validate(unbracket(form), media.Schema.Value)
}

func validate(value any, schema *openapi3.Schema) error {
	return schema.VisitJSON(typed(value, schema), openapi3.VisitAsRequest())
}

// unbracket returns nested maps of strings. A list's keys are its indexes.
func unbracket(form url.Values) map[string]any {
	root := map[string]any{}
	for key, values := range form {
		at := root
		path := strings.Split(strings.ReplaceAll(key, "]", ""), "[")
		for _, name := range path[:len(path)-1] {
			if _, ok := at[name].(map[string]any); !ok {
				at[name] = map[string]any{}
			}
			at = at[name].(map[string]any)
		}
		at[path[len(path)-1]] = values[0]
	}
	return root
}

// typed gives the strings of a form the types that a schema expects.
func typed(value any, schema *openapi3.Schema) any {
	for _, branch := range schema.AnyOf {
		if validate(value, branch.Value) == nil {
			return typed(value, branch.Value)
		}
	}
	text, isText := value.(string)
	members, _ := value.(map[string]any)
	switch number, err := strconv.ParseFloat(text, 64); {
	case err == nil && (schema.Type.Is("integer") || schema.Type.Is("number")):
		return number
	case schema.Type.Is("boolean") && (text == "true" || text == "false"):
		return text == "true"
	case isText && text != "":
	case schema.Type.Is("array"):
		items := make([]any, len(members))
		for i := range items {
			items[i] = typed(members[strconv.Itoa(i)], schema.Items.Value)
		}
		return items
	case schema.Type.Is("object"):
		object := map[string]any{}
		for name, member := range members {
			object[name] = member
			if schema.Properties[name] != nil {
				object[name] = typed(member, schema.Properties[name].Value)
			} else if other := schema.AdditionalProperties.Schema; other != nil {
				object[name] = typed(member, other.Value)
			}
		}
		return object
	}
	return value
}
