package app_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/sdktest"
)

func TestWithoutCredentialsOnlyUnrestrictedToolsAreShown(t *testing.T) {
	s := newShop()
	out := sdktest.Run(t, s.Server, sdktest.Options{Args: []string{"--list-tools", "--readonly"}})
	want := `Name       | Collection | Slices | RO | Destr | Idem | Description
-----------+------------+--------+----+-------+------+------------
get-status | status     | read   | Y  | N     | Y    | Does get-status
get-item   | item       | read   | Y  | N     | Y    | Does get-item
`
	if out.Code != 0 || out.Stdout != want {
		t.Errorf("got %+v", out)
	}
	wantAll(t, out.Stderr, "skipped 2 tools")
	out = sdktest.Run(t, s.Server, sdktest.Options{Args: []string{"--describe-tool=get-order"}})
	if out.Code != 0 || gjson.Get(out.Stdout, "name").Str != "get-order" {
		t.Errorf("got %+v", out)
	}
	wantAll(t, out.Stderr, "get-order is one of the skipped tools")
}

func TestAllToolsKeepsTheFiltersAndAsksNobody(t *testing.T) {
	s := newShop()
	out := s.run(t, "--list-tools", "--json", "--all-tools", "--key=nothing", "--include-tool-collections=order")
	got := gjson.Get(out.Stdout, "#.name").Raw
	if got != `["get-order","find-orders","delete-order"]` || s.asked.Load() > 0 || out.Stderr != "" {
		t.Errorf("got %s from %+v", got, out)
	}
}

func TestDescribeToolShowsWhatIsListedAndFollowsAliases(t *testing.T) {
	s := newShop()
	described := gjson.Get(s.run(t, "--describe-tool", "old-launch-item").Stdout, "@ugly")
	listed := gjson.GetBytes(
		sdktest.Start(t, s.Server, sdktest.Options{Env: []string{owner}}).ListJSON(),
		`#(name=="launch-item")`,
	)
	const served = "[name,description,inputSchema,annotations]"
	if described.Get(served).Raw != listed.Get(served).Raw ||
		described.Get("[collection,slices,effect]").Raw != `["item",["update","publish"],"update"]` {
		t.Errorf("described %s\nlisted %s", described, listed)
	}
}

func TestTheContextFileIsDeterministicAndNamesOnlyServedTools(t *testing.T) {
	s := newShop()
	whole := s.run(t, "--generate-context").Stdout
	wantAll(
		t,
		whole,
		"# shop-mcp\n",
		"Be kind.",
		"### Tidy",
		"2. `delete-order`: remove.",
		"#### launch-item",
		"- `text` (string): What to say.",
	)
	if again := s.run(t, "--generate-context").Stdout; again != whole {
		t.Errorf("a second run differs:\n%s", again)
	}
	narrow := s.run(t, "--generate-context", "--readonly").Stdout
	wantAll(t, narrow, "### Look")
	wantNone(t, narrow, "Tidy", "delete-order")
}

func TestUnderDiscoveryTheToolsBehindTheFourStayInView(t *testing.T) {
	s := newShop()
	document := s.run(t, "--generate-context", "--discovery", "--exclude-tools=find-orders").Stdout
	wantAll(
		t,
		document,
		"#### call-write-tool",
		"### Tidy",
		"### order\n\n- read: `get-order`\n- delete: `delete-order`\n",
	)
	wantNone(t, document, "#### get-order", "find-orders")
	got := gjson.Get(s.run(t, "--list-tools", "--json", "--discovery", "--readonly").Stdout, "#.name").Raw
	if got != `["search-tools","describe-tool","call-read-tool"]` {
		t.Errorf("listed %s", got)
	}
	for _, name := range []string{"search-tools", "get-order"} {
		if out := s.run(t, "--describe-tool", name, "--discovery"); gjson.Get(out.Stdout, "name").Str != name {
			t.Errorf("got %+v", out)
		}
	}
}

func TestTextFromASpecStaysTextWhenPrinted(t *testing.T) {
	s := newShop()
	s.Catalog.Tools = []*sdk.Tool{sdk.Func(
		sdk.Tool{Name: "odd", Effect: sdk.Read, Description: "# Top\n## Next\x1b[2J\t<script> [a](b)"},
		func(_ context.Context, in note) (note, error) { return in, nil },
	)}
	wantAll(t, s.run(t, "--generate-context").Stdout, "\n"+`\# Top ## Next [2J \<script> [a\](b)`+"\n")
	if table := s.run(t, "--list-tools").Stdout; strings.Count(table, "\n") != 3 || strings.Contains(table, "\x1b") {
		t.Errorf("got %q", table)
	}
}

func TestAnyFiltersListWhatIsServedAndNothingElseCanBeCalled(t *testing.T) {
	collections := []string{"order", "item", "status", "sales", "*e*"}
	sliceNames := []string{"read", "list", "search", "create", "update", "delete", "publish", "copy"}
	tools := []string{"get-*", "*-item", "delete-order", "old-get-order", "FIND-ORDERS"}
	filters := []struct {
		name    string
		choices []string
	}{
		{"tool-modes", []string{"sales", "system"}},
		{"include-tool-collections", collections}, {"exclude-tool-collections", collections},
		{"include-slices", sliceNames}, {"exclude-slices", sliceNames},
		{"include-tools", tools}, {"exclude-tools", tools},
	}
	settings := rapid.Custom(func(t *rapid.T) sdktest.Options {
		key := rapid.SampledFrom([]string{"orders+items+admin", "orders", "items", "none", "refused-key"}).
			Draw(t, "key")
		options := sdktest.Options{Env: []string{"SHOP_KEY=" + key}}
		for _, filter := range filters {
			value := strings.Join(rapid.SliceOfN(rapid.SampledFrom(filter.choices), 1, 3).Draw(t, filter.name), ",")
			switch rapid.IntRange(0, 7).Draw(t, "source") {
			case 3:
				options.Args = append(options.Args, "--shop-"+filter.name, value)
			case 4:
				options.Env = append(
					options.Env,
					"SHOP_"+strings.ToUpper(strings.ReplaceAll(filter.name, "-", "_"))+"="+value,
				)
			}
		}
		options.Args = append(
			options.Args,
			rapid.SampledFrom([]string{"--readonly=no", "--readonly", "--dry-run"}).Draw(t, "guard"),
		)
		return options
	})
	for seed := range 150 {
		checkOneMix(t, settings.Example(seed))
	}
}

func checkOneMix(t *testing.T, options sdktest.Options) {
	s := newShop()
	run := func(args ...string) sdktest.Output {
		return sdktest.Run(t, s.Server, sdktest.Options{Args: slices.Concat(options.Args, args), Env: options.Env})
	}
	client := sdktest.Start(t, s.Server, options)
	defer client.Close()
	printed := jsontext.Value(run("--list-tools", "--json").Stdout)
	if err := printed.Compact(); err != nil || string(printed) != string(client.ListJSON()) {
		t.Fatalf("%+v: printed %s, served %s", options, printed, client.ListJSON())
	}
	names := client.Names()
	table := run("--list-tools").Stdout
	document := run("--generate-context").Stdout
	for _, tool := range s.Catalog.Tools {
		listed := slices.Contains(names, tool.Name)
		before := s.ran.Load()
		routes := []bool{
			strings.Contains(table, "\n"+tool.Name+" "),
			strings.Contains(document, "#### "+tool.Name+"\n"),
		}
		for _, name := range []string{tool.Name, tool.Aliases[0]} {
			routes = append(
				routes,
				!client.Call(name, nil).IsError,
				run("--call", name).Code == 0,
				run("--describe-tool", name).Code == 0,
			)
		}
		if slices.Contains(routes, !listed) || !listed && s.ran.Load() != before {
			t.Fatalf("%+v: %s is listed: %t, but reached: %v", options, tool.Name, listed, routes)
		}
	}
}
