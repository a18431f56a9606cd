package standin_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/toolmill/toolmill/internal/rigs/need"
)

// The test covers the SDK as well as the programs, since users link it into their own.
func TestNothingThatIsShippedLinksATestRig(t *testing.T) {
	const module = "github.com/toolmill/toolmill/"
	const rigs = module + "internal/rigs/"
	list := exec.Command("go", "list", "-f", `{{.ImportPath}} {{.Name}} {{join .Deps " "}}`, "./...")
	list.Dir = need.Root(t)
	out, err := list.Output()
	if err != nil {
		t.Fatalf("listing the packages: %v", err)
	}
	if !strings.Contains(string(out), "/servers/umbraco-mcp main ") || !strings.Contains(string(out), " "+rigs) {
		t.Fatal("the list lacks the programs, or shows no package that links a rig")
	}
	for line := range strings.Lines(string(out)) {
		fields := strings.Fields(line)
		path := fields[0]
		isProgram := fields[1] == "main" && !strings.HasPrefix(path, rigs)
		if !isProgram && !strings.HasPrefix(path, module+"sdk") {
			continue
		}
		for _, linked := range fields[2:] {
			if strings.HasPrefix(linked, rigs) {
				t.Errorf("%s links %s", path, linked)
			}
		}
	}
}
