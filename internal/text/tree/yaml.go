package tree

import (
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v4"
)

// maxAliased is how many values the aliases of one file may stand for.
const maxAliased = 2_000_000

func parseYAML(name string, text []byte) (*Node, error) {
	var documents []yaml.Node
	// The library's own check for repeated keys takes quadratic time.
	err := yaml.Load(text, &documents, yaml.WithAllDocuments(), yaml.WithUniqueKeys(false))
	if err != nil {
		return nil, yamlError(name, err).in(name, text)
	}
	from := &source{name: name, format: YAML, text: asString(text)}
	var root *Node
	for i := range documents {
		top := &documents[i]
		if top.Kind == yaml.DocumentNode && len(top.Content) > 0 {
			top = top.Content[0]
		}
		node := fromYAML(from, top)
		if node.kind == Null {
			continue
		}
		if root != nil {
			second := errors.New("a second document starts here; remove the --- before it")
			return nil, &Error{File: name, Line: node.Line(), Err: second}
		}
		root = node
	}
	if root == nil {
		return nil, &Error{File: name, Err: ErrEmpty}
	}
	sizes := aliasSizes{sizes: map[*yaml.Node]int{}}
	sizes.measure(root.yaml)
	if sizes.aliased > maxAliased {
		const tooMany = "has YAML aliases that contain themselves or stand for more than %d values"
		return nil, &Error{File: name, Err: fmt.Errorf(tooMany, maxAliased)}
	}
	return root, nil
}

func yamlError(name string, err error) syntaxError {
	failure := syntaxError{format: YAML, cause: "it cannot be read"}
	if FormatOf(name) != YAML {
		failure.format = "YAML or JSON"
	}
	located, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return failure
	}
	const quoteIt = "put a value that starts with * in quotes, and likewise with & ! @ or %"
	failure.line = located.Mark.Line
	failure.cause = withoutQuoted(located.Message)
	switch message := located.Message; {
	case strings.HasPrefix(message, "unknown anchor"):
		failure.cause = "an alias has no anchor"
		failure.advice = quoteIt
	case strings.HasPrefix(message, "cannot construct"):
		failure.cause = "a value does not fit its tag"
	case strings.Contains(message, "alphabetic or numeric"), strings.Contains(message, "start any token"):
		failure.advice = quoteIt
	case strings.Contains(message, "mapping values are not allowed"):
		failure.advice = `give each key a line, indent keys alike, and put text that holds ": " in quotes`
	}
	return failure
}

// aliasSizes counts what aliases would expand to, without expanding them.
type aliasSizes struct {
	// sizes holds the number of values in each anchored node that has been measured.
	sizes map[*yaml.Node]int
	// aliased is the number of values that all aliases so far stand for.
	aliased int
}

// measure returns the number of values in a node, but at most maxAliased+1.
func (a *aliasSizes) measure(node *yaml.Node) int {
	if node.Kind == yaml.AliasNode {
		size, complete := a.sizes[node.Alias]
		if !complete {
			// The alias is inside the node that it stands for.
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
	n := &Node{source: from, position: int32(value.Line), yaml: unalias(value)}
	switch n.yaml.Kind {
	case yaml.MappingNode:
		n.kind = Object
	case yaml.SequenceNode:
		n.kind = Array
	case yaml.ScalarNode:
		n.kind = scalarKind(n.yaml)
		n.text = n.yaml.Value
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
	value := jsontext.Value(text)
	if value.Kind() == '0' && value.IsValid() {
		return text
	}
	for _, base := range []int{10, 0} {
		if integer, ok := new(big.Int).SetString(text, base); ok {
			return integer.String()
		}
	}
	float, err := strconv.ParseFloat(text, 64)
	hasDigits := strings.ContainsAny(text, "0123456789") // ParseFloat also takes "inf" and "nan".
	if err == nil && hasDigits {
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
	// merged holds the objects that "<<" keys name. A key of the node itself wins over theirs.
	var merged []*Node
	for i := 0; i+1 < len(value.Content); i += 2 {
		key := unalias(value.Content[i])
		child := fromYAML(n.source, value.Content[i+1])
		child.key = key.Value
		child.position = int32(value.Content[i].Line)
		switch {
		case key.ShortTag() == "!!merge" && child.kind == Array:
			merged = append(merged, child.Items()...)
		case key.ShortTag() == "!!merge":
			merged = append(merged, child)
		default:
			n.add(child)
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
