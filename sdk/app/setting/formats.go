package setting

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v4"
)

// The parsers below keep a value as it was typed, so that it means what it
// would after a flag. Their errors follow the file's name.

func jsonPairs(text []byte) ([]pair, error) {
	lineAt := func(offset int) int { return 1 + bytes.Count(text[:min(offset, len(text))], []byte("\n")) }
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, nil
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](json.Unmarshal(text, new(jsontext.Value))); ok {
		return nil, fmt.Errorf("is not valid JSON: line %d: %w", lineAt(int(syntax.ByteOffset)), syntax.Err)
	}
	root := gjson.ParseBytes(text)
	if !root.IsObject() {
		return nil, errors.New(`must hold one object, such as {"max-effect": "update"}`)
	}
	var pairs []pair
	line, counted := 1, 0
	for key, value := range root.ForEach {
		line += bytes.Count(text[counted:key.Index], []byte("\n"))
		counted = key.Index
		p := pair{key: key.Str, line: line, list: value.IsArray()}
		for _, item := range value.Array() {
			p.nested = p.nested || item.Type == gjson.JSON
			p.values = append(p.values, item.String())
		}
		pairs = append(pairs, p)
	}
	return pairs, nil
}

func yamlPairs(text []byte) ([]pair, error) {
	var pairs []pair
	source := newYAMLSource(string(text))
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		err := decoder.Decode(&document)
		switch load, located := errors.AsType[*yaml.LoadError](err); {
		case errors.Is(err, io.EOF):
			return pairs, nil
		case located:
			return nil, fmt.Errorf(
				"is not valid YAML: line %d: %s; indent with spaces, look for a no-break space or a code fence, give each key a line, and put a value that starts with * in quotes",
				load.Mark.Line,
				unquoted(load.Message, "'"),
			)
		case err != nil:
			return nil, fmt.Errorf("is not valid YAML: %w", err)
		}
		root := document.Content[0]
		switch {
		case root.Tag == "!!null":
			continue
		case root.Kind != yaml.MappingNode:
			return nil, errors.New(`must hold lines such as "max-effect: update", with a space after the colon`)
		case pairs != nil:
			return nil, fmt.Errorf("has a second document at line %d; remove the --- before it", root.Line)
		}
		for i := 0; i < len(root.Content); i += 2 {
			pairs = append(pairs, yamlPair(source, root.Content[i], root.Content[i+1]))
		}
	}
}

func yamlPair(source yamlSource, key, value *yaml.Node) pair {
	p := pair{key: key.Value, line: key.Line}
	items := []*yaml.Node{value}
	if value.Kind == yaml.SequenceNode {
		p.list, items = true, value.Content
	}
	for _, item := range items {
		if item.Alias != nil {
			item = item.Alias
		}
		// A tag would swallow the first word of `!users list`.
		p.nested = p.nested || item.Kind != yaml.ScalarNode || !strings.HasPrefix(item.Tag, "!!")
		if item.Tag == "!!null" {
			p.nullItem = p.nullItem || p.list && item.Value != ""
			continue
		}
		p.values = append(p.values, item.Value)
		p.joined = p.joined || source.joins(item, "\n")
		p.joinedEntry = p.joinedEntry || source.joins(item, ",\n")
	}
	return p
}

// yamlSource is the text of a YAML file, and the offset of each of its lines.
type yamlSource struct {
	text   string
	starts []int
}

func newYAMLSource(text string) yamlSource {
	source := yamlSource{text: text, starts: []int{0}}
	offset := 0
	for line := range strings.Lines(text) {
		offset += len(line)
		source.starts = append(source.starts, offset)
	}
	return source
}

// joins reports whether a scalar, split at the separators, has an entry that was
// typed on several lines. YAML puts a space for each line break, so the text
// then has the entry's words with other white space between them.
func (s yamlSource) joins(scalar *yaml.Node, separators string) bool {
	if !strings.Contains(scalar.Value, " ") || scalar.Line > len(s.starts) {
		return false
	}
	rest := s.text[min(s.starts[scalar.Line-1]+scalar.Column-1, len(s.text)):]
	// Looking no further than the scalar can reach keeps a long list linear.
	rest = rest[:min(len(rest), 1024+16*len(scalar.Value))]
	for entry := range strings.FieldsFuncSeq(scalar.Value, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		for i, word := range strings.Fields(entry) {
			between, after, found := strings.Cut(rest, word)
			if !found || i > 0 && strings.TrimSpace(between) != "" {
				return false // The word was typed with an escape.
			}
			if i > 0 && strings.Contains(between, "\n") {
				return true
			}
			rest = after
		}
	}
	return false
}

func tomlPairs(text []byte) ([]pair, error) {
	// The parser is slow on deep tables, and a policy has no use for any.
	const maxMarks = 2000
	if bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{"))+bytes.Count(text, []byte(".")) > maxMarks {
		return nil, fmt.Errorf("has more than %d brackets and dots; write so long a policy as YAML or JSON", maxMarks)
	}
	var table map[string]any
	meta, err := toml.Decode(string(text), &table)
	if syntax, ok := errors.AsType[toml.ParseError](err); ok {
		return nil, fmt.Errorf(
			`is not valid TOML: line %d: %s; write key = "text", or key = 'text' if it holds a backslash`,
			syntax.Position.Line,
			unquoted(syntax.Message, `"`),
		)
	} else if err != nil {
		return nil, fmt.Errorf("is not valid TOML: %w", err)
	}
	var pairs []pair
	for _, key := range meta.Keys() {
		value, ok := table[key[0]]
		if !ok {
			continue
		}
		delete(table, key[0])
		p := pair{key: key[0]}
		var items []any
		items, p.list = value.([]any)
		if !p.list {
			items = []any{value}
		}
		for _, item := range items {
			switch item.(type) {
			case string, bool, int64, float64:
				p.values = append(p.values, fmt.Sprint(item))
			default:
				p.nested = true
			}
		}
		pairs = append(pairs, p)
	}
	return pairs, nil
}

// unquoted drops the text that a parser quotes in its message, which may be a
// secret. A single character stays.
func unquoted(message, quote string) string {
	parts := strings.Split(message, quote)
	for i := 1; i < len(parts); i += 2 {
		if len(parts[i]) > 1 {
			parts[i] = "..."
		}
	}
	return strings.Join(parts, quote)
}
