package sendtest

import (
	"context"
	"strings"
	"testing"

	"github.com/toolmill/toolmill/sdk/app"
	"github.com/toolmill/toolmill/sdk/app/restapp"
	"github.com/toolmill/toolmill/sdk/sdktest"
)

const operatorSets = "is set by the server's operator"

func tenantSpec() string {
	return operation(
		"get",
		"/t",
		`parameters: [{name: X-Tenant, in: header, required: true}, {name: region, in: cookie, required: true},
		{name: q, in: query}, {name: more, in: cookie, `+object+`}]`,
	)
}

func tenantFlags() []string {
	return []string{"--header", "x-TENANT: acme", "--header", "cookie: a=1; region=eu"}
}

func TestAHeaderOfTheOperatorIsNotListed(t *testing.T) {
	server := serve(t, tenantSpec())
	for _, command := range [][]string{
		{"--describe-tool", "op"},
		{"--discovery", "--call", "describe-tool", "--call-args", `{"name":"op"}`, "--base-url", newUpstream(t, nil).URL},
	} {
		plain := sdktest.Run(t, server, sdktest.Options{Args: command})
		preset := sdktest.Run(t, server, sdktest.Options{Args: append(tenantFlags(), command...)})
		for _, name := range []string{"X_Tenant", "region"} {
			if !strings.Contains(plain.Stdout, name) || strings.Contains(preset.Stdout, name) ||
				!strings.Contains(preset.Stdout, "more") {
				t.Errorf(
					"%v should show %s only without --header:\n%s%s\n%s%s",
					command,
					name,
					plain.Stdout,
					plain.Stderr,
					preset.Stdout,
					preset.Stderr,
				)
			}
		}
	}
}

func TestAHeaderOfTheOperatorIsNeitherDemandedNorTaken(t *testing.T) {
	checkRefusals(t, []refusal{
		{"a header", tenantSpec(), `{"X_Tenant":"other"}`, operatorSets, `{}`},
		{"a cookie", tenantSpec(), `{"region":"us"}`, operatorSets, `{}`},
		{"a cookie within an object", tenantSpec(), `{"more":{"a":2}}`, operatorSets, `{"more":{"b":2}}`},
		{
			"an unknown argument is not pointed to it",
			tenantSpec(),
			`{"zzzzzz":1}`,
			"the known ones are more, q",
			`{"q":"a"}`,
		},
	}, tenantFlags()...)
	api := newUpstream(t, nil)
	call(t, serve(t, tenantSpec()), `{}`, append(tenantFlags(), "--base-url", api.URL)...)
	const want = "GET /t {Cookie: a=1; region=eu} {X-Tenant: acme}"
	if got := api.requests(); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAHeaderThatAProgramSetsIsNoArgumentEither(t *testing.T) {
	api := load(t, writeSpec(t, parameter("in: header, required: true")))
	upstream := newUpstream(t, nil)
	server := serverOf(api)
	server.Features = []app.Feature{app.Standard, app.Files, func(a *app.App) {
		u := restapp.Add(a, restapp.Upstream{Service: api.Service})
		a.OnConfigure(func(context.Context) error {
			u.Config.Header.Set("p", "late")
			return nil
		})
	}}
	if out := call(t, server, `{}`, "--base-url", upstream.URL); upstream.requests() != "GET /t {P: late}" {
		t.Errorf("sent %q: %s%s", upstream.requests(), out.Stdout, out.Stderr)
	}
}

func TestAnArgumentIsNotSilentlyReplacedByAnAPIKey(t *testing.T) {
	keyIn := func(in string) string {
		return "security: [{k: []}]\ncomponents: {securitySchemes: {k: {type: apiKey, name: key, in: " + in + "}}}\n" + parameter(
			"in: "+in+", "+object,
		)
	}
	checkRefusals(t, []refusal{
		{"in a query", keyIn("query"), `{"p":{"a":1,"key":"mine"}}`, operatorSets, `{"p":{"a":1}}`},
		{"in a cookie", keyIn("cookie"), `{"p":{"key":"mine"}}`, operatorSets, `{"p":{"a":1}}`},
	}, "--api-key", "the-operators-key")
}
