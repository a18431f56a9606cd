package session_test

import (
	"context"
	"flag"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolmill/toolmill/internal/rigs/need"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/tenant"
)

var screenshots = flag.String("screenshots", "", "write pictures of the picker to this folder")

// browser is a tab of headless Chromium.
type browser struct {
	t   *testing.T
	ctx context.Context
}

func newBrowser(t *testing.T) *browser {
	options := append(
		chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(need.Program(t, "chromium")),
		chromedp.DisableGPU,
		chromedp.Flag(
			"disable-quic",
			true,
		),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
	)
	ctx, cancel := context.WithTimeout(context.Background(), 2*patience)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	b := &browser{t, ctx}
	b.do(chromedp.EmulateViewport(780, 570))
	return b
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	must(b.t, chromedp.Do(b.ctx, steps...))
}

func (b *browser) eval(expression string) string {
	b.t.Helper()
	text, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](expression))
	must(b.t, err)
	return text
}

// sees waits until the page shows the texts.
func (b *browser) sees(m *machine, texts ...string) {
	b.t.Helper()
	for _, text := range texts {
		m.await(
			"the page to show "+text,
			func() bool { return strings.Contains(b.eval("document.body.innerText"), text) },
		)
	}
}

func (b *browser) types(keys string) {
	b.t.Helper()
	b.do(chromedp.KeyEvent(keys))
}

func (b *browser) picture(name string) {
	if *screenshots == "" {
		return
	}
	for _, scheme := range []string{"dark", "light"} {
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
		})
		must(b.t, err)
		png, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
		must(b.t, err)
		must(b.t, os.WriteFile(filepath.Join(*screenshots, name+"-"+scheme+".png"), png, 0o600))
	}
}

func TestThePickerInChromium(t *testing.T) {
	t.Parallel()
	guarded := newSite(t, tenant.Options{TFA: isCode})
	open := newSite(t, tenant.Options{})
	m := newMachine(t)
	m.session("eu/production", guarded.URL, encryptedPassword(t), "description: Riverside plant")
	m.session(
		"eu/staging",
		guarded.URL,
		encryptedPassword(t),
		"settings.session.mode: qual",
		"description: Release tests",
	)
	m.session("old-demo", open.URL, "password: outdated")
	m.session("sandbox", open.URL, plainPassword, "settings.session.mode: dev")
	command := exec.Command(need.Binary(t, "./servers/c8y-mcp"), "--mode", "qual")
	command.Env = m.env
	command.Dir = m.dir
	a := connect(t, &mcp.CommandTransport{Command: command})
	equal(t, m.read("links"), "")

	// Choose, with the keyboard alone.
	b := newBrowser(t)
	result := a.begin("c8y_session")
	link := m.link()
	b.do(chromedp.Navigate(link))
	b.sees(m, "4 sessions", "prod · read only", "dev session, limited by --mode")
	equal(t, b.eval("location.search + document.cookie"), "")
	b.types(kb.ArrowDown)
	b.picture("list")
	b.types("nothing like it")
	b.sees(m, "No session matches")
	b.types(kb.Escape + "old" + kb.Enter)
	b.sees(m, "Bad credentials", "Try again")
	b.picture("failed")
	b.types(kb.Escape + kb.Escape + "EU/" + kb.ArrowDown + kb.Enter)
	b.sees(m, "eu/staging", "Passphrase")

	// While the page is open, nobody else gets in.
	page := b.eval("location.href")
	for name, change := range map[string]func(*http.Request){
		"works only once":        func(r *http.Request) { r.URL, _ = r.URL.Parse(link) },
		"only from the link":     nil,
		"answers only to itself": func(r *http.Request) { r.Host = "localhost:" + r.URL.Port() },
		"only to itself":         func(r *http.Request) { r.Header.Set("Origin", open.URL) },
	} {
		status, body := (&tab{t: t, client: new(http.Client), root: page}).send("GET", "", "", change)
		equal(t, status, http.StatusForbidden)
		holds(t, body, name)
	}

	b.types("wrong horse" + kb.Enter)
	b.sees(m, "The passphrase is wrong.")
	b.picture("passphrase")
	b.types(passphrase + kb.Enter)
	b.sees(m, "Two-factor code")
	equal(t, b.eval(`document.getElementById("passphrase").value + document.getElementById("error").innerText`), "")
	b.picture("code")
	b.types("999999" + kb.Enter)
	b.sees(m, "code was not accepted")
	b.types("012345" + kb.Enter)
	b.sees(m, "Connected")
	b.picture("done")
	result("eu/staging", guarded.URL, `"qual"`)

	// Switch, and cancel. A file's text stays text.
	m.session("markup", open.URL, `description: <img src=x onerror="document.title='run'">`)
	m.write(".cumulocity/torn.json", "{")
	a.switchSession()
	result = a.begin("c8y_session")
	b.do(chromedp.Navigate(m.link()))
	b.sees(m, "In use", "<img src=x", "not valid JSON")
	holds(t, b.eval(`document.querySelector("[aria-selected=true]").innerText`), "In use")
	b.picture("switch")
	b.do(chromedp.Click(chromedp.CSS("#choose .cancel")))
	b.sees(m, "Cancelled")
	result("no_session")

	// The next call opens the page again. A page on another port is sent with the
	// browser's cookie, and is refused all the same.
	result = a.begin("c8y_session")
	link = m.link()
	b.do(chromedp.Navigate(link))
	b.sees(m, "6 sessions")
	page = b.eval("location.href")
	open.on("/foreign", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(`<html><form method="post" action="` + page + `cancel"><button>Go</button></form>`))
	})
	ctx, cancel := chromedp.NewContext(b.ctx)
	defer cancel()
	other := &browser{t, ctx}
	other.do(chromedp.Navigate(open.URL + "/foreign"))
	_, err := chromedp.RunResponse(ctx, chromedp.Click(chromedp.CSS("button")))
	must(t, err)
	other.sees(m, "answers only to itself")
	other.do(chromedp.Navigate(link))
	other.sees(m, "works only once")
	cancel()

	b.do(chromedp.Reload())
	b.sees(m, "6 sessions")
	b.do(chromedp.Click(chromedp.CSS("#session-4")))
	b.sees(m, "Connected", "sandbox")
	result("sandbox", open.URL)

	// No link or secret has reached the activity log in the session home.
	logs, _ := filepath.Glob(filepath.Join(m.dir, ".cumulocity", "activitylog", "*"))
	for _, log := range logs {
		text, err := os.ReadFile(log)
		must(t, err)
		discreet(t, string(text))
	}
}
