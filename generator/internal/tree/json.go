package tree

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/text/textfile"
)

// Parse reads a JSON or YAML document. Name is what errors call it.
func Parse(name string, data []byte) (*Node, error) {
	start := len(data) - len(bytes.TrimLeft(data, " \t\r\n"))
	if start == len(data) {
		return nil, fmt.Errorf("%s is empty", name)
	}
	if !textfile.IsText(data) {
		return nil, fmt.Errorf("%s %w", name, textfile.ErrEncoding)
	}
	if jsontext.Value(data).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) {
		from := &source{name: name, text: string(data)}
		root := fromJSON(from, gjson.Parse(from.text[start:]))
		root.offset = int32(start)
		return root, nil
	}
	if strings.EqualFold(path.Ext(name), ".json") {
		return nil, jsonError(name, data)
	}
	return parseYAML(name, data)
}

func jsonError(name string, data []byte) error {
	value := jsontext.Value(bytes.Clone(data))
	err := value.Compact()
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		line := 1 + bytes.Count(data[:min(int(syntax.ByteOffset), len(data))], []byte("\n"))
		return fmt.Errorf("%s:%d: this is not valid JSON: %w%s", name, line, syntax.Err, hint(data, line))
	}
	return fmt.Errorf("%s is not valid JSON: %w", name, err)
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
		n.kind, n.text = String, value.Str
	default:
		n.kind = Object
		if value.Raw[0] == '[' {
			n.kind = Array
		}
	}
	return n
}

func (n *Node) openJSON() {
	gjson.Result{Type: gjson.JSON, Raw: n.text, Index: int(n.offset)}.ForEach(func(key, value gjson.Result) bool {
		child := fromJSON(n.source, value)
		child.key = key.Str
		child.offset = int32(value.Index)
		if n.add(child) {
			n.repeated = child
		}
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
	case Array, Object:
		brackets := "[]"
		if n.kind == Object {
			brackets = "{}"
		}
		out = append(out, brackets[0])
		for i, child := range n.open() {
			if i > 0 {
				out = append(out, ',')
			}
			if n.kind == Object {
				out = append(AppendQuote(out, child.key), ':')
			}
			out = child.appendJSON(out)
		}
		return append(out, brackets[1])
	}
	return append(out, "null"...)
}

// AppendQuote appends text as a JSON string. Bytes that are not UTF-8 become
// U+FFFD.
func AppendQuote(out []byte, text string) []byte {
	out, _ = jsontext.AppendQuote(out, text) // its only error reports that replacement
	return out
}
