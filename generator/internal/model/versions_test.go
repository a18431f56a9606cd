package model_test

import (
	"errors"
	"os"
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

func TestAnEntryThatMatchesNothingLeavesNoRenamedOperationServed(t *testing.T) {
	const renamed = "openapi: 3.1.0\npaths: {/erase: {post: {operationId: eraseAll}}, /notes: {get: {operationId: notes}}}"
	const head = "version: 1\nspec: {path: two.yaml, version: '2'}\notherSpecs: [{path: one.yaml, version: '1'}]\n"
	for _, c := range []struct {
		rule, settings string
		served         []string // nil if the file is refused
	}{
		{"omit", "operations: {wipeAll: {omit: Too risky.}}", nil},
		{"omit by route", "operations: {POST /wipe: {omit: Too risky.}}", nil},
		{"omit for one version", "operations: {wipeAll: {omit: Too risky., versions: ['1']}}", nil},
		{"types only", "operations: {wipeAll: {tool: false}}", nil},
		{"unlisted is error", "unlisted: error\noperations: {wipeAll: {omit: Too risky.}, notes: {}}", nil},
		{"unlisted is omit", "unlisted: omit\noperations: {wipeAll: {omit: Too risky.}, notes: {}}", []string{"notes"}},
		{"all are listed", "operations: {wipeAll: {omit: Too risky.}, eraseAll: {omit: So is this.}, notes: {}}", []string{"notes"}},
		{"the entry guards nothing", "operations: {wipeAll: {name: wipe}}", []string{"erase-all", "notes"}},
	} {
		dir := t.TempDir()
		for name, text := range map[string]string{"instance.yaml": renamed, "toolmill.yaml": head + c.settings} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		file, err := config.Load(filepath.Join(dir, "toolmill.yaml"))
		if err != nil {
			t.Fatal(err)
		}
		api, err := model.Load(t.Context(), file, filepath.Join(dir, "instance.yaml"))
		var served []string
		if err == nil {
			for _, tool := range api.Catalog.Tools {
				served = append(served, tool.Name)
			}
		} else if _, isMisfit := errors.AsType[*model.Misfit](err); !isMisfit {
			t.Fatal(err)
		}
		if !slices.Equal(served, c.served) {
			t.Errorf("%s: served %q, want %q (%v)", c.rule, served, c.served, err)
		}
	}
}

func TestAnOmitForAnotherVersionNeedNotMatchTheFilesOwnSpec(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "toolmill.yaml")
	write := func(path, text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write(filepath.Join(dir, "two.yaml"), "openapi: 3.1.0\npaths: {/notes: {get: {}}}")
	for version, wantFit := range map[string]bool{"1": true, "2": false} {
		write(path, "version: 1\nspec: {path: two.yaml, version: '2'}\notherSpecs: [{path: one.yaml, version: '1'}]\n"+
			"operations: {wipeAll: {omit: Too risky., versions: ['"+version+"']}}")
		file, err := config.Load(path)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := model.Load(t.Context(), file, ""); (err == nil) != wantFit {
			t.Errorf("an omit for version %s: got the error %v", version, err)
		}
	}
}
