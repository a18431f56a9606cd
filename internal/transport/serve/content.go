package serve

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
)

// appendContent appends the members of a tools/call result.
func appendContent(dst []byte, result *sdk.Result, c client, omitText bool) []byte {
	object := oneLine(result.JSON)
	failed := result.Problem != nil
	dst = append(dst, `"content":[`...)
	if len(object) > 0 && (failed || !omitText) {
		dst = append(appendQuotedJSON(append(dst, `{"type":"text","text":`...), object), "},"...)
	}
	for _, media := range result.Media {
		dst = append(appendMedia(dst, media, c), ',')
	}
	dst = append(bytes.TrimSuffix(dst, []byte(",")), ']')
	switch {
	case failed:
		return append(dst, `,"isError":true`...)
	case len(object) > 0:
		return append(append(dst, `,"structuredContent":`...), object...)
	}
	return dst
}

// oneLine keeps a hand-built, indented result from breaking the framing. In
// valid JSON these bytes are only ever white space.
func oneLine(object jsontext.Value) jsontext.Value {
	for _, space := range []byte("\n\r\t") {
		if bytes.IndexByte(object, space) >= 0 {
			object = bytes.ReplaceAll(object, []byte{space}, nil)
		}
	}
	return object
}

// appendQuotedJSON appends JSON text as a JSON string. Only quotes and
// backslashes need escaping, and they are too frequent for a branch to pay.
func appendQuotedJSON(dst []byte, text jsontext.Value) []byte {
	dst = slices.Grow(append(dst, '"'), 2*len(text)+1)
	out := dst[:cap(dst)]
	n := len(dst)
	for _, b := range text {
		out[n] = '\\'
		n += int(escapes[b])
		out[n] = b
		n++
	}
	return append(out[:n], '"')
}

// escapes is the number of backslashes that go before each byte.
var escapes = [256]uint8{'"': 1, '\\': 1}

func appendMedia(dst []byte, media sdk.Media, c client) []byte {
	kind, _, _ := strings.Cut(strings.ToLower(media.Type), ";")
	kind = cmp.Or(strings.TrimSpace(kind), "application/octet-stream")
	switch {
	case media.IsText():
		dst, _ = jsontext.AppendQuote(append(dst, `{"type":"text","text":`...), media.Data)
		return append(dst, '}')
	// Model APIs fail the whole request on an image of any other type.
	case kind == "image/png", kind == "image/jpeg", kind == "image/gif", kind == "image/webp":
		return appendBinary(append(dst, `{"type":"image",`...), kind, "data", media.Data)
	case strings.HasPrefix(kind, "audio/") && c.version != mcp.ProtocolVersion20241105:
		return appendBinary(append(dst, `{"type":"audio",`...), kind, "data", media.Data)
	}
	dst = append(dst, `{"type":"resource","resource":{"uri":`...)
	dst = append(append(dst, rawjson.Quote(cmp.Or(media.URI, "toolmill:result"))...), ',')
	return append(appendBinary(dst, kind, "blob", media.Data), '}')
}

// appendBinary appends the last members of an object, and closes it.
func appendBinary(dst []byte, kind, member string, data []byte) []byte {
	dst = append(append(dst, `"mimeType":`...), rawjson.Quote(kind)...)
	dst = base64.StdEncoding.AppendEncode(append(dst, `,"`+member+`":"`...), data)
	return append(dst, `"}`...)
}
