package emit_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/toolmill/toolmill/generator/internal/config"
	"github.com/toolmill/toolmill/generator/internal/emit"
	"github.com/toolmill/toolmill/generator/internal/model"
	"github.com/toolmill/toolmill/internal/rigs/awkward"
	"github.com/toolmill/toolmill/internal/text/rawjson"
)

// specWith has NAME wherever a spec names something, and TEXT wherever it says something.
const specWith = `{"openapi":"3.0.3","info":{"title":"TEXT","version":"TEXT","description":"TEXT"},"tags":[{"name":"NAME","description":"TEXT"}],
"paths":{"/a/TEXT/{id}":{"post":{"operationId":"NAME","tags":["NAME"],"summary":"TEXT","description":"TEXT",
 "parameters":[{"name":"id","in":"path","required":true,"schema":{"type":"string"}},{"name":"NAME","in":"query","description":"TEXT","schema":{"type":"string","default":"TEXT","format":"TEXT"}}],
 "requestBody":{"content":{"application/json":{"schema":{"$ref":"#/components/schemas/Item"}}}},
 "responses":{"200":{"description":"TEXT","content":{"application/json":{"schema":{"$ref":"#/components/schemas/Item"}}}}}}},
 "/b":{"get":{"operationId":"TEXT","tags":["TEXT"],"responses":{"200":{"description":"","content":{"text/TEXT":{}}}}}}},
"components":{"securitySchemes":{"NAME":{"type":"apiKey","in":"query","name":"kTEXT"}},
 "schemas":{"Item":{"type":"object","title":"TEXT","description":"TEXT","properties":{"NAME":{"type":"string","description":"TEXT","enum":["TEXT","NAME2"]},
  "inTEXT":{"type":"object","title":"NAME","properties":{"TEXT":{"type":"integer"}}}}}}}}`

func FuzzNoSpecTextLeavesAStringOrCommentInGeneratedCode(f *testing.F) {
	texts := awkward.Texts(
		25,
		"a",
		`"`,
		"`",
		`\`,
		"\n",
		"\r",
		"*/",
		"/*",
		"//go:generate x",
		"\nfunc init(){}\n",
		"'",
		",omitzero",
		"-",
		"type",
		"Catalog",
		"1",
		"_test",
		"名",
		"\ufeff",
		"\u2028",
		"\x00",
		"%s",
	)
	for i, text := range texts {
		f.Add(text, texts[(i+5)%len(texts)])
		f.Add(text, "a")
	}
	path := filepath.Join(f.TempDir(), "spec.json")
	f.Fuzz(func(t *testing.T, name, text string) {
		inner := func(s string) string { quoted := rawjson.Quote(s); return string(quoted[1 : len(quoted)-1]) }
		// A reference would lead out of the file.
		if strings.Contains(name+text, "$ref") {
			return
		}
		filled := strings.NewReplacer("NAME", inner(name), "TEXT", inner(text)).Replace(specWith)
		if err := os.WriteFile(path, []byte(filled), 0o600); err != nil {
			t.Fatal(err)
		}
		api, err := model.Load(t.Context(), &config.File{}, path)
		if err != nil {
			t.Fatalf("text cost the spec: %v", err)
		}
		sources, err := emit.Package(api, "api")
		if err != nil {
			t.Fatal(err)
		}
		set := token.NewFileSet()
		literals := map[string]bool{"": true}
		var files []*ast.File
		for fileName, source := range sources {
			file, err := parser.ParseFile(set, fileName, source, parser.ParseComments)
			if err != nil || !filepath.IsLocal(fileName) || filepath.Base(fileName) != fileName {
				t.Fatalf("%s: %v", fileName, err)
			}
			files = append(files, file)
			onlyData(t, file, literals)
		}
		checker := types.Config{Error: func(err error) {
			if !strings.Contains(err.Error(), "could not import") {
				t.Error(err)
			}
		}}
		_, _ = checker.Check("api", set, files, nil) // Each error went to the function above.
		for _, tool := range api.Catalog.Tools {
			if err := tool.Validate(); err != nil || !literals[tool.Description] || !literals[tool.Schema] ||
				!literals[tool.Collection] {
				t.Errorf("the code lacks the exact text of %+v: %v", tool, err)
			}
		}
	})
}

// onlyData fails if a file could do anything, and collects its strings.
func onlyData(t *testing.T, file *ast.File, literals map[string]bool) {
	t.Helper()
	for _, group := range file.Comments {
		for _, comment := range group.List {
			if !strings.HasPrefix(comment.Text, "// ") || strings.HasPrefix(comment.Text, "// +build") {
				t.Errorf("%q may be a directive", comment.Text)
			}
		}
	}
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if name := node.Name.Name; name != "Catalog" && name != "Service" {
				t.Errorf("there is a function %s", name)
			}
		case *ast.CallExpr, *ast.FuncLit:
			t.Errorf("there is a %T", node)
		case *ast.ImportSpec:
			if path := node.Path.Value; !strings.HasPrefix(path, `"github.com/toolmill/toolmill/sdk`) &&
				!strings.HasSuffix(path, `/jsontext"`) {
				t.Errorf("%s is imported", path)
			}
		case *ast.BasicLit:
			text, _ := strconv.Unquote(node.Value)
			literals[text] = true
		case *ast.Field:
			if node.Tag == nil {
				continue
			}
			tag, _ := strconv.Unquote(node.Tag.Value)
			holder := reflect.StructOf(
				[]reflect.StructField{
					{Name: "F", Type: reflect.TypeFor[map[string]int](), Tag: reflect.StructTag(tag)},
				},
			)
			if _, err := json.Marshal(reflect.New(holder).Interface()); err != nil {
				t.Errorf("the tag %s: %v", tag, err)
			}
		}
	}
}
