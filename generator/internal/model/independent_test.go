package model_test

import (
	"cmp"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi2"
	"github.com/getkin/kin-openapi/openapi2conv"
	"github.com/getkin/kin-openapi/openapi3"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/generator/internal/model"
	"github.com/toolmill/toolmill/generator/internal/spec"
	"github.com/toolmill/toolmill/internal/text/tree"
	"github.com/toolmill/toolmill/sdk/rest"
)

// loadWithKin reads a spec with none of our code but the step from YAML to JSON.
func loadWithKin(t *testing.T, location string) *openapi3.T {
	data, err := os.ReadFile(location)
	if err != nil {
		t.Fatal(err)
	}
	root, err := tree.ParseLenient(location, data)
	if err != nil {
		t.Fatal(err)
	}
	// Responses and webhooks take no arguments, and most of the time.
	unused := []*tree.Node{root.Get("responses"), root.Get("x-webhooks")}
	for _, item := range root.Get("paths").Members() {
		for _, operation := range item.Members() {
			unused = append(unused, operation.Get("responses"))
		}
	}
	for _, node := range slices.DeleteFunc(unused, func(node *tree.Node) bool { return node == nil }) {
		node.Remove()
	}
	var doc *openapi3.T
	if root.Get("swagger") == nil {
		loader := openapi3.NewLoader()
		loader.IsExternalRefsAllowed = true
		loader.ReadFromURIFunc = openapi3.ReadFromFile
		doc, err = loader.LoadFromDataWithPath(root.JSON(), &url.URL{Path: filepath.ToSlash(location)})
	} else if old := new(openapi2.T); old.UnmarshalJSON(root.JSON()) == nil {
		doc, err = openapi2conv.ToV3(old)
	}
	if doc == nil || err != nil {
		t.Fatalf("kin-openapi cannot read the spec: %v", err)
	}
	return doc
}

// checkAgainstAnotherReader wants an argument for every parameter and every
// member of a body that kin-openapi finds.
func checkAgainstAnotherReader(t *testing.T, api *model.API, location string) {
	ours := map[string]*model.Operation{}
	for _, op := range api.Operations {
		ours[op.Spec.Route()] = op
	}
	for path, item := range loadWithKin(t, location).Paths.Map() {
		for method, theirs := range item.Operations() {
			op := ours[method+" "+path]
			if op == nil {
				t.Errorf("%s %s has no tool", method, path)
				continue
			}
			args := gjson.Get(op.Tools[0].Schema, "properties").Map()
			for _, param := range slices.Concat(item.Parameters, theirs.Parameters) {
				name := param.Value.Name
				in := param.Value.In
				offered := slices.ContainsFunc(
					op.Request.Params,
					func(p rest.Param) bool { return p.Name == name && args[cmp.Or(p.Arg, name)].Exists() },
				)
				if !offered && !isAutomatic(in, name) && !api.Spec.IsCredential(&spec.Param{Name: name, In: in}) {
					t.Errorf("%s %s lost the parameter %q", method, path, name)
				}
			}
			if theirs.RequestBody != nil {
				checkBody(t, op, theirs.RequestBody.Value.Content, args)
			}
		}
	}
}

func isAutomatic(in, name string) bool {
	return in == "header" &&
		slices.Contains([]string{"accept", "accept-encoding", "content-type", "content-length"}, strings.ToLower(name))
}

func checkBody(t *testing.T, op *model.Operation, content openapi3.Content, args map[string]gjson.Result) {
	body := cmp.Or(op.Request.Body, &rest.Body{})
	media := content[body.MediaType]
	for _, other := range slices.Sorted(maps.Keys(content)) {
		media = cmp.Or(media, content[other])
	}
	if media == nil || media.Schema == nil || body.File {
		return
	}
	if body.Arg != "" {
		whole := args[body.Arg]
		if !whole.Exists() {
			t.Errorf("%s lost its body", op.Spec.Route())
		}
		args = whole.Get("properties").Map()
		if len(args) == 0 {
			return // It is taken whole, as text or a union.
		}
	}
	for queue := []*openapi3.SchemaRef{media.Schema}; len(queue) > 0; queue = append(queue[1:], queue[0].Value.AllOf...) {
		for name, member := range queue[0].Value.Properties {
			renamed := slices.ContainsFunc(
				body.Fields,
				func(f rest.Field) bool { return f.Name == name && args[f.Arg].Exists() },
			)
			readOnly := member.Value.ReadOnly ||
				slices.ContainsFunc(
					member.Value.AllOf,
					func(part *openapi3.SchemaRef) bool { return part.Value.ReadOnly },
				)
			if !args[name].Exists() && !renamed && !readOnly {
				t.Errorf("%s lost the member %q", op.Spec.Route(), name)
			}
		}
	}
}
