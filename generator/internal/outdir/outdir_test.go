package outdir_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolmill/toolmill/generator/internal/outdir"
)

func TestAFailureMidwayLeavesTheOldFiles(t *testing.T) {
	dir := t.TempDir()
	old := outdir.Header + "\nold"
	if err := os.WriteFile(filepath.Join(dir, "a.gen.go"), []byte(old), 0o666); err != nil {
		t.Fatal(err)
	}
	// This name can be written, but is too long for its old file to be set aside.
	long := strings.Repeat("z", 255-len(outdir.Suffix)) + outdir.Suffix
	text := []byte(outdir.Header + "\nnew")
	plan, err := outdir.Compare(dir, map[string][]byte{"a.gen.go": text, "b.gen.go": text, long: text})
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, long), []byte(old), 0o666); err != nil {
		t.Skip("the file system refuses long names:", err)
	}
	if err := plan.Apply(); err == nil {
		t.Fatal("Apply succeeded")
	}
	kept, _ := os.ReadFile(filepath.Join(dir, "a.gen.go"))
	if entries, _ := os.ReadDir(dir); string(kept) != old || len(entries) != 2 {
		t.Errorf("the folder holds %v, and a.gen.go %q", entries, kept)
	}
}
