package rest

import (
	"bytes"
	"errors"
	"io"
	"mime"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
)

const (
	eventStream  = "text/event-stream"
	mixedReplace = "multipart/x-mixed-replace"
	// recordSeparator starts each value of a JSON text sequence (RFC 7464).
	recordSeparator = "\x1e"
)

// essence returns a media type in lower case, without parameters.
func essence(mediaType string) string {
	mediaType, _, _ = strings.Cut(mediaType, ";")
	return strings.ToLower(strings.TrimSpace(mediaType))
}

// syntax returns the subtype, or its suffix as in image/svg+xml.
func syntax(mediaType string) string {
	mediaType = essence(mediaType)
	return strings.TrimPrefix(mediaType[strings.LastIndexAny(mediaType, "/+")+1:], "x-")
}

func isJSON(mediaType string) bool { return syntax(mediaType) == "json" }

// IsJSONSequence reports whether a media type is JSON values one after another.
func IsJSONSequence(mediaType string) bool {
	switch syntax(mediaType) {
	case "ndjson", "jsonl", "jsonlines", "json-seq":
		return true
	}
	return essence(mediaType) == "application/stream+json"
}

func isText(mediaType string) bool {
	return strings.HasPrefix(mediaType, "text/") || syntax(mediaType) == "xml" || syntax(mediaType) == "yaml"
}

func isStream(mediaType string) bool {
	return mediaType == eventStream || mediaType == mixedReplace || IsJSONSequence(mediaType)
}

// jsonValues returns the whole JSON values that a text starts with, as a list,
// and where they end. That is the text's length if nothing else follows.
func jsonValues(text []byte) (list jsontext.Value, end int) {
	plain := bytes.ReplaceAll(text, []byte(recordSeparator), []byte(" "))
	decoder := jsontext.NewDecoder(
		bytes.NewBuffer(plain),
		jsontext.AllowInvalidUTF8(true),
		jsontext.AllowDuplicateNames(true),
	)
	list = jsontext.Value("[")
	for {
		value, err := decoder.ReadValue()
		if errors.Is(err, io.EOF) {
			end = len(text)
		}
		if err != nil {
			list = append(bytes.TrimSuffix(list, []byte(",")), ']')
			_ = list.Compact() // each value has been read as valid
			return list, end
		}
		list = append(append(list, value...), ',')
		end = int(decoder.InputOffset())
	}
}

// charsetOf returns the charset that a media type names, or nil if that is
// none, UTF-8 or unknown.
func charsetOf(mediaType string) encoding.Encoding {
	if lower := strings.ToLower(mediaType); !strings.Contains(lower, "charset") || strings.Contains(lower, "utf-8") {
		return nil
	}
	_, parameters, _ := mime.ParseMediaType(mediaType)
	charset, _ := htmlindex.Get(parameters["charset"])
	return charset
}
