package sdktest

import (
	"os"
	"strings"
)

// UpdateDocs is the variable that, set to 1, makes [Manual] write its page.
const UpdateDocs = "TOOLMILL_UPDATE_DOCS"

// Manual fails the test unless a Markdown page holds body between the lines
// "<!-- generated: NAME -->" and "<!-- end -->". It keeps a flag reference true:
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
	case os.Getenv(UpdateDocs) != "1":
		t.Fatalf("%s is stale; run this test with %s=1", page, UpdateDocs)
	default:
		if err := os.WriteFile(page, []byte(before+start+body+"\n"+end+after), 0o600); err != nil {
			t.Fatalf("%v", err)
		}
	}
}
