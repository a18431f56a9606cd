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
func appendContent(out []byte, result *sdk.Result, profile Profile, omitText bool) []byte {
	object := oneLine(result.JSON)
	failed := result.Problem != nil

	out = append(out, `"content":[`...)
	if len(object) > 0 && (failed || !omitText) {
		out = append(out, `{"type":"text","text":`...)
		out = appendQuotedJSON(out, object)
		out = append(out, "},"...)
	}
	for _, media := range result.Media {
		out = appendMedia(out, media, profile)
		out = append(out, ',')
	}
	out = bytes.TrimSuffix(out, []byte(","))
	out = append(out, ']')

	switch {
	case failed:
		out = append(out, `,"isError":true`...)
	case len(object) > 0:
		out = append(out, `,"structuredContent":`...)
		out = append(out, object...)
	}
	return out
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

// backslashesBefore says how many backslashes a byte needs inside a JSON string.
var backslashesBefore = [256]uint8{'"': 1, '\\': 1}

// appendQuotedJSON appends one line of JSON text as a JSON string.
//
// Only quotes and backslashes need escaping, and they are so frequent that a
// test for them would be slow. So the loop writes a backslash before every byte,
// and lets the byte overwrite it unless it is needed.
func appendQuotedJSON(out []byte, text jsontext.Value) []byte {
	out = append(out, '"')
	end := len(out)
	out = slices.Grow(out, 2*len(text)+1)
	out = out[:cap(out)]
	for _, b := range text {
		out[end] = '\\'
		end += int(backslashesBefore[b])
		out[end] = b
		end++
	}
	return append(out[:end], '"')
}

// appendMedia appends one item of content, of the kind that suits its type.
func appendMedia(out []byte, media sdk.Media, profile Profile) []byte {
	mimeType, _, _ := strings.Cut(strings.ToLower(media.Type), ";")
	mimeType = cmp.Or(strings.TrimSpace(mimeType), "application/octet-stream")
	// Model APIs fail the whole request on an image of any other type.
	isImage := slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, mimeType)
	// The first revision of MCP has no audio content.
	isAudio := strings.HasPrefix(mimeType, "audio/") && profile.Version != mcp.ProtocolVersion20241105

	switch {
	case media.IsText():
		out = append(out, `{"type":"text","text":`...)
		out, _ = jsontext.AppendQuote(out, media.Data) // It replaces invalid UTF-8.
	case isImage:
		out = append(out, `{"type":"image",`...)
		out = appendBinary(out, mimeType, "data", media.Data)
	case isAudio:
		out = append(out, `{"type":"audio",`...)
		out = appendBinary(out, mimeType, "data", media.Data)
	default:
		out = append(out, `{"type":"resource","resource":{"uri":`...)
		out = append(out, rawjson.Quote(cmp.Or(media.URI, "toolmill:result"))...)
		out = append(out, ',')
		out = appendBinary(out, mimeType, "blob", media.Data)
		out = append(out, '}')
	}
	return append(out, '}')
}

// appendBinary appends the member mimeType, and the data as a member of that name.
func appendBinary(out []byte, mimeType, name string, data []byte) []byte {
	out = append(out, `"mimeType":`...)
	out = append(out, rawjson.Quote(mimeType)...)
	out = append(out, `,"`+name+`":"`...)
	out = base64.StdEncoding.AppendEncode(out, data)
	return append(out, '"')
}
