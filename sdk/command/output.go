package command

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/charmap"

	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
)

// Output is what a program printed, and how it exited.
type Output struct {
	Stdout, Stderr []byte
	Code           int
}

// Message returns what the program said, stderr first. Of a long stream it keeps
// the start and the end, where the cause of a failure usually is.
func (o *Output) Message() string {
	const start, end = 3000, 1000
	var parts []string
	for _, stream := range [][]byte{o.Stderr, o.Stdout} {
		text := bytes.TrimSpace(toUTF8(stream))
		if len(text) > start+end {
			text = slices.Concat(text[:start], []byte("…"), text[len(text)-end:])
		}
		if len(text) > 0 {
			parts = append(parts, strings.ToValidUTF8(string(text), ""))
		}
	}
	if parts == nil {
		return "it printed nothing"
	}
	return strings.Join(parts, "\n")
}

// result keeps stderr beside the output, since it may qualify it.
func (o *Output) result() *sdk.Result {
	result := resultOf(toUTF8(o.Stdout))
	stderr := string(bytes.TrimSpace(toUTF8(o.Stderr)))
	switch {
	case stderr == "":
	case result.JSON != nil && !gjson.GetBytes(result.JSON, "stderr").Exists():
		result.Add("stderr", rawjson.Quote(stderr))
	default:
		result.Media = append(result.Media, plainText([]byte("stderr: "+stderr)))
	}
	return result
}

// resultOf takes an object or a list as JSON, and any other output as text.
func resultOf(stdout []byte) *sdk.Result {
	text := bytes.TrimSpace(bytes.TrimPrefix(stdout, []byte("\uFEFF")))
	if len(text) == 0 {
		return &sdk.Result{JSON: []byte(`{"exitCode":0}`)}
	}
	if text[0] == '{' || text[0] == '[' {
		if result, err := sdk.RawResult(text); err == nil {
			return result
		}
	}
	return &sdk.Result{Media: []sdk.Media{plainText(stdout)}}
}

func plainText(data []byte) sdk.Media { return sdk.Media{Type: "text/plain", Data: data} }

// toUTF8 reads output that is not UTF-8 as Windows-1252, which has every letter
// of Latin-1. Output with a NUL byte is no text, and stays as it is.
func toUTF8(output []byte) []byte {
	if utf8.Valid(output) || bytes.IndexByte(output, 0) >= 0 {
		return output
	}
	text, _ := charmap.Windows1252.NewDecoder().Bytes(output) // Every byte has a reading.
	return text
}
