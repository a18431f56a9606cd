package httpapp_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolmill/toolmill/internal/wiring"
	"github.com/toolmill/toolmill/sdk/sdktest"
)

func TestSettingsThatWouldLetTheWrongCallerInStopStartUp(t *testing.T) {
	const token = " --http-token " + annToken
	for _, c := range []struct{ args, dotenv, want string }{
		{"--http 0", "", "must authenticate"},
		{"--http 0 --http-no-auth=false", "", "must authenticate"},
		{"--http 0.0.0.0:0 --http-no-auth", "", "loopback alone"},
		{"--http 0 --http-no-auth --http-url https://mcp.example.com", "", "loopback alone"},
		{"--http 0 --http-no-auth --http-hosts mcp.example.com", "", "loopback alone"},
		{"--http 0 --http-no-auth" + token, "", "keep one"},
		{"--http 0.0.0.0:0 --http-token short", "", "at least 16"},
		{"--http 0 --http-token ann:", "", "NAME:TOKEN"},
		{"--http 0 --http-token a,b", "", "comma"},
		{"--http 0 --http-token bob:" + annToken + token, "", "twice"},
		{"--http 0 --token " + annToken + token, "", "also a credential"},
		{"--http 0 --http-issuer http://login.example.com", "", "https"},
		{"--http 0.0.0.0:0 --http-issuer https://login.example.com", "", "needs --http-url"},
		{"--http 0 --http-audience api" + token, "", "only with --http-issuer"},
		{"--http 0 --http-hosts *.example.com" + token, "", "wildcard"},
		{"--http 0 --http-origins *" + token, "", "wildcard"},
		{"--http 70000" + token, "", "must be a port"},
		{"--http http://localhost:8080" + token, "", "must be a port"},
		{token, "", "only with --http"},
		{token, "SHOP_HTTP=0", "merely found"},
		{"--http 0", "SHOP_HTTP_NO_AUTH=true", "merely found"},
		{"--http 0", "SHOP_HTTP_TOKEN=" + annToken, "merely found"},
		{"--http 0", "SHOP_HTTP_ISSUER=https://login.example.com", "merely found"},
		{"--http 0" + token, "SHOP_HTTP_ORIGINS=https://app.example.com", "merely found"},
		{"--http 0" + token, "SHOP_HTTP_RATE=0", "merely found"},
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, ".env"), []byte(c.dotenv), 0o600); err != nil {
			t.Fatal(err)
		}
		// With no base URL, a run that got past its settings ends before it listens.
		out := sdktest.Run(t, shopServer(), sdktest.Options{Args: strings.Fields(c.args), Dir: dir})
		if out.Code != wiring.ExitUsage || !strings.Contains(out.Stderr, c.want) ||
			strings.Contains(out.Stderr, annToken) {
			t.Errorf("%s %s: exit %d: %s", c.args, c.dotenv, out.Code, out.Stderr)
		}
	}
}

func TestABarePortBindsToLoopback(t *testing.T) {
	if s := teamShop(t); !strings.HasPrefix(s.url, "http://127.0.0.1:") {
		t.Error(s.url)
	}
}

func TestAClientIsRegisteredWithTheURLAndNoToken(t *testing.T) {
	for address, want := range map[string]string{"--http=:8080": "http://127.0.0.1:8080/mcp", "--http=8080 --http-url=https://mcp.example.com/": "https://mcp.example.com/mcp"} {
		out := sdktest.Run(
			t,
			shopServer(),
			sdktest.Options{Args: strings.Fields(address + " --print-config cursor --http-token " + annToken)},
		)
		if !strings.Contains(out.Stdout, `"`+want+`"`) || !strings.Contains(out.Stdout, "Bearer") ||
			strings.Contains(out.Stdout, annToken) {
			t.Errorf("%+v", out)
		}
	}
}
