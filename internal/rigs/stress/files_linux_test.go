package stress

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// fileLimits gives toolmill what it must refuse before it serves anything.
func (p programs) fileLimits(t *testing.T, url string) {
	dir := t.TempDir()
	write := func(name, text string) string {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
		return filepath.Join(dir, name)
	}
	huge := func(name string) string { return sparse(t, dir, name, 2048*mib) }
	spec := func(location string) []string {
		return []string{p.toolmill, "serve", "--spec", location, "--base-url", url, "--list-tools"}
	}
	// withSchemas is a spec whose one operation takes the schema s0.
	withSchemas := func(name, schemas string) string {
		return write(
			name,
			`{"openapi":"3.0.3","info":{"title":"t","version":"1"},"paths":{"/a":{"post":{"operationId":"addA","responses":{},`+
				`"requestBody":{"content":{"application/json":{"schema":{"$ref":"#/components/schemas/s0"}}}}}}},"components":{"schemas":{`+schemas+`}}}`,
		)
	}
	aliases := "openapi: 3.0.3\na0: &a0 [x, x]\n"
	var doubling, inheriting, chain []string
	for i := range 60 {
		aliases += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
		doubling = append(
			doubling,
			fmt.Sprintf(
				`"s%d":{"properties":{"a":{"$ref":"#/components/schemas/s%d"},"b":{"$ref":"#/components/schemas/s%[2]d"}}}`,
				i,
				i+1,
			),
		)
	}
	for i := range 100 {
		chain = append(chain, fmt.Sprintf(`"s%d":{"$ref":"#/components/schemas/s%d"}`, i, i+1))
	}
	inheriting = append(
		inheriting,
		`"base":{"properties":{`+series(2000, `"p#":{}`)+`}}`,
		`"s0":{"properties":{`+series(
			2000,
			`"q#":{"allOf":[{"$ref":"@/components/schemas/base"},{"properties":{"r#":{}}}]}`,
		)+`}}`,
	)
	const manyFiles = 10_001
	for i := range manyFiles {
		write(fmt.Sprintf("f%d.json", i), `{"type":"string"}`)
	}
	const specSize = "at most 128 MB in 10000 files"
	for _, row := range []struct {
		name string
		argv []string
		want string
	}{
		{"spec size", spec(huge("huge.json")), specSize},
		{"spec files", spec(withSchemas("many.json", `"s0":{"properties":{`+series(manyFiles, `"p#":{"$ref":"f#.json"}`)+`}}`)), specSize},
		{"a spec URL of a gigabyte", spec(url + "/gigabyte"), specSize},
		{"an endless spec URL", spec(url + "/endless"), specSize},
		{"a spec URL that is a gzip bomb", spec(url + "/bomb"), specSize},
		{"a spec URL that redirects", spec(url + "/circle"), "redirects too often"},
		{"spec depth in JSON", spec(write("deep.json", `{"a":`+nested(mib)+`}`)), "depth"},
		{"spec depth in YAML", spec(write("deep.yaml", "a: "+nested(mib))), "depth"},
		{"YAML aliases", spec(write("aliases.yaml", aliases)), "more than 2000000 values"},
		{"references that double", spec(withSchemas("doubling.json", strings.Join(doubling, ",")+`,"s60":{}`)), "add-a"},
		{"a chain of references", append(spec(withSchemas("chain.json", strings.Join(chain, ",")+`,"s100":{}`)), "--verbose"), "add-a"},
		{"references that allOf multiplies", spec(withSchemas("inheriting.json", strings.ReplaceAll(strings.Join(inheriting, ","), "@", "#"))), "once allOf is merged"},
		{"toolmill.yaml", []string{p.toolmill, "generate", "--config", huge("huge.yaml")}, "limit of 16777216 bytes"},
		{"a tool lock", []string{p.toolmill, "diff", "--config", p.serve(url)[3], "--lock", huge("huge.lock")}, "limit of 67108864 bytes"},
		{".env", p.serve(url, "--env", huge("huge.env")), "limit of 1048576 bytes"},
		{"a policy", p.serve(url, "--policy", huge("policy.json")), "limit of 1048576 bytes"},
		{"a policy's keys", p.serve(url, "--policy", write("keys.json", "{"+series(501, `"k#":1`)+"}")), "more than 500 keys"},
		{"a policy in TOML", p.serve(url, "--policy", write("deep.toml", "a = "+nested(2001))), "more than 2000 brackets"},
		{"a CA file", p.serve(url, "--ca-file", huge("huge.pem")), "limit of 4194304 bytes"},
		{"an argument file", p.serve(url, "--call", "get-thing", "--call-args-file", huge("args.json")), "limit of 33554432 bytes"},
	} {
		out, err := capped(t, dir, row.argv...).CombinedOutput()
		// What is listed is served with less precision, and the rest is refused.
		if !strings.Contains(string(out), row.want) || (err == nil) != (row.want == "add-a") {
			t.Errorf("%s: %v; want %q in %.400s", row.name, err, row.want, out)
		}
	}
}
