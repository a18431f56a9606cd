package lock

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/text/toolschema"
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

// anyType is the type of a value for which the schema names none.
const anyType = "any"

// hasRules reports whether the schema says more of the value than its type.
func (a Argument) hasRules() bool {
	return cmp.Or(a.Format, a.Pattern, a.Default) != "" || a.Enum != nil || a.Bounds != nil
}

// argumentsOf returns every value that a tool's schema describes, by its path.
func argumentsOf(schema string) map[string]Argument {
	all := map[string]Argument{}
	addChildren(all, "", toolschema.Of(schema).Choices())
	return all
}

// addChildren adds all that lies below the value at path, which must match one of
// the choices.
func addChildren(all map[string]Argument, path string, choices []toolschema.Schema) {
	children := map[string][]toolschema.Schema{}
	addChild := func(path string, schema toolschema.Schema) {
		if schema.Exists() {
			children[path] = append(children[path], schema.Choices()...)
		}
	}
	objects := 0
	requiredBy := map[string]int{}
	for _, choice := range choices {
		if choice.Keyword("type").Str == "object" || choice.Keyword("properties").Exists() {
			objects++
		}
		for name, property := range choice.Properties() {
			addChild(member(path, name), property)
		}
		for _, name := range choice.Required() {
			requiredBy[member(path, name)]++
		}
		addChild(path+"[]", choice.Items())
		addChild(strings.TrimPrefix(path+".*", "."), choice.OtherProperties())
	}
	for childPath, childChoices := range children {
		argument := describe(childChoices)
		// A member is required only if every choice that is an object requires it.
		argument.Required = objects > 0 && requiredBy[childPath] >= objects
		all[childPath] = argument
		addChildren(all, childPath, childChoices)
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
func describe(choices []toolschema.Schema) Argument {
	notNull := slices.DeleteFunc(slices.Clone(choices), toolschema.Schema.IsNull)
	argument := Argument{
		Type:    typeOf(choices),
		Format:  sharedValue(notNull, "format"),
		Pattern: sharedValue(notNull, "pattern"),
		Default: sharedValue(notNull, "default"),
		Enum:    enum(notNull),
	}
	for _, keyword := range [...]string{
		"minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties",
		"maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties",
	} {
		if bound := sharedValue(notNull, keyword); bound != "" {
			if argument.Bounds == nil {
				argument.Bounds = map[string]string{}
			}
			argument.Bounds[keyword] = bound
		}
	}
	return argument
}

// typeOf joins the types of all the choices, as in null|object.
func typeOf(choices []toolschema.Schema) string {
	var types []string
	for _, choice := range choices {
		if !choice.Keyword("type").Exists() {
			return anyType
		}
		types = append(types, choice.Types()...)
	}
	return strings.Join(sortedSet(types), "|")
}

// sharedValue returns a keyword's value if all the choices have the same, or else "".
func sharedValue(choices []toolschema.Schema, keyword string) string {
	if len(choices) == 0 {
		return ""
	}
	first := choices[0].Keyword(keyword)
	for _, other := range choices[1:] {
		if other.Keyword(keyword).Raw != first.Raw {
			return ""
		}
	}
	return text(first)
}

// enum returns the allowed values. It is nil if any choice leaves the value open.
func enum(choices []toolschema.Schema) []string {
	var values []string
	for _, choice := range choices {
		allowed := choice.Keyword("enum").Array()
		if constant := choice.Keyword("const"); constant.Exists() {
			allowed = []gjson.Result{constant}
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
