package stress

import (
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// series joins n texts, each with its number in place of #.
func series(n int, text string) string {
	all := make([]string, n)
	for i := range all {
		all[i] = strings.ReplaceAll(text, "#", fmt.Sprint(i))
	}
	return strings.Join(all, ",")
}

// fullSize is the size of the full run. Work that grew with its square would
// end at the cap on time or on memory.
const fullSize = 100_000

var size = flag.Int("size", 5000, "the items of each large list and object")

// growth makes large calls, and logs what each costs.
func (p programs) growth(t *testing.T) {
	n := *size
	parts := `"parts":[` + series(n, `{"name":"p#","count":#}`) + `]`
	wide := `"extra":{` + series(n, `"k#":#`) + `}`
	secrets := `"parts":[` + series(n, `{"name":"p#","password":"secret-#-word"}`) + `]`
	deep := strings.Repeat(`{"pad":"`+strings.Repeat("x", 1000)+`","a":`, n/20) + "1" + strings.Repeat("}", n/20)
	bodies := map[string]string{
		"small": `{"name":"a"}`, "long": "{" + parts + "}", "wide": "{" + wide + "}", "secrets": "{" + secrets + "}",
		"deep": deep, "top": "{" + series(n, `"k#":[#]`) + "}", "error": "{" + series(n, `"k#":#`) + "}",
		"nested": `{"a":[` + series(n, `{"k#":"{\"password\":\"#\"}"}`) + `]}`,
	}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		w.Header().Set("Content-Type", "application/json")
		name := strings.TrimPrefix(r.URL.Path, "/things/")
		if r.Method != http.MethodGet {
			name = "small"
		} else if name == "error" {
			w.WriteHeader(http.StatusBadRequest)
		}
		fmt.Fprint(w, bodies[name])
	}))
	t.Cleanup(site.Close)
	const done, cut = `"name":"a"`, "_truncated"
	c := connect(t, start(t, capped(t, t.TempDir(), p.serve(site.URL, "--audit-log", "audit.log")...)), false)
	for _, row := range []struct{ name, tool, args, want string }{
		{"a long list", "add-thing", `"id":"a",` + parts, done},
		{"a wide object", "add-thing", `"id":"a",` + wide, done},
		{"unique items", "add-thing", `"id":"a","labels":[` + series(n, `"#"`) + `]`, done},
		{"many secrets sent", "add-thing", `"id":"a",` + secrets, done},
		{"many unknown arguments", "get-thing", series(n, `"k#":1`) + `,"_fields":["a"]`, "more fields are wrong"},
		{"many wrong items", "add-thing", `"id":"a","parts":[` + series(n, `{"count":"x#"}`) + `]`, "more fields are wrong"},
		{"many items as text", "add-thing", `"id":"a","parts":[` + series(n, `"{\"count\":#}"`) + `]`, done},
		{"many control characters", "add-thing", `"id":"a","labels":[` + series(n, `"\u0001#"`) + `]`, "more fields are wrong"},
		{"a long query", "get-thing", `"id":"small","tag":[` + series(n/2, `"#"`) + `]`, done},
		{"a long result", "get-thing", `"id":"long"`, cut},
		{"a wide result", "get-thing", `"id":"wide"`, cut},
		{"a result that is wide at the top", "get-thing", `"id":"top"`, cut},
		{"a deep result", "get-thing", `"id":"deep"`, cut},
		{"a wide error", "get-thing", `"id":"error"`, "Bad Request"},
		{"many secrets read", "get-thing", `"id":"secrets"`, "masked"},
		{"many secrets within strings", "get-thing", `"id":"nested"`, "masked"},
		{"fields of a long result", "get-thing", `"id":"long","_fields":["parts.name",` + series(99, `"parts.f#"`) + `]`, cut},
		{"fields that a wide result lacks", "get-thing", `"id":"nested","_fields":[` + series(100, `"a.f#"`) + `]`, "a.f1"},
		{"a merge of long lists", "put-thing", `"id":"long","parts":[` + series(n, `{"name":"p#","count":1}`) + `]`, "parts"},
		{"a merge that adds to a list", "put-thing", `"id":"long","parts":[` + series(n/2, `{"name":"q#"}`) + `]`, "parts"},
		{"a merge that empties a list", "put-thing", `"id":"long","remove":{"parts":[` + series(n, `{"name":"p#"}`) + `]}`, "parts"},
		{"a merge of wide objects", "put-thing", `"id":"wide","extra":{` + series(n, `"k#":"new"`) + `}`, "extra"},
		{"a merge that keeps many secrets", "put-thing", `"id":"secrets","name":"b"`, "name"},
	} {
		before := c.cpuTime()
		got := c.call(row.tool, "{"+row.args+"}")
		if !strings.Contains(got, row.want) || row.tool == "put-thing" && strings.Contains(got, `"title"`) {
			t.Fatalf("%s: want %s in %.400s", row.name, row.want, got)
		}
		t.Logf("%s: %s of CPU, peak so far %d MiB", row.name, c.cpuTime()-before, c.memory("VmHWM"))
	}
}
