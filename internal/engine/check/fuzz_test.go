package check_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"testing"
	"unicode/utf8"

	"github.com/toolmill/toolmill/internal/engine/check"
	"github.com/toolmill/toolmill/internal/rigs/awkward"
	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
)

// The rules of the roles, stated a second way.
const (
	badText       = `[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x{9f}]`
	badHeader     = `\p{Cc}`
	badIdentifier = `(?s)^$|\p{Cc}|(^|[/\\])\.\.?($|[/\\])|\?.|%[[:xdigit:]]{2}`
	badArgument   = badIdentifier + `|^-`
)

func roleSchema(f *testing.F) (*check.Schema, *sdk.Roles) {
	f.Helper()
	schema, err := check.Compile(
		`{"type":"object","properties":{"id":{"type":"string"},"word":{"type":"string"},"header":{"type":"string"},
		"text":{"type":"string"},"n":{"type":"integer","minimum":0,"maximum":9},
		"rows":{"type":"array","items":{"type":"object","properties":{"id":{"type":"string"}},"additionalProperties":false}}}}`,
	)
	if err != nil {
		f.Fatal(err)
	}
	return schema, &sdk.Roles{
		Identifier: []string{"id", "rows.id"},
		Argument:   []string{"word"},
		Header:     []string{"header"},
	}
}

func FuzzAStringIsRefusedExactlyIfItsRoleSaysSo(f *testing.F) {
	for _, text := range awkward.Texts(200, "", "a", ".", "..", "/", `\`, "?", "%", "2e", "-", "\t", "\n", "\x00", "\u0085", "\x7f", "é", `"`) {
		f.Add(text)
	}
	schema, roles := roleSchema(f)
	identifier := regexp.MustCompile(badIdentifier)
	rules := map[string]*regexp.Regexp{
		`{"id":%s}`: identifier, `{"rows":[{},{"id":%s}]}`: identifier, `{"word":%s}`: regexp.MustCompile(badArgument),
		`{"header":%s}`: regexp.MustCompile(badHeader), `{"text":%s}`: regexp.MustCompile(badText),
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			return
		}
		for format, bad := range rules {
			args := fmt.Sprintf(format, rawjson.Quote(text))
			if got, err := schema.Arguments(
				[]byte(args),
				&sdk.Tool{Roles: *roles},
			); (err != nil) != bad.MatchString(text) ||
				err == nil && string(got) != args {
				t.Errorf("%s gave %s, %v", args, got, err)
			}
		}
	})
}

func FuzzWhatPassesIsWhatAnotherParserReads(f *testing.F) {
	for _, members := range awkward.Texts(150, `"id":"a",`, `"id":"..",`, `"\u0069d":"\u002e",`, `"ID":"..",`, `"n":1.0,`, `"n":10,`, `"n":1e999,`, `"text":"\ud800",`,
		`"rows":"[{\"id\":\"..\"}]",`, `"rows":["{\"id\":\"a\"}"],`, `"rows":"[{\"id\":\"a\",\"id\":\"..\"}]",`, `"word":"-x",`, " ") {
		f.Add("{" + members + `"header":""}`)
	}
	schema, roles := roleSchema(f)
	bad := regexp.MustCompile(badIdentifier)
	f.Fuzz(func(t *testing.T, args string) {
		passed, err := schema.Arguments([]byte(args), &sdk.Tool{Roles: *roles})
		if err != nil {
			if problem, ok := errors.AsType[*sdk.Problem](
				err,
			); !ok || len(problem.Errors) == 0 ||
				!problem.Result().JSON.IsValid() {
				t.Errorf("%s was refused with no field named: %v", args, err)
			}
			return
		}
		// This parser ignores letter case, and takes the last of a repeated name.
		var read struct {
			ID, Word *string
			N        float64
			Rows     []struct{ ID *string }
		}
		if err := json.Unmarshal(passed, &read); err != nil || read.N < 0 || read.N > 9 || !passed.IsValid() {
			t.Fatalf("%s passed as %s: %v", args, passed, err)
		}
		ids := []*string{read.ID, read.Word}
		for _, row := range read.Rows {
			ids = append(ids, row.ID)
		}
		for _, id := range ids {
			if id != nil && bad.MatchString(*id) {
				t.Errorf("%s passed with %q", args, *id)
			}
		}
		if again, err := schema.Arguments(
			passed,
			&sdk.Tool{Roles: *roles},
		); err != nil ||
			!reflect.DeepEqual(again, passed) {
			t.Errorf("%s passed, and then gave %s, %v", passed, again, err)
		}
	})
}
