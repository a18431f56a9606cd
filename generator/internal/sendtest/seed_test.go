package sendtest

import (
	"encoding/base64"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"github.com/toolmill/toolmill/internal/text/rawjson"
)

// seeder makes arguments from a tool's schema, and knows nothing else of it.
type seeder struct {
	root   gjson.Result
	random *rand.Rand
	// fullness is the chance that an optional argument is given. It falls with depth.
	fullness float64
	// awkwardness is the chance that a value is empty, or holds only what is.
	awkwardness float64
}

// awkward returns the values of a type that are easiest to lose on the way.
func awkward(kind string) []string {
	switch kind {
	case "array":
		return []string{`[]`, `[]`, `[ ]`, `[""]`, `["",""]`, `[null]`, `[{}]`, `[[]]`}
	case "object":
		return []string{`{}`, `{}`, `{ }`, `{"key":[]}`, `{"key":{}}`, `{"key":""}`, `{"key":{"key":[]}}`}
	case "string":
		return []string{`""`, `" "`, `","`, `"null"`}
	case "boolean":
		return []string{`false`}
	case "integer", "number":
		return []string{`0`}
	}
	return []string{`[]`, `{}`, `""`, `null`}
}

func (s *seeder) pick(options []gjson.Result) gjson.Result {
	return options[s.random.IntN(len(options))]
}

// keywords flattens a schema: its reference, its allOf and one branch of its union.
func (s *seeder) keywords(schema gjson.Result, into map[string][]gjson.Result, depth int) {
	for key, value := range schema.ForEach {
		switch key.Str {
		case "$ref":
			s.keywords(s.root.Get(`\$defs`).Get(gjson.Escape(strings.TrimPrefix(value.Str, "#/$defs/"))), into, depth)
		case "allOf":
			for _, part := range value.Array() {
				s.keywords(part, into, depth)
			}
		case "anyOf", "oneOf":
			branches := value.Array()
			// Null says least about a request, but ends a cycle.
			solid := slices.DeleteFunc(
				slices.Clone(branches),
				func(b gjson.Result) bool { return b.Get("type").Str == "null" },
			)
			if len(solid) > 0 && depth < 6 && (depth < 2 || s.random.IntN(5) > 0) {
				branches = solid
			}
			s.keywords(s.pick(branches), into, depth)
		default:
			into[key.Str] = append(into[key.Str], value)
		}
	}
}

func (s *seeder) value(depth int, schemas ...gjson.Result) string {
	all := map[string][]gjson.Result{}
	for _, schema := range schemas {
		s.keywords(schema, all, depth)
	}
	last := func(keyword string) gjson.Result {
		if len(all[keyword]) == 0 {
			return gjson.Result{}
		}
		return all[keyword][len(all[keyword])-1]
	}
	if enum := last("enum").Array(); len(enum) > 0 {
		return s.pick(enum).Raw
	}
	if depth > 0 && s.awkwardness > 0 && s.random.Float64() < s.awkwardness {
		values := awkward(last("type").Str)
		return values[s.random.IntN(len(values))]
	}
	switch kind := last("type").Get("@flatten").Array(); {
	case depth > 20 || len(kind) > 0 && kind[0].Str == "null":
		return "null"
	case len(kind) == 0 && len(all["properties"])+len(all["required"]) > 0, len(kind) > 0 && kind[0].Str == "object":
		return s.object(all, last, depth)
	case len(kind) == 0 || kind[0].Str == "string":
		return string(rawjson.Quote(s.text(last)))
	case kind[0].Str == "boolean":
		return strconv.FormatBool(s.random.IntN(2) == 0)
	case kind[0].Str == "array":
		count := last("minItems").Int()
		if depth < 5 && (count > 0 || last("maxItems").Raw != "0") {
			count = max(count, 1)
			limit := last("maxItems")
			mayHaveMore := !limit.Exists() || limit.Int() > count
			if depth == 1 && mayHaveMore && !last("uniqueItems").Bool() {
				count++
			}
		}
		items := make([]string, count)
		for i := range items {
			items[i] = s.value(depth+1, all["items"]...)
		}
		return "[" + strings.Join(items, ",") + "]"
	default:
		return s.number(last, kind[0].Str == "integer")
	}
}

func (s *seeder) object(all map[string][]gjson.Result, last func(string) gjson.Result, depth int) string {
	var names []string
	properties := map[string][]gjson.Result{}
	required := map[string]bool{}
	note := func(name string) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for _, declared := range all["properties"] {
		for name, schema := range declared.ForEach {
			note(name.Str)
			properties[name.Str] = append(properties[name.Str], schema)
		}
	}
	if properties["base64"] != nil && properties["mediaType"] != nil {
		return `{"base64":"AAEC/w==","name":"a b.bin"}`
	}
	for _, list := range all["required"] {
		for _, name := range list.Array() {
			note(name.Str)
			required[name.Str] = true
		}
	}
	var members []string
	add := func(name string, schemas []gjson.Result) {
		members = append(members, string(rawjson.Quote(name))+":"+s.value(depth+1, schemas...))
	}
	for _, name := range names {
		forbidden := slices.ContainsFunc(properties[name], func(p gjson.Result) bool { return p.Type == gjson.False })
		wanted := len(members) < int(last("minProperties").Int()) ||
			s.random.Float64() < s.fullness/float64(1+depth*depth)
		if required[name] || wanted && !forbidden && depth < 5 {
			add(name, properties[name])
		}
	}
	if len(names) == 0 && depth > 0 && depth < 5 && last("additionalProperties").Type != gjson.False {
		add("key", all["additionalProperties"])
	}
	return "{" + strings.Join(members, ",") + "}"
}

func (s *seeder) number(last func(string) gjson.Result, whole bool) string {
	low := math.Inf(-1)
	high := math.Inf(1)
	for keyword, step := range map[string]float64{"minimum": 0, "exclusiveMinimum": 1} {
		if limit := last(keyword); limit.Exists() {
			low = limit.Float() + step
		}
	}
	for keyword, step := range map[string]float64{"maximum": 0, "exclusiveMaximum": 1} {
		if limit := last(keyword); limit.Exists() {
			high = limit.Float() - step
		}
	}
	n := float64(1 + s.random.IntN(2000000))
	if !whole {
		n += 0.25
	}
	return strconv.FormatFloat(max(low, min(high, n)), 'f', -1, 64)
}

func (s *seeder) text(last func(string) gjson.Result) string {
	n := s.random.IntN(1 << 30)
	switch last("format").Str {
	case "date":
		return "2024-02-29"
	case "date-time":
		return "2024-02-29T10:11:12+01:00"
	case "uuid":
		return fmt.Sprintf("%08x-1111-4222-8333-444444444444", n)
	case "byte":
		return base64.StdEncoding.EncodeToString([]byte("\xff\xfe" + strconv.Itoa(n)))
	case "email":
		return "a+b@example.invalid"
	case "uri", "url":
		return "https://example.invalid/a?b=c&d"
	}
	if pattern := last("pattern").Str; pattern != "" {
		if _, err := regexp.Compile(pattern); err == nil {
			return rapid.StringMatching(pattern).Example(n)
		}
	}
	// Each of these characters means something somewhere in a request.
	text := []rune(fmt.Sprintf("x%d é&a=b+c/d#e;f%%", n%100))
	for int64(len(text)) < last("minLength").Int() {
		text = append(text, 'x')
	}
	if limit := last("maxLength"); limit.Exists() {
		text = text[:min(int64(len(text)), limit.Int())]
	}
	return strings.TrimSpace(string(text))
}
