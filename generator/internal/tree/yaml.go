package tree

import (
	"bytes"
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v4"
)

// maxAliased is how many values the aliases of one file may stand for.
const maxAliased = 2_000_000

func parseYAML(name string, data []byte) (*Node, error) {
	// YAML forbids these, which text that was once decoded wrongly is full of.
	if isControl := func(r rune) bool { return 0x7f <= r && r <= 0x9f }; bytes.ContainsFunc(data, isControl) {
		data = bytes.Map(func(r rune) rune {
			if isControl(r) {
				return utf8.RuneError
			}
			return r
		}, data)
	}
	var documents []yaml.Node
	if err := yaml.Load(data, &documents, yaml.WithAllDocuments(), yaml.WithUniqueKeys(false)); err != nil {
		if load, ok := errors.AsType[*yaml.LoadError](err); ok && load.Mark.Line > 0 {
			return nil, fmt.Errorf(
				"%s:%d: this is not valid YAML or JSON: %s%s",
				name,
				load.Mark.Line,
				load.Message,
				hint(data, load.Mark.Line),
			)
		}
		return nil, fmt.Errorf("%s is not valid YAML or JSON: %w", name, err)
	}
	var root *Node
	for i := range documents {
		top := &documents[i]
		if top.Kind == yaml.DocumentNode && len(top.Content) > 0 {
			top = top.Content[0]
		}
		node := fromYAML(&source{name: name}, top)
		switch {
		case node.kind == Null:
			continue
		case root != nil:
			return nil, node.Errorf("a second YAML document starts here; keep one in the file")
		}
		sizes := aliasSizes{sizes: map[*yaml.Node]int{}}
		sizes.measure(top)
		if sizes.aliased > maxAliased {
			return nil, fmt.Errorf(
				"%s: its YAML aliases contain themselves or stand for more than %d values",
				name,
				maxAliased,
			)
		}
		root = node
	}
	if root == nil {
		return nil, fmt.Errorf("%s is empty", name)
	}
	return root, nil
}

// aliasSizes counts what aliases would expand to, without expanding them.
type aliasSizes struct {
	sizes   map[*yaml.Node]int
	aliased int
}

func (a *aliasSizes) measure(node *yaml.Node) int {
	if node.Kind == yaml.AliasNode {
		size, complete := a.sizes[node.Alias]
		if !complete {
			size = maxAliased + 1
		}
		a.aliased = min(a.aliased+size, maxAliased+1)
		return size
	}
	size := 1
	for _, child := range node.Content {
		size = min(size+a.measure(child), maxAliased+1)
	}
	if node.Anchor != "" {
		a.sizes[node] = size
	}
	return size
}

func fromYAML(from *source, value *yaml.Node) *Node {
	n := &Node{source: from, offset: int32(value.Line)}
	value = unalias(value)
	switch value.Kind {
	case yaml.MappingNode:
		n.kind, n.yaml = Object, value
	case yaml.SequenceNode:
		n.kind, n.yaml = Array, value
	case yaml.ScalarNode:
		n.kind = scalarKind(value)
		n.text = value.Value
	default:
		n.kind = Null
	}
	return n
}

func unalias(value *yaml.Node) *yaml.Node {
	if value.Kind == yaml.AliasNode {
		return value.Alias
	}
	return value
}

// scalarKind keeps as a string whatever JSON has no form for, such as a date.
func scalarKind(value *yaml.Node) Kind {
	switch value.ShortTag() {
	case "!!null":
		return Null
	case "!!bool":
		if strings.EqualFold(value.Value, "true") || strings.EqualFold(value.Value, "false") {
			return Bool
		}
	case "!!int", "!!float":
		if jsonNumber(value.Value) != "" {
			return Number
		}
	}
	return String
}

// jsonNumber spells a YAML number as JSON, or returns "" if JSON cannot.
func jsonNumber(text string) string {
	if value := jsontext.Value(text); value.Kind() == '0' && value.IsValid() {
		return text
	}
	for _, base := range []int{10, 0} {
		if integer, ok := new(big.Int).SetString(text, base); ok {
			return integer.String()
		}
	}
	if float, err := strconv.ParseFloat(text, 64); err == nil && strings.ContainsAny(text, "0123456789") {
		return strconv.FormatFloat(float, 'g', -1, 64)
	}
	return ""
}

func (n *Node) openYAML(value *yaml.Node) {
	if n.kind == Array {
		for _, item := range value.Content {
			n.add(fromYAML(n.source, item))
		}
		return
	}
	var merged []*Node
	for i := 0; i+1 < len(value.Content); i += 2 {
		key := unalias(value.Content[i])
		child := fromYAML(n.source, value.Content[i+1])
		child.key = key.Value
		child.offset = int32(value.Content[i].Line)
		switch {
		case key.ShortTag() == "!!merge" && child.kind == Array:
			merged = append(merged, child.Items()...)
		case key.ShortTag() == "!!merge":
			merged = append(merged, child)
		case n.add(child):
			n.repeated = child
		}
	}
	for _, object := range merged {
		for _, member := range object.Members() {
			if n.Get(member.key) == nil {
				n.add(member)
			}
		}
	}
}
