package line

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/text/rawjson"
)

// The limits of the shorthand. JSON has none but those of any argument.
const (
	maxShorthand = 16 << 10
	maxDepth     = 32
)

// Data reads JSON, or the CLI's shorthand for it: a.b=1,c='two',d=[x,y],e={f:3}.
func Data(text string) (jsontext.Value, error) {
	text = strings.TrimSpace(text)
	strict := jsontext.Value(text)
	err := strict.Compact()
	isJSON := strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")
	switch {
	case isJSON && err == nil:
		return strict, nil
	case isJSON:
		if len(text) <= maxShorthand && text[0] == '{' {
			if value, looseErr := loose(text, 0); looseErr == nil && value.IsValid() {
				return value, nil
			}
		}
		return nil, fmt.Errorf("is not valid JSON (%w). Put JSON in single quotes; jsonnet is not offered", err)
	case len(text) > maxShorthand:
		return nil, fmt.Errorf("is shorthand of more than %d bytes; write it as JSON", maxShorthand)
	}
	object := jsontext.Value("{}")
	for _, pair := range pieces(text) {
		key, value, found := strings.Cut(pair, "=")
		path := strings.Split(strings.TrimSpace(key), ".")
		if !found || slices.Contains(path, "") || len(path) > maxDepth {
			return nil, errors.New(
				"must be JSON, or pairs such as a.b=1,c=two. Put a value that has a comma in quotes of its own, or write JSON",
			)
		}
		member, err := loose(value, 0)
		if err == nil && !member.IsValid() {
			err = errors.New("it repeats a name")
		}
		if err != nil {
			return nil, fmt.Errorf("has a value for %s that cannot be read: %w; write it as JSON", key, err)
		}
		object = Merge(object, Nest(path, member))
	}
	return object, nil
}

// pieces splits at each comma outside brackets and quotes. A quote counts only
// where a value starts, so that an apostrophe is just text.
func pieces(text string) (all []string) {
	var quote, before byte = 0, ','
	depth, start := 0, 0
	for i := 0; i < len(text); i++ {
		c := text[i]
		atStart := strings.IndexByte("=:,[{", before) >= 0
		switch {
		case quote == '"' && c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case (c == '"' || c == '\'') && atStart:
			quote = c
		case (c == '[' || c == '{') && atStart:
			depth++
		case (c == ']' || c == '}') && depth > 0:
			depth--
		case c == ',' && depth == 0:
			all = append(all, text[start:i])
			start = i + 1
		}
		if c != ' ' {
			before = c
		}
	}
	if strings.TrimSpace(text[start:]) != "" {
		all = append(all, text[start:])
	}
	return all
}

// loose reads one value. Inside an object, text needs quotes: a bare word there
// is more likely a jsonnet expression than the text that is meant.
func loose(text string, depth int) (jsontext.Value, error) {
	text = strings.TrimSpace(text)
	if strict := jsontext.Value(text); strict.Compact() == nil {
		return strict, nil
	}
	if depth > maxDepth {
		return nil, fmt.Errorf("it is nested more than %d deep", maxDepth)
	}
	switch {
	case enclosed(text, "''"), enclosed(text, `""`):
		return rawjson.Quote(text[1 : len(text)-1]), nil
	case enclosed(text, "[]"):
		var items []jsontext.Value
		for _, piece := range pieces(text[1 : len(text)-1]) {
			item, err := loose(piece, depth+1)
			if err != nil {
				return nil, err
			}
			items = append(items, item)
		}
		return Array(items...), nil
	case enclosed(text, "{}"):
		object := jsontext.Value("{}")
		for _, piece := range pieces(text[1 : len(text)-1]) {
			name, value, found := strings.Cut(piece, ":")
			name = strings.Trim(name, "\"' \t\r\n")
			value = strings.TrimSpace(value)
			member, err := loose(value, depth+1)
			if err != nil {
				return nil, err
			}
			if !found || strings.ContainsAny(name, "+[ \"'") || member.Kind() == '"' && !isOneString(value) {
				return nil, errors.New("a member must be name:value, with text in quotes")
			}
			object = rawjson.AppendMember(object, name, member)
		}
		return object, nil
	case strings.HasPrefix(text, "{"):
		return nil, errors.New("a { is never closed")
	}
	return rawjson.Quote(text), nil
}

func enclosed(text, ends string) bool {
	return len(text) >= 2 && text[0] == ends[0] && text[len(text)-1] == ends[1]
}

// isOneString tells 'a' from 'a' + 'b'.
func isOneString(text string) bool {
	return enclosed(text, "''") && strings.Count(text, "'") == 2 || jsontext.Value(text).IsValid()
}
