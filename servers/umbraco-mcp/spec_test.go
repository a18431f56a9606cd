package main

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"testing"

	"github.com/toolmill/toolmill/internal/rigs/need"
	"github.com/toolmill/toolmill/sdk/sdktest/speccheck"
	"github.com/toolmill/toolmill/servers/umbraco-mcp/internal/demo"
)

// loadedSpecs holds a func() *speccheck.Spec by file, since loading one is slow.
var loadedSpecs sync.Map

// heldToSpec fails the test for each request that Umbraco's own spec of that
// major version does not accept. Without the spec, the test runs unchecked.
func heldToSpec(t *testing.T, major int, site http.Handler) http.Handler {
	t.Helper()
	name := "umbraco/openapi-18.1.json"
	if major == 17 {
		name = "umbraco/openapi-17.5.json"
	}
	if _, err := os.Stat(filepath.Join(need.Root(t), "..", "shared", name)); err != nil && os.Getenv("CI") != "true" {
		return site
	}
	file := need.Shared(t, name)
	load, _ := loadedSpecs.LoadOrStore(file, sync.OnceValue(func() *speccheck.Spec { return speccheck.Load(t, file) }))
	// What overlay.yaml adds is in no published spec.
	added := regexp.MustCompile(
		`/v1/(element/([^/]+/(published|update-and-publish)|create-and-publish)|user/batch|document/urls\?.*culture=)`,
	)
	return load.(func() *speccheck.Spec)().Wrap(t, site, speccheck.Options{
		Skip: func(r *http.Request) bool {
			return r.URL.Path == demo.TokenPath || added.MatchString(r.URL.RequestURI())
		},
	})
}
