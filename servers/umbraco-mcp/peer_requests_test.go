package main

import (
	"bytes"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// wantSameRequests compares the GETs of a tool that only gets, and the other
// requests of the rest. The order of query parameters and of JSON members does not count. Where
// a tool builds its own body, nor do invented ids, or null in place of nothing.
func wantSameRequests(t *testing.T, tool peerTool, got, want []peerRequest) {
	t.Helper()
	canonical := func(requests []peerRequest) string {
		var lines strings.Builder
		for _, r := range requests {
			if r.Method == http.MethodGet && (!tool.reads() || strings.HasPrefix(tool.Name, "validate-")) {
				continue
			}
			target, err := url.Parse(r.URL)
			body := r.Body.Clone()
			if form, isForm := formAsJSON(t, body); isForm {
				body = form
			}
			if err == nil && len(body) > 0 {
				err = body.Canonicalize()
			}
			if err != nil {
				t.Fatalf("%s %s: %v", r.Method, r.URL, err)
			}
			if tool.Kind != "plain" && !strings.HasPrefix(tool.Name, "unpublish-") ||
				strings.HasPrefix(tool.Name, "publish-") {
				body = withoutMembers(body, func(_ string, value any) bool { return value == nil })
			}
			fmt.Fprintf(&lines, "%s %s?%s %s\n", r.Method, target.EscapedPath(), target.Query().Encode(), []byte(body))
		}
		return numberInventedIDs(lines.String())
	}
	sent := canonical(got)
	wanted := canonical(want)
	if sent != wanted {
		t.Errorf("the requests differ\n got: %swant: %s", sent, wanted)
	}
}

// numberInventedIDs keeps which of the random ids are the same one.
func numberInventedIDs(text string) string {
	var seen []string
	return regexp.MustCompile(`"(id|Id|temporaryFileId)":"[0-9a-f-]{36}"`).
		ReplaceAllStringFunc(text, func(member string) string {
			name, id, _ := strings.Cut(member, ":")
			// Recorded arguments start with zeros, and the others are Umbraco's Image and Folder.
			if strings.HasPrefix(id, `"00000000-`) || strings.HasPrefix(id, `"cc07b313-`) ||
				strings.HasPrefix(id, `"f38bd2d7-`) {
				return member
			}
			if !slices.Contains(seen, id) {
				seen = append(seen, id)
			}
			return fmt.Sprintf("%s:new%d", name, slices.Index(seen, id))
		})
}

// withoutMembers drops the members, at any depth, that drop picks.
func withoutMembers(body jsontext.Value, drop func(name string, value any) bool) jsontext.Value {
	var tree any
	if json.Unmarshal(body, &tree) != nil {
		return body
	}
	var walk func(any)
	walk = func(node any) {
		switch node := node.(type) {
		case []any:
			for _, item := range node {
				walk(item)
			}
		case map[string]any:
			for name, value := range node {
				walk(value)
				if drop(name, value) {
					delete(node, name)
				}
			}
		}
	}
	walk(tree)
	body, _ = json.Marshal(tree, json.Deterministic(true))
	return body
}

// formAsJSON reads a multipart body: ours as it was sent, or the peer's, which
// was recorded as a string with one character for each byte.
func formAsJSON(t *testing.T, body []byte) (jsontext.Value, bool) {
	t.Helper()
	if bytes.HasPrefix(body, []byte(`"--`)) {
		recorded := gjson.ParseBytes(body).Str
		body = nil
		for _, r := range recorded {
			body = append(body, byte(r))
		}
	}
	boundary, isForm := bytes.CutPrefix(body, []byte("--"))
	if !isForm {
		return nil, false
	}
	boundary, _, _ = bytes.Cut(boundary, []byte("\r\n"))
	form := multipart.NewReader(bytes.NewReader(body), string(boundary))
	fields := map[string]string{}
	for part, err := form.NextPart(); err != io.EOF; part, err = form.NextPart() {
		if err != nil {
			t.Fatal(err)
		}
		content, _ := io.ReadAll(part)
		fields[part.FormName()] = string(content)
		if part.FileName() != "" {
			fields[part.FormName()] = fmt.Sprintf("%s %x", part.FileName(), content)
		}
	}
	value, err := json.Marshal(fields)
	if err != nil {
		t.Fatal(err)
	}
	return value, true
}
