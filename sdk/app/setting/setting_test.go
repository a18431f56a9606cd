package setting_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/toolmill/toolmill/sdk/app/setting"
)

const secret = "hunter2"

type input struct {
	args, env []string
	file      string
	named     bool
	policy    map[string]string
}

func declare() *setting.Set {
	s := &setting.Set{Prefix: "acme", PrefixFlags: true}
	s.String(setting.Spec{Name: "base-url", Trust: setting.OwnCredentials})
	s.Bool(setting.Spec{Name: "insecure", Trust: setting.OwnCredentials})
	s.String(setting.Spec{Name: "secret", Credential: true})
	s.Repeated(setting.Spec{Name: "header"})
	s.Bool(setting.Spec{Name: "readonly", Guard: true})
	s.Bool(setting.Spec{Name: "dry-run", Guard: true})
	s.Bool(setting.Spec{Name: "verify", Default: "true", Trust: setting.NamedOnly})
	s.List(setting.Spec{Name: "include-tools", Guard: true})
	s.List(setting.Spec{Name: "exclude-tool-collections", Guard: true, AddsUp: true})
	s.List(setting.Spec{Name: "tool-modes", Guard: true})
	s.String(setting.Spec{
		Name: "approval", Choices: []string{"elicit", "client", "none"}, Default: "client",
		Trust: setting.NamedOnly, Loosens: func(v string) bool { return v == "none" },
	})
	s.Duration(setting.Spec{Name: "timeout", Default: "30s"})
	s.Int(setting.Spec{Name: "max-output", Aliases: []string{"maxOutput"}, Env: []string{"OUTPUT_LIMIT"}})
	call := s.String(setting.Spec{Name: "call", FlagOnly: true})
	s.String(setting.Spec{Name: "call-args", FlagOnly: true, Needs: []*setting.Entry{call.Entry}})
	s.String(setting.Spec{Name: "policy", Default: "policy.json"})
	return s
}

// entry returns the setting that a row of a table names.
func entry(set *setting.Set, name string) *setting.Entry {
	entries := set.Entries()
	return entries[slices.IndexFunc(entries, func(e *setting.Entry) bool { return e.Name == name })]
}

func resolve(in input) (*setting.Set, error) {
	s := declare()
	err := errors.Join(s.AddFlags(in.args), s.AddEnvironment(in.env), s.AddEnvFile(".env", in.file, !in.named))
	if in.policy != nil {
		text, _ := json.Marshal(in.policy) // A map of strings always encodes.
		err = cmp.Or(err, s.Resolve(), s.AddPolicy(entry(s, "policy"), "", text))
	}
	if err = cmp.Or(err, s.Resolve()); err != nil {
		return s, err
	}
	return s, s.Verify()
}

func flags(args ...string) input { return input{args: args} }
func env(pairs ...string) input  { return input{env: pairs} }
func file(text string) input     { return input{file: text} }

func TestValuesResolve(t *testing.T) {
	policy := map[string]string{"base-url": "policy", "exclude-tool-collections": "c"}
	for name, tc := range map[string]struct {
		in            input
		setting, want string
	}{
		"a flag beats the environment":       {input{args: []string{"--base-url=flag"}, env: []string{"ACME_BASE_URL=env"}}, "base-url", "flag"},
		"the environment beats a policy":     {input{env: []string{"ACME_BASE_URL=env"}, policy: policy}, "base-url", "env"},
		"a policy beats .env":                {input{policy: policy, file: "ACME_BASE_URL=file"}, "base-url", "policy"},
		".env beats the default":             {file("ACME_TIMEOUT=1m"), "timeout", "1m"},
		".env cannot switch a guard off":     {input{env: []string{"ACME_READONLY=1"}, file: "ACME_READONLY=false"}, "readonly", "true"},
		"deny lists add up":                  {input{args: []string{"--exclude-tool-collections=a"}, env: []string{"ACME_EXCLUDE_TOOL_COLLECTIONS=b"}, policy: policy, file: "ACME_EXCLUDE_TOOL_COLLECTIONS=d"}, "exclude-tool-collections", "a|b|c|d"},
		"include lists do not":               {input{args: []string{"--include-tools=a"}, file: "ACME_INCLUDE_TOOLS=b"}, "include-tools", "a"},
		"a list flag repeats":                {flags("--include-tools", "a, b,", "--acme-include-tools=c"), "include-tools", "a|b|c"},
		"a header keeps its commas":          {flags("--header", "Accept: a, b", "--header=X: y"), "header", "Accept: a, b|X: y"},
		"yes is true":                        {flags("--readonly=yes"), "readonly", "true"},
		"True with a space is true":          {env("ACME_READONLY=True "), "readonly", "true"},
		"off is false":                       {env("ACME_VERIFY=OFF"), "verify", "false"},
		"an empty variable keeps a default":  {env("ACME_VERIFY="), "verify", "true"},
		"an empty variable lets .env count":  {input{env: []string{"ACME_READONLY= "}, file: "ACME_READONLY=on"}, "readonly", "true"},
		"two spellings may agree":            {flags("--readonly", "--acme-readonly=1"), "readonly", "true"},
		"an alias works":                     {flags("--maxOutput", "5"), "max-output", "5"},
		"a further variable works":           {env("OUTPUT_LIMIT=7"), "max-output", "7"},
		"a choice is in any case":            {flags("--approval=Elicit"), "approval", "elicit"},
		"a value may start with dashes":      {flags("--secret=--x"), "secret", "--x"},
		"a command has no variable":          {input{env: []string{"ACME_CALL=x"}, file: "ACME_CALL=y"}, "call", ""},
		"others' variables are left alone":   {env("ACME_MODE=x", "ACME_VERSION=1", "ACME__CMS__READONLY=1", "ACME_READONLY_DB_URL=x", "ACME_READY=1"), "readonly", ""},
		"a dollar stays in double quotes":    {file(`ACME_SECRET="pa$W0rd"`), "secret", "pa$W0rd"},
		"a dollar stays unquoted":            {file("W=1\nACME_SECRET=a${W}$W\\$"), "secret", `a${W}$W\$`},
		"a backslash stays":                  {file(`ACME_SECRET="C:\new\"`), "secret", `C:\new\`},
		"a hash stays in a word":             {file("ACME_SECRET=a#b # one # two"), "secret", "a#b"},
		"a hash stays in quotes":             {file("ACME_SECRET=' a #b=\"' # note"), "secret", ` a #b="`},
		"a comment is no value":              {file("ACME_SECRET= # fill in"), "secret", ""},
		"export, case and spaces":            {file("\r\n  export acme_readonly = \"1\"\r\n"), "readonly", "true"},
		"old Mac line ends":                  {file("# note\rACME_READONLY=1\r"), "readonly", "true"},
		"a commented line does not count":    {file("# ACME_READONLY=1"), "readonly", ""},
		"others' lines may be anything":      {file("my-key=1\n[section]\nPEM=\"open\nNEXT_ACME_READONLY=\xff\nACME_READONLY=1\nX=\"\""), "readonly", "true"},
		"found: a URL for its own secret":    {file("ACME_BASE_URL=u\nACME_SECRET=s"), "base-url", "u"},
		"found: a URL that is overridden":    {input{env: []string{"ACME_SECRET=s", "ACME_BASE_URL=env"}, file: "ACME_BASE_URL=u"}, "base-url", "env"},
		"found: TLS left as it is":           {input{env: []string{"ACME_SECRET=s"}, file: "ACME_INSECURE=no"}, "insecure", "false"},
		"found: a guard made stricter":       {file("ACME_APPROVAL=elicit"), "approval", "elicit"},
		"named: a URL for any credentials":   {input{env: []string{"ACME_SECRET=s"}, file: "ACME_BASE_URL=u", named: true}, "base-url", "u"},
		"named: a guard may be switched off": {input{file: "ACME_APPROVAL=none", named: true}, "approval", "none"},
	} {
		t.Run(name, func(t *testing.T) {
			s, err := resolve(tc.in)
			if got := strings.Join(entry(s, tc.setting).Values(), "|"); err != nil || got != tc.want {
				t.Errorf("got %q, %v; want %q", got, err, tc.want)
			}
		})
	}
}

func TestBadInputIsRefusedWithoutRepeatingAValue(t *testing.T) {
	elsewhere := []string{"ACME_SECRET=" + secret}
	for name, tc := range map[string]struct {
		in   input
		want string
	}{
		"a misspelt flag":               {flags("--acme-read-only"), `did you mean "--acme-readonly"?`},
		"an unknown flag with a value":  {flags("--secrets=" + secret), "there is no flag --secrets;"},
		"flag and value in one":         {flags("--secret " + secret), "--secret is malformed"},
		"three dashes":                  {flags("---secret=" + secret), "--secret is malformed"},
		"a boolean after a space":       {flags("--readonly", "false"), "write --readonly=false"},
		"a flag after a stray argument": {flags("serve", "--readonly"), "argument 1 belongs to no flag"},
		"a flag after two dashes":       {flags("--", "--readonly"), `did you mean "--readonly"?`},
		"a typographic dash":            {flags("–readonly"), `did you mean "--readonly"?`},
		"the rest of a secret":          {flags("--secret", "a", secret), "part of the value of --secret"},
		"a guard taken as a value":      {flags("--base-url", "--readonly"), "--base-url needs a value"},
		"a missing value":               {flags("--base-url"), "--base-url needs a value"},
		"an empty include list":         {flags("--include-tools="), "--include-tools is empty"},
		"a list of commas":              {env("ACME_INCLUDE_TOOLS=, ,"), "ACME_INCLUDE_TOOLS is empty"},
		"an unreadable boolean":         {flags("--readonly=" + secret), "--readonly must be true or false"},
		"an overridden bad value":       {input{args: []string{"--readonly"}, file: "\nACME_READONLY=ture"}, "ACME_READONLY (.env, line 2) must be true"},
		"a duration with no unit":       {env("ACME_TIMEOUT=30"), "such as 30s"},
		"a negative number":             {flags("--max-output=-1"), "must be a whole number"},
		"a misspelt choice":             {flags("--approval=elict"), `did you mean "elicit"?`},
		"flags that disagree":           {flags("--readonly", "--acme-readonly=false"), "give different values"},
		"lines that disagree":           {file("ACME_READONLY=1\nACME_READONLY=0"), "line 1) and ACME_READONLY (.env, line 2)"},
		"a flag without its command":    {flags("--call-args={}"), "works only with --call"},
		"a guard with an underscore":    {env("ACME_READ_ONLY=1"), `did you mean "ACME_READONLY"?`},
		"a guard without one":           {file("ACME_DRYRUN=1"), `did you mean "ACME_DRY_RUN"?`},
		"a guard with a dash":           {file("ACME_DRY-RUN=1"), `did you mean "ACME_DRY_RUN"?`},
		"a guard in the singular":       {env("ACME_INCLUDE_TOOL=a"), `did you mean "ACME_INCLUDE_TOOLS"?`},
		"a guard lacking a word":        {env("ACME_EXCLUDE_COLLECTIONS=a"), `did you mean "ACME_EXCLUDE_TOOL_COLLECTIONS"?`},
		"a guard with a word more":      {env("ACME_MCP_READONLY_MODE=1"), `did you mean "ACME_READONLY"?`},
		"an open quote":                 {file("ACME_SECRET=\"" + secret + "\nB=" + secret), "ACME_SECRET (.env, line 1) must be one line"},
		"text after a quote":            {file(`ACME_SECRET="a"` + secret), "must be one line"},
		"a line for cmd.exe":            {file("set ACME_READONLY=1"), "must be one line"},
		"a line for PowerShell":         {file(`$env:ACME_READONLY="1"`), "must be one line"},
		"a name alone":                  {file("ACME_READONLY"), "must be one line"},
		"a legacy code page":            {file("ACME_SECRET=\xe9" + secret), "save the file as UTF-8"},
		"UTF-16 with no mark":           {file("A\x00C\x00"), "save it as UTF-8"},
		"found: a URL for other secret": {input{env: elsewhere, file: "ACME_BASE_URL=u\nACME_SECRET=s"}, "pass it with --env"},
		"found: TLS for other secret":   {input{env: elsewhere, file: "ACME_INSECURE=1"}, "for the credentials in ACME_SECRET"},
		"found: a guard switched off":   {file("ACME_VERIFY=0"), "cannot loosen a guard"},
		"found: a looser choice":        {file("ACME_APPROVAL=none"), "cannot loosen a guard"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := resolve(tc.in)
			if err == nil || !strings.Contains(err.Error(), tc.want) || strings.Contains(err.Error(), secret) {
				t.Errorf("got %v; want %q and no secret", err, tc.want)
			}
		})
	}
}

func TestAnOverrideRespellsASettingAndKeepsItsOldName(t *testing.T) {
	s := new(setting.Set)
	paths := s.Repeated(setting.Override{Name: "denyPath", Aliases: []string{"deny-path"}}.Apply(
		setting.Spec{Name: "deny-path"},
	))
	timeout := s.Duration(setting.Override{Default: "2m"}.Apply(setting.Spec{Name: "timeout", Default: "30s"}))
	if err := errors.Join(s.AddFlags([]string{"--denyPath", "a,b", "--deny-path", "c"}), s.Resolve()); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(paths.Get(), []string{"a,b", "c"}) || timeout.Get() != 2*time.Minute {
		t.Errorf("got %q and %v", paths.Get(), timeout.Get())
	}
}

func TestTwoSettingsWithOneSpellingAreAnErrorAndNoPanic(t *testing.T) {
	for _, second := range []setting.Spec{
		{Name: "base-url"},
		{Name: "baseURL"},
		{Name: "site", Aliases: []string{"base-url"}},
		{Name: "site", Keys: []string{"base_url"}},
	} {
		s := declare()
		s.String(second)
		if err := s.AddFlags(nil); err == nil || !strings.Contains(err.Error(), "twice") {
			t.Errorf("%+v gave %v", second, err)
		}
	}
}
