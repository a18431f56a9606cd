package command_test

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/generator/internal/command"
	"github.com/toolmill/toolmill/internal/engine/contract"
)

func TestTheHeadersThatASpecDeclaresAreInTheResult(t *testing.T) {
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		for _, name := range []string{"X-Revision", "X-Ignored", "X-Undeclared", "Access-Control-Allow-Origin", "Set-Cookie"} {
			w.Header().Set(name, "7")
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write([]byte(`{"id":1}`))
	}))
	defer upstream.Close()
	const paths = `
info: {title: Things, version: "1"}
paths: {/thing: {get: {operationId: getThing, responses: {"200": {$ref: "#/x-thing"}}}}}
x-thing:
  description: A thing.
  headers: {x-revision: {}, X-Ignored: {}, Access-Control-Allow-Origin: {}, Set-Cookie: {}}
`
	for _, version := range []string{`openapi: 3.0.3`, `swagger: "2.0"`} {
		spec := filepath.Join(t.TempDir(), "spec.yaml")
		config := filepath.Join(t.TempDir(), "toolmill.yaml")
		for path, text := range map[string]string{spec: version + paths, config: "version: 1\nignoreHeaders: [x-ignored]\n"} {
			if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		var out, log bytes.Buffer
		args := []string{
			"toolmill",
			"serve",
			"--config",
			config,
			"--spec",
			spec,
			"--base-url",
			upstream.URL,
			"--call",
			"get-thing",
		}
		if command.Run(args, nil, &out, &log) != 0 {
			t.Fatal(&log)
		}
		if got := gjson.Get(out.String(), contract.HeadersMember+"|@ugly").Raw; got != `{"X-Revision":"7"}` {
			t.Errorf("%s gave %s", version, &out)
		}
	}
}
