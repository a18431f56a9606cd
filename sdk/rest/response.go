package rest

import (
	"bytes"
	"context"
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/engine/contract"
	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
)

// Response is an upstream's answer.
type Response struct {
	Status int
	Header http.Header
	// MediaType is the Content-Type in lower case, without parameters.
	MediaType string
	// Body is compact if JSON is set. Text is in UTF-8, whatever it came in.
	Body []byte
	// JSON says that the body is one valid JSON value, and the whole answer.
	JSON bool
	// ID is the id of what the request created, if the upstream told it.
	ID string
	// Cut says when a stream that had not ended was cut off, as in "after 10s".
	// Body then holds the records that had come.
	Cut string

	method, url string
	// attempt is the call's record of the request.
	attempt *sdk.Attempt
}

func (x *exchange) read(ctx context.Context, in *http.Response) (*Response, error) {
	r := x.request
	label := in.Header.Get("Content-Type")
	out := &Response{Status: in.StatusCode, Header: in.Header, MediaType: essence(label), method: r.method, url: r.url}
	if err := x.readBody(ctx, in, out); err != nil {
		return nil, err
	}
	// Servers mislabel JSON, so a label of text is not believed where the
	// operation promises JSON.
	mayBeJSON := out.Cut == "" && !isStream(out.MediaType) &&
		(isJSON(out.MediaType) || r.wantsJSON() && (out.MediaType == "" || strings.HasPrefix(out.MediaType, "text/")))
	// JSON is UTF-8 whatever a server's default label says (RFC 8259).
	if charset := charsetOf(label); charset != nil && (isText(out.MediaType) || isJSON(out.MediaType)) &&
		(!mayBeJSON || !jsontext.Value(out.Body).IsValid()) {
		if text, err := charset.NewDecoder().Bytes(out.Body); err == nil {
			out.Body = text
		}
	}
	if mayBeJSON {
		value := jsontext.Value(bytes.TrimPrefix(out.Body, []byte("\uFEFF")))
		out.JSON = value.Compact() == nil
		if out.JSON {
			out.Body = value
		}
	}
	if r.effect != sdk.Read {
		out.ID = x.client.createdID(in)
	}
	return out, nil
}

func (c *Client) createdID(in *http.Response) string {
	if id := in.Header.Get(c.config.IDHeader); id != "" {
		// A header holds an id such as a file's path percent-encoded, and tools take it plain.
		if plain, err := url.PathUnescape(id); err == nil {
			return plain
		}
		return id
	}
	location, err := url.Parse(in.Header.Get("Location"))
	if err != nil || in.StatusCode != http.StatusCreated || strings.Trim(location.Path, "/") == "" {
		return ""
	}
	id, _ := url.PathUnescape(path.Base(location.EscapedPath()))
	return id
}

// wantsJSON reports whether JSON is all that the request expects.
func (r *Request) wantsJSON() bool {
	for mediaType := range strings.SplitSeq(r.accept, ",") {
		if mediaType != "" && !isJSON(mediaType) {
			return false
		}
	}
	return true
}

// records returns a body of JSON values one after another as a list, or nil.
func (r *Response) records() jsontext.Value {
	if len(r.Body) > 0 && (isJSON(r.MediaType) || IsJSONSequence(r.MediaType)) {
		if list, end := jsonValues(r.Body); end == len(r.Body) {
			return list
		}
	}
	return nil
}

// result turns a success into a tool's result. With a key, JSON goes under it.
func (r *Response) result(key string) *sdk.Result {
	value := jsontext.Value(r.Body)
	if !r.JSON {
		value = r.records()
	}
	result := new(sdk.Result)
	switch {
	case value != nil && key != "":
		result = &sdk.Result{JSON: contract.AsObject(rawjson.AppendMember(nil, key, value))}
	case value != nil:
		result = &sdk.Result{JSON: contract.AsObject(value)}
	case len(r.Body) > 0:
		result.Media = []sdk.Media{{Type: r.contentKind(), Data: r.Body, URI: r.url}}
	default:
		r.describe(result)
	}
	if r.Cut != "" {
		result.Add("truncated", jsontext.Value("true"))
		result.Add(
			"notice",
			rawjson.Quote("The answer had not ended, and was cut off "+r.Cut+". This is what had come by then."),
		)
	}
	return result
}

// contentKind is the media type, or what the content shows where the upstream
// did not say, so that a model can read a text file or see an image.
func (r *Response) contentKind() string {
	if r.MediaType != "" && r.MediaType != octetStream {
		return r.MediaType
	}
	kind := essence(http.DetectContentType(r.Body))
	if isText(kind) && !utf8.Valid(r.Body) {
		return octetStream
	}
	return kind
}

// describe tells what there is to tell of an answer without a body.
func (r *Response) describe(result *sdk.Result) {
	result.Add("status", strconv.AppendInt(nil, int64(r.Status), 10))
	if r.ID != "" {
		result.Add("id", rawjson.Quote(r.ID))
	}
	if location := r.Header.Get("Location"); location != "" && r.ID == "" {
		result.Add("location", rawjson.Quote(withoutCredentials(location)))
	}
	if r.isAllHeaders() {
		names := slices.DeleteFunc(
			slices.Collect(maps.Keys(r.Header)),
			func(name string) bool { return name == "Date" },
		)
		headers := headersObject(r.Header, names)
		if headers == nil {
			headers = jsontext.Value("{}")
		}
		result.Add("headers", headers)
	}
}

func (r *Response) isEmpty() bool { return len(r.Body) == 0 }

// isAllHeaders reports whether the headers are all that the request asked for.
func (r *Response) isAllHeaders() bool {
	return r.isEmpty() && (r.method == http.MethodHead || r.method == http.MethodOptions)
}
