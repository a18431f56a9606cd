package sdk

import (
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/text/rawjson"
)

// deriver writes the schema of a Go type in the profile that every client
// accepts: no references, no type arrays and no boolean property schemas.
type deriver struct {
	// roles is nil within a map, whose keys no dotted path can name.
	roles *Roles
	// open holds the structs being described, so that a cycle ends.
	open []reflect.Type
}

// deriveSchema panics on a type or tag that has no schema: that is a mistake
// in the program, and shows on its first start.
func deriveSchema(t reflect.Type, roles *Roles) string {
	if t.Kind() != reflect.Struct {
		panic(fmt.Sprintf("sdk: the arguments of a tool must be a struct, not %s", t))
	}
	d := deriver{roles: roles}
	return string(d.schema(t, "", ""))
}

func (d *deriver) schema(t reflect.Type, path string, tag reflect.StructTag) jsontext.Value {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	d.role(path, tag.Get("role"))
	description := tag.Get("desc")
	var s jsontext.Value
	add := func(name string, value jsontext.Value) { s = rawjson.AppendMember(s, name, value) }
	kind := func(name, least, most string) {
		add("type", rawjson.Quote(name))
		if v := tag.Get("min"); v != "" {
			add(least, jsontext.Value(v))
		}
		if v := tag.Get("max"); v != "" {
			add(most, jsontext.Value(v))
		}
	}
	switch k := t.Kind(); {
	case t == reflect.TypeFor[jsontext.Value]() || k == reflect.Interface:
		description = strings.TrimSpace(description + " Any JSON value.")
	case t == reflect.TypeFor[time.Time]():
		s = jsontext.Value(`{"type":"string","format":"date-time"}`)
	case k == reflect.String || t == reflect.TypeFor[[]byte]() || reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		kind("string", "minLength", "maxLength")
		if format := tag.Get("format"); format != "" {
			add("format", rawjson.Quote(format))
		}
		if enum := tag.Get("enum"); enum != "" {
			add("enum", quoteList(strings.Split(enum, ",")))
		}
	case k == reflect.Bool:
		add("type", rawjson.Quote("boolean"))
	case k >= reflect.Int && k <= reflect.Uint64:
		kind("integer", "minimum", "maximum")
	case k == reflect.Float32 || k == reflect.Float64:
		kind("number", "minimum", "maximum")
	case k == reflect.Slice || k == reflect.Array:
		kind("array", "minItems", "maxItems")
		inherited := fmt.Sprintf("format:%q enum:%q", tag.Get("format"), tag.Get("enum"))
		add("items", d.schema(t.Elem(), path, reflect.StructTag(inherited)))
	case k == reflect.Map:
		kind("object", "minProperties", "maxProperties")
		add("additionalProperties", (&deriver{open: d.open}).schema(t.Elem(), path, ""))
	case k == reflect.Struct:
		s = d.object(t, path)
	default:
		panic(fmt.Sprintf("sdk: argument %s has type %s, which JSON cannot hold", path, t))
	}
	if description != "" {
		add("description", rawjson.Quote(description))
	}
	return s
}

func (d *deriver) object(t reflect.Type, path string) jsontext.Value {
	s := jsontext.Value(`{"type":"object"}`)
	if slices.Contains(d.open, t) {
		return s
	}
	d.open = append(d.open, t)
	defer func() { d.open = d.open[:len(d.open)-1] }()

	properties := jsontext.Value("{}")
	closed := true
	var required []string
	for _, field := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if field.Anonymous || !field.IsExported() || name == "-" {
			continue
		}
		if options == "embed" {
			// Only at the top is an unknown name surely a mistake.
			closed = path == ""
			continue
		}
		name = strings.Trim(name, "'")
		if name == "" {
			name = field.Name
		}
		schema := d.schema(field.Type, strings.TrimPrefix(path+"."+name, "."), field.Tag)
		if field.Type.Kind() == reflect.Pointer {
			schema = slices.Concat([]byte(`{"anyOf":[`), schema, []byte(`,{"type":"null"}]}`))
		}
		properties = rawjson.AppendMember(properties, name, schema)
		if !strings.Contains(options, "omit") {
			required = append(required, name)
		}
	}
	s = rawjson.AppendMember(s, "properties", properties)
	if len(required) > 0 {
		s = rawjson.AppendMember(s, "required", quoteList(required))
	}
	if closed && path != "" {
		s = rawjson.AppendMember(s, "additionalProperties", jsontext.Value("false"))
	}
	return s
}

func (d *deriver) role(path, role string) {
	if role == "" {
		return
	}
	if d.roles == nil {
		panic(
			fmt.Sprintf(
				"sdk: argument %s lies within a map, where its role would not be applied; give the map the role",
				path,
			),
		)
	}
	var list *[]string
	switch role {
	case "id":
		list = &d.roles.Identifier
	case "argument":
		list = &d.roles.Argument
	case "header":
		list = &d.roles.Header
	case "path":
		list = &d.roles.LocalPath
	default:
		panic(fmt.Sprintf("sdk: argument %s has role %q; use id, argument, header or path", path, role))
	}
	*list = append(slices.Clip(*list), path)
}

func quoteList(words []string) jsontext.Value {
	list := jsontext.Value("[")
	for _, word := range words {
		list = append(append(list, rawjson.Quote(word)...), ',')
	}
	list[len(list)-1] = ']'
	return list
}
