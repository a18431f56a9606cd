package command_test

import (
	"bytes"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolmill/toolmill/generator/internal/command"
	"github.com/toolmill/toolmill/internal/rigs/awkward"
)

func TestEachKindOfFileReadsAlikeHoweverItIsSaved(t *testing.T) {
	upstream := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, `{"path":%q,"shop":%q,"body":%s}`, r.URL.Path, r.Header.Get("X-Shop"), body)
	}))
	defer upstream.Close()
	files := map[string]string{
		"spec.json": `{"openapi": "3.0.3", "info": {"title": "t", "version": "1"}, "paths": {
  "/café": {"post": {"operationId": "order", "requestBody": {"content": {"application/json": {"schema": {"properties": {"dish": {}}}}}}}},
  "/tips": {"get": {"operationId": "tips"}}}}` + "\n",
		"spec.yaml":     "openapi: 3.0.3\ninfo: {title: t, version: '1'}\npaths:\n  /café:\n    post:\n      operationId: order\n  /tips:\n    get:\n      operationId: tips\n",
		"overlay.yaml":  "overlay: 1.0.0\ninfo: {title: t, version: '1'}\nactions:\n  - target: $.paths['/café'].post\n    update:\n      summary: Order a crêpe\n",
		"toolmill.yaml": "version: 1\nspec:\n  path: spec.json\noverlay:\n  - overlay.yaml\noperations:\n  order:\n    name: place-order\n",
		"policy.json":   "{\n  \"exclude-tools\": [\"tips\"]\n}\n",
		"policy.yaml":   "exclude-tools:\n  - tips\n",
		"policy.toml":   "exclude-tools = [\n  \"tips\",\n]\n",
		"shop.env":      "TOOLMILL_BASE_URL=" + upstream.URL + "\nTOOLMILL_HEADER=\"X-Shop: thé\"\n",
		"args.json":     "{\n  \"dish\": \"crêpe\"\n}\n",
		"ca.pem":        string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: upstream.Certificate().Raw})),
		"toolmill.lock": "version: 1\ntools:\n  gone:\n    effect: read\n",
	}
	const list = " --base-url http://127.0.0.1:1 --list-tools"
	runs := map[string]string{
		"serve --config @toolmill.yaml" + list:                                                               "Order a crêpe",
		"serve --spec @spec.yaml" + list:                                                                     "POST /café",
		"serve --spec @spec.json --policy @policy.json --describe-tool tips":                                 "switched off",
		"serve --spec @spec.json --policy @policy.yaml --describe-tool tips":                                 "switched off",
		"serve --spec @spec.json --policy @policy.toml --describe-tool tips":                                 "switched off",
		"diff --config @toolmill.yaml --lock @toolmill.lock":                                                 "gone",
		"serve --spec @spec.json --env @shop.env --ca-file @ca.pem --call order --call-args-file @args.json": "\"shop\": \"thé\",\n  \"body\": {\n    \"dish\": \"crêpe\"",
	}
	dir := t.TempDir()
	clean := map[string]string{}
	check := func(form string) {
		for name, text := range files {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(awkward.Saved(text)[form]), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		for line, want := range runs {
			args := strings.Fields("toolmill " + line)
			for i := range args {
				args[i] = strings.Replace(args[i], "@", dir+string(filepath.Separator), 1)
			}
			var stdout, stderr bytes.Buffer
			command.Run(args, nil, &stdout, &stderr)
			if clean[line] == "" {
				clean[line] = stdout.String() + stderr.String()
			}
			if got := stdout.String() + stderr.String(); got != clean[line] || !strings.Contains(got, want) {
				t.Errorf("%s: %s gave\n%s", form, line, got)
			}
		}
	}
	check("clean")
	for form := range awkward.Saved("") {
		check(form)
	}
	for _, text := range []string{"version: 1 # caf\xe9\n", "v\x00:\x00"} {
		path := filepath.Join(dir, "toolmill.yaml")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		var stderr bytes.Buffer
		command.Run([]string{"toolmill", "diff", "--config", path}, nil, io.Discard, &stderr)
		if !strings.Contains(stderr.String(), "save it as UTF-8") {
			t.Errorf("%q gave %s", text, &stderr)
		}
	}
}
