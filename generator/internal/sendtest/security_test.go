package sendtest

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
)

func secured(security string, schemes ...string) string {
	known := map[string]string{
		"header": "{type: apiKey, in: header, name: X-Key}", "query": "{type: apiKey, in: query, name: key}",
		"cookie": "{type: apiKey, in: cookie, name: sid}", "sudo": "{type: apiKey, in: header, name: Sudo}",
		"basic": "{type: http, scheme: Basic}", "bearer": "{type: http, scheme: bearer}",
	}
	for i, name := range schemes {
		schemes[i] = name + ": " + known[name]
	}
	return "components: {securitySchemes: {" + strings.Join(schemes, ", ") + "}}\npaths:\n" +
		"  /t: {get: {operationId: op, " + security + ", parameters: [{name: q, in: query}, {name: c, in: cookie}]}}\n"
}

func TestCredentialsGoWhereTheSpecWantsThem(t *testing.T) {
	const key, token, basic = "--api-key=hidden+k=y", "--token=hidden-token", "--basic-auth=me:hidden:pw"
	const inHeader, asBearer, asBasic = " {X-Key: hidden+k=y}", " {Authorization: Bearer hidden-token}", " {Authorization: Basic bWU6aGlkZGVuOnB3}"
	for _, c := range []struct{ rule, spec, flags, args, want string }{
		{"a key in a header", secured("security: [{header: []}]", "header"), key, "", inHeader},
		{"a key in the query", secured("security: [{query: []}]", "query"), key, `"q":"1"`, "?q=1&key=hidden%2Bk%3Dy"},
		{"a key in a cookie", secured("security: [{cookie: []}]", "cookie"), key, `"c":"1"`, " {Cookie: c=1; sid=hidden+k=y}"},
		{"basic", secured("security: [{basic: []}]", "basic"), basic, "", asBasic},
		{"bearer", secured("security: [{bearer: []}]", "bearer"), token, "", asBearer},
		{"Swagger's basic", swagger("securityDefinitions: {b: {type: basic}}\nsecurity: [{b: []}]\n" + operation("get", "/t", "")), basic, "", asBasic},
		{"a token serves as the only key", secured("security: [{header: []}]", "header"), token, "", " {X-Key: hidden-token}"},
		{"the alternative that can be met", secured("security: [{basic: []}, {bearer: []}]", "basic", "bearer"), token, "", asBearer},
		{"only one alternative", secured("security: [{header: []}, {bearer: []}]", "header", "bearer"), key + " " + token, "", inHeader},
		{"a header rather than the URL", secured("security: [{query: []}, {header: []}]", "query", "header"), key, "", inHeader},
		{"a combination", secured("security: [{header: [], bearer: []}]", "header", "bearer"), key + " " + token, "", asBearer + inHeader},
		{"two keys by name", secured("security: [{header: [], query: []}]", "header", "query"), "--api-key=X-Key=hidden+k=y --api-key=query=hidden-2", "", "?key=hidden-2" + inHeader},
		{"a named key is an addition", secured("security: [{sudo: []}, {bearer: []}]", "sudo", "bearer"), token + " --api-key=sudo=bob", "", asBearer + " {Sudo: bob}"},
		{"a key that is not asked for stays home", secured("security: [{bearer: []}]", "bearer", "query"), token + " --api-key=query=hidden-2", "", asBearer},
		{"a gateway's token beside the key", secured("security: [{header: []}]", "header"), key + " " + token, "", asBearer + inHeader},
		{"optional credentials are sent", secured("security: [{}, {header: []}]", "header"), key, "", inHeader},
		{"and may be missing", secured("security: [{}, {header: []}]", "header"), "", "", ""},
		{"a public operation gets none", "security: [{header: []}]\n" + secured("security: []", "header"), key, "", ""},
		{"a spec that says nothing", secured("x-none: 1"), token, "", asBearer},
		{"a scheme that no operation names", secured("x-none: 1", "header"), key, "", inHeader},
	} {
		t.Run(c.rule, func(t *testing.T) {
			api := newUpstream(t, func(w http.ResponseWriter, r *http.Request) {
				w.Header().Set("Content-Type", "application/json")
				_, _ = fmt.Fprintf(w, `{"echo":%q}`, fmt.Sprint(r.URL, r.URL.Query(), r.Header))
			})
			out := call(t, serve(t, c.spec), "{"+c.args+"}", strings.Fields("--base-url "+api.URL+" "+c.flags)...)
			if got := api.requests(); got != "GET /t"+c.want {
				t.Errorf("got  %s\nwant GET /t%s\n%s", got, c.want, out.Stderr)
			}
			if shown := out.Stdout + out.Stderr; strings.Contains(shown, "hidden") || strings.Contains(shown, "bWU6") {
				t.Errorf("a secret is shown: %s", shown)
			}
		})
	}
}

func TestCredentialsThatFitNoSchemeStopStartUp(t *testing.T) {
	for _, c := range []struct{ spec, flags, want string }{
		{secured("x-none: 1", "bearer"), "--api-key=hidden", "describes no API key"},
		{secured("security: [{header: [], query: []}]", "header", "query"), "--api-key=hidden", "the spec has header, query"},
		{secured("x-none: 1", "header", "query"), "--api-key=hidden --api-key=hedaer=hidden", "SCHEME=KEY"},
		{secured("x-none: 1", "header", "sudo"), "--api-key=sudoo=hidden", "the spec has header, sudo"},
		{secured("x-none: 1", "basic"), "--basic-auth=hidden", "USER:PASSWORD"},
	} {
		out := call(t, serve(t, c.spec), "{}", strings.Fields("--base-url "+newUpstream(t, nil).URL+" "+c.flags)...)
		if out.Code != 2 || !strings.Contains(out.Stderr, c.want) || strings.Contains(out.Stderr, "hidden") {
			t.Errorf("%s gave %+v", c.flags, out)
		}
	}
}

func TestA401SaysWhatIsLackingOrTriesWhatThereIs(t *testing.T) {
	server := serve(
		t,
		secured("security: []", "header", "basic")+"  /u: {get: {security: [{header: []}, {basic: []}]}}",
	)
	api := newUpstream(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Key") == "" {
			w.WriteHeader(http.StatusUnauthorized)
		}
	})
	if out := call(
		t,
		server,
		"{}",
		"--base-url",
		api.URL,
	); !strings.Contains(
		out.Stdout,
		"asks for --api-key header=KEY, or --basic-auth.",
	) {
		t.Errorf("without credentials: %s", out.Stdout)
	}
	out := call(t, server, "{}", "--base-url", api.URL, "--api-key", "k")
	if got := api.requests(); out.Code != 0 || got != "GET /t\nGET /t\nGET /t {X-Key: k}" {
		t.Errorf("an operation that is wrongly called public sent %q", got)
	}
}

func oauth(server, tokenURL string) string {
	return fmt.Sprintf(
		"servers: [{url: %q}]\ncomponents: {securitySchemes: {o: {type: oauth2, flows: {clientCredentials: {tokenUrl: %q, scopes: {}}}}}}\n",
		server,
		tokenURL,
	) +
		"paths: {/t: {get: {operationId: op, security: [{o: [read]}]}, post: {operationId: write, security: [{o: [write, read]}]}}}"
}

func TestTheClientSecretGoesOnlyToAServerThatTheUserNamed(t *testing.T) {
	for _, c := range []struct{ rule, tokenURL, flags, to, path, form string }{
		{"a path", "/oauth/token/", "", "API", "/oauth/token/", "scope=read"},
		{"a relative path", "token", "", "API", "/v1/token", "scope=read"},
		{"the user's origin", "API/token?a=b", "", "API", "/token?a=b", "scope=read"},
		{"the spec's origin, which the user replaced", "SPEC/token", "", "API", "/token", "scope=read"},
		{"another origin", "LOGIN/token", "", "", "", ""},
		{"another origin without a scheme", "//LOGINHOST/token", "", "", "", ""},
		{"another origin that the user names", "SPEC/token", "--token-url LOGIN/t", "LOGIN", "/t", "scope=read"},
		{"the user's scopes and fields", "/t0", "--scopes a,b --token-param x=y", "API", "/t0", "scope=a+b&x=y"},
	} {
		t.Run(c.rule, func(t *testing.T) {
			issue := func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Type", "application/json")
				_, _ = fmt.Fprint(w, `{"access_token":"issued"}`)
			}
			hosts := map[string]*upstream{
				"API":   newUpstream(t, issue),
				"SPEC":  newUpstream(t, issue),
				"LOGIN": newUpstream(t, issue),
			}
			login, _ := url.Parse(hosts["LOGIN"].URL)
			fill := strings.NewReplacer(
				"API",
				hosts["API"].URL,
				"SPEC",
				hosts["SPEC"].URL,
				"LOGINHOST",
				login.Host,
				"LOGIN",
				login.String(),
			).Replace
			out := call(
				t,
				serve(t, fill(oauth("SPEC/v1", c.tokenURL))),
				"{}",
				strings.Fields(fill("--base-url API --client-id a --client-secret b "+c.flags))...)
			for name, host := range hosts {
				var want []string
				if name == c.to {
					want = append(
						want,
						"POST "+c.path+" {Authorization: Basic YTpi}"+asForm+"grant_type=client_credentials&"+c.form,
					)
				}
				if name == "API" && c.to != "" {
					want = append(want, "GET /v1/t {Authorization: Bearer issued}")
				}
				if got := host.requests(); got != strings.Join(want, "\n") {
					t.Errorf("%s got %q, want %q", name, got, want)
				}
			}
			if c.to == "" && (out.Code != 2 || !strings.Contains(out.Stderr, "give --token-url")) {
				t.Errorf("got %+v", out)
			}
		})
	}
}
