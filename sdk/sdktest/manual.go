package sdktest

import (
	"os"
	"strings"
)

// updateDocs is the variable that makes [Manual] write its page.
const updateDocs = "TOOLMILL_UPDATE_DOCS"

// Manual fails the test unless a Markdown page holds body between the lines
// "<!-- generated: NAME -->" and "<!-- end -->". With TOOLMILL_UPDATE_DOCS=1 it
// writes the page instead. It keeps a flag reference true:
//
//	sdktest.Manual(t, "README.md", "flags", server().Settings().Markdown())
func Manual(t T, page, name, body string) {
	t.Helper()
	old, err := os.ReadFile(page)
	if err != nil {
		t.Fatalf("%v", err)
	}
	start := "<!-- generated: " + name + " -->\n"
	end := "<!-- end -->"
	before, rest, _ := strings.Cut(strings.ReplaceAll(string(old), "\r\n", "\n"), start)
	held, after, found := strings.Cut(rest, end)
	switch {
	case !found:
		t.Fatalf("%s lacks the lines %q and %q", page, start, end)
	case held == body+"\n":
	case os.Getenv(updateDocs) != "1":
		t.Fatalf("%s is stale; run this test with %s=1", page, updateDocs)
	default:
		if err := os.WriteFile(page, []byte(before+start+body+"\n"+end+after), 0o600); err != nil {
			t.Fatalf("%v", err)
		}
	}
}
