package check

import (
	"cmp"
	"slices"

	"github.com/toolmill/toolmill/internal/text/toolschema"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
)

// Withhold returns a copy of a tool that neither lists nor demands an argument.
// A call that gives it is refused with the reason.
func Withhold(tool *sdk.Tool, arg, reason string) *sdk.Tool {
	if !toolschema.Of(tool.Schema).Property(arg).Exists() {
		return tool
	}
	refusal := rawjson.AppendMember(jsontext.Value(`{"not":{}}`), "$comment", rawjson.Quote(reason))
	narrowed := *tool
	narrowed.Schema = withProperty(tool.Schema, arg, nil)
	narrowed.Check = withProperty(cmp.Or(tool.Check, tool.Schema), arg, refusal)
	return &narrowed
}

// whyWithheld returns the reason that [Withhold] left in a property, or "".
func whyWithheld(property *jsonschema.Schema) string {
	if property == nil || property.Not == nil {
		return ""
	}
	return property.Comment
}

// withProperty returns the schema of an object in which a property is optional
// and has another schema. If that is nil, the property is removed.
func withProperty(schema, name string, property jsontext.Value) string {
	object := rawjson.Parse(schema)
	if object.Has("properties") {
		properties := object.Member("properties").Without(name)
		if property != nil {
			properties = properties.With(name, rawjson.Parse(property))
		}
		object = object.With("properties", properties)
	}
	required := slices.DeleteFunc(toolschema.Of(schema).Required(), func(other string) bool { return other == name })
	if len(required) == 0 {
		return object.Without("required").Text()
	}
	return object.With("required", rawjson.Parse(rawjson.Strings(required))).Text()
}
