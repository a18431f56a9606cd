package lock

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v4"
)

// Argument is what a tool's listed schema asks of one value. Bounds and the
// values of an enum are kept as text, so that no digit is lost.
type Argument struct {
	// Type is JSON Schema's, such as string or null|object, or else any.
	Type string `yaml:"type"`
	// Required is meant within the value's parent.
	Required bool     `yaml:"required,omitempty"`
	Format   string   `yaml:"format,omitempty"`
	Pattern  string   `yaml:"pattern,omitempty"`
	Enum     []string `yaml:"enum,omitempty"`
	Default  string   `yaml:"default,omitempty"`
	// Bounds holds keywords such as minimum and maxLength.
	Bounds map[string]string `yaml:"bounds,omitempty"`
}

// MarshalYAML keeps an argument to one line.
func (a Argument) MarshalYAML() (any, error) {
	if a.Pattern == "" && a.Enum == nil && a.Default == "" && a.Bounds == nil && a.Format == "" {
		// Most are no more than this, and Encode would write and parse each.
		node := &yaml.Node{
			Kind:    yaml.MappingNode,
			Style:   yaml.FlowStyle,
			Content: []*yaml.Node{scalar("!!str", "type"), scalar("!!str", a.Type)},
		}
		if a.Required {
			node.Content = append(node.Content, scalar("!!str", "required"), scalar("!!bool", "true"))
		}
		return node, nil
	}
	type plain Argument
	var node yaml.Node
	err := node.Encode(plain(a))
	node.Style = yaml.FlowStyle
	return &node, err
}

func scalar(tag, value string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: tag, Value: value}
}

func argumentsOf(schema string) map[string]Argument {
	all := map[string]Argument{}
	addChildren(all, "", choices(gjson.Parse(schema)))
	return all
}

// choices returns the plain schemas of which a value must match one.
func choices(schema gjson.Result) []map[string]gjson.Result {
	keywords := schema.Map()
	branches := slices.Concat(keywords["anyOf"].Array(), keywords["oneOf"].Array())
	if len(branches) == 0 {
		return []map[string]gjson.Result{keywords}
	}
	var all []map[string]gjson.Result
	for _, branch := range branches {
		for _, choice := range choices(branch) {
			both := maps.Clone(choice)
			maps.Copy(both, keywords)
			all = append(all, both)
		}
	}
	return all
}

func addChildren(all map[string]Argument, path string, schemas []map[string]gjson.Result) {
	children := map[string][]map[string]gjson.Result{}
	required := map[string]int{}
	objects := 0
	for _, schema := range schemas {
		if schema["type"].Str == "object" || schema["properties"].Exists() {
			objects++
		}
		for name, property := range schema["properties"].Map() {
			children[member(path, name)] = append(children[member(path, name)], choices(property)...)
		}
		for _, name := range schema["required"].Array() {
			required[member(path, name.Str)]++
		}
		for keyword, child := range map[string]string{"items": path + "[]", "additionalProperties": strings.TrimPrefix(path+".*", ".")} {
			if schema[keyword].IsObject() {
				children[child] = append(children[child], choices(schema[keyword])...)
			}
		}
	}
	for child, schemas := range children {
		argument := describe(schemas)
		argument.Required = objects > 0 && required[child] >= objects
		all[child] = argument
		addChildren(all, child, schemas)
	}
}

// member quotes a name that could be taken for a path.
func member(path, name string) string {
	if name == "" || strings.ContainsAny(name, `.[*"`) {
		name = strconv.Quote(name)
	}
	if path == "" {
		return name
	}
	return path + "." + name
}

// describe keeps of each rule what holds in all the choices but null.
func describe(schemas []map[string]gjson.Result) Argument {
	var types []string
	for _, schema := range schemas {
		for _, name := range schema["type"].Array() {
			types = append(types, name.Str)
		}
		if !schema["type"].Exists() {
			types = append(types, "any")
		}
	}
	if slices.Contains(types, "any") {
		types = []string{"any"}
	}
	schemas = slices.DeleteFunc(
		slices.Clone(schemas),
		func(s map[string]gjson.Result) bool { return s["type"].Str == "null" },
	)
	shared := func(keyword string) string {
		if len(schemas) == 0 ||
			slices.ContainsFunc(
				schemas,
				func(s map[string]gjson.Result) bool { return s[keyword].Raw != schemas[0][keyword].Raw },
			) {
			return ""
		}
		return text(schemas[0][keyword])
	}
	a := Argument{
		Type:    strings.Join(sortedSet(types), "|"),
		Format:  shared("format"),
		Pattern: shared("pattern"),
		Default: shared("default"),
		Enum:    enum(schemas),
	}
	for _, keyword := range boundKeywords() {
		if bound := shared(keyword); bound != "" {
			if a.Bounds == nil {
				a.Bounds = map[string]string{}
			}
			a.Bounds[keyword] = bound
		}
	}
	return a
}

func boundKeywords() []string {
	return strings.Fields(
		"minimum exclusiveMinimum minLength minItems minProperties maximum exclusiveMaximum maxLength maxItems maxProperties",
	)
}

// enum is nil if any choice leaves the value open.
func enum(schemas []map[string]gjson.Result) []string {
	var values []string
	for _, schema := range schemas {
		allowed := schema["enum"].Array()
		if schema["const"].Exists() {
			allowed = []gjson.Result{schema["const"]}
		}
		if len(allowed) == 0 {
			return nil
		}
		for _, value := range allowed {
			values = append(values, text(value))
		}
	}
	return sortedSet(values)
}

func text(value gjson.Result) string {
	if value.Type == gjson.String {
		return value.Str
	}
	return value.Raw
}

func sortedSet(words []string) []string {
	slices.Sort(words)
	return slices.Compact(words)
}
