package command_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"pgregory.net/rapid"

	"github.com/toolmill/toolmill/generator/internal/config"
	"github.com/toolmill/toolmill/generator/internal/emit"
	"github.com/toolmill/toolmill/generator/internal/model"
	"github.com/toolmill/toolmill/internal/text/tree"
)

// objects lists the objects in a decoded document.
func objects(value any) (all []map[string]any) {
	switch value := value.(type) {
	case map[string]any:
		all = append(all, value)
		for _, key := range slices.Sorted(maps.Keys(value)) {
			all = append(all, objects(value[key])...)
		}
	case []any:
		for _, item := range value {
			all = append(all, objects(item)...)
		}
	}
	return all
}

func TestNoFlawBelowThePathsCostsTheSpec(t *testing.T) {
	text, err := os.ReadFile("testdata/golden/bookshop/spec.yaml")
	if err != nil {
		t.Fatal(err)
	}
	root, err := tree.ParseLenient("spec.yaml", text)
	if err != nil {
		t.Fatal(err)
	}
	keys := strings.Fields(
		`$ref type enum const default required properties items prefixItems allOf oneOf anyOf not if additionalProperties
		patternProperties dependencies nullable minimum exclusiveMinimum maxLength multipleOf pattern format name in schema content
		parameters requestBody responses operationId tags servers get encoding`,
	)
	values := strings.Fields(
		`null true false 0 -1 1.5 "" "(" "path" "array" "binary" "#" "#/components/schemas/Shelf" "#/paths/~1books" [] {} [null] [[]]
		["a","a"] ["string","null"] {"a":null} {"a":["b","b"]} {"$ref":"#/components/schemas/Book"} [{"$ref":"#/components/schemas/Shelf"},{"$ref":"#/components/schemas/Book"}]
		[{"name":"id","in":"query"},{"name":"id","in":"header"}] {"*/*":{}}`,
	)
	path := filepath.Join(t.TempDir(), "spec.json")
	rapid.Check(t, func(r *rapid.T) {
		must := func(err error) {
			if err != nil && strings.Contains(err.Error(), "operation") && strings.Contains(err.Error(), " no ") {
				r.Skip("the flaws replaced every operation")
			} else if err != nil {
				r.Fatal(err)
			}
		}
		var doc map[string]any
		must(json.Unmarshal(root.JSON(), &doc))
		places := objects([]any{doc["paths"], doc["components"]})
		for range 40 {
			var value any
			must(json.Unmarshal([]byte(rapid.SampledFrom(values).Draw(r, "value")), &value))
			rapid.SampledFrom(places).Draw(r, "place")[rapid.SampledFrom(keys).Draw(r, "key")] = value
		}
		flawed, err := json.Marshal(doc, json.Deterministic(true))
		must(err)
		must(os.WriteFile(path, flawed, 0o666))
		api, err := model.Load(t.Context(), &config.File{}, path)
		must(err)
		for _, tool := range api.Catalog.Tools {
			must(tool.Validate())
			for _, text := range slices.DeleteFunc([]string{tool.Schema, tool.Check}, func(s string) bool { return s == "" }) {
				schema, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
				must(err)
				compiler := jsonschema.NewCompiler()
				must(compiler.AddResource("mem:tool", schema))
				_, err = compiler.Compile("mem:tool")
				must(err)
			}
		}
		_, err = emit.Package(api, "api")
		must(err)
	})
}
