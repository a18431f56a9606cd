package setting_test

import (
	"strings"
	"testing"
)

func TestNoPartOfASettingInAnEnvFileIsLost(t *testing.T) {
	const list = "ACME_EXCLUDE_TOOL_COLLECTIONS="
	for text, want := range map[string]string{
		list + "a,\nb":                         "line 2 of .env seems to go on",
		list + "a, # why\r\n\r\n# and\r\n  b":  "line 4 of .env seems to go on",
		list + "a\n,b":                         "line 2",
		list + "a\nb":                          "line 2",
		list + "a, \\\n  b":                    "line 2",
		list + "\"a\",\n\"b\"":                 "line 1",
		list + "\"a,\"\n\"b\"":                 "line 2",
		list + "\n  - a":                       "line 2",
		list + "a,\n[bc]":                      "line 2",
		"ACME_HEADER=A: b\nCookie: a=b":        "line 2",
		"ACME_HEADER=Cookie: a=b,\nc=d":        "line 2",
		"ACME_SECRET=abc\n" + secret + "==":    "line 2",
		"OTHER=1 ACME_READONLY=1":              "ACME_READONLY (.env, line 1) stands in the value",
		"OTHER=\"1\"; ACME_READONLY=1":         "ACME_READONLY (.env, line 1)",
		"ACME_SECRET=hunter2ACME_READONLY=yes": "ACME_READONLY (.env, line 1)",
		"--readonly":                           "write ACME_READONLY=value",
		"include-tools=a":                      "write ACME_INCLUDE_TOOLS=value",
		"OTHER=1\nreadonly: true":              "line 2 of .env is written as a flag",
	} {
		_, err := resolve(file(text))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), secret) {
			t.Errorf("%q gave %v; want %q and no secret", text, err, want)
		}
	}
}

func TestTheLinesOfOtherProgramsMayFollowASetting(t *testing.T) {
	for _, rest := range []string{
		"", "OTHER=1", "export OTHER=", "# note\nOTHER=a,\nb", "PEM=\"-----BEGIN\nabc==\n-----END\"",
		"READONLY=1", `RUN="ACME_READONLY=1 acme"`, "OTHER=1 # or ACME_READONLY=1", "OTHER=1\n[section]",
	} {
		set, err := resolve(file("ACME_INCLUDE_TOOLS=a,b,\n" + rest))
		if err != nil || len(entry(set, "include-tools").Values()) != 2 || entry(set, "readonly").Given() {
			t.Errorf("%q gave %v", rest, err)
		}
	}
}
