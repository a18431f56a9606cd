package command_test

import (
	"bytes"
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/toolmill/toolmill/generator/internal/command"
	bookshop "github.com/toolmill/toolmill/generator/internal/command/testdata/golden/bookshop/api"
	hostile "github.com/toolmill/toolmill/generator/internal/command/testdata/golden/hostile/api"
	swagger "github.com/toolmill/toolmill/generator/internal/command/testdata/golden/swagger/api"
	"github.com/toolmill/toolmill/generator/internal/config"
	"github.com/toolmill/toolmill/generator/internal/model"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest"
)

var update = flag.Bool("update", false, "write the golden files again")

// The golden output is imported, so it is known to compile.
func TestGeneratedCodeIsCurrentAndEqualsTheModel(t *testing.T) {
	for name, generated := range map[string]sdk.Catalog{"bookshop": bookshop.Catalog(), "hostile": hostile.Catalog(), "swagger": swagger.Catalog()} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join("testdata", "golden", name, "toolmill.yaml")
			args := []string{"toolmill", "generate", "--config", path}
			if !*update {
				args = append(args, "--check")
			}
			var stderr bytes.Buffer
			if command.Run(args, nil, io.Discard, &stderr) != 0 {
				t.Fatalf("%sIf the change is meant, run the tests with -update.", &stderr)
			}
			file, err := config.Load(path)
			if err != nil {
				t.Fatal(err)
			}
			api, err := model.Load(t.Context(), file, "")
			if err != nil {
				t.Fatal(err)
			}
			if !*update && !reflect.DeepEqual(api.Catalog, generated) {
				t.Error("the compiled catalog differs from the one in memory")
			}
		})
	}
}

func TestSpecTextStaysText(t *testing.T) {
	paths, _ := filepath.Glob("testdata/golden/hostile/api/*")
	var functions []string
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				functions = append(functions, node.Name.Name)
			case *ast.CallExpr, *ast.BinaryExpr:
				t.Errorf("%s holds logic", path)
			case *ast.Comment:
				if _, is := ast.ParseDirective(node.Pos(), node.Text); is {
					t.Errorf("%s holds the directive %s", path, node.Text)
				}
			}
			return true
		})
	}
	if !reflect.DeepEqual(functions, []string{"Catalog", "Service"}) {
		t.Errorf("the functions are %v, want only Catalog and Service", functions)
	}
}

func TestTypesLoseNothingOnARoundTrip(t *testing.T) {
	for text, value := range map[string]any{
		`{"id":"","title":"T","price":19.900,"barcode":9007199254740993,"inStock":false,"series":null,"notes":null,"labels":{},"new":[1e400]}`: &bookshop.Book{},
		`{"title":"T","price":0,"series":{"id":"a","kind":"b"},"new":null}`:                                                                    &bookshop.CreateBookArgs{},
		`{"unknown":"a","Unknown":"","书":"b","-":"c","a,omitzero":"d"}`:                                                                        &hostile.Type{},
	} {
		if err := json.Unmarshal([]byte(text), value); err != nil {
			t.Fatal(err)
		}
		if again, err := json.Marshal(value); string(again) != text {
			t.Errorf("got %s (%v), want %s", again, err, text)
		}
	}
}

func TestTypedArgumentsReachTheWire(t *testing.T) {
	var requested string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requested = r.RequestURI
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"total":1,"items":[{"title":"Odes","price":9.50}]}`)
	}))
	defer server.Close()
	client, err := rest.NewClient(rest.Config{BaseURL: server.URL})
	if err != nil {
		t.Fatal(err)
	}
	page, err := rest.Do(sdk.WithBackend(t.Context(), client), bookshop.ListBooks, bookshop.ListBooksArgs{
		Genre: []bookshop.Genre{bookshop.GenrePoetry, bookshop.GenreScienceFiction}, Skip: 40, Take: new(int64(5)),
	})
	if want := "/books?skip=40&take=5&genre=poetry,science-fiction&order-by=title"; err != nil || requested != want {
		t.Fatalf("requested %s (%v), want %s", requested, err, want)
	}
	if page.Total != 1 || page.Items[0].Price != "9.50" {
		t.Errorf("got %+v", page)
	}
}
