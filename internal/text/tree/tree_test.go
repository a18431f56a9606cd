package tree_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/rigs/awkward"
	"github.com/toolmill/toolmill/internal/text/textfile"
	"github.com/toolmill/toolmill/internal/text/tree"
)

func parse(t *testing.T, name, text string) *tree.Node {
	t.Helper()
	root, err := tree.Parse(name, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func TestEveryFormatGivesOneTreeHoweverItIsSaved(t *testing.T) {
	const want = `{"z":"pä$X#1","big":9007199254740993,"day":"2024-01-02","list":[true,1.5],"t":{"b":"","a":7}}`
	for name, text := range map[string]string{
		"a.json": strings.ReplaceAll(want, ",", ",\n"),
		"a.YML":  "z: pä$X#1\nbig: 9007199254740993\nday: 2024-01-02\nlist: [true, 1.5]\nt:\n  b: ''\n  a: 7\n",
		"a.toml": "z = 'pä$X#1'\nbig = 9007199254740993\nday = 2024-01-02\nlist = [true, 1.5]\n[t]\nb = ''\na = 7\n",
	} {
		forms := awkward.Saved(text)
		forms["bare CR"] = strings.ReplaceAll(text, "\n", "\r")
		for form, saved := range forms {
			decoded, err := textfile.Decode([]byte(saved))
			if err != nil {
				t.Fatal(err)
			}
			if got := parse(t, name, string(decoded)).JSON(); string(got) != want {
				t.Errorf("%s, %s: got %s", name, form, got)
			}
		}
	}
}

func TestAMemberKnowsTheLineOfItsKey(t *testing.T) {
	for name, text := range map[string]string{
		"a.json":      "{\"a\": 1,\r\"t\":\r\n{\"b\":\n[1]}}",
		"a.yaml":      "a: 1\nt:\n  b:\n  - 1",
		"a.toml":      "a = 1\r[t]\r\nb = [\n1]",
		"dotted.toml": "a = 1\nt.c = 1\nt.b = [1]",
	} {
		root := parse(t, name, text)
		got := fmt.Sprint(root.Get("a").Line(), root.Get("t").Line(), root.Get("t").Get("b").Line())
		if got != "1 2 3" {
			t.Errorf("%s: the lines are %s", name, got)
		}
	}
}

func TestAScalarIsKeptAsItWasTyped(t *testing.T) {
	for _, typed := range []string{"1.10", "007", "0x1F", "1e3", "no", "True", "2024-01-02"} {
		if got := parse(t, "a.yaml", "a: "+typed).Get("a").Text(); got != typed {
			t.Errorf("%s became %s", typed, got)
		}
	}
}

func TestEveryValueOfARepeatedKeyIsKept(t *testing.T) {
	for _, text := range []string{"a: 1\nb: 2\na: 3", "{\"a\":1,\n\"b\":2,\n\"a\":3}"} {
		root := parse(t, "a.yaml", text)
		var got []string
		for _, member := range root.MembersWithRepeats() {
			got = append(got, member.Key()+member.Text())
		}
		if fmt.Sprint(got) != "[a1 a3 b2]" || root.Repeated().Line() != 3 || root.Get("a").Text() != "3" {
			t.Errorf("%q gave %s, repeated at %s", text, got, root.Repeated().Where())
		}
	}
}

func TestAnErrorNamesTheLineAndCauseButNeverQuotesAValue(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"a.json", "{\n\"password\": hunter2}", "a.json:2: this is not valid JSON"},
		{"a.json", `{"password": "\uhunter2"}`, "write a backslash twice"},
		{"a.json", "{\"a\": 1,\n\n}", "remove the comma"},
		{"a.json", `{"a": NaN}`, "JSON has no NaN"},
		{"a.json", "// hunter2\n{}", "remove the comment"},
		{"a.yaml", "```yaml\na: hunter2\n```", "remove the Markdown fence"},
		{"a.yaml", "a: 1\npassword: *hunter2", "starts with * in quotes"},
		{"a.yaml", "deny: [* hunter2]", "starts with * in quotes"},
		{"a.yaml", "a: 1 password: hunter2", "give each key a line"},
		{"a.yaml", "a:\n\tpassword: hunter2", "a.yaml:2: this is not valid YAML"},
		{"a.yaml", "a:\u00a0hunter2\nb: 1", "line 1 has a no-break space"},
		{"a.yaml", "a: 1\n---\nb: hunter2", "a.yaml:3: a second document"},
		{"a.yaml", "a: &a {hunter2: *a}", "contain themselves"},
		{"a.yaml", "password: hunter2\x01", "control characters"},
		{"a.yaml", "password: hunter\xe4", "save it as UTF-8"},
		{"a.toml", "a = 1\npassword = hunter2", "a.toml:2: this is not valid TOML: expected value;"},
		{"a.toml", `password = "\uhunter2"`, "invalid escape"},
		{"a.toml", "password = 77777777777777777777777", "too large"},
		{"a.toml", "password = 07777", "Invalid integer"},
		{"a.toml", "a = 1\na = 'hunter2'", "a.toml:2: this is not valid TOML: this key is repeated"},
		{"a.toml", "a = " + strings.Repeat("[", 500_000), "brackets"},
	} {
		_, err := tree.Parse(c.name, []byte(c.text))
		got := fmt.Sprint(err)
		if !strings.Contains(got, c.want) || strings.Contains(got, "hunt") || strings.Contains(got, "777") {
			t.Errorf("%.40q gave %s", c.text, got)
		}
	}
}

func TestAFileOfWhiteSpaceAndCommentsIsEmpty(t *testing.T) {
	for name, text := range map[string]string{"a.json": " \r\n", "a.yaml": "---\n# later", "a.toml": "# later"} {
		if _, err := tree.Parse(name, []byte(text)); !errors.Is(err, tree.ErrEmpty) {
			t.Errorf("%s gave %v", name, err)
		}
	}
}

func TestOnlyALenientParseReplacesControlCharacters(t *testing.T) {
	root, err := tree.ParseLenient("a.yaml", []byte("a: x\u0080"))
	if err != nil || root.Get("a").Text() != "x\uFFFD" {
		t.Errorf("got %s, %v", root.JSON(), err)
	}
}

func TestTextThatYAMLReadsOtherwiseCanBeFound(t *testing.T) {
	root := parse(t, "a.yaml", "tag: !users list\nnull: ~\nblank:\njoined: a\n  b\ncomma: a,\n  b\nplain: a b")
	for key, want := range map[string]string{
		"tag": "true false false", "null": "false true false", "joined": "false false true",
		"blank": "false false false", "comma": "false false false", "plain": "false false false",
	} {
		value := root.Get(key)
		if got := fmt.Sprint(value.HasTag(), value.IsSpeltNull(), value.JoinsLines(",\n")); got != want {
			t.Errorf("%s: got %s", key, got)
		}
	}
}

func FuzzJSONReadsBackAsTheLibraryReadsIt(f *testing.F) {
	for _, text := range []string{
		`1`, ` "a" `, `[]`, `[ ]`, "{\n\t}", `[[],{},[[1e3],null] , true,-0.5]`,
		`{"a\\":"\\\"]},","b\u00e4" :{"":[{"c":"\ud83d\ude00"}]},"d":false}`,
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		want := jsontext.Value(text)
		if want.Format() != nil {
			return
		}
		if got := parse(t, "a.json", text).JSON(); !bytes.Equal(got, want) {
			t.Errorf("%s became %s", want, got)
		}
	})
}
