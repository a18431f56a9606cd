package sendtest

import (
	"fmt"
	"strings"
	"testing"
)

func operation(method, path, rest string) string {
	return fmt.Sprintf("paths: {%q: {%s: {operationId: op, %s}}}\n", path, method, rest)
}

func parameter(declared string) string {
	return operation("get", "/t", "parameters: [{name: p, "+declared+"}]")
}

func body(mediaType, media string) string {
	return operation("post", "/t", fmt.Sprintf("requestBody: {required: true, content: {%q: {%s}}}", mediaType, media))
}

func swagger(spec string) string { return "swagger: '2.0'\n" + spec }

const (
	list     = "schema: {type: array, items: {type: string}}"
	object   = "schema: {type: object}"
	id       = "parameters: [{name: id, in: path, required: true, schema: {type: string}}]"
	file     = "{type: string, format: binary}"
	formType = "application/x-www-form-urlencoded"
	asJSON   = " {Content-Type: application/json} "
	asForm   = " {Content-Type: " + formType + "} "
	asParts  = " {Content-Type: multipart/form-data} "
)

type shape struct{ rule, spec, args, want string }

func checkShapes(t *testing.T, shapes []shape) {
	for _, c := range shapes {
		t.Run(c.rule, func(t *testing.T) {
			api := newUpstream(t, nil)
			out := call(t, serve(t, c.spec), c.args, "--base-url", api.URL, "--allow-path", ".")
			if got := api.requests(); got != c.want {
				t.Errorf("got  %s\nwant %s\n%s%s", got, c.want, out.Stdout, out.Stderr)
			}
		})
	}
}

func TestParametersArriveInTheirStyle(t *testing.T) {
	const two = `{"p":["a b","c"]}`
	collection := func(in, format string) string {
		return swagger(parameter("in: " + in + ", type: array, items: {type: string}" + format))
	}
	checkShapes(t, []shape{
		{"a list repeats by default", parameter("in: query, " + list), two, "GET /t?p=a%20b&p=c"},
		{"explode false is a comma list", parameter("in: query, explode: false, " + list), two, "GET /t?p=a%20b,c"},
		{
			"pipeDelimited does not explode by default",
			parameter("in: query, style: pipeDelimited, " + list),
			two,
			"GET /t?p=a%20b%7Cc",
		},
		{"nor does spaceDelimited", parameter("in: query, style: spaceDelimited, " + list), two, "GET /t?p=a%20b%20c"},
		{
			"deepObject keeps the parent's name",
			parameter("in: query, style: deepObject, " + object),
			`{"p":{"eq":"v"}}`,
			"GET /t?p%5Beq%5D=v",
		},
		{"an object sent as a string", parameter("in: query, " + object), `{"p":"{\"a\":1}"}`, "GET /t?a=1"},
		{
			"JSON content",
			parameter("in: query, content: {application/json: {" + object + "}}"),
			`{"p":{"a":null}}`,
			"GET /t?p=%7B%22a%22%3Anull%7D",
		},
		{
			"allowReserved",
			parameter("in: query, allowReserved: true, schema: {type: string}"),
			`{"p":"a/b:c%20 &#+%"}`,
			"GET /t?p=a/b:c%20%20%26%23%2B%25",
		},
		{
			"a large integer",
			parameter("in: query, schema: {type: integer}"),
			`{"p":9007199254740993}`,
			"GET /t?p=9007199254740993",
		},
		{
			"an integer with an exponent",
			parameter("in: query, schema: {type: integer}"),
			`{"p":1.234567e+06}`,
			"GET /t?p=1234567",
		},
		{
			"an integer that came as a float",
			parameter("in: query, schema: {type: array, items: {type: integer}}"),
			`{"p":[5.0,-10.00]}`,
			"GET /t?p=5&p=-10",
		},
		{"a number keeps its point", parameter("in: query, schema: {type: number}"), `{"p":1.0}`, "GET /t?p=1.0"},
		{"a small decimal", parameter("in: query, schema: {type: number}"), `{"p":1.5e-7}`, "GET /t?p=0.00000015"},
		{"false is not absent", parameter("in: query, schema: {type: boolean}"), `{"p":false}`, "GET /t?p=false"},
		{"a header list", parameter("in: header, " + list), two, "GET /t {P: a b,c}"},
		{
			"an exploded header object",
			parameter("in: header, explode: true, " + object),
			`{"p":{"a":1,"b":2}}`,
			"GET /t {P: a=1,b=2}",
		},
		{
			"a cookie is encoded",
			parameter("in: cookie, schema: {type: string}"),
			`{"p":"a=; b"}`,
			"GET /t {Cookie: p=a%3D%3B%20b}",
		},
		{
			"but not in the cookie style",
			parameter("in: cookie, style: cookie, schema: {type: string}"),
			`{"p":"a/b=;"}`,
			"GET /t {Cookie: p=a/b=%3B}",
		},
		{
			"a whole query as a form",
			parameter("in: querystring, content: {" + formType + ": {" + object + "}}"),
			`{"p":{"a":[1,2]}}`,
			"GET /t?a=1&a=2",
		},
		{
			"a whole query as JSON",
			parameter("in: querystring, content: {application/json: {" + object + "}}"),
			`{"p":{"a":1}}`,
			"GET /t?%7B%22a%22%3A1%7D",
		},
		{"csv is Swagger's default", collection("query", ""), two, "GET /t?p=a%20b,c"},
		{"multi", collection("query", ", collectionFormat: multi"), two, "GET /t?p=a%20b&p=c"},
		{"tsv", collection("query", ", collectionFormat: tsv"), two, "GET /t?p=a%20b%09c"},
		{"pipes in a header", collection("header", ", collectionFormat: pipes"), two, "GET /t {P: a b|c}"},
		{"a path value is encoded once", operation("get", "/t/{id}", id), `{"id":"a b/100%"}`, "GET /t/a%20b%2F100%25"},
		{
			"also beside a literal that needs encoding",
			operation("get", "/my café/{id}", id),
			`{"id":"a/b"}`,
			"GET /my%20caf%C3%A9/a%2Fb",
		},
		{
			"a name that clients refuse is restored",
			operation("get", "/t", "parameters: [{name: StartTime<, in: query}]"),
			`{"StartTime_lt":"x"}`,
			"GET /t?StartTime%3C=x",
		},
	})
}

func TestBodiesArriveInTheirMediaType(t *testing.T) {
	const (
		named  = "schema: {type: object, properties: {id: {type: integer}, name: {type: [string, 'null']}}}"
		nested = "schema: {type: object, properties: {o: {type: object}, l: {type: array, items: {}}}}"
		value  = `{"o":{"a":{"b":"c d"}},"l":[1,2]}`
	)
	jsonBody := "requestBody: {content: {application/json: {" + named + "}}}"
	raw := body("application/octet-stream", "schema: "+file)
	either := operation(
		"post",
		"/t",
		"requestBody: {content: {application/json: {"+named+"}, multipart/form-data: {schema: {properties: {f: "+file+"}}}}}",
	)
	checkShapes(t, []shape{
		{"null is not absent", body("application/json", named), `{"name":null}`, "POST /t" + asJSON + `{"name":null}`},
		{
			"digits are kept",
			body("application/json", "schema: {properties: {n: {type: number}}}"),
			`{"n":12345678901234567890.10}`,
			"POST /t" + asJSON + `{"n":12345678901234567890.10}`,
		},
		{
			"an integer loses a point at any depth",
			body(
				"application/json",
				"schema: {properties: {o: {properties: {i: {type: [integer, 'null']}}}, any: {}}}",
			),
			` { "o" : { "i" : 2.0 , "other":2.0},"any":2.0}`,
			"POST /t" + asJSON + `{"o":{"i":2,"other":2.0},"any":2.0}`,
		},
		{
			"a path parameter stays out of the body",
			operation(
				"put",
				"/t/{id}",
				id+", requestBody: {content: {application/json: {schema: {properties: {a: {}}}}}}",
			),
			`{"id":"7","a":1}`,
			"PUT /t/7" + asJSON + `{"a":1}`,
		},
		{
			"a member named like a parameter is sent too",
			operation("put", "/t/{id}", id+", "+jsonBody),
			`{"id":"7","body":{"id":8}}`,
			"PUT /t/7" + asJSON + `{"id":8}`,
		},
		{
			"allOf is one object",
			body("application/json", "schema: {allOf: [{properties: {a: {}}}, {properties: {b: {}}}]}"),
			`{"a":1,"b":2}`,
			"POST /t" + asJSON + `{"a":1,"b":2}`,
		},
		{
			"a readOnly member is not asked for",
			body("application/json", "schema: {required: [id, a], properties: {id: {readOnly: true}, a: {}}}"),
			`{"a":1}`,
			"POST /t" + asJSON + `{"a":1}`,
		},
		{
			"a nullable enum takes null",
			body("application/json", "schema: {properties: {a: {type: string, enum: [x], nullable: true}}}"),
			`{"a":null}`,
			"POST /t" + asJSON + `{"a":null}`,
		},
		{"a list is not wrapped", body("application/json", list), `{"body":["a"]}`, "POST /t" + asJSON + `["a"]`},
		{
			"nor is a scalar",
			body("application/json", "schema: {type: string}"),
			`{"body":"a"}`,
			"POST /t" + asJSON + `"a"`,
		},
		{"a DELETE has its body", operation("delete", "/t", jsonBody), `{"id":1}`, "DELETE /t" + asJSON + `{"id":1}`},
		{"and so has a GET", operation("get", "/t", jsonBody), `{"id":1}`, "GET /t" + asJSON + `{"id":1}`},
		{"an optional body that is not given", operation("post", "/t", jsonBody), `{}`, "POST /t"},
		{
			"a body with too few members",
			body("application/json", "schema: {minProperties: 1, properties: {a: {}}}"),
			`{}`,
			"",
		},
		{
			"plain text keeps its scalar type",
			body("text/plain", "schema: {type: boolean}"),
			`{"body":true}`,
			"POST /t {Content-Type: text/plain} true",
		},
		{
			"a vendor type",
			body("application/json-patch+json", list),
			`{"body":[]}`,
			"POST /t {Content-Type: application/json-patch+json} []",
		},
		{"any type with a schema is JSON", body("*/*", named), `{"id":1}`, "POST /t" + asJSON + `{"id":1}`},
		{"a wildcard for JSON", body("application/*+json", named), `{"id":1}`, "POST /t" + asJSON + `{"id":1}`},
		{
			"a wildcard for text",
			body("text/*", "schema: {type: string}"),
			`{"body":"a"}`,
			"POST /t {Content-Type: text/plain} a",
		},
		{
			"text names UTF-8 where it matters",
			body("text/csv", ""),
			`{"body":"é"}`,
			"POST /t {Content-Type: text/csv; charset=utf-8} é",
		},
		{
			"text in the spec's charset",
			body("text/plain; charset=iso-8859-1", ""),
			`{"body":"é"}`,
			"POST /t {Content-Type: text/plain; charset=iso-8859-1} \xe9",
		},
		{"text that the charset cannot hold", body("text/plain; charset=iso-8859-1", ""), `{"body":"日"}`, ""},
		{
			"XML is given as text",
			body("application/xml", named),
			`{"body":"<a/>"}`,
			"POST /t {Content-Type: application/xml} <a/>",
		},
		{
			"JSON Lines from a list",
			body("application/x-ndjson", named),
			`{"body":[{"id": 1},{"id":2}]}`,
			"POST /t {Content-Type: application/x-ndjson} {\"id\":1}\n{\"id\":2}\n",
		},
		{
			"JSON Lines from text",
			body("application/jsonl", "schema: {type: string}"),
			`{"body":"{}"}`,
			"POST /t {Content-Type: application/jsonl} {}\n",
		},
		{
			"a JSON sequence",
			body("application/json-seq", "itemSchema: {type: integer}"),
			`{"body":[1,2]}`,
			"POST /t {Content-Type: application/json-seq} \x1e1\n\x1e2\n",
		},
		{
			"an object in a form is JSON",
			body(formType, nested),
			value,
			"POST /t" + asForm + "o=%7B%22a%22%3A%7B%22b%22%3A%22c%20d%22%7D%7D&l=1&l=2",
		},
		{
			"a nested form",
			body(formType, nested+", encoding: {o: {style: deepObject}, l: {explode: false}}"),
			value,
			"POST /t" + asForm + "o%5Ba%5D%5Bb%5D=c%20d&l=1,2",
		},
		{
			"an exploded object in a form",
			body(formType, nested+", encoding: {o: {explode: true}}"),
			`{"o":{"a":1}}`,
			"POST /t" + asForm + "a=1",
		},
		{"null in a form is empty", body(formType, named), `{"name":null}`, "POST /t" + asForm + "name="},
		{
			"a Swagger form",
			swagger(
				operation("post", "/t", "parameters: [{name: l, in: formData, type: array, items: {type: integer}}]"),
			),
			`{"l":[1,2]}`,
			"POST /t" + asForm + "l=1,2",
		},
		{
			"a Swagger file",
			swagger(operation("post", "/t", "parameters: [{name: f, in: formData, type: file}]")),
			`{"f":{"base64":"aGk=","name":"a.png"}}`,
			"POST /t" + asParts + `|name="f"; filename="a.png"|Content-Type: image/png||hi|--|`,
		},
		{
			"parts have their encoding's type",
			body(
				"multipart/form-data",
				"schema: {properties: {x: {type: string}, f: "+file+"}}, encoding: {x: {contentType: text/xml}, f: {contentType: a/b}}",
			),
			`{"f":{"path":"a.txt"},"x":"<a/>"}`,
			"POST /t" + asParts + `|name="x"|Content-Type: text/xml||<a/>||name="f"; filename="a.txt"|Content-Type: a/b||from disk|--|`,
		},
		{"JSON while no file is given", either, `{"id":1}`, "POST /t" + asJSON + `{"id":1}`},
		{
			"multipart once one is",
			either,
			`{"id":1,"f":{"text":"x"}}`,
			"POST /t" + asParts + `|name="id"||1||name="f"; filename="f"|Content-Type: application/octet-stream||x|--|`,
		},
		{
			"a raw file",
			body("application/octet-stream", "schema: "+file),
			`{"body":{"path":"./a.txt"}}`,
			"POST /t {Content-Type: application/octet-stream} from disk",
		},
		{
			"a file goes under the declared type that it is",
			operation("put", "/t", "requestBody: {content: {image/png: {}, image/gif: {}}}"),
			`{"body":{"text":"x","name":"a.gif"}}`,
			"PUT /t {Content-Type: image/gif} x",
		},
		{
			"which its content tells if it has no name",
			body("image/*", ""),
			`{"body":{"base64":"R0lGODlh"}}`,
			"POST /t {Content-Type: image/gif} GIF89a",
		},
		{
			"a file as a bare path",
			raw,
			`{"body":"a.txt"}`,
			"POST /t {Content-Type: application/octet-stream} from disk",
		},
		{"as bare base64", raw, `{"body":"AAE="}`, "POST /t {Content-Type: application/octet-stream} \x00\x01"},
		{
			"of text that needs no padding",
			raw,
			`{"body":"b25lIHR3byAz"}`,
			"POST /t {Content-Type: application/octet-stream} one two 3",
		},
		{
			"of bytes that need none",
			raw,
			`{"body":"` + strings.Repeat("gYGB", 12) + `"}`,
			"POST /t {Content-Type: application/octet-stream} " + strings.Repeat("\x81", 36),
		},
		{"as a data URL", raw, `{"body":"data:text/csv;base64,aGk="}`, "POST /t {Content-Type: text/csv} hi"},
		{
			"bare in a list",
			body("multipart/form-data", "schema: {properties: {f: {type: array, items: "+file+"}}}"),
			`{"f":["aGk="]}`,
			"POST /t" + asParts + `|name="f"; filename="f"|Content-Type: application/octet-stream||hi|--|`,
		},
		{"a name that only looks like base64 is a path", raw, `{"body":"Makefile"}`, ""},
		{"a bare path outside the allowed folder", raw, `{"body":"../001/spec.yaml"}`, ""},
		{
			"a file outside the allowed folder",
			body("application/octet-stream", "schema: "+file),
			`{"body":{"path":"../001/spec.yaml"}}`,
			"",
		},
	})
}
