package tree

import (
	"bytes"
	"errors"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// jsonOptions lets a key repeat, which [Node.Repeated] reports, and lets a string
// hold half of a surrogate pair.
func jsonOptions() []jsontext.Options {
	return []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}
}

func isJSON(text []byte) bool { return jsontext.Value(text).IsValid(jsonOptions()...) }

// parseJSON takes text that is valid.
func parseJSON(name string, text []byte) *Node {
	from := &source{name: name, format: JSON, text: string(text)}
	start := len(text) - len(bytes.TrimLeft(text, whiteSpace))
	root := fromJSON(from, gjson.Parse(from.text[start:]))
	root.valueOffset = int32(start)
	root.position = int32(start)
	return root
}

// jsonError explains text that is not valid.
func jsonError(name string, text []byte) error {
	failure := syntaxError{format: JSON, cause: "it cannot be read"}
	value := jsontext.Value(bytes.Clone(text))
	if located, ok := errors.AsType[*jsontext.SyntacticError](value.Compact(jsonOptions()...)); ok {
		before := text[:min(int(located.ByteOffset), len(text))]
		failure.line = 1 + bytes.Count(before, []byte("\n"))
		failure.cause = withoutQuoted(located.Err.Error())
	}
	if strings.Contains(failure.cause, "escape sequence") {
		// The parser's message quotes what follows the backslash.
		failure.cause = "invalid escape"
		failure.advice = "write a backslash twice"
	}
	return failure.in(name, text)
}

func fromJSON(from *source, value gjson.Result) *Node {
	n := &Node{source: from, text: value.Raw}
	switch value.Type {
	case gjson.Null:
		n.kind = Null
	case gjson.True, gjson.False:
		n.kind = Bool
	case gjson.Number:
		n.kind = Number
	case gjson.String:
		n.kind = String
		n.text = value.Str
	default:
		n.kind = Object
		if value.Raw[0] == '[' {
			n.kind = Array
		}
	}
	return n
}

func (n *Node) openJSON() {
	whole := gjson.Result{Type: gjson.JSON, Raw: n.text, Index: int(n.valueOffset)}
	whole.ForEach(func(key, value gjson.Result) bool {
		child := fromJSON(n.source, value)
		child.valueOffset = int32(value.Index)
		child.position = child.valueOffset
		if n.kind == Object {
			child.key = key.Str
			child.position = int32(key.Index)
		}
		n.add(child)
		return true
	})
}

// JSON returns the node as compact JSON, or nil if it is absent.
func (n *Node) JSON() jsontext.Value {
	if n == nil {
		return nil
	}
	return n.appendJSON(nil)
}

func (n *Node) appendJSON(out []byte) []byte {
	switch n.kind {
	case Bool:
		return append(out, strings.ToLower(n.text)...)
	case Number:
		return append(out, jsonNumber(n.text)...)
	case String:
		return AppendQuote(out, n.text)
	case Array:
		out = append(out, '[')
		for i, item := range n.open() {
			if i > 0 {
				out = append(out, ',')
			}
			out = item.appendJSON(out)
		}
		return append(out, ']')
	case Object:
		out = append(out, '{')
		for i, member := range n.open() {
			if i > 0 {
				out = append(out, ',')
			}
			out = append(AppendQuote(out, member.key), ':')
			out = member.appendJSON(out)
		}
		return append(out, '}')
	}
	return append(out, "null"...)
}

// AppendQuote appends text as a JSON string. Bytes that are not UTF-8 become
// U+FFFD.
func AppendQuote(out []byte, text string) []byte {
	out, _ = jsontext.AppendQuote(out, text) // its only error reports that replacement
	return out
}
