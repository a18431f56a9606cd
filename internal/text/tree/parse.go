package tree

import (
	"bytes"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/toolmill/toolmill/internal/text/textfile"
)

// Format is the syntax of a file.
type Format string

// The formats that [Parse] reads.
const (
	JSON Format = "JSON"
	YAML Format = "YAML"
	TOML Format = "TOML"
)

// FormatOf returns the format that a file's extension names, in any letter case.
// It returns "" for every other extension.
func FormatOf(name string) Format {
	switch strings.ToLower(path.Ext(name)) {
	case ".json":
		return JSON
	case ".yaml", ".yml":
		return YAML
	case ".toml":
		return TOML
	}
	return ""
}

// Parse reads a document from text that package textfile has read or decoded.
// Name is what errors call the file. A name that ends in .json or .toml fixes the
// format, and any other file may hold YAML or JSON. Lines may end in LF, CRLF or CR.
//
// An error is always an [*Error]. It never quotes the text, which may hold a password.
func Parse(name string, text []byte) (*Node, error) {
	return parse(name, text, parseYAML)
}

// ParseLenient is [Parse] for a file that is mostly prose, such as a spec. YAML
// forbids the control characters U+007F to U+009F, but text that was once decoded
// wrongly is full of them. ParseLenient reads each as U+FFFD, where Parse fails.
func ParseLenient(name string, text []byte) (*Node, error) {
	return parse(name, text, func(name string, text []byte) (*Node, error) {
		return parseYAML(name, replaceControls(text))
	})
}

func parse(name string, text []byte, readYAML func(string, []byte) (*Node, error)) (*Node, error) {
	if len(bytes.TrimLeft(text, whiteSpace)) == 0 {
		return nil, &Error{File: name, Err: ErrEmpty}
	}
	if !textfile.IsText(text) {
		return nil, &Error{File: name, Err: textfile.ErrEncoding}
	}
	text = withLineFeeds(text)
	switch format := FormatOf(name); {
	case format == TOML:
		return parseTOML(name, text)
	case isJSON(text):
		// JSON is YAML too, but it is read many times faster as JSON.
		return parseJSON(name, text), nil
	case format == JSON:
		return nil, jsonError(name, text)
	}
	return readYAML(name, text)
}

const whiteSpace = " \t\r\n"

// withLineFeeds ends every line in LF.
func withLineFeeds(text []byte) []byte {
	if bytes.IndexByte(text, '\r') < 0 {
		return text
	}
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	return bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
}

func replaceControls(text []byte) []byte {
	return bytes.Map(func(r rune) rune {
		if 0x7f <= r && r <= 0x9f {
			return utf8.RuneError
		}
		return r
	}, text)
}
