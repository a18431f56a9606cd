package sdk

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/text/rawjson"
)

// The marks in a result. A write whose arguments hold one is refused.
const (
	// Mask stands in for a secret wherever one would be shown.
	Mask = "[toolmill:masked]"
	// Cut stands where part of a value was left out for its size.
	Cut = "[toolmill:cut]"
)

// NextCursor is the member of a paged result that leads to the next page.
const NextCursor = "nextCursor"

// The members that are added to an API's answer. They are removed from the
// arguments of a call, so a result can be sent back as it is.
const (
	// HeadersMember holds the response headers that matter to a reader.
	HeadersMember = "toolmill:headers"
	// MoreMember tells the way to a next page that only a header shows.
	MoreMember = "toolmill:more"
)

// Result is the answer to a call.
type Result struct {
	// JSON is one valid, compact JSON object. It is empty only when Media is
	// the whole answer.
	JSON jsontext.Value
	// Media holds text, images and other files.
	Media []Media
	// Problem is set when the call failed, and JSON is then its encoding.
	// Handlers return an error instead of setting it.
	Problem *Problem
	// Page is set if JSON is one page of a list.
	Page *Page
}

// Page lets a list that is cut for its size go on at the first item left out.
type Page struct {
	// Items points at the list within the result.
	Items jsontext.Pointer
	// Resume returns the cursor of what follows the first items of the list.
	Resume func(shown int) string
	// Next names the member that leads to the next page, if not [NextCursor].
	// Where Resume gives "", it is shown only along with the list's last item.
	Next string
}

// Media is content other than JSON. Its type decides the MCP content kind:
// text, image, audio or an embedded resource.
type Media struct {
	Type string
	Data []byte
	// URI says where the content came from.
	URI string
}

// IsText reports whether the content is text in UTF-8.
func (m Media) IsText() bool {
	kind, _, _ := strings.Cut(strings.ToLower(m.Type), ";")
	// The syntax is the subtype, or its suffix as in image/svg+xml.
	switch strings.TrimSpace(kind[strings.LastIndexAny(kind, "/+")+1:]) {
	case "json", "x-ndjson", "xml", "yaml", "x-yaml", "javascript", "toml":
		return utf8.Valid(m.Data)
	}
	return strings.HasPrefix(kind, "text/") && utf8.Valid(m.Data)
}

// NewResult encodes a Go value as a result, wrapping it as [RawResult] does.
func NewResult[T any](value T) (*Result, error) {
	data, err := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return nil, fmt.Errorf("encoding the result: %w", err)
	}
	return WrapResult(data), nil
}

// RawResult makes a result of JSON text, which it takes over. Digits and the
// order of members are kept. An array is wrapped as {"items":[...]} and any
// other value that is no object as {"value":...}.
func RawResult(data []byte) (*Result, error) {
	value := jsontext.Value(data)
	if err := value.Compact(); err != nil {
		return nil, err
	}
	return WrapResult(value), nil
}

// WrapResult is [RawResult] for a value known to be valid and compact.
func WrapResult(value jsontext.Value) *Result {
	if !utf8.Valid(value) {
		value = bytes.ToValidUTF8(value, []byte("\uFFFD"))
	}
	switch value.Kind() {
	case '{':
		return &Result{JSON: value}
	case '[':
		return &Result{JSON: slices.Concat([]byte(`{"items":`), value, []byte("}"))}
	default:
		return &Result{JSON: slices.Concat([]byte(`{"value":`), value, []byte("}"))}
	}
}

// Add appends a member to the result's object. The value must be compact JSON
// and the name new to the object.
func (r *Result) Add(name string, value jsontext.Value) {
	r.JSON = rawjson.AppendMember(r.JSON, name, value)
}
