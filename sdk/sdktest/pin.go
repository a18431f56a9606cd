package sdktest

import (
	"os"

	"github.com/toolmill/toolmill/internal/lock"
	"github.com/toolmill/toolmill/sdk"
)

// UpdateLock is the variable that, set to 1, makes [Pin] write its file.
const UpdateLock = "TOOLMILL_UPDATE_LOCK"

// Pin fails the test unless the name, effect and arguments of every tool in
// the catalog are those in the lock at path, so that no tool comes or changes
// unseen:
//
//	func TestToolsArePinned(t *testing.T) { sdktest.Pin(t, server().Catalog, "tools.lock") }
func Pin(t T, catalog sdk.Catalog, path string) {
	t.Helper()
	const advice = "If that is as it should be, run this test with " + UpdateLock + "=1 and commit the lock."
	now := lock.Of(catalog)
	if os.Getenv(UpdateLock) == "1" {
		if err := now.Write(path); err != nil {
			t.Fatalf("%v", err)
		}
		return
	}
	pinned, err := lock.Read(path)
	if err != nil {
		t.Fatalf("%v\n%s", err, advice)
	} else if changes := lock.Diff(pinned, now); len(changes) > 0 {
		t.Fatalf("the tools differ from %s:\n\n%s\n%s", path, changes, advice)
	}
}
