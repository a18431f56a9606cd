package sdktest

import (
	"os"

	"github.com/toolmill/toolmill/internal/lock"
	"github.com/toolmill/toolmill/sdk"
)

// updateLock is the variable that makes [Pin] write its file.
const updateLock = "TOOLMILL_UPDATE_LOCK"

// Pin fails the test unless the name, effect and arguments of every tool in
// the catalog are those in the lock at path, so that no tool comes or changes
// unseen. With TOOLMILL_UPDATE_LOCK=1 it writes the lock instead.
//
//	func TestToolsArePinned(t *testing.T) { sdktest.Pin(t, server().Catalog, "tools.lock") }
func Pin(t T, catalog sdk.Catalog, path string) {
	t.Helper()
	const advice = "If that is as it should be, run this test with " + updateLock + "=1 and commit the lock."
	current := lock.Of(catalog)
	if os.Getenv(updateLock) == "1" {
		if err := current.Write(path); err != nil {
			t.Fatalf("%v", err)
		}
		return
	}
	pinned, err := lock.Read(path)
	if err != nil {
		t.Fatalf("%v\n%s", err, advice)
		return
	}
	if changes := lock.Diff(pinned, current); len(changes) > 0 {
		t.Fatalf("the tools differ from %s:\n\n%s\n%s", path, changes, advice)
	}
}
