package model_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/generator/internal/config"
	"github.com/toolmill/toolmill/generator/internal/model"
	"github.com/toolmill/toolmill/internal/rigs/need"
	"github.com/toolmill/toolmill/sdk/merge"
	"github.com/toolmill/toolmill/sdk/rest"
)

func TestAMergeComesFromBothSchemas(t *testing.T) {
	api := build(t, `
paths:
  /notes/{id}:
    parameters: [{name: id, in: path, required: true}, {name: locale, in: query}]
    get:
      responses:
        "200":
          content:
            application/json:
              schema: {properties: {title: {}, color: {}, replace: {}, made: {}, parent: {}, links: {type: array, items: {properties: {url: {}, text: {}, hits: {}}}}}}
    put:
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Note"}}}}
components:
  schemas:
    Note:
      additionalProperties: false
      required: [title, reason, links, replace]
      properties:
        title: {type: string}
        reason: {type: string}
        replace: {type: string}
        color: {type: string, default: red}
        parent: {$ref: "#/components/schemas/Note"}
        links: {type: array, minItems: 2, items: {required: [url, text], properties: {url: {type: string}, text: {type: string}}}}
`, `
unlisted: omit
operations:
  PUT /notes/{id}: {merge: {fields: {links: {key: url}}}}
`)
	tool := api.Catalog.Tools[0]
	m := tool.Handler.(*rest.Operation).Merge
	want := merge.Shape{
		Members: []string{
			"title",
			"reason",
			"replace",
			"color",
			"parent",
			"links",
		},
		ReadOnly:  []string{"made"},
		Optional:  []string{"color", "parent"},
		WriteOnly: []string{"reason"},
		Inner: []merge.Shape{
			{Name: "links", Members: []string{"url", "text"}, ReadOnly: []string{"hits"}, Keys: [][]string{{"url"}}},
		},
	}
	if !reflect.DeepEqual(m.Shape, want) || len(m.Read.Params) != 2 || m.Replace[0] == "replace" {
		t.Errorf("got %+v", m)
	}
	for _, c := range []struct{ rule, schema, path, want string }{
		{"what the read cannot supply stays required", tool.Schema, "required", `["id","reason"]`},
		{"so does a key", tool.Schema, "properties.links.items.required", `["url"]`},
		{"a limit is for the merged list", tool.Schema, "properties.links.minItems", ""},
		{"an optional field can be cleared, and shows no default", tool.Schema, "properties.color", `{"anyOf":[{"type":"string"},{"type":"null"}]}`},
		{"a field of the read is not offered", tool.Schema, "properties.made", ""},
		{"but may be sent back", tool.Check, "properties.made", "{}"},
		{"the merged body must be whole", m.Check, "[required,properties.links.minItems]", `[["title","reason","links","replace"],2]`},
		{"and may hold what neither schema declares", m.Check, "additionalProperties", ""},
	} {
		if got := gjson.Get(c.schema, c.path).Raw; got != c.want {
			t.Errorf("%s: got %s, want %s", c.rule, got, c.want)
		}
	}
	if args := api.Operations[0].Args; args.Property("remove") != nil || !args.Requires("title") {
		t.Error("the Go types no longer describe the whole body")
	}
}

func TestEveryPutWithAGetInARealSpecCanMerge(t *testing.T) {
	for _, name := range []string{"specs/keycloak.json", "specs/hydra.json", "specs/discord.json", "cumulocity/openapi.json"} {
		location := need.Shared(t, name)
		plain, err := model.Load(t.Context(), &config.File{}, location)
		if err != nil {
			t.Fatal(err)
		}
		file := &config.File{Unlisted: config.UnlistedOmit}
		for _, op := range plain.Operations {
			body := op.Request.Body
			readable := slices.ContainsFunc(plain.Operations, func(other *model.Operation) bool {
				return other.Spec.Route() == "GET "+op.Spec.Path &&
					len(other.Args.Required) <= strings.Count(op.Spec.Path, "{")
			})
			if op.Spec.Method == "PUT" && readable && body != nil && body.Arg == "" &&
				strings.Contains(body.MediaType, "json") {
				file.Operations = append(
					file.Operations,
					config.Entry[[]config.Operation]{
						Key:   op.Spec.Route(),
						Value: []config.Operation{{Merge: &config.Merge{}}},
					},
				)
			}
		}
		api, err := model.Load(t.Context(), file, location)
		if err != nil || len(api.Catalog.Tools) == 0 {
			t.Fatalf("%s has no merging tools: %v", name, err)
		}
		checkAPI(t, api)
		for _, op := range api.Operations {
			compile(t, op.Request.Merge.Check, jsonschema.Draft2020)
		}
	}
}
