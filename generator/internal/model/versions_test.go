package model_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/toolmill/toolmill/generator/internal/config"
	"github.com/toolmill/toolmill/generator/internal/model"
	"github.com/toolmill/toolmill/internal/rigs/need"
	"github.com/toolmill/toolmill/sdk"
)

func TestUmbracosConfigurationFitsAnInstanceOfItsOlderVersion(t *testing.T) {
	file, err := config.Load(filepath.Join(need.Root(t), "openapi", "umbraco", "toolmill.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	api, err := model.Load(t.Context(), file, need.Shared(t, "umbraco/openapi-17.5.json"))
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]bool{"update-document-type": true, "get-element-by-id": false, "update-and-publish-element": false} {
		if slices.ContainsFunc(api.Catalog.Tools, func(tool *sdk.Tool) bool { return tool.Name == name }) != want {
			t.Errorf("%s should be a tool: %t", name, want)
		}
	}
}
