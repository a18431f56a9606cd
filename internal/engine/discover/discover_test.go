package discover_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/toolmill/toolmill/internal/engine/contract"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/app"
	"github.com/toolmill/toolmill/sdk/sdktest"
)

type pageArgs struct {
	ID       string `json:"id" role:"id"`
	Password string `json:"password,omitzero"`
}

// site returns a server of a few tools and many more, and its count of writes.
func site() (app.Server, *atomic.Int32) {
	writes := new(atomic.Int32)
	catalog := sdk.Catalog{Synonyms: [][]string{{"document", "page"}}}
	add := func(name, collection string, effect sdk.Effect, description string) {
		tool := sdk.Tool{
			Name:        name,
			Collection:  collection,
			Effect:      effect,
			Description: description,
			Outline:     "{id,name}",
			Secrets:     []string{"password"},
		}
		catalog = catalog.With(sdk.Func(tool, func(_ context.Context, in pageArgs) (map[string]string, error) {
			if effect > sdk.Read {
				writes.Add(1)
			}
			return map[string]string{"id": in.ID, "name": name}, nil
		}))
	}
	add("get-document", "document", sdk.Read, "Get a document.")
	add("update-document", "document", sdk.Update, "Update a document.")
	add("delete-document", "document", sdk.Delete, "Delete a document.")
	add("unpublish-document", "document", sdk.Update, "Unpublish a document.")
	add("get-repo-hostnames", "repo", sdk.Read, "Get the hostnames.")
	for i := range 130 {
		add(fmt.Sprint("get-thing", i), "thing", sdk.Read, "Get a thing.")
	}
	return app.Server{Name: "site", Catalog: catalog, Features: []app.Feature{app.Standard}}, writes
}

func start(t *testing.T, args ...string) (*sdktest.Client, *atomic.Int32) {
	server, writes := site()
	return sdktest.Start(t, server, sdktest.Options{Args: append(args, "--discovery")}), writes
}

func TestFourToolsStandForAllInUnder3KB(t *testing.T) {
	client, _ := start(t)
	before := client.ListJSON()
	client.MustCall("search-tools", `{"query":"thing"}`)
	if got := strings.Join(
		client.Names(),
		" ",
	); got != "search-tools describe-tool call-read-tool call-write-tool" || len(before) > 3000 ||
		string(client.ListJSON()) != string(before) {
		t.Errorf("%d bytes: %s", len(before), got)
	}
	for _, tool := range client.List() {
		if writes := tool.Name == "call-write-tool"; tool.Annotations.ReadOnly == writes ||
			tool.Annotations.Destructive != writes {
			t.Errorf("%s: %+v", tool.Name, tool.Annotations)
		}
	}
	client, _ = start(t, "--readonly")
	if len(client.Names()) != 3 || !client.Call("call-write-tool", `{"name":"delete-document"}`).IsError {
		t.Errorf("readonly lists %v", client.Names())
	}
}

func TestALongListSuggestsDiscovery(t *testing.T) {
	for args, want := range map[string]bool{"": true, "--discovery": false, "--exclude-tools=get-thing1*": false} {
		server, _ := site()
		client := sdktest.Start(t, server, sdktest.Options{Args: strings.Fields(args)})
		client.List()
		if stderr := client.Close().Stderr; strings.Contains(stderr, "--discovery") != want {
			t.Errorf("%q: %s", args, stderr)
		}
	}
}

func TestSearchUnderstandsHowPeopleAsk(t *testing.T) {
	client, _ := start(t)
	for query, want := range map[string]string{
		"remove these pages": "delete-document", "rename a page": "update-document", "show me the page": "get-document",
		"take the old page down": "unpublish-document", "deleteDocument": "delete-document", "get-thing7": "get-thing7",
		"repository host names": "get-repo-hostnames",
	} {
		if got := client.MustCall("search-tools", map[string]string{"query": query}).
			Get("items.0.name").
			Str; got != want {
			t.Errorf("%q found %s", query, got)
		}
	}
}

func TestSearchAndDescribeShowOnlyWhatIsServed(t *testing.T) {
	client, _ := start(t, "--exclude-tools=delete-*", "--exclude-tool-collections=repo")
	for _, c := range []struct{ tool, args, want string }{
		{"search-tools", `{"query":"update document","limit":1}`, `{"items":[{"name":"update-document","description":"Update a document.","effect":"update","required":["id"]}]}`},
		{"search-tools", `{"query":""}`, `"collections":{"document":3,"thing":130},"switchedOff":["repo"]`},
		{"search-tools", `{"query":"zebra"}`, `{"items":[],"collections"`},
		{"search-tools", `{"collection":"thing","limit":2}`, `"more":128`},
		{"search-tools", `{"query":"get document","collection":"Thing"}`, `{"items":[{"name":"get-thing`},
		{"search-tools", `{"collection":"documnet"}`, `did you mean \"document\"`},
		{"describe-tool", `{"name":"get-document"}`, `"password":{"type":"string"},"_fields"`},
		{"describe-tool", `{"name":"get-document"}`, `"returns":"{id,name}"`},
		{"describe-tool", `{"name":"delete-document"}`, "switched off"},
	} {
		if got := client.Call(c.tool, c.args).JSON; !strings.Contains(got, c.want) {
			t.Errorf("%s %s gave %s", c.tool, c.args, got)
		}
	}
	if got := client.MustCall(
		"search-tools",
		`{"query":"delete document"}`,
	).JSON; strings.Contains(
		got,
		"delete-document",
	) {
		t.Errorf("got %s", got)
	}
}

func TestGuardsApplyToTheInnerTool(t *testing.T) {
	const drop = `{"name":"delete-document","arguments":{"id":"a"}}`
	for _, c := range []struct {
		flag, tool, args, want string
		writes                 int32
	}{
		{"", "call-write-tool", drop, `"name":"delete-document"`, 1},
		{"", "call-read-tool", `{"name":"get-document","arguments":"{\"id\":\"a\",\"_fields\":[\"id\"]}"}`, `{"id":"a"}`, 0},
		{"", "call-read-tool", drop, "run with call-write-tool", 0},
		{"", "call-write-tool", `{"name":"get-document"}`, "run with call-read-tool", 0},
		{"", "delete-document", `{"id":"a"}`, "is not listed", 0},
		{"", "call-write-tool", `{"name":"delete-document","arguments":{"id":".."}}`, "traversal", 0},
		{"", "call-write-tool", `{"name":"delete-document"}`, "is required", 0},
		{"", "call-write-tool", `{"name":"update-document","arguments":{"id":"a ` + contract.Cut + `"}}`, "only part of a value", 0},
		{"--dry-run", "call-write-tool", drop, `"toolName":"delete-document"`, 0},
		{"--max-effect=update", "call-write-tool", drop, "does more than", 0},
		{"--exclude-slices=delete", "call-write-tool", drop, "switched off", 0},
		{"--approval=elicit", "call-write-tool", drop, "refused", 0},
	} {
		client, writes := start(t, strings.Fields(c.flag)...)
		if got := client.Call(c.tool, c.args).JSON; !strings.Contains(got, c.want) || writes.Load() != c.writes {
			t.Errorf("%+v gave %s after %d writes", c, got, writes.Load())
		}
	}
}

func TestTheAuditLogNamesTheInnerToolAndMasksItsSecrets(t *testing.T) {
	path := filepath.Join(t.TempDir(), "audit.jsonl")
	client, _ := start(t, "--audit-log", path)
	for _, via := range []string{"call-write-tool", "call-read-tool"} {
		client.Call(via, `{"name":"update-document","arguments":{"id":"a","password":"hunter2-private"}}`)
		client.Call(via, `{"name":"update-document","arguments":"{\"id\":\"a\",\"password\":\"hunter2-private\"}"}`)
		client.Call(via, `{"name":"update-document","stray":1,"arguments":"{\"password\":\"hunter2-private\"}"}`)
	}
	client.Close()
	if log, err := os.ReadFile(
		path,
	); err != nil || !strings.Contains(string(log), `"tool":"update-document"`) ||
		strings.Contains(string(log), "hunter2") {
		t.Errorf("%v: %s", err, log)
	}
}
