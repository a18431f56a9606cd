package demo

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/plumbing/demokit"
)

// flaw is one invalid value. Its path starts at the list of values.
type flaw struct{ alias, path, message string }

func (k *contentKind) validate(n *contentNode, request contentRequest) *answer {
	if refusal := k.check(n, request); refusal != nil {
		return refusal
	}
	cultures := request.Cultures
	if cultures == nil {
		cultures = demokit.Map(request.Variants, func(v variant) text { return v.Culture })
	}
	errors := map[string][]string{}
	for _, f := range k.cms.flaws(k.types.properties(k.typeOf(n)), request.Values, cultures) {
		errors["$"+f.path] = append(errors["$"+f.path], f.message)
	}
	if len(errors) > 0 {
		return invalid("PropertyValidationError", errors)
	}
	return done()
}

// flaws checks the invariant values and those of the given cultures.
func (m *cms) flaws(properties []property, values []value, cultures []text) []flaw {
	var found []flaw
	for _, p := range properties {
		if !p.VariesByCulture {
			found = append(found, m.flawsOf(p, "", values, cultures)...)
			continue
		}
		for _, culture := range cultures {
			found = append(found, m.flawsOf(p, culture, values, cultures)...)
		}
	}
	return found
}

// flawsOf checks one property in one culture, and its blocks in all the given cultures.
func (m *cms) flawsOf(p property, culture text, values []value, cultures []text) []flaw {
	path := pathOfAbsent(p.Alias, culture)
	var given gjson.Result
	i := slices.IndexFunc(values, value{Alias: p.Alias, Culture: culture}.sameSlot)
	if i >= 0 {
		path = fmt.Sprintf(".values[%d].value", i)
		given = gjson.ParseBytes(values[i].Value)
	}
	var found []flaw
	editor := m.dataTypes.item(guid(p.DataType)).item
	if message := validationMessage(p, editor, given); message != "" {
		found = append(found, flaw{p.Alias, path, message})
	}
	if editor.EditorAlias == "Umbraco.BlockList" || editor.EditorAlias == "Umbraco.BlockGrid" {
		for _, inner := range m.blockFlaws(given, cultures) {
			found = append(found, flaw{p.Alias, path + inner.path, inner.message})
		}
	}
	return found
}

// pathOfAbsent is how Umbraco names a value that the request does not have.
func pathOfAbsent(alias string, culture text) string {
	quoted := "null"
	if culture != "" {
		quoted = "'" + string(culture) + "'"
	}
	return fmt.Sprintf(".values[?(@.alias == '%s' && @.culture == %s && @.segment == null)].Value", alias, quoted)
}

// validationMessage returns what is wrong with a value, or "".
func validationMessage(p property, editor dataType, given gjson.Result) string {
	if given.String() == "" || given.IsArray() && len(given.Array()) == 0 {
		if p.Validation.Mandatory {
			return string(cmp.Or(p.Validation.MandatoryMessage, "Value cannot be empty"))
		}
		return ""
	}
	// A pattern in a syntax that only .NET has is not checked.
	pattern, err := regexp.Compile(string(p.Validation.RegEx))
	if err == nil && !pattern.MatchString(given.String()) {
		return string(cmp.Or(p.Validation.RegExMessage, "Value is invalid, it does not match the correct pattern"))
	}
	limit := editor.setting("maxChars").Int()
	if limit > 0 && int64(utf8.RuneCountInString(given.String())) > limit {
		return fmt.Sprintf("The value is longer than %d characters", limit)
	}
	if editor.EditorAlias == "Umbraco.Integer" && gjson.Parse(given.String()).Type != gjson.Number {
		return "The value is not a valid integer"
	}
	return ""
}

func (m *cms) blockFlaws(blocks gjson.Result, cultures []text) []flaw {
	var found []flaw
	for _, list := range []string{"contentData", "settingsData"} {
		for i, block := range blocks.Get(list).Array() {
			at := fmt.Sprintf(".%s[%d]", list, i)
			t := m.documentTypes.item(toGUID(block.Get("contentTypeKey").Str))
			if t == nil || !t.item.IsElement {
				found = append(found, flaw{path: at, message: "The contentTypeKey does not name an element type"})
				continue
			}
			values := demokit.Map(block.Get("values").Array(), func(v gjson.Result) value {
				return value{
					Alias:   v.Get("alias").Str,
					Culture: text(v.Get("culture").Str),
					Segment: text(v.Get("segment").Str),
					Value:   []byte(v.Get("value").Raw),
				}
			})
			for _, inner := range m.flaws(m.documentTypes.properties(t), values, cultures) {
				found = append(found, flaw{path: at + inner.path, message: inner.message})
			}
		}
	}
	return found
}
