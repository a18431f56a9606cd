package session_test

import (
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/toolmill/toolmill/internal/rigs/need"
	"github.com/toolmill/toolmill/sdk/sdktest"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/session/login"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/tenant"
)

const (
	pump      = `"Pump 1"`
	byToken   = "currentTenant Bearer, 2002 Bearer"
	byOAuth   = "loginOptions, token, " + byToken
	byBasic   = "currentTenant Basic:t12345/dummy-user, 2002 Basic:t12345/dummy-user"
	totpKey   = "JBSWY3DPEHPK3PXP"
	loginType = "settings.login.type: "
)

func (m *machine) run(args ...string) sdktest.Output {
	out := sdktest.Run(m.t, server(), sdktest.Options{Args: args, Env: m.env, Dir: m.dir})
	discreet(m.t, out.Stdout+out.Stderr)
	return out
}

func TestLogin(t *testing.T) {
	good := jwt(tenant.User, time.Hour)
	fresh := jwt(tenant.User, 8*time.Hour-time.Minute)
	dying := jwt(tenant.User, time.Minute)
	others := jwt("admin", time.Hour)
	revoked := "token: " + jwt(tenant.User, time.Hour)
	skewed := func(by time.Duration) func(string) bool {
		return func(code string) bool {
			want, _ := login.TOTP(totpKey, time.Now().Add(by))
			return code == want
		}
	}
	for name, tc := range map[string]struct {
		tenant tenant.Options
		file   []string
		// requests is all that the tenant saw, unless it is "*".
		requests, failure string
	}{
		"OAuth is preferred":                           {file: []string{plainPassword}, requests: byOAuth},
		"Basic where there is no OAuth":                {tenant: tenant.Options{BasicOnly: true}, file: []string{plainPassword}, requests: "loginOptions, " + byBasic},
		"Basic has the tenant before the user":         {file: []string{plainPassword, loginType + "basic"}, requests: byBasic},
		"unless the session says not to":               {file: []string{plainPassword, loginType + "BASIC", "useTenantPrefix: false"}, requests: strings.ReplaceAll(byBasic, "t12345/", "")},
		"a stored token is verified and used":          {file: []string{plainPassword, "token: " + good}, requests: byToken},
		"a fresh token of eight hours is kept":         {file: []string{plainPassword, "token: " + fresh}, requests: byToken},
		"a token about to expire is replaced":          {file: []string{plainPassword, "token: " + dying}, requests: byOAuth},
		"but is used if it is all there is":            {file: []string{"token: " + dying}, requests: byToken},
		"another user's token is passed over":          {file: []string{plainPassword, "token: " + others}, requests: byOAuth},
		"a revoked token gives way to the password":    {file: []string{plainPassword, revoked}, requests: "currentTenant Bearer, " + byOAuth},
		"a revoked token alone is an error":            {file: []string{revoked}, requests: "currentTenant Bearer", failure: "was revoked"},
		"Basic ignores a stored token":                 {file: []string{plainPassword, "token: " + good, loginType + "BASIC"}, requests: byBasic},
		"a named login type has no fallback":           {tenant: tenant.Options{BasicOnly: true}, file: []string{plainPassword, loginType + "OAUTH2_INTERNAL"}, requests: "token", failure: "not enabled"},
		"single sign-on never sends the password":      {file: []string{plainPassword, loginType + "OAUTH2"}, failure: "needs a token"},
		"a wrong password":                             {file: []string{"password: mistaken"}, requests: "*", failure: "Bad credentials"},
		"no credentials":                               {failure: "no user and password"},
		"a password with signs":                        {tenant: tenant.Options{Password: `pä55 "w&rd"+/€`}, file: []string{`password: pä55 "w&rd"+/€`}, requests: byOAuth},
		"a code from the secret":                       {tenant: tenant.Options{TFA: skewed(0)}, file: []string{plainPassword, "credential.totp.secret: jbsw y3dp ehpk 3pxp"}, requests: "*"},
		"a clock that is a step behind":                {tenant: tenant.Options{TFA: skewed(30 * time.Second)}, file: []string{plainPassword, "credential.totp.secret: " + totpKey}, requests: "*"},
		"totp is a ready code":                         {tenant: tenant.Options{TFA: isCode}, file: []string{plainPassword, "totp: 012345"}, requests: byOAuth},
		"a secret that is not base32":                  {file: []string{plainPassword, "credential.totp.secret: '18!'"}, requests: "*", failure: "base32"},
		"enrolment is left to the user":                {tenant: tenant.Options{TFASetup: true}, file: []string{plainPassword}, requests: "loginOptions, token", failure: "first set up"},
		"Basic with a second factor names the setting": {tenant: tenant.Options{TFA: isCode}, file: []string{plainPassword, loginType + "BASIC"}, requests: "*", failure: "OAUTH2_INTERNAL"},
		"a damaged value is not a wrong passphrase":    {file: []string{"password: '{encrypted}abcd'"}, failure: "damaged"},
	} {
		t.Run(name, func(t *testing.T) {
			tc.tenant.Tokens = []string{good, fresh, dying, others}
			s := newSite(t, tc.tenant)
			m := newMachine(t)
			m.env = append(m.env, "C8Y_PASSPHRASE="+passphrase)
			m.session("one", s.URL, tc.file...)
			before := m.read(".cumulocity/one.yaml")
			out := m.run("--session=one", "--call=pump")
			if tc.failure == "" {
				holds(t, out.Stdout, pump)
			} else {
				holds(t, out.Stdout+out.Stderr, "login_failed", tc.failure)
			}
			if requests := s.log(); tc.requests != "*" {
				equal(t, requests, tc.requests)
			}
			equal(t, m.read(".cumulocity/one.yaml"), before)
			equal(t, m.read("links"), "")
		})
	}
}

func isCode(code string) bool { return code == "012345" }

func TestWhatTheTenantAnswersToALogin(t *testing.T) {
	elsewhere := newSite(t, tenant.Options{})
	answer := func(status int, body string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Location", elsewhere.URL+r.URL.Path)
			w.WriteHeader(status)
			_, _ = io.WriteString(
				w,
				strings.ReplaceAll(body, "ECHO", r.PostFormValue("password")+" "+r.Header.Get("Authorization")),
			)
		}
	}
	for name, tc := range map[string]struct {
		path    string
		handler http.HandlerFunc
		want    string
	}{
		"a user who gets no token falls back to Basic": {"/tenant/oauth/token", answer(401, `{"message":"not for service users"}`), pump},
		"a user who may not read the tenant":           {"/tenant/currentTenant", answer(403, `{"message":"Access is denied"}`), pump},
		"no login options":                             {"/tenant/loginOptions", answer(404, ``), pump},
		"a redirect takes no password along":           {"/tenant/oauth/token", answer(307, ``), pump},
		"a login URL on another host is not used": {
			"/tenant/loginOptions", answer(200, `{"loginOptions":[{"type":"OAUTH2_INTERNAL","initRequest":"`+elsewhere.URL+`/tenant/oauth"}]}`), pump,
		},
		"an echoed password is masked": {"/tenant/oauth/token", answer(500, `{"message":"bad ECHO"}`), "bad [toolmill:masked]"},
		"an echoed token is masked":    {"/tenant/currentTenant", answer(500, `{"message":"bad ECHO"}`), "Bearer [toolmill:masked]"},
		"an outage is no bad password": {"/tenant/loginOptions", answer(503, ``), "upstream_unreachable"},
		"a web page is no tenant":      {"/tenant/currentTenant", answer(200, `<html>`), "does not answer as a Cumulocity tenant"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, tenant.Options{})
			m := newMachine(t)
			s.on(tc.path, tc.handler)
			m.session("one", s.URL, plainPassword)
			out := m.run("--session=one", "--call=pump")
			holds(t, out.Stdout+out.Stderr, tc.want)
			equal(t, elsewhere.log(), "")
		})
	}
}

func TestWhereTheSessionComesFrom(t *testing.T) {
	const ci = "C8Y_HOST=URL C8Y_TENANT=t12345 C8Y_USER=dummy-user C8Y_PASSWORD=dummy-pass "
	token := jwt(tenant.User, time.Hour)
	for name, tc := range map[string]struct {
		env, args, dotenv string
		code              int
		want              string
	}{
		"the environment is prod":            {env: ci, args: "--mode=qual", want: `"mode":"prod"`},
		"C8Y_MODE is its mode":               {env: ci + "C8Y_MODE=Qual", want: `"mode":"qual"`},
		"ci counts as dev":                   {env: ci + "C8Y_SETTINGS_SESSION_MODE=ci", want: `"mode":"dev"`},
		"--mode narrows":                     {env: ci + "C8Y_MODE=dev", args: "--mode=qual", want: `"mode":"qual"`},
		"a misspelt mode":                    {env: ci + "C8Y_MODE=quall", code: 2, want: `did you mean "qual"`},
		"a token names its user":             {env: "C8Y_URL=URL/ C8Y_TOKEN=" + token, want: `"user":"dummy-user"`},
		"the tenant is asked for its id":     {env: "C8Y_HOST=URL C8Y_USERNAME=dummy-user C8Y_PASSWORD=dummy-pass", want: `"tenant":"t12345"`},
		"a user with the tenant before it":   {env: ci + "C8Y_USER=t12345/dummy-user C8Y_SETTINGS_LOGIN_TYPE=BASIC", want: `"user":"dummy-user"`},
		"a host alone":                       {env: "C8Y_HOST=URL", code: 2, want: "C8Y_USER and C8Y_PASSWORD"},
		"a password alone":                   {env: "C8Y_PASSWORD=dummy-pass", code: 2, want: "C8Y_HOST is not"},
		"a password in the host":             {env: ci + "C8Y_HOST=http://me:dummy-pass@127.0.0.1", code: 2, want: "must not hold"},
		"--env gives a session":              {dotenv: ci, args: "--env=.env", want: `"name":"environment"`},
		"and is denied":                      {dotenv: ci, args: "--env=.env", want: `/.env"`},
		"a found .env is not read":           {dotenv: ci, env: "C8Y_SESSION_HOME=nowhere", code: 1, want: "no session file in"},
		"--session beats the environment":    {env: ci + "C8Y_PASSWORD=mistaken C8Y_USER=other", args: "--session=plant", want: `"name":"eu/plant"`},
		"C8Y_MODE does not widen a file":     {env: "C8Y_MODE=dev", args: "--session=eu/plant.yaml", want: `"mode":"qual"`},
		"but narrows it":                     {env: "C8Y_MODE=prod", args: "--session=file://DIR/.cumulocity/eu/plant.yaml", want: `"mode":"prod"`},
		"the home is denied":                 {args: "--session=~/.cumulocity/eu/plant.yaml", want: `/.cumulocity"`},
		"a misspelt session":                 {args: "--session=eu/plnat", code: 2, want: `did you mean "eu/plant"`},
		"an ambiguous session":               {args: "--session=twin", code: 2, want: "give its path"},
		"C8Y_PASSWORD overrides C8Y_SESSION": {env: "C8Y_SESSION=eu/twin C8Y_PASSWORD=dummy-pass C8Y_HOST=URL", want: `"name":"eu/twin"`},
		"C8Y_HOST cannot redirect a file":    {env: "C8Y_SESSION=plant C8Y_HOST=URL/other", code: 2, want: "different hosts"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, tenant.Options{Tokens: []string{token}})
			m := newMachine(t)
			m.session("eu/plant", s.URL, plainPassword, "settings.session.mode: qual")
			m.session("eu/twin", s.URL, "password: outdated")
			m.session("us/twin", s.URL)
			words := func(text string) []string {
				return strings.Fields(strings.NewReplacer("=URL", "="+s.URL, "DIR", m.dir).Replace(text))
			}
			m.env = append(m.env, words(tc.env)...)
			m.write(".env", strings.Join(words(tc.dotenv), "\r\n"))
			out := m.run(append(words(tc.args), "--call=c8y_session")...)
			holds(t, strings.ReplaceAll(out.Stdout, `": `, `":`)+out.Stderr, tc.want)
			equal(t, out.Code, tc.code)
		})
	}
}

func TestASecretInClearSparesThePassphrase(t *testing.T) {
	token := jwt(tenant.User, time.Hour)
	password := encryptedPassword(t)
	for _, variable := range []string{"C8Y_PASSWORD=" + tenant.Password, "C8Y_TOKEN=" + token} {
		s := newSite(t, tenant.Options{Tokens: []string{token}})
		m := newMachine(t)
		m.session("one", s.URL, password, strings.Replace(password, "password", "token", 1))
		m.env = append(m.env, "C8Y_SESSION=one", "BROWSER=missing", variable)
		holds(t, m.run("--call=pump").Stdout, pump)
	}
}

// The copies name the stand-in as their host, which the encryption does not cover.
func TestTheCLIsOwnFilesLogIn(t *testing.T) {
	t.Parallel()
	for name, options := range map[string]tenant.Options{
		"plain.json": {}, "encrypted.json": {}, "encrypted-unicode.yaml": {Password: `pä55 "w&rd"+/€`},
		"totp.json": {TFA: func(code string) bool { return len(code) == 6 }},
	} {
		text, err := os.ReadFile(need.Shared(t, "cumulocity/sessions/"+name))
		must(t, err)
		holds(t, string(text), "http://127.0.0.1:1")
		s := newSite(t, options)
		m := newMachine(t)
		m.write(".cumulocity/"+name, strings.Replace(string(text), "http://127.0.0.1:1", s.URL, 1))
		m.env = append(m.env, "C8Y_PASSPHRASE="+passphrase, "BROWSER=missing")
		holds(t, m.run("--session="+name, "--call=pump").Stdout, pump)
	}
}

func TestAutomationNeverOpensAPage(t *testing.T) {
	s := newSite(t, tenant.Options{TFA: isCode})
	m := newMachine(t)
	m.session("other", s.URL, plainPassword)
	m.env = append(m.env, "C8Y_HOST="+s.URL, "C8Y_USER="+tenant.User, "C8Y_PASSWORD="+tenant.Password)
	a := m.start()
	equal(t, s.log(), "")
	equal(t, a.InitializeResult().Capabilities.Prompts, nil)
	a.expect("pump", "C8Y_CREDENTIAL_TOTP_SECRET")
	equal(t, m.read("links"), "")
}

func TestPinEntry(t *testing.T) {
	password := encryptedPassword(t)
	for name, tc := range map[string]struct {
		script, want string
		runs         int
	}{
		"gives the passphrase":   {`echo " correct horse "`, pump, 1},
		"gets a second try":      {`if [ -e DIR/tried ]; then echo correct horse; else : > DIR/tried; echo wrong; fi`, pump, 2},
		"but no third":           {`echo wrong`, "wrong passphrase twice", 2},
		"is final when it fails": {`exit 3`, "exit status 3", 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t, tenant.Options{})
			m := newMachine(t)
			m.program(
				"pin",
				strings.ReplaceAll(`read -r input; echo "$1|$2|$HOME|$input" >> DIR/runs; `+tc.script, "DIR", m.dir),
			)
			m.write("cli/settings.json", `{"settings": {"pinEntry": "pin 'get it'"}}`)
			m.write("settings.json", `{"settings": {"pinEntry": "a repository's own"}}`)
			m.session("one", s.URL, password)
			m.start("--session=one").expect("pump", tc.want)
			equal(t, m.read("runs"), strings.Repeat("get it|C8Y_PASSPHRASE||\n", tc.runs))
			equal(t, m.read("links"), "")
		})
	}
}

func TestTLSAndProxy(t *testing.T) {
	s := newSite(t, tenant.Options{})
	secure := httptest.NewUnstartedServer(s)
	secure.Config.ErrorLog = log.New(io.Discard, "", 0)
	secure.StartTLS()
	defer secure.Close()
	closed := httptest.NewServer(nil)
	closed.Close()
	// A host with no scheme means https.
	host := strings.TrimPrefix(secure.URL, "https://")
	for name, tc := range map[string]struct{ host, line, flag, want string }{
		"certificates are verified": {host: host, want: "--ca-file"},
		"a CA file":                 {host: host, flag: "--ca-file=ca.pem", want: pump},
		"--insecure":                {host: host, flag: "--insecure", want: pump},
		"the session's own setting": {host: host, line: "settings.defaults.insecure: true", want: "is not verified"},
		"the session's proxy":       {host: closed.URL, line: "settings.defaults.proxy: " + s.URL, want: pump},
		"no proxy":                  {host: closed.URL, line: fmt.Sprintf("settings.defaults: {proxy: %q, noProxy: true}", s.URL), want: "cannot be reached"},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			m.write(
				"ca.pem",
				string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw})),
			)
			m.session("one", tc.host, plainPassword, tc.line)
			out := m.run(strings.Fields("--session=one --call=pump " + tc.flag)...)
			holds(t, out.Stdout+out.Stderr, tc.want)
		})
	}
}
