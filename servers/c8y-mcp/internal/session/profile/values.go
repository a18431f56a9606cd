package profile

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/magiconair/properties"
	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v4"

	"github.com/toolmill/toolmill/internal/text/textfile"
	"github.com/toolmill/toolmill/sdk/app/setting"
)

// A session file is a few hundred bytes. The count and the depth keep YAML
// aliases from multiplying.
const (
	maxFile  = 256 << 10
	maxKeys  = 10000
	maxDepth = 32
)

// extensions are the formats of the CLI, in the order in which it tries them.
func extensions() []string { return []string{".json", ".toml", ".yaml", ".yml", ".properties", ".env"} }

// values is one source of settings. Keys are dotted paths in lower case,
// because the CLI lower-cases a file's keys whenever it rewrites it. Scalars
// stay text, so that a password of digits is not read as a number.
type values map[string][]string

// readValues reads a file. Its errors never quote the text, as the parsers'
// own do: it holds a password.
func readValues(path string) (values, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	text, err := textfile.Read(path, maxFile)
	if err != nil {
		return nil, err
	}
	r := &reader{values: values{}}
	switch extension := strings.ToLower(filepath.Ext(path)); {
	case !textfile.IsText(text):
		err = textfile.ErrEncoding
	case len(bytes.TrimSpace(text)) == 0:
		// An empty settings file sets nothing, and an empty session names no host.
	case extension == ".json":
		err = r.fromJSON(text)
	case extension == ".yaml", extension == ".yml":
		err = r.fromYAML(text)
	case extension == ".toml":
		err = r.fromTOML(text)
	case extension == ".properties":
		err = r.fromProperties(text)
	case extension == ".env":
		err = r.fromEnv(text)
	default:
		err = fmt.Errorf("must end in one of %s", strings.Join(extensions(), ", "))
	}
	if err == nil {
		err = r.err
	}
	if err != nil {
		return nil, fmt.Errorf("%s %w", path, err)
	}
	return r.values, nil
}

// reader flattens a document, and keeps the first thing that is wrong with it.
type reader struct {
	values values
	seen   int
	err    error
}

func (r *reader) set(key string, texts ...string) {
	key = strings.ToLower(strings.TrimPrefix(key, "."))
	if before, ok := r.values[key]; ok && !slices.Equal(before, texts) && r.err == nil {
		r.err = fmt.Errorf("gives %.60q two different values; keep one", key)
	}
	r.values[key] = texts
}

// enter reports whether a walk may go on to the value at key.
func (r *reader) enter(key string) bool {
	r.seen++
	if r.err == nil && (r.seen > maxKeys || strings.Count(key, ".") > maxDepth) {
		r.err = fmt.Errorf("has more than %d values or %d levels, so it is no session file", maxKeys, maxDepth)
	}
	return r.err == nil
}

func (r *reader) fromJSON(text []byte) error {
	err := json.Unmarshal(text, new(jsontext.Value), jsontext.AllowDuplicateNames(true))
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		line := 1 + bytes.Count(text[:min(int(syntax.ByteOffset), len(text))], []byte("\n"))
		return fmt.Errorf(
			"is not valid JSON at line %d; look for a comment, a code fence, a trailing comma or a missing quote",
			line,
		)
	}
	root := gjson.ParseBytes(text)
	if err != nil || !root.IsObject() {
		return errors.New("must hold one JSON object")
	}
	r.walkJSON("", root)
	return nil
}

func (r *reader) walkJSON(key string, value gjson.Result) {
	switch {
	case !r.enter(key), value.Type == gjson.Null:
	case value.IsObject():
		value.ForEach(func(name, member gjson.Result) bool {
			r.walkJSON(key+"."+name.Str, member)
			return r.err == nil
		})
	default:
		var texts []string
		for _, item := range value.Array() {
			texts = append(texts, item.String())
		}
		r.set(key, texts...)
	}
}

func (r *reader) fromYAML(text []byte) error {
	var root yaml.Node
	if err := yaml.Unmarshal(text, &root); err != nil {
		where := ""
		if failure, ok := errors.AsType[*yaml.LoadError](err); ok && failure.Mark.Line > 0 {
			where = fmt.Sprintf(" at line %d", failure.Mark.Line)
		}
		return fmt.Errorf(
			"is not valid YAML%s; look for a tab, a non-breaking space, a code fence or a missing quote",
			where,
		)
	}
	if len(root.Content) != 1 || root.Content[0].Kind != yaml.MappingNode {
		return errors.New("must hold one YAML mapping")
	}
	r.walkYAML("", root.Content[0])
	return nil
}

func (r *reader) walkYAML(key string, node *yaml.Node) {
	if !r.enter(key) {
		return
	}
	switch node.Kind {
	case yaml.AliasNode:
		r.walkYAML(key, node.Alias)
	case yaml.MappingNode:
		var members map[string]yaml.Node
		if node.Decode(&members) != nil {
			r.err = fmt.Errorf("has a repeated or unusable key in the mapping that starts at line %d", node.Line)
		}
		for name, member := range members {
			r.walkYAML(key+"."+name, &member)
		}
	case yaml.SequenceNode:
		var texts []string
		// A list of anything but text is no setting of ours.
		if node.Decode(&texts) == nil {
			r.seen += len(texts)
			r.set(key, texts...)
		}
	default:
		if node.ShortTag() != "!!null" {
			r.set(key, node.Value)
		}
	}
}

func (r *reader) fromTOML(text []byte) error {
	var root map[string]any
	if err := toml.Unmarshal(text, &root); err != nil {
		failure, _ := errors.AsType[toml.ParseError](err)
		return fmt.Errorf(
			"is not valid TOML at line %d; look for a missing quote, a repeated key, a non-breaking space, a code fence or a bare CR",
			failure.Position.Line,
		)
	}
	r.walkTOML("", root)
	return nil
}

func (r *reader) walkTOML(key string, value any) {
	if !r.enter(key) {
		return
	}
	switch value := value.(type) {
	case map[string]any:
		for name, member := range value {
			r.walkTOML(key+"."+name, member)
		}
	case []any:
		var texts []string
		for _, item := range value {
			texts = append(texts, fmt.Sprint(item))
		}
		r.set(key, texts...)
	default:
		r.set(key, fmt.Sprint(value))
	}
}

func (r *reader) fromProperties(text []byte) error {
	loaded, err := (&properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}).LoadBytes(text)
	if err != nil {
		return errors.New("is not a valid properties file; look for a stray backslash")
	}
	for key, value := range loaded.Map() {
		r.set(key, value)
	}
	return nil
}

// fromEnv takes a file's own keys as well as the variables that stand for them.
func (r *reader) fromEnv(text []byte) error {
	pairs, err := setting.ParsePairs(string(text))
	if err != nil {
		return err
	}
	for key, value := range pairs {
		r.set(key, value)
	}
	for key, texts := range fromVariables(func(name string) string { return pairs[name] }) {
		r.set(key, texts...)
	}
	return nil
}
