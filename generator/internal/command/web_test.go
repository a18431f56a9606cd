package command_test

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolmill/toolmill/generator/internal/command"
)

// ringSpec has two operations, and long schemas of which each leads to all the others.
func ringSpec(t *testing.T) string {
	t.Helper()
	const size = 40
	var schemas, paths []string
	for i := range size {
		schemas = append(
			schemas,
			fmt.Sprintf(`"S%d":{"type":"object","properties":{"n":{"type":"integer","maximum":%[1]d},`+
				`"note":{"type":"string","pattern":"%s"},"next":{"$ref":"#/components/schemas/S%d"}}}`, i, strings.Repeat("a", 2000), (i+1)%size),
		)
	}
	for _, i := range []int{0, 20} {
		paths = append(
			paths,
			fmt.Sprintf(`"/s%d":{"post":{"operationId":"add%[1]d","responses":{"204":{"description":"Done"}},`+
				`"requestBody":{"content":{"application/json":{"schema":{"$ref":"#/components/schemas/S%[1]d"}}}}}}`, i),
		)
	}
	path := filepath.Join(t.TempDir(), "spec.json")
	text := `{"openapi":"3.0.3","info":{"title":"Ring","version":"1"},` +
		`"paths":{` + strings.Join(paths, ",") + `},"components":{"schemas":{` + strings.Join(schemas, ",") + `}}}`
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestToolsThatShareTheirDefsAreCheckedBelowWhatIsListed(t *testing.T) {
	upstream := httptest.NewServer(
		http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) }),
	)
	defer upstream.Close()
	spec := ringSpec(t)
	for _, c := range []struct {
		tool string
		n    int
		want string
	}{{"add0", 15, "204"}, {"add0", 16, "next.n"}, {"add20", 35, "204"}, {"add20", 36, "next.n"}} {
		args := fmt.Sprintf(`%s{"n":%d}%s`, strings.Repeat(`{"next":`, 15), c.n, strings.Repeat("}", 15))
		var out bytes.Buffer
		command.Run(
			[]string{
				"toolmill",
				"serve",
				"--spec",
				spec,
				"--base-url",
				upstream.URL,
				"--call",
				c.tool,
				"--call-args",
				args,
			},
			nil,
			&out,
			&out,
		)
		if !strings.Contains(out.String(), c.want) {
			t.Errorf("%s with %d: want %s, got %s", c.tool, c.n, c.want, &out)
		}
	}
}

func TestLargeDefsAreGeneratedOnce(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "api")
	toolmill(t, "generate", "--spec", ringSpec(t), "--out", dir)
	names, _ := filepath.Glob(filepath.Join(dir, "*.go"))
	var code []byte
	for _, name := range names {
		text, _ := os.ReadFile(name)
		code = append(code, text...)
	}
	copies := bytes.Count(code, []byte(`"maximum":39`))
	uses := bytes.Count(code, []byte("sharedDefs"))
	if copies != 1 || uses != 3 {
		t.Errorf("got %d copies of a schema, and %d mentions of the constant", copies, uses)
	}
}
