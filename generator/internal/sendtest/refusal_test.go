package sendtest

import (
	"strings"
	"testing"

	"github.com/toolmill/toolmill/generator/internal/config"
	"github.com/toolmill/toolmill/generator/internal/model"
	"github.com/toolmill/toolmill/internal/rigs/need"
	"github.com/toolmill/toolmill/sdk"
)

// refusal is a call that sends nothing and says why, beside one that is sent.
type refusal struct{ rule, spec, bad, says, good string }

func checkRefusals(t *testing.T, refusals []refusal, flags ...string) {
	for _, c := range refusals {
		t.Run(c.rule, func(t *testing.T) {
			api := newUpstream(t, nil)
			server := serve(t, c.spec)
			flags := append([]string{"--base-url", api.URL}, flags...)
			out := call(t, server, c.bad, flags...)
			if sent := api.requests(); sent != "" || !strings.Contains(out.Stdout+out.Stderr, c.says) {
				t.Errorf("sent %q, and should say %q: %s%s", sent, c.says, out.Stdout, out.Stderr)
			}
			out = call(t, server, c.good, flags...)
			if api.requests() == "" {
				t.Errorf("%s was not sent: %s%s", c.good, out.Stdout, out.Stderr)
			}
		})
	}
}

func TestAValueThatWouldVanishIsRefused(t *testing.T) {
	const (
		empty    = "is empty, and this request has no way to say so"
		within   = "has nothing in"
		anyList  = "schema: {type: array, items: {}}"
		fields   = "schema: {properties: {p: {type: array, items: {}}, o: {type: object}, n: {type: integer}}}"
		parts    = "multipart/form-data"
		one      = `{"p":["a"]}`
		member   = `{"p":{"ids":[1]}}`
		brackets = ", encoding: {o: {style: deepObject}}"
		spread   = ", encoding: {o: {explode: true, style: form}}"
	)
	twoParams := func(first, second string) string {
		return operation("get", "/t", "parameters: [{"+first+"}, {"+second+"}]")
	}
	checkRefusals(t, []refusal{
		{"an empty list in a query", parameter("in: query, " + list), `{"p":[]}`, empty, one},
		{"joined", parameter("in: query, explode: false, " + list), `{"p":[ ]}`, empty, one},
		{"required", parameter("in: query, required: true, " + list), `{"p":[]}`, empty, one},
		{"sent as a string", parameter("in: query, " + list), `{"p":"[]"}`, empty, one},
		{"in a header", parameter("in: header, " + list), `{"p":[]}`, empty, one},
		{"in a cookie", parameter("in: cookie, " + list), `{"p":[]}`, empty, one},
		{
			"in a matrix path",
			operation("get", "/t/{p}", "parameters: [{name: p, in: path, style: matrix, "+list+"}]"),
			`{"p":[]}`,
			"must not be empty",
			one,
		},
		{
			"a list of one empty string",
			parameter("in: query, explode: false, " + list),
			`{"p":[""]}`,
			empty,
			`{"p":["","a"]}`,
		},
		{"of several", parameter("in: header, " + list), `{"p":["",""]}`, empty, one},
		{"of null", parameter("in: query, " + anyList), `{"p":[null]}`, empty, `{"p":[0]}`},
		{"an empty object", parameter("in: query, " + object), `{"p":{}}`, empty, member},
		{"an empty list in an object", parameter("in: query, " + object), `{"p":{"ids":[],"a":1}}`, within, member},
		{"an empty deepObject", parameter("in: query, style: deepObject, " + object), `{"p":{ }}`, empty, member},
		{
			"an empty list deep in one",
			parameter("in: query, style: deepObject, " + object),
			`{"p":{"a":{"in":[]}}}`,
			"p[a][in]",
			member,
		},
		{
			"an empty object deep in one",
			parameter("in: query, style: deepObject, " + object),
			`{"p":{"a":[{}]}}`,
			"p[a][0]",
			member,
		},
		{
			"in a whole query",
			parameter("in: querystring, content: {" + formType + ": {" + object + "}}"),
			`{"p":{"ids":[]}}`,
			within,
			member,
		},
		{
			"null for a required parameter",
			parameter("in: query, required: true, schema: {type: [string, 'null']}"),
			`{"p":null}`,
			"is required",
			`{"p":""}`,
		},
		{"an empty list in a form", body(formType, fields), `{"p":[],"n":1}`, empty, `{"p":[""]}`},
		{
			"one that joins to nothing",
			body(formType, fields+", encoding: {p: {explode: false}}"),
			`{"p":[""]}`,
			empty,
			one,
		},
		{
			"an empty object, which in brackets would erase",
			body(formType, fields+brackets),
			`{"o":{}}`,
			empty,
			`{"o":{"a":[]}}`,
		},
		{
			"an empty list in the brackets of a delete",
			strings.Replace(body(formType, fields+brackets), "post", "delete", 1),
			`{"o":{"a":[]}}`,
			within,
			`{"o":{"a":[1]}}`,
		},
		{"an empty list of parts", body(parts, fields), `{"p":[],"n":1}`, empty, `{"p":[1],"o":{}}`},
		{"of styled parts", body(parts, fields+spread), `{"o":{"a":[]}}`, within, `{"o":{"a":[1]}}`},
		{
			"of files",
			body(parts, "schema: {properties: {p: {type: array, items: "+file+"}}}"),
			`{"p":[]}`,
			empty,
			`{"p":[{"text":"a"}]}`,
		},
		{
			"a member named like another parameter",
			twoParams("name: p, in: query, "+object, "name: id, in: query"),
			`{"p":{"id":"1"},"id":"2"}`,
			"only once",
			`{"p":{"id":"1"}}`,
		},
		{
			"like another cookie",
			twoParams("name: id, in: cookie", "name: p, in: cookie, "+object),
			`{"p":{"id":"1"},"id":"2"}`,
			"only once",
			`{"p":{"a":"1"},"id":"2"}`,
		},
		{
			"like another field",
			body(formType, fields+spread),
			`{"o":{"n":1},"n":2}`,
			"only once",
			`{"o":{"m":1},"n":2}`,
		},
		{"like another part", body(parts, fields+spread), `{"o":{"n":1},"n":2}`, "only once", `{"o":{"m":1},"n":2}`},
	})
}

func TestWhatCanSayEmptyIsSent(t *testing.T) {
	checkShapes(t, []shape{
		{
			"JSON content",
			parameter("in: query, content: {application/json: {" + list + "}}"),
			`{"p":[]}`,
			"GET /t?p=%5B%5D",
		},
		{
			"a JSON body",
			body("application/json", "schema: {properties: {p: {type: array}}}"),
			`{"p":[]}`,
			"POST /t" + asJSON + `{"p":[]}`,
		},
		{
			"a list in the brackets of a form",
			body(formType, "schema: {properties: {p: {type: array}}}, encoding: {p: {style: deepObject}}"),
			`{"p":[]}`,
			"POST /t" + asForm + "p=",
		},
		{
			"a Cookie header beside a cookie",
			operation("get", "/t", "parameters: [{name: Cookie, in: header}, {name: b, in: cookie}]"),
			`{"Cookie":"a=1","b":"2"}`,
			"GET /t {Cookie: a=1; b=2}",
		},
	})
}

func TestAValueCannotMixBranchesThatExcludeEachOther(t *testing.T) {
	const (
		says     = "has filter and ids, which are alternatives"
		ids      = "ids: {type: array, items: {type: integer}}"
		filter   = "filter: {type: object}"
		required = "[{required: [ids], properties: {" + ids + ", wait: {}}}, {required: [filter], properties: {" + filter + ", wait: {}}}]"
		optional = "[{properties: {" + ids + "}}, {properties: {" + filter + "}}]"
		both     = `{"ids":[1],"filter":{}}`
		one      = `{"ids":[1],"wait":true,"filter":null}`
	)
	of := func(schema string) string { return body("application/json", "schema: "+schema) }
	whole := func(value string) string { return `{"body":` + value + `}` }
	checkRefusals(t, []refusal{
		{"anyOf", of("{anyOf: " + required + "}"), whole(both), says, whole(one)},
		{"oneOf", of("{oneOf: " + required + "}"), whole(both), says, whole(one)},
		{"oneOf of optional members", of("{oneOf: " + optional + "}"), whole(both), says, whole(one)},
		{"a nullable one", of("{nullable: true, oneOf: " + optional + "}"), whole(both), says, whole(one)},
		{
			"where one member is wrong as well",
			of("{anyOf: " + required + "}"),
			whole(`{"ids":"1","filter":{}}`),
			says,
			whole(`{"filter":{}}`),
		},
		{
			"in a member of a flat body",
			of("{properties: {s: {anyOf: " + required + "}}}"),
			`{"s":` + both + `}`,
			says,
			`{"s":` + one + `}`,
		},
		{
			"in a list",
			of("{type: array, items: {anyOf: " + required + "}}"),
			whole("[" + one + "," + both + "]"),
			"body.1",
			whole("[" + one + "]"),
		},
		{
			"in a branch, though another ignores it",
			of("{anyOf: [{properties: {other: {}}}, {properties: {s: {anyOf: " + required + "}}}]}"),
			whole(`{"s":` + both + `}`),
			says,
			whole(`{"s":` + one + `}`),
		},
		{
			"beside common members",
			of("{allOf: [{properties: {why: {}}}, {anyOf: " + required + "}]}"),
			whole(both),
			says,
			whole(`{"why":1,"ids":[]}`),
		},
		{
			"among members declared around it",
			of(
				"{properties: {" + ids + ", " + filter + "}, oneOf: [{title: a, required: [ids]}, {title: b, required: [filter]}]}",
			),
			whole(both),
			says,
			whole(`{"ids":[1]}`),
		},
		{
			"in a parameter",
			parameter("in: query, style: deepObject, schema: {anyOf: " + required + "}"),
			`{"p":{"ids":[1],"filter":{"a":1}}}`,
			says,
			`{"p":{"ids":[1]}}`,
		},
	})
	sent := func(rule, schema, value string) shape {
		return shape{rule, of(schema), whole(value), "POST /t" + asJSON + value}
	}
	checkShapes(t, []shape{
		sent("anyOf of optional members adds up", "{anyOf: "+optional+"}", both),
		sent(
			"at least one of several",
			"{properties: {"+ids+", "+filter+"}, anyOf: [{required: [ids]}, {required: [filter]}]}",
			both,
		),
		sent(
			"a branch that has both",
			"{oneOf: [{required: [ids]}, {properties: {"+filter+"}}, {properties: {"+ids+", "+filter+"}}]}",
			both,
		),
		sent(
			"a tag says which is meant",
			"{oneOf: [{required: [ids], properties: {by: {const: a}}}, {required: [filter], properties: {by: {const: b}}}]}",
			`{"by":"a","ids":[1],"filter":{}}`,
		),
		sent("a member that no branch knows", "{oneOf: "+required+"}", `{"ids":[1],"new":1}`),
	})
}

func TestABodyThatIsMadeFlatKeepsItsChoice(t *testing.T) {
	path := writeSpec(
		t,
		body(
			"application/json",
			"schema: {properties: {ids: {}, by-tag: {}}, oneOf: [{required: [ids]}, {required: [by-tag]}]}",
		),
	)
	file := &config.File{}
	file.Operations = append(
		file.Operations,
		config.Entry[[]config.Operation]{Key: "op", Value: []config.Operation{{Body: config.Flat}}},
	)
	api, err := model.Load(t.Context(), file, path)
	must(t, err)
	send := recorder(t, api)
	if request, result := send(
		api.Catalog.Tools[0],
		`{"ids":[1],"by_tag":"a"}`,
	); request != nil ||
		!strings.Contains(string(result.JSON), "by_tag and ids") {
		t.Errorf("both were taken: %s", result.JSON)
	}
	if request, result := send(api.Catalog.Tools[0], `{"by_tag":"a"}`); request == nil {
		t.Errorf("one was refused: %s", result.JSON)
	}
}

func TestRealDeletesAreNotWidened(t *testing.T) {
	for _, c := range []struct{ spec, tool, bad, good string }{
		{"meilisearch.json", "delete-tasks", `{"uids":[],"statuses":["succeeded"]}`, `{"uids":[1],"statuses":["succeeded"]}`},
		{"qdrant.json", "delete-points", `{"collection_name":"c","body":{"points":[1],"filter":{}}}`, `{"collection_name":"c","body":{"points":[1]}}`},
		{"qdrant.json", "batch-update", `{"collection_name":"c","operations":[{"delete":{"points":[1],"filter":{}}}]}`,
			`{"collection_name":"c","operations":[{"delete":{"filter":{"must":[{"key":"a","match":{"value":1}},{"has_id":[1]}]}}}]}`},
	} {
		send := recorder(t, load(t, need.Shared(t, "specs/"+c.spec)))
		tool := &sdk.Tool{Name: c.tool}
		if request, _ := send(tool, c.bad); request != nil {
			t.Errorf("%s sent %s", c.tool, c.bad)
		}
		if request, result := send(tool, c.good); request == nil {
			t.Errorf("%s refused %s: %s", c.tool, c.good, result.JSON)
		}
	}
}
