package sendtest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi2"
	"github.com/getkin/kin-openapi/openapi2conv"
	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"go.yaml.in/yaml/v4"
)

const basePath = "/base"

// judge is a spec as kin-openapi reads it, with none of the generator's code.
type judge struct{ doc *openapi3.T }

func loadJudge(t *testing.T, path string) *judge {
	// A spec may refer to its neighbours, and to nothing on the network.
	read := func(_ *openapi3.Loader, location *url.URL) ([]byte, error) {
		if location.Host != "" {
			return nil, fmt.Errorf("%s is not local", location)
		}
		data, err := requestsOnly(location.Path)
		if errors.Is(err, fs.ErrNotExist) {
			return []byte("{}"), nil // Matrix refers to a part of its spec that is not at hand.
		}
		return data, err
	}
	data, err := requestsOnly(path)
	must(t, err)
	if strings.Contains(string(data), `"swagger":"2.0"`) {
		var old openapi2.T
		must(t, json.Unmarshal(data, &old))
		doc, err := openapi2conv.ToV3(&old)
		must(t, err)
		return &judge{doc}
	}
	loader := openapi3.NewLoader()
	loader.IsExternalRefsAllowed = true
	loader.ReadFromURIFunc = read
	doc, err := loader.LoadFromDataWithPath(data, &url.URL{Path: path})
	must(t, err)
	return &judge{doc}
}

// requestsOnly reads a file as JSON without its responses and examples, which
// are most of the bulk and where the flaws lie that stop the loader.
func requestsOnly(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var root map[string]any
	if strings.HasSuffix(path, ".json") {
		err = json.Unmarshal(data, &root)
	} else {
		err = yaml.Unmarshal(data, &root)
	}
	if err != nil {
		return nil, err
	}
	delete(root, "webhooks")
	delete(root, "x-webhooks")
	prune(root, "")
	components, _ := root["components"].(map[string]any)
	schemas, _ := components["schemas"].(map[string]any)
	for name := range schemas {
		if strings.HasPrefix(name, "webhook-") && !strings.HasPrefix(name, "webhook-config") {
			delete(schemas, name)
		}
	}
	return json.Marshal(root)
}

func prune(node any, key string) {
	switch n := node.(type) {
	case []any:
		for _, item := range n {
			prune(item, "")
		}
	case map[string]any:
		// The validator decodes no parameter that may be null.
		if schema, ok := n["schema"].(map[string]any); ok && n["in"] == "query" {
			if types, ok := schema["type"].([]any); ok {
				schema["type"] = slices.DeleteFunc(types, func(name any) bool { return name == "null" })
			}
		}
		if key != "properties" {
			for _, unused := range []string{"responses", "examples", "example", "description", "callbacks"} {
				delete(n, unused)
			}
		}
		for name, member := range n {
			if loose, ok := member.(map[any]any); ok { // YAML allows a number as a key
				named := map[string]any{}
				for key, value := range loose {
					named[fmt.Sprint(key)] = value
				}
				n[name], member = named, named
			}
			if key == "properties" {
				name = ""
			}
			prune(member, name)
		}
	}
}

func (j *judge) check(r *http.Request, method, key string) error {
	item := j.doc.Paths.Map()[key]
	if item == nil || item.Operations()[method] == nil || r.Method != method {
		return errors.New("the validator has no such operation")
	}
	template, _, _ := strings.Cut(strings.TrimSpace(key), "#")
	variable := regexp.MustCompile(`\{[^}]*\}`)
	literals := variable.Split(template, -1)
	for i := range literals {
		literals[i] = regexp.QuoteMeta(literals[i])
	}
	match := regexp.MustCompile("^" + basePath + strings.Join(literals, "([^/]+)") + "$").
		FindStringSubmatch(r.URL.EscapedPath())
	if match == nil {
		return fmt.Errorf("the path is %s", r.URL.EscapedPath())
	}
	params := map[string]string{}
	for i, name := range variable.FindAllString(template, -1) {
		params[strings.Trim(name, "{}")], _ = url.PathUnescape(match[i+1])
	}
	operation, err := withoutBrackets(r, *item.Operations()[method])
	if err != nil {
		return err
	}
	return openapi3filter.ValidateRequest(context.Background(), &openapi3filter.RequestValidationInput{
		Request:    r,
		PathParams: params,
		Route:      &routers.Route{Spec: j.doc, Path: key, PathItem: item, Method: method, Operation: operation},
		Options: &openapi3filter.Options{
			AuthenticationFunc:  openapi3filter.NoopAuthenticationFunc,
			SkipSettingDefaults: true,
		},
	})
}
