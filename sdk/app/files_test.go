package app_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/app"
	"github.com/toolmill/toolmill/sdk/files"
	"github.com/toolmill/toolmill/sdk/sdktest"
)

func TestFileSettings(t *testing.T) {
	type input struct {
		Path string `json:"path" role:"path"`
	}
	cat := sdk.Func(sdk.Tool{Name: "cat", Effect: sdk.Read}, func(ctx context.Context, in input) (string, error) {
		data, err := files.Read(ctx, in.Path, 2<<20)
		return string(data), err
	})
	server := app.Server{
		Name:     "cat",
		Prefix:   "cat",
		Catalog:  sdk.Catalog{Tools: []*sdk.Tool{cat}},
		Features: []app.Feature{app.Standard, app.Files},
	}
	const read, refused, distrusted = `"content"`, `"refused"`, "pass it with --env .env"
	for _, c := range []struct{ rule, flags, env, dotenv, path, want string }{
		{rule: "nothing by default", path: "in/a", want: refused},
		{rule: "an allowed folder", flags: "--allow-path=../other,in", path: "in/a", want: read},
		{rule: "a folder from home", env: "CAT_ALLOW_PATH=~/other", path: "../other/a", want: read},
		{rule: "a missing folder", flags: "--allow-path=ni", path: "in/a", want: "cannot be used"},
		{rule: "deny adds up from the environment", flags: "--allow-path=.|--deny-path=x", env: "CAT_DENY_PATH=in", path: "in/a", want: refused},
		{rule: "and from a found file", flags: "--allow-path=.|--deny-path=x", dotenv: "CAT_DENY_PATH=in", path: "in/a", want: refused},
		{rule: "a denied name with a comma", flags: "--allow-path=.|--deny-path=Smith, J", path: "Smith, J/a", want: refused},
		{rule: "the server's own .env", flags: "--allow-path=.", dotenv: "OTHER=content", path: ".env", want: refused},
		{rule: "a found file opens its own folder", dotenv: "CAT_ALLOW_PATH=in", path: "in/a", want: read},
		{rule: "and an ordinary one elsewhere", dotenv: "CAT_ALLOW_PATH=in,../other", path: "../other/a", want: read},
		{rule: "but not the home folder", dotenv: "CAT_ALLOW_PATH=in,~", path: "../other/a", want: distrusted},
		{rule: "nor one that holds it", dotenv: "CAT_ALLOW_PATH=/", path: "../other/a", want: distrusted},
		{rule: "nor a hidden one", dotenv: "CAT_ALLOW_PATH=~/.keys", path: "../.keys/a", want: distrusted},
		{rule: "nor through a link", dotenv: "CAT_ALLOW_PATH=link", path: "link/a", want: distrusted},
		{rule: "nor does it add to a flag", flags: "--allow-path=in", dotenv: "CAT_ALLOW_PATH=../other", path: "../other/a", want: refused},
		{rule: "a named file may", flags: "--env=.env", dotenv: "CAT_ALLOW_PATH=../.keys", path: "../.keys/a", want: read},
		{rule: "the size limit", flags: "--allow-path=.|--max-file-mb=1", path: "big", want: "file_too_large"},
		{rule: "a limit of nothing", flags: "--max-file-mb=0", path: "big", want: "must be from 1"},
	} {
		t.Run(c.rule, func(t *testing.T) {
			home := t.TempDir()
			for name, text := range map[string]string{
				"work/in/a": "content", "work/Smith, J/a": "content", "other/a": "content", ".keys/a": "content", "work/.env": c.dotenv, "work/big": strings.Repeat("x", 1<<20+1),
			} {
				_ = os.MkdirAll(filepath.Dir(filepath.Join(home, name)), 0o755)
				if err := os.WriteFile(filepath.Join(home, name), []byte(text), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			if err := os.Symlink(filepath.Join(home, ".keys"), filepath.Join(home, "work", "link")); err != nil {
				t.Skipf("this user cannot make links: %v", err)
			}
			flags := strings.FieldsFunc(c.flags, func(r rune) bool { return r == '|' })
			out := sdktest.Run(t, server, sdktest.Options{
				Dir: filepath.Join(home, "work"), Env: append(strings.Fields(c.env), "HOME="+home, "USERPROFILE="+home),
				Args: append(flags, "--call", "cat", "--call-args", `{"path":"`+c.path+`"}`),
			})
			if !strings.Contains(out.Stdout+out.Stderr, c.want) {
				t.Errorf("got %.300s%s, want %s", out.Stdout, out.Stderr, c.want)
			}
		})
	}
}
