package check

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
)

// Withhold returns a copy of a tool that neither lists nor demands an argument.
// A call that gives it is refused with the reason.
func Withhold(tool *sdk.Tool, arg, reason string) *sdk.Tool {
	if !gjson.Get(tool.Schema, "properties").Get(gjson.Escape(arg)).Exists() {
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
	out := jsontext.Value("{}")
	for keyword, value := range gjson.Parse(schema).ForEach {
		text := jsontext.Value(value.Raw)
		switch keyword.Str {
		case "properties":
			text = jsontext.Value("{}")
			for key, member := range value.ForEach {
				if key.Str != name {
					text = rawjson.AppendMember(text, key.Str, jsontext.Value(member.Raw))
				}
			}
			if property != nil {
				text = rawjson.AppendMember(text, name, property)
			}
		case "required":
			var others []string
			for _, item := range value.Array() {
				if item.Str != name {
					others = append(others, item.Raw)
				}
			}
			if len(others) == 0 {
				continue
			}
			text = jsontext.Value("[" + strings.Join(others, ",") + "]")
		}
		out = rawjson.AppendMember(out, keyword.Str, text)
	}
	return string(out)
}
