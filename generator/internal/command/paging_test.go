package command_test

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/generator/internal/command"
)

const pagedSpec = `
openapi: 3.0.3
info: {title: Lists, version: "1"}
paths:
  /things:
    get:
      operationId: listThings
      parameters:
        - {name: at, in: query, schema: {type: string}}
        - {name: size, in: query, schema: {type: integer, default: 20}}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema: {type: object, properties: {things: {type: array, items: {type: object}}, next: {type: string}}}
`

// pagedThings has 50 things on three pages. If gap is set, the last comes
// after a page with no list at all, as an API that filters its pages may send.
func pagedThings(gap bool) http.HandlerFunc {
	pages := [][2]int{{0, 20}, {20, 40}, {40, 50}}
	if gap {
		pages = [][2]int{{0, 20}, {20, 40}, {}, {40, 50}}
	}
	return func(w http.ResponseWriter, r *http.Request) {
		page, _ := strconv.Atoi(r.URL.Query().Get("at"))
		var members, things []string
		page = max(page, 1)
		if page <= len(pages) && r.URL.Query().Get("size") == "20" {
			for id := pages[page-1][0]; id < pages[page-1][1]; id++ {
				things = append(things, fmt.Sprintf(`{"id":%d,"text":"%s"}`, id, strings.Repeat("x", 80)))
			}
		}
		if things != nil {
			members = append(members, `"things":[`+strings.Join(things, ",")+`]`)
		}
		if page < len(pages) {
			members = append(members, fmt.Sprintf(`"next":"%d"`, page+1))
			w.Header().Set("Link", fmt.Sprintf(`</things?at=%d>; rel="next"`, page+1))
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, "{%s}", strings.Join(members, ","))
	}
}

func TestEachKindOfPagingPresetWalksItsWholeList(t *testing.T) {
	for _, kind := range []string{"page", "token, next: next", "link"} {
		t.Run(kind, func(t *testing.T) {
			upstream := httptest.NewServer(pagedThings(kind != "page"))
			defer upstream.Close()
			spec := filepath.Join(t.TempDir(), "spec.yaml")
			config := filepath.Join(t.TempDir(), "toolmill.yaml")
			for path, text := range map[string]string{
				spec:   pagedSpec,
				config: "version: 1\npaging:\n  all: {position: at, size: size, kind: " + kind + "}\ndefaults: {paging: all}\n",
			} {
				if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			var seen int64
			for cursor, calls := `""`, 0; cursor != "" && calls < 50; calls++ {
				var out, log bytes.Buffer
				args := []string{
					"toolmill", "serve", "--config", config, "--spec", spec, "--base-url", upstream.URL,
					"--max-output", "1200", "--call", "list-things", "--call-args", `{"cursor":` + cursor + `}`,
				}
				if command.Run(args, nil, &out, &log) != 0 {
					t.Fatal(&log)
				}
				for _, id := range gjson.Get(out.String(), "things.#.id").Array() {
					seen++
					if id.Int() != seen-1 {
						t.Fatalf("got thing %s after %d others", id, seen-1)
					}
				}
				cursor = gjson.Get(out.String(), "nextCursor").Raw
			}
			if seen != 50 {
				t.Errorf("the walk ended after %d things", seen)
			}
		})
	}
}
