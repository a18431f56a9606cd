package pack

import (
	"archive/zip"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestTheVersionComesFromTheTagsAndThenFromTheSource(t *testing.T) {
	const commit = "20260102030405-0123456789ab"
	for _, c := range []struct{ stated, recorded, want string }{
		{"", "(devel)", "0.0.0-devel"},
		{"2.0.0", "(devel)", "2.0.0"},
		{"2.0.0", "v0.0.0-" + commit + "+dirty", "2.0.0"},
		{"", "v0.0.0-" + commit, "0.0.0-" + commit},
		{"2.0.0", "v1.4.0", "1.4.0"},
		{"1.4.0", "v1.4.0+dirty", "1.4.0-dirty"},
		{"1.4.0", "v1.4.1-0." + commit + "+dirty", "1.4.1-0." + commit + ".dirty"},
	} {
		r := release{server: &server{command: "shelf", statedVersion: c.stated, recordedVersion: c.recorded}}
		if err := r.fillDefaults(); err != nil || r.Version != c.want {
			t.Errorf("%+v gave %s, %v", c, r.Version, err)
		}
	}
}

// Any file does for a program here, which spares the compiler five targets.
func TestTheBundleStartsAProgramThatItHoldsOnEachSystem(t *testing.T) {
	const windows = `"${__dirname}/server/windows-amd64/shelf.exe",["serve"]`
	for words, want := range map[string]string{
		"":        `[["darwin","linux","win32"],"/bin/sh",["${__dirname}/server/launch.sh","shelf","serve"],` + windows + `]`,
		"windows": `[["win32"],` + windows + `]`,
	} {
		r := release{
			server:   &server{command: "shelf", args: []string{"serve"}},
			stage:    t.TempDir(),
			binaries: map[Target]string{},
			files:    map[string]File{},
		}
		r.Version = "1.0.0"
		r.Targets, _ = Targets(strings.Fields(words))
		for _, target := range r.Targets {
			r.binaries[target] = "launch.sh"
		}
		if err := r.writeAll(t.Context()); err != nil || len(r.files) != 5+2*len(r.Targets) {
			t.Fatalf("%d files, and %v", len(r.files), err)
		}
		bundle, err := zip.OpenReader(filepath.Join(r.stage, "shelf-1.0.0.mcpb"))
		if err != nil {
			t.Fatal(err)
		}
		defer bundle.Close()
		manifest, _ := fs.ReadFile(bundle, "manifest.json")
		const config, override = "server.mcp_config", "server.mcp_config.platform_overrides.win32"
		got := gjson.GetBytes(
			manifest,
			"[compatibility.platforms,"+config+".command,"+config+".args,"+override+".command,"+override+".args].@ugly",
		).Raw
		if _, err := fs.Stat(bundle, "server/windows-amd64/shelf.exe"); err != nil || got != want {
			t.Errorf("%q: %v\n got %s\nwant %s", words, err, got, want)
		}
	}
}
