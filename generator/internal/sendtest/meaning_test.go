package sendtest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// patch is a PATCH that offers each media type, in turn, for the schema after it.
func patch(typesAndSchemas ...string) string {
	var content []string
	for i := 0; i < len(typesAndSchemas); i += 2 {
		content = append(content, fmt.Sprintf("application/%s: {schema: %s}", typesAndSchemas[i], typesAndSchemas[i+1]))
	}
	return operation("patch", "/t", "requestBody: {required: true, content: {"+strings.Join(content, ", ")+"}}")
}

const (
	asMergePatch = "PATCH /t {Content-Type: application/merge-patch+json} "
	asJSONPatch  = "PATCH /t {Content-Type: application/json-patch+json} "
)

func TestAPatchGoesInTheMediaTypeOfItsShape(t *testing.T) {
	const (
		free  = "{type: object}"
		named = "{properties: {a: {type: string}}}"
		steps = "{type: array, items: {properties: {op: {}, path: {}}}}"
		step  = `[{"op":"remove","path":"/a"}]`
	)
	all := patch(
		"apply-patch+yaml",
		free,
		"json-patch+json",
		free,
		"strategic-merge-patch+json",
		free,
		"merge-patch+json",
		free,
	)
	checkShapes(t, []shape{
		{"an object", all, `{"body":{"a":{"b":null}}}`, asMergePatch + `{"a":{"b":null}}`},
		{"a list", all, `{"body":` + step + `}`, asJSONPatch + step},
		{"a list of other things", all, `{"body":[{"a":1}]}`, ""},
		{"null", all, `{"body":null}`, ""},
		{
			"an object beside a declared list",
			patch("json-patch+json", steps, "merge-patch+json", named),
			`{"body":{"a":null}}`,
			asMergePatch + `{"a":null}`,
		},
		{
			"that list",
			patch("json-patch+json", steps, "merge-patch+json", named),
			`{"body":` + step + `}`,
			asJSONPatch + step,
		},
		{
			"members stay flat",
			patch("merge-patch+json", named, "json-patch+json", steps),
			`{"a":"b"}`,
			asMergePatch + `{"a":"b"}`,
		},
		{
			"only JSON Patch, said to be an object",
			patch("json-patch+json", free),
			`{"body":` + step + `}`,
			asJSONPatch + step,
		},
		{
			"operations that are offered as plain JSON too",
			patch("json", steps, "json-patch+json", steps),
			`{"body":` + step + `}`,
			asJSONPatch + step,
		},
		{
			"an object that is offered as JSON Patch too",
			patch("json-patch+json", named, "json", named),
			`{"a":"b"}`,
			"PATCH /t" + asJSON + `{"a":"b"}`,
		},
	})
}

func TestAMergePatchMayLeaveOutAndRemoveMembers(t *testing.T) {
	const item = `{required: [name], properties: {name: {type: string}, tags: {additionalProperties: {type: string}},
		parts: {type: array, items: {required: [n], properties: {n: {type: integer}}}}, parent: {$ref: '#/components/schemas/Item'}}}`
	of := func(mediaType string) string {
		return "components: {schemas: {Item: " + item + "}}\n" + patch(mediaType, "{$ref: '#/components/schemas/Item'}")
	}
	const removals = `{"tags":{"old":null},"parent":{"parent":{"name":null}},"parts":null}`
	checkShapes(t, []shape{
		{"at any depth", of("merge-patch+json"), removals, asMergePatch + removals},
		{"but not within a list", of("merge-patch+json"), `{"parts":[{"n":null}]}`, ""},
		{"types still hold", of("merge-patch+json"), `{"tags":{"a":[]}}`, ""},
		{"plain JSON means no such thing", of("json"), `{"name":"a","tags":{"old":null}}`, ""},
	})
}

func TestAnIntOrStringTakesBoth(t *testing.T) {
	for _, declared := range []string{"type: string, format: int-or-string", "x-kubernetes-int-or-string: true", "type: integer, format: int-or-string"} {
		spec := body("application/json", "schema: {properties: {port: {"+declared+"}}}")
		checkShapes(t, []shape{
			{"a number", spec, `{"port":8080}`, "POST /t" + asJSON + `{"port":8080}`},
			{"a string", spec, `{"port":"8080"}`, "POST /t" + asJSON + `{"port":"8080"}`},
			{"nothing else", spec, `{"port":true}`, ""},
		})
	}
}

func TestTheRulesOfAURLPathHoldOnlyThere(t *testing.T) {
	inBody := body("application/json", "schema: {properties: {path: {type: string}, parentId: {type: string}}}")
	inQuery := operation("get", "/t", "parameters: [{name: path, in: query}, {name: ownerId, in: query}]")
	checkShapes(t, []shape{
		{"an empty path", inBody, `{"path":"","parentId":""}`, "POST /t" + asJSON + `{"path":"","parentId":""}`},
		{"a percent sign", inBody, `{"path":"/50%Deal?.txt"}`, "POST /t" + asJSON + `{"path":"/50%Deal?.txt"}`},
		{"a dot", inQuery, `{"path":".","ownerId":"a%20"}`, "GET /t?path=.&ownerId=a%2520"},
		{"not two dots", inBody, `{"path":"a/../b"}`, ""},
		{"nor in a query", inQuery, `{"path":"..\\a"}`, ""},
		{"nor a control character", inBody, `{"path":"a\nb"}`, ""},
		{"nor an empty id to filter by", inQuery, `{"ownerId":""}`, ""},
		{"nor an escape in the URL's path", operation("get", "/t/{id}", id), `{"id":"50%De"}`, ""},
	})
}

func TestASlipWithOneReadingIsMended(t *testing.T) {
	write := operation("post", "/t", `parameters: [{name: p, in: query, schema: {type: integer}}],
		requestBody: {content: {application/json: {schema: {properties: {n: {type: [integer, 'null']}, x: {type: number},
		b: {type: boolean}, l: {type: array, items: {type: integer}}, either: {type: [string, integer]}}}}}}`)
	checkShapes(t, []shape{
		{"null for an optional parameter", write, `{"p":null}`, "POST /t"},
		{
			"but not for a required one",
			parameter("in: query, required: true, schema: {type: integer}"),
			`{"p":null}`,
			"",
		},
		{"nor for a member, which it may be meant to clear", write, `{"b":null}`, ""},
		{
			"numbers and booleans in quotes",
			write,
			`{"p":"41","n":"-9007199254740993","x":"1.50","b":"false","l":"[\"1\"]"}`,
			"POST /t?p=41" + asJSON + `{"n":-9007199254740993,"x":1.50,"b":false,"l":[1]}`,
		},
		{"a string stays where one is allowed", write, `{"either":"41"}`, "POST /t" + asJSON + `{"either":"41"}`},
		{"a leading zero has two readings", write, `{"p":"041"}`, ""},
		{"a fraction is no integer", write, `{"p":"4.5"}`, ""},
		{"an empty string is no number", write, `{"p":""}`, ""},
	})
}

func TestAPathValueFollowsItsOwnGrammar(t *testing.T) {
	matching := func(pattern string) string {
		return operation(
			"get",
			"/v1/{id}",
			"parameters: [{name: id, in: path, schema: {type: string, pattern: '"+pattern+"'}}]",
		)
	}
	checkShapes(t, []shape{
		{
			"a quote between quotes is doubled",
			operation("get", "/Items('{id}')", id),
			`{"id":"Kid's"}`,
			"GET /Items('Kid%27%27s')",
		},
		{
			"also beside a key's name",
			operation("get", "/Items(a='{id}',b=1)", id),
			`{"id":"')/x('"}`,
			"GET /Items(a='%27%27%29%2Fx%28%27%27',b=1)",
		},
		{"and nowhere else", operation("get", "/t/{id}", id), `{"id":"Kid's"}`, "GET /t/Kid%27s"},
		{
			"a pattern of segments keeps its slashes",
			matching("^projects/[^/]+$"),
			`{"id":"projects/a b"}`,
			"GET /v1/projects/a%20b",
		},
		{"but no dot segment", matching("^projects/[^/]+$"), `{"id":"projects/.."}`, ""},
		{"an ARN is one segment", matching("^arn:[a-z]+/.+$"), `{"id":"arn:a/b"}`, "GET /v1/arn%3Aa%2Fb"},
	})
}

// listed returns what clients are shown of a spec's only tool.
func listed(t *testing.T, spec string) gjson.Result {
	t.Helper()
	return gjson.Parse(load(t, writeSpec(t, spec)).Catalog.Tools[0].Schema)
}

func TestAPatternThatProvidersRefuseIsCheckedAndNotListed(t *testing.T) {
	matching := func(pattern string) string {
		return parameter("in: query, schema: {type: string, pattern: '" + pattern + "'}")
	}
	if plain := listed(t, matching(`^(?:a|b)\d*$`)); !plain.Get("properties.p.pattern").Exists() {
		t.Errorf("an ordinary pattern is not listed: %s", plain)
	}
	for _, pattern := range []string{`^(?!1)`, `^\p{L}+$`, `^(a)\1$`, `(?<!1)a$`, `(?i)^A`, `\Aa+\z`, `^[[:alpha:]]`} {
		if shown := listed(t, matching(pattern)); strings.Contains(shown.Raw, "pattern") {
			t.Errorf("it is listed: %s", shown)
		}
		checkRefusals(t, []refusal{{pattern, matching(pattern), `{"p":"1"}`, "must match the pattern", `{"p":"aa"}`}})
	}
}

func TestBranchesOfRequiredMembersAreSaidInWords(t *testing.T) {
	of := func(union string) string {
		return body("application/json", "schema: {properties: {a: {type: string}, b: {}, c: {}}, "+union+"}")
	}
	for keyword, want := range map[string]string{"anyOf": "Give at least one of these: a; b and c.", "oneOf": "Give exactly one of these: a; b and c."} {
		spec := of(keyword + ": [{required: [a]}, {required: [b, c]}]")
		if shown := listed(
			t,
			spec,
		).Get("properties.body"); shown.Get("anyOf").Exists() ||
			shown.Get("description").Str != want {
			t.Errorf("%s is listed as %s", keyword, shown)
		}
		checkRefusals(t, []refusal{{keyword, spec, `{"body":{}}`, "is required", `{"body":{"a":"x"}}`}})
	}
	mixed := listed(
		t,
		of("anyOf: [{required: [a]}, {properties: {d: {}}, required: [d]}]"),
	).Get("properties.body.anyOf.0")
	if want := `{"type":"object","properties":{"a":{"type":"string"}},"required":["a"]}`; mixed.Raw != want {
		t.Errorf("beside a fuller branch it is listed as %s", mixed)
	}
}

func TestALongEnumIsCutInTheListAndInErrors(t *testing.T) {
	var values []string
	for i := range 6000 {
		values = append(values, fmt.Sprintf("zone-%d-east", i))
	}
	spec := parameter(
		"in: query, schema: {type: array, items: {type: string, enum: [" + strings.Join(values, ",") + "]}}",
	)
	if shown := listed(
		t,
		spec,
	).Raw; len(shown) > 1000 ||
		!strings.Contains(shown, `One of 6000 values, such as \"zone-0-east\"`) {
		t.Errorf("it is listed as %.1100s", shown)
	}
	checkRefusals(
		t,
		[]refusal{
			{
				"a wrong value",
				spec,
				`{"p":["zone-5432-eats"]}`,
				`the nearest are \"zone-5432-east\"`,
				`{"p":["zone-5999-east"]}`,
			},
		},
	)
	if out := call(t, serve(t, spec), `{"p":["x"]}`, "--base-url", newUpstream(t, nil).URL); len(out.Stdout) > 1000 {
		t.Errorf("the error has %d bytes", len(out.Stdout))
	}
}
