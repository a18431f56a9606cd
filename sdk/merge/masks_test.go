package merge_test

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/sdk"
)

func TestAMaskMeansUnchanged(t *testing.T) {
	const refused = "no value that it surely stands for"
	const headers = `{"tags":[{"name":"A","value":"1"},{"name":"B","value":"2"}]}`
	// In set, @ stands for the mask.
	for _, c := range []struct{ rule, item, set, want string }{
		{"a string", `{"title":"a","note":"s"}`, `{"title":"b","note":"@"}`, `{"title":"b","note":"s"}`},
		{"any other value", `{"size":7,"pet":{"a":1}}`, `{"size":"@","pet":"@"}`, `{"size":7,"pet":{"a":1}}`},
		{"a part of a string", `{"note":"db://u:s/x"}`, `{"note":"db://u:@/x"}`, `{"note":"db://u:s/x"}`},
		{"but not of one that was edited", `{"note":"db://u:s/x"}`, `{"note":"db://u:@/y"}`, refused},
		{"nor of one that the item lacks", `{"title":"a"}`, `{"note":"@"}`, refused},
		{"nor an escaped mask", `{"note":"a%20b"}`, `{"note":"%5Btoolmill%3Amasked%5D"}`, refused},
		{"in an object that is set whole", `{"pet":{"a":1,"b":"s"}}`, `{"pet":{"a":2,"b":"@"}}`, `{"pet":{"a":2,"b":"s"}}`},
		{"in entries that moved", headers, `{"tags":[{"name":"B","value":"@","on":true},{"name":"A","value":"@"}]}`,
			`{"tags":[{"name":"B","value":"2","on":true},{"name":"A","value":"1"}]}`},
		{"but not in a new entry", headers, `{"tags":[{"name":"C","value":"@"}]}`, refused},
		{"in a list of strings", `{"tags":["A=1","B=2"]}`, `{"tags":["C=3","B=@"]}`, `{"tags":["C=3","B=2"]}`},
		{"in a list of masks that all stay", `{"tags":["1","2"]}`, `{"tags":["@","@","3"]}`, `{"tags":["1","2","3"]}`},
		{"but not where one of them goes", `{"tags":["1","2"]}`, `{"tags":["@"]}`, refused},
		{"in a list with keys", `{"fields":[{"id":1,"v":"s"},{"id":2,"v":"t"}]}`, `{"fields":[{"id":2,"v":"@","n":1}]}`,
			`{"fields":[{"id":1,"v":"s"},{"id":2,"v":"t","n":1}]}`},
	} {
		set := strings.ReplaceAll(c.set, "@", sdk.Mask)
		if got := bodyOrError(set, c.item, false); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s", c.rule, got)
		}
	}
	if got := bodyOrError(`{"note":"`+sdk.Mask+`"}`, `{"note":"s"}`, true); !strings.Contains(got, refused) {
		t.Errorf("a replacement took a mask: %s", got)
	}
}

func TestTheMaskOfAnAPIGoesBackOnlyIfTheCallerSendsIt(t *testing.T) {
	const refused = "note is hidden by the API itself"
	for _, c := range []struct{ note, set, want string }{
		{"********", `{"title":"b"}`, refused},
		{"sk_****1234", `{"title":"b"}`, refused},
		{"[REDACTED]", `{"title":"b"}`, refused},
		{"********", `{"note":"` + sdk.Mask + `"}`, refused},
		{"********", `{"note":"********"}`, `{"note":"********"}`},
		{"********", `{"note":"real"}`, `{"note":"real"}`},
		{"********", `{"note":null}`, `{}`},
		{"a **** b", `{"title":"b"}`, `{"note":"a **** b","title":"b"}`},
		{"hidden", `{"title":"b"}`, `{"note":"hidden","title":"b"}`},
	} {
		if got := bodyOrError(c.set, `{"note":"`+c.note+`"}`, false); !strings.Contains(got, c.want) {
			t.Errorf("%s into %s: got %s", c.set, c.note, got)
		}
	}
}

func bodyOrError(set, item string, replace bool) string {
	outcome, err := patchOf(set, "", replace).Apply(jsontext.Value(item))
	if err != nil {
		return err.Error()
	}
	return string(outcome.Body)
}
