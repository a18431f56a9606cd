package tree

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/BurntSushi/toml"
)

// maxTOMLMarks limits the brackets and dots of a TOML file. Each can open a
// table, and the parser's time grows with the square of the depth.
const maxTOMLMarks = 2000

func parseTOML(name string, text []byte) (*Node, error) {
	marks := 0
	for _, mark := range []string{"[", "{", "."} {
		marks += bytes.Count(text, []byte(mark))
	}
	if marks > maxTOMLMarks {
		const tooMany = "has more than %d brackets and dots; write so long a file as YAML or JSON"
		return nil, &Error{File: name, Err: fmt.Errorf(tooMany, maxTOMLMarks)}
	}
	from := &source{name: name, format: TOML, text: string(text)}
	var table map[string]any
	meta, err := toml.Decode(from.text, &table)
	if err != nil {
		return nil, tomlError(err).in(name, text)
	}
	if len(table) == 0 {
		return nil, &Error{File: name, Err: ErrEmpty}
	}
	return fromTOML(from, table, orderOf(meta.Keys())), nil
}

// keyOrder says where a key first stands among those of its file, and holds the
// same for the keys below it.
type keyOrder struct {
	rank  int
	below map[string]keyOrder
}

func orderOf(keys []toml.Key) keyOrder {
	top := keyOrder{below: map[string]keyOrder{}}
	for rank, key := range keys {
		table := top
		for _, name := range key {
			if _, seen := table.below[name]; !seen {
				table.below[name] = keyOrder{rank: rank, below: map[string]keyOrder{}}
			}
			table = table.below[name]
		}
	}
	return top
}

// fromTOML converts a decoded value. TOML gives every number and date one
// meaning, so the node has that meaning as its text: 50_000 is "50000".
func fromTOML(from *source, value any, order keyOrder) *Node {
	n := &Node{source: from, opened: true}
	switch value := value.(type) {
	case map[string]any:
		n.kind = Object
		byRank := func(a, b string) int { return cmp.Compare(order.below[a].rank, order.below[b].rank) }
		for _, key := range slices.SortedFunc(maps.Keys(value), byRank) {
			member := fromTOML(from, value[key], order.below[key])
			member.key = key
			n.add(member)
		}
	case []map[string]any:
		n.kind = Array
		for _, item := range value {
			n.add(fromTOML(from, item, order))
		}
	case []any:
		n.kind = Array
		for _, item := range value {
			n.add(fromTOML(from, item, order))
		}
	case bool:
		n.kind = Bool
		n.text = fmt.Sprint(value)
	case int64, float64:
		n.kind = Number
		n.text = fmt.Sprint(value)
		if jsonNumber(n.text) == "" {
			n.kind = String // JSON has no form for inf and nan.
		}
	case time.Time:
		n.kind = String
		n.text = tomlTime(value)
	case string:
		n.kind = String
		n.text = value
	}
	return n
}

// tomlTime writes a date or time with the parts that it had in the file, which
// the parser notes in the name of its zone.
func tomlTime(value time.Time) string {
	switch value.Location().String() {
	case "date-local":
		return value.Format(time.DateOnly)
	case "time-local":
		return value.Format("15:04:05.999999999")
	case "datetime-local":
		return value.Format("2006-01-02T15:04:05.999999999")
	}
	return value.Format(time.RFC3339Nano)
}

// tomlLine finds the line of a node. The parser tells a key's line only in an
// error, so this decodes the key into a type that refuses every value. That
// parses the file again, which only a message about the node has to wait for.
func (n *Node) tomlLine() int {
	var keys []string
	for node := n; node.parent != nil; node = node.parent {
		if node.parent.kind == Array {
			return node.parent.tomlLine() // The parser keeps no line for what is in an array.
		}
		keys = append(keys, node.key)
	}
	var value toml.Primitive
	meta, err := toml.Decode(n.source.text, &value)
	for _, key := range slices.Backward(keys) {
		var table map[string]toml.Primitive
		err = cmp.Or(err, meta.PrimitiveDecode(value, &table))
		value = table[key]
	}
	err = cmp.Or(err, meta.PrimitiveDecode(value, &refusal{}))
	if located, ok := errors.AsType[toml.ParseError](err); ok && located.Position.Line > 0 {
		return located.Position.Line
	}
	// A table that is only part of a dotted key has no line of its own.
	if members := n.Members(); len(members) > 0 {
		return members[0].tomlLine()
	}
	return 0
}

// refusal fails to decode any TOML value.
type refusal struct{}

func (*refusal) UnmarshalTOML(any) error { return errors.ErrUnsupported }

func tomlError(err error) syntaxError {
	located, _ := errors.AsType[toml.ParseError](err)
	failure := syntaxError{
		format: TOML,
		line:   located.Position.Line,
		advice: `write key = "text", or key = 'text' if it holds a backslash`,
	}
	switch message := located.Message; {
	case strings.HasPrefix(message, "Key '"):
		failure.cause = "this key is repeated"
		failure.advice = "keep one"
	case strings.Contains(message, "out of range"):
		failure.cause = "the number is too large"
	case strings.Contains(strings.ToLower(message), "escape"), strings.Contains(message, "digits after"):
		failure.cause = "invalid escape"
	default:
		// What the parser found in the file comes after one of these.
		for _, opening := range []string{", but ", " but ", ": ", ` "`} {
			message, _, _ = strings.Cut(message, opening)
		}
		failure.cause = message
	}
	return failure
}
