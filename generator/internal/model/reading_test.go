package model_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/generator/internal/config"
	"github.com/toolmill/toolmill/generator/internal/emit"
	"github.com/toolmill/toolmill/generator/internal/model"
)

func TestAFlawedOrUnusualSchemaStillTakesWhatWasMeant(t *testing.T) {
	const pets = `Pet: {discriminator: {propertyName: kind}, required: [kind], properties: {kind: {type: string}}},
  Cat: {allOf: [{$ref: "#/components/schemas/Pet"}, {properties: {lives: {type: integer}}}]},
  Lion: {allOf: [{$ref: "#/components/schemas/Cat"}], properties: {mane: {type: boolean}}}`
	for _, c := range []struct{ rule, schema, others, good, bad string }{
		{"anchor", `{$ref: "#n"}`, `N: {$anchor: n, type: integer}`, `1`, `"a"`},
		{"anchor of draft 7", `{$ref: "#n"}`, `N: {$id: "#n", type: integer}`, `1`, `"a"`},
		{"id that is a URL", `{$ref: "https://example.invalid/n"}`, `N: {$id: "https://example.invalid/n", type: integer}`, `1`, `"a"`},
		{"id that is relative", `{$id: "urn:a", items: {$id: "https://example.invalid/a/b", items: {$ref: "n#/$defs/i"}}}`, `N: {$id: "https://example.invalid/a/n", $defs: {i: {type: integer}}}`, `[[1]]`, `[["a"]]`},
		{"pointer below an id", `{$id: v, items: {$ref: "#/x"}, x: {type: integer}}`, ``, `[1]`, `["a"]`},
		{"pointer from the top despite an id", `{$id: v, items: {$ref: "#/components/schemas/N"}}`, `N: {type: integer}`, `[1]`, `["a"]`},
		{"pasted definitions", `{items: {$ref: "#/$defs/i"}, $defs: {i: {type: integer}}}`, ``, `[1]`, `["a"]`},
		{"reference of the other version", `{$ref: "#/definitions/N"}`, `N: {type: integer}`, `1`, `"a"`},
		{"bare name", `{$ref: N}`, `N: {type: integer}`, `1`, `"a"`},
		{"type of a language", `{type: float}`, ``, `1.5`, `"a"`},
		{"object around a reference", `{type: object, $ref: "#/components/schemas/N"}`, `N: {type: string, enum: [a]}`, `"a"`, `{}`},
		{"object around a union", `{type: object, oneOf: [{type: string}, {type: integer}]}`, ``, `"a"`, `true`},
		{"types that exclude each other", `{allOf: [{type: boolean}, {type: string}]}`, ``, `"a"`, `1`},
		{"enum on the array", `{type: array, items: {type: string}, enum: [a, b]}`, ``, `["a","b"]`, `["c"]`},
		{"pattern in slashes", `{type: string, pattern: "/^[a-z]+$/"}`, ``, `"abc"`, `"1"`},
		{"pattern with flags", `{type: string, pattern: "/^[a-z]+$/i"}`, ``, `"ABC"`, `1`},
		{"pattern of a path", `{type: string, pattern: "/a/"}`, ``, `"/a/b"`, `"a"`},
		{"crossed limits", `{type: integer, minimum: 9, maximum: 1}`, ``, `5`, `"a"`},
		{"this or that, not both", `{type: object, oneOf: [{required: [ids]}, {required: [filter]}]}`, ``, `{"ids":[]}`, `{"ids":[],"filter":{}}`},
		{"branches that overlap", `{oneOf: [{properties: {a: {type: string}}}, {properties: {b: {type: string}}}]}`, ``, `{"a":"x"}`, `{"a":1,"b":1}`},
		{"subtypes of a base", `{$ref: "#/components/schemas/Pet"}`, pets, `{"kind":"Lion","lives":9,"mane":true}`, `{"kind":"Lion","mane":1}`},
	} {
		t.Run(c.rule, func(t *testing.T) {
			spec := `paths: {/a: {post: {` + body(
				"application/json",
				`{properties: {v: `+c.schema+`}}`,
			) + "}}}\ncomponents: {schemas: {" + c.others + "}}"
			tool := build(t, spec, "").Catalog.Tools[0]
			check := compile(t, cmp.Or(tool.Check, tool.Schema), jsonschema.Draft2020)
			for value, want := range map[string]bool{c.good: true, c.bad: false} {
				args, err := jsonschema.UnmarshalJSON(strings.NewReader(`{"v":` + value + "}"))
				if err != nil || (check.Validate(args) == nil) != want {
					t.Errorf(
						"%s should pass: %t (%v); the schema is %s",
						value,
						want,
						err,
						cmp.Or(tool.Check, tool.Schema),
					)
				}
			}
		})
	}
}

func TestPathKeysAreReadAsRoutersSpellThem(t *testing.T) {
	const id = `{name: id, in: path, type: integer}`
	for _, c := range []struct {
		key, params, path, args string
		keepsSlash              bool
	}{
		{key: "/a/:id/b", params: id, path: "/a/{id}/b", args: "id"},
		{key: "/a/<int:id>", params: id, path: "/a/{id}", args: "id"},
		{key: "/a/{{id}}", params: id, path: "/a/{id}", args: "id"},
		{key: "/a/{id:[0-9]{2}-?}", params: id, path: "/a/{id}", args: "id"},
		{key: "/a/{+id}", params: id, path: "/a/{id}", args: "id", keepsSlash: true},
		{key: "/a/{id=shelves/*}:move", params: id, path: "/a/{id}:move", args: "id", keepsSlash: true},
		{key: "/a/{id}", params: `{name: id, in: path, x-ms-skip-url-encoding: true}`, path: "/a/{id}", args: "id", keepsSlash: true},
		{key: "/a/:all/{id}:id", params: id, path: "/a/:all/{id}:id", args: "id"},
		{key: "/a/{user_id}", params: `{name: userId, in: path}`, path: "/a/{user_id}", args: "user_id"},
		{key: "/a{?q,page}", path: "/a", args: "q page"},
		{key: "/a?op=list&q={q}#one", path: "/a?op=list", args: "q"},
		{key: "/a", params: `{name: b, in: body, schema: {properties: {title: {type: string}}}}`, path: "/a", args: "title"},
	} {
		op := build(t, fmt.Sprintf("x-ms-paths: {%q: {post: {parameters: [%s]}}}", c.key, c.params), "").Operations[0]
		var args []string
		for key := range gjson.Get(op.Tools[0].Schema, "properties").Keys() {
			args = append(args, key.Str)
		}
		keepsSlash := len(op.Request.Params) > 0 && op.Request.Params[0].KeepSlash
		if op.Request.Path != c.path || strings.Join(args, " ") != c.args || keepsSlash != c.keepsSlash {
			t.Errorf("%s: got %s with %v, keepSlash %t", c.key, op.Request.Path, args, keepsSlash)
		}
	}
}

func TestANameNeverPassesToAnAddedOperation(t *testing.T) {
	const old = "/things/all: {get: {operationId: list}}, /x-y: {get: {}}"
	routes := map[string]string{}
	for _, paths := range []string{old, "/a: {get: {operationId: list}}, /x/y: {get: {}}, " + old} {
		for _, op := range build(t, "paths: {"+paths+"}", "").Operations {
			name := op.Tools[0].Name
			routes[name] = cmp.Or(routes[name], op.Spec.Route())
			if routes[name] != op.Spec.Route() {
				t.Errorf("%s was %s and is now %s", name, routes[name], op.Spec.Route())
			}
		}
	}
}

func TestMemoryGrowsNoFasterThanTheSpec(t *testing.T) {
	const n = 5000
	repeat := func(format string) string {
		parts := make([]string, n)
		for i := range parts {
			parts[i] = fmt.Sprintf(format, i, i+1)
		}
		return strings.Join(parts, ",")
	}
	for name, c := range map[string]struct{ schemas, refusal string }{
		"required properties": {schemas: `"S0":{"properties":{` + repeat(`"p%[1]d":{"type":"string"}`) + `},"required":[` + repeat(`"p%[1]d"`) + `]}`},
		"nested references":   {schemas: repeat(`"S%d":{"properties":{"next":{"$ref":"#/s/S%d"}}}`)},
		"inheritance":         {schemas: repeat(`"S%d":{"allOf":[{"$ref":"#/s/S%d"}],"properties":{"p%[1]d":{"$ref":"#/s/S%[2]d"}}}`), refusal: "which is the limit"},
	} {
		path := filepath.Join(t.TempDir(), "spec.json")
		spec := `{"openapi":"3.0.0","paths":{"/a":{"post":{"requestBody":{"content":{"application/json":{"schema":{"$ref":"#/s/S0"}}}}}}},"s":{` + c.schemas + `}}`
		if err := os.WriteFile(path, []byte(spec), 0o666); err != nil {
			t.Fatal(err)
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		api, err := model.Load(t.Context(), &config.File{}, path)
		if err == nil {
			_, err = emit.Package(api, "api")
		}
		runtime.ReadMemStats(&after)
		if (err != nil) != (c.refusal != "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%s: got the error %v", name, err)
		}
		if megabytes := (after.TotalAlloc - before.TotalAlloc) >> 20; megabytes > 100 && c.refusal == "" {
			t.Errorf("%s took %d MB", name, megabytes)
		}
	}
}

func TestAReadOfDeletedThingsIsNoDelete(t *testing.T) {
	tools := build(
		t,
		"paths: {/deletedkeys: {get: {operationId: GetDeletedKeys}}, /deletedata: {get: {operationId: getIt}}}",
		"",
	).Catalog.Tools
	if got := fmt.Sprint(tools[0].Effect, tools[1].Effect); got != "read delete" {
		t.Errorf("got %s", got)
	}
}
