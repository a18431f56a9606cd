package toolschema_test

import (
	"fmt"
	"testing"

	"github.com/toolmill/toolmill/internal/text/toolschema"
)

const order = `{"type":"object","required":["a.b"],"properties":{
	"z":{"format":"outer","anyOf":[{"type":"null"},{"oneOf":[{"type":"integer"},{"type":"string","format":"inner"}]}]},
	"a.b":{"anyOf":[{"type":"array","items":{"properties":{"x/y":{"type":["number","null"]}}}},{"type":"null"}]},
	"*":{"additionalProperties":{"type":"boolean"}}}}`

func TestEachPartOfASchemaIsFoundWhateverItsName(t *testing.T) {
	schema := toolschema.Of(order)
	var names []string
	for name := range schema.Properties() {
		names = append(names, name)
	}
	for want, got := range map[string]any{
		"[z a.b *]":     names,
		"[a.b]":         schema.Required(),
		"[boolean]":     schema.Property("*").OtherProperties().Types(),
		"[number null]": schema.Property("a.b").Inner().Property("x/y").Types(),
		"true":          schema.At("/properties/a.b/anyOf/0/items/properties/x~1y").HasType("number"),
		"false":         schema.Property("missing").Items().Exists(),
	} {
		if fmt.Sprint(got) != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

func TestAChoiceHasTheKeywordsThatStandBesideItsBranch(t *testing.T) {
	z := toolschema.Of(order).Property("z")
	var got []string
	for _, choice := range z.Choices() {
		got = append(got, fmt.Sprint(choice.Types(), choice.Keyword("format"), len(choice.Branches())))
	}
	if fmt.Sprint(got) != "[[null] outer 0 [integer] outer 0 [string] outer 0]" {
		t.Errorf("got %s", got)
	}
	if !z.HasType("integer") || z.HasType("array") {
		t.Error("HasType does not follow the branches")
	}
}
