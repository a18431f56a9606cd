package continuation_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/engine/continuation"
	"github.com/toolmill/toolmill/internal/rigs/need"
	"github.com/toolmill/toolmill/internal/text/rawjson"
)

// nested returns an object that holds values at dotted paths.
func nested(values map[string]string) string {
	var object []byte
	below := map[string]map[string]string{}
	for path, value := range values {
		name, rest, isNested := strings.Cut(path, ".")
		if !isNested {
			object = rawjson.AppendMember(object, name, []byte(value))
			continue
		}
		if below[name] == nil {
			below[name] = map[string]string{}
		}
		below[name][rest] = value
	}
	for name, inner := range below {
		object = rawjson.AppendMember(object, name, []byte(nested(inner)))
	}
	return string(object)
}

func TestTheContinuationsOfRealAPIsAreKnown(t *testing.T) {
	cases, err := os.ReadFile(need.Shared(t, "inference-cases.json"))
	if err != nil {
		t.Fatal(err)
	}
	checked := 0
	for _, list := range gjson.GetBytes(cases, "lists").Array() {
		for role, value := range map[string]string{"next": `"a"`, "more": "true", "total": "9", "pages": "9"} {
			path := list.Get(role).Str
			items := list.Get("items").Str
			// A member named size is a page's length more often than a total.
			if path == "" || items == "" || path == "size" {
				continue
			}
			checked++
			pages := continuation.Find(gjson.Parse(nested(map[string]string{items: "[1]", path: value})))
			isShown := func(m continuation.Member) bool {
				return m.At.Contains("/" + jsontext.Pointer(strings.ReplaceAll(path, ".", "/")))
			}
			if len(pages) != 1 || !slices.ContainsFunc(pages[0].Signs(), isShown) {
				t.Errorf("%s: %s is not known as %s", list.Get("file"), path, role)
			}
		}
	}
	if checked < 40 {
		t.Errorf("only %d members were checked", checked)
	}
}
