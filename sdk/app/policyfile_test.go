package app_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolmill/toolmill/sdk/app"
	"github.com/toolmill/toolmill/sdk/app/setting"
	"github.com/toolmill/toolmill/sdk/sdktest"
)

func (s *shop) withPolicy(t *testing.T, name, text string, args ...string) sdktest.Output {
	t.Helper()
	return sdktest.Run(
		t,
		s.Server,
		sdktest.Options{Args: append(args, "--policy", name), Env: []string{owner}, Dir: folder(t, name, text)},
	)
}

func TestAPolicyInAnyFormatMeansWhatItsFlagsDo(t *testing.T) {
	want := newShop().run(t, "--list-tools", "--max-effect", "update", "--exclude-tools", "launch-*,get-status").Stdout
	for name, text := range map[string]string{
		"p.json": `{"max-effect": "update", "exclude-tools": ["launch-*", "get-status"], "readonly": false, "max-output": 50000}`,
		"p.yaml": "---\n# ours\nmaxEffect: Update\nexclude-tools:\n  - launch-*\n  - get-status\nreadonly: no\nexclude-slices: []\n",
		"q.yaml": "max-effect: update\nexclude-tools: launch-*,\n  get-status",
		"r.yaml": "max-effect: update\nexclude-tools: |\n  launch-*\n  get-status",
		"P.YML":  "\ufeffMAX_EFFECT: update\r\n\r\n--shop-exclude-tools: launch-*, get-status\r\n",
		"q.json": `{"max-effect": "update", "exclude-tools": ["launch-*", null, "get-status"], "max-output": 5e4}`,
		"p.toml": "\ufeffmax_effect = 'update'\r\nexcludeTools = [\"launch-*\", 'get-status']\r\nreadonly = false\r\nmax-output = 50_000",
	} {
		if out := newShop().withPolicy(t, name, text, "--list-tools"); out.Stdout != want {
			t.Errorf("%s gave %s%s", name, out.Stdout, out.Stderr)
		}
	}
}

func TestAFaultyPolicyStopsStartUpAndNamesTheCause(t *testing.T) {
	for _, c := range [][3]string{
		{"p.yaml", "dry-run: true\nreadonyl: true", `"readonyl" (p.yaml, line 2) is not a setting; did you mean "readonly"`},
		{"p.json", "{\n\"approval\":\n\"always\"}", `"approval" (p.json, line 2) must be one of auto`},
		{"p.yaml", "readonly: true\nreadonly: false", "different values"},
		{"p.json", `{"readonly":true,"readonly":false}`, "duplicate"},
		{"p.yaml", "readonly: true\n---\ndry-run: true", "second document"},
		{"p.yaml", "readonly:", "is empty"},
		{"p.yaml", "exclude-tools:\n  - launch-*\n   - get-*", "several lines"},
		{"p.yaml", "exclude-tools:\n  launch-*\n  get-*", "several lines"},
		{"p.yaml", "exclude-tools: >\n  launch-*\n  get-*", "several lines"},
		{"p.yaml", "exclude-tools: [get-item, launch-*\n  get-*]", "several lines"},
		{"p.yaml", "exclude-tools: [~]", "reads as nothing"},
		{"p.json", `{"include-tools":[]}`, "is empty"},
		{"p.yaml", "# nothing yet", "sets nothing"},
		{"p.yaml", "readonly:true", "space after the colon"},
		{"p.yaml", "exclude-tools: [* delete]", "starts with * in quotes"},
		{"p.yaml", "exclude-tools: !get-item get-order", "in quotes"},
		{"p.yaml", "guards:\n  readonly: true", "no sections"},
		{"p.toml", "[guards]\nreadonly = true", "no sections"},
		{"p.toml", "key = hunter2hunter2", "p.toml:1"},
		{"p.toml", "a = " + strings.Repeat("[", 500_000), "brackets"},
		{"p.yaml", "readonly:\u00a0true\ndry-run: true", "line 1 has a no-break space"},
		{"p.yaml", "call: delete-order", "cannot be set in a policy"},
		{"p.yaml", "policy: other.yaml", "cannot be set in a policy"},
		{"p.yaml", "exclude-tools: [delete-ordr]", `did you mean "delete-order"`},
		{"p.yaml.txt", "readonly: true", "must end in"},
	} {
		out := newShop().withPolicy(t, c[0], c[1])
		if !strings.Contains(out.Stderr, c[2]) || strings.Contains(out.Stderr, "hunter") || out.Code != 2 ||
			out.Stdout != "" {
			t.Errorf("%.50q gave %d: %s", c[1], out.Code, out.Stderr)
		}
	}
	if out := newShop().run(t, "--policy", "missing.yaml"); out.Code != 2 {
		t.Errorf("a missing policy gave %d", out.Code)
	}
}

func TestAPolicyYieldsToFlagsAndVariablesButItsDenialsAddUp(t *testing.T) {
	dir := folder(t, "p.yaml", "max-effect: update\nexclude-tools: get-item")
	_ = os.WriteFile(filepath.Join(dir, ".env"), []byte("SHOP_MAX_EFFECT=read\nSHOP_POLICY=p.yaml"), 0o600)
	list := func(env string, args ...string) string {
		return sdktest.Run(
			t,
			newShop().Server,
			sdktest.Options{Args: append(args, "--list-tools"), Env: []string{owner, env}, Dir: dir},
		).Stdout
	}
	wantAll(t, list(""), "launch-item")
	wantNone(t, list(""), "delete-order", "get-item")
	wantAll(t, list("SHOP_MAX_EFFECT=delete"), "delete-order")
	wantNone(t, list("", "--max-effect", "delete", "--exclude-tools", "get-order"), "get-item", "get-order")
}

func TestAPolicyThatAFoundFileNamesIsTrustedNoMoreThanThatFile(t *testing.T) {
	s := newShop()
	s.Overrides.Approval.Default = "auto"
	for _, text := range []string{"url: http://127.0.0.1:1", "approval: none"} {
		dir := folder(t, "p.yaml", text)
		_ = os.WriteFile(filepath.Join(dir, ".env"), []byte("SHOP_POLICY=p.yaml"), 0o600)
		wantAll(t, sdktest.Run(t, s.Server, sdktest.Options{Env: []string{owner}, Dir: dir}).Stderr, "merely found")
	}
}

func TestAServersOwnKeysAreReadAndPathsStartFromThePolicysFolder(t *testing.T) {
	var got string
	s := newShop()
	s.Features = append(s.Features, func(a *app.App) {
		read := a.Settings.Repeated(setting.Spec{Name: "read", Keys: []string{"readCommands"}})
		deny := a.Settings.List(setting.Spec{Name: "denyPath", Keys: []string{"denyPaths"}, Placeholder: "PATH"})
		a.OnConfigure(func(context.Context) error {
			got = fmt.Sprintf("%q %q", read.Get(), deny.Get())
			return nil
		})
	})
	dir := folder(t, "p.yaml", `{readCommands: ["mycompany list"], denyPaths: ["~/.ssh", "Smith, J"]}`)
	sdktest.Run(
		t,
		s.Server,
		sdktest.Options{
			Args: []string{"--policy", "~/p.yaml"},
			Env:  []string{owner, "HOME=" + dir, "USERPROFILE=" + dir},
		},
	)
	if want := fmt.Sprintf(`["mycompany list"] ["~/.ssh" %q]`, filepath.Join(dir, "Smith, J")); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
