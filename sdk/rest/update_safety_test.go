package rest_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/merge"
	"github.com/toolmill/toolmill/sdk/rest"
)

func ticketPut() rest.Operation {
	id := []rest.Param{{Name: "id", In: rest.InPath}}
	return rest.Operation{
		Method: "PUT", Path: "/tickets/{id}", Body: &rest.Body{},
		Params: append([]rest.Param{{Name: "If-Match", In: rest.InHeader}}, id...),
		Merge: &rest.Merge{
			Read: &rest.Operation{Method: "GET", Path: "/tickets/{id}", Params: id},
			Shape: merge.Shape{
				Members:  []string{"title", "status", "note", "due", "tags", "version", "code"},
				ReadOnly: []string{"id"}, WriteOnly: []string{"code"},
			},
			Check:   `{"required":["title"],"properties":{"status":{"enum":["open","closed"]}}}`,
			Replace: []string{"replace"}, Inferred: true, Creates: true,
		},
	}
}

func tagged(etag, body string) http.HandlerFunc {
	return answer(200, "application/json", body, "ETag", etag)
}

func refusal(status int) http.HandlerFunc {
	return answer(status, "application/json", `{"message":"refused"}`)
}

// under answers a write only if it has the given value for a header.
func under(t *testing.T, header, want string, then http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if got := r.Header.Get(header); r.Method != http.MethodPut || got != want {
			t.Errorf("got a %s with %s %q, want a PUT with %q", r.Method, header, got, want)
		}
		then(w, r)
	}
}

func (r *rig) writes() []string {
	return slices.DeleteFunc(r.requests(), func(request string) bool { return !strings.HasPrefix(request, "PUT") })
}

func TestNothingIsWrittenUnlessTheReadLooksLikeTheItem(t *testing.T) {
	for read, written := range map[string]bool{
		`{"title":"a"}`: true,
		`{"title":"a","status":"open","note":"n","error":"the last run failed"}`: true,
		`{"id":1}`:                 true,
		`{"ticket":{"title":"a"}}`: true,
		`{"error":"busy"}`:         false,
		`{"error":{"title":"x"}}`:  false,
		`{"message":"Log in"}`:     false,
		`{"ok":false,"note":"x"}`:  false,
		`{"login":"/login"}`:       false,
		`{"items":[],"total":0}`:   false,
		`{}`:                       false,
		`[{"title":"a"}]`:          false,
		`{"type":"about:blank","title":"Unavailable","status":503,"detail":"Try later"}`: false,
	} {
		r := newRig(t, ok(read))
		result := r.call(ticketPut(), `{"id":"1","title":"b"}`)
		if (len(r.writes()) == 1) != written || (result.Problem == nil) != written {
			t.Errorf("after the read %s, sent %q and gave %s", read, r.writes(), result.JSON)
		}
	}
}

func TestAReplacementNeedsNoRead(t *testing.T) {
	r := newRig(t, refusal(403), refusal(403), ok(`{"title":"b"}`))
	expect(t, r.call(ticketPut(), `{"id":"1","title":"b","replace":true}`), `"changed":[{"field":"title"`)
}

func TestAnItemThatIsNotFoundIsCreatedFromACompleteBody(t *testing.T) {
	gone := refusal(404)
	r := newRig(t, gone)
	expect(t, r.call(ticketPut(), `{"id":"1","note":"n"}`), `"status":404`, `"field":"title"`, "To create it")

	r = newRig(t, gone, gone, under(t, "If-None-Match", "*", ok(`{"title":"a"}`)))
	expect(t, r.call(ticketPut(), `{"id":"1","title":"a"}`), `"createdItem":true`)

	r = newRig(t, gone, gone, refusal(412), ok(`{"title":"theirs"}`))
	expect(t, r.call(ticketPut(), `{"id":"1","title":"a"}`), "by creating it")

	r = newRig(t, ok(`{"title":"a"}`), gone)
	expect(t, r.call(ticketPut(), `{"id":"1","title":"b"}`), `"status":404`)
	if len(r.writes()) > 0 {
		t.Error("an item that someone deleted came back")
	}
}

func TestOnlyTheFaultsThatAnUpdateBringsBlockIt(t *testing.T) {
	const misfit = `{"status":"legacy","note":"n"}`
	r := newRig(t, ok(misfit))
	r.call(ticketPut(), `{"id":"1","note":"m"}`)
	if got := r.writes(); !slices.Equal(got, []string{`PUT /tickets/1 {"status":"legacy","note":"m"}`}) {
		t.Errorf("sent %q", got)
	}
	r = newRig(t, ok(`{"title":"a","status":"open"}`))
	expect(t, r.call(ticketPut(), `{"id":"1","status":"legacy"}`), `"field":"status"`, "invalid_arguments")
}

func TestAWriteOfSomeoneElseIsNotLost(t *testing.T) {
	const first, mine = `{"title":"a","note":"n"}`, `{"title":"b","note":"theirs"}`
	one := tagged(`"1"`, first)
	two := tagged(`"2"`, `{"title":"a","note":"theirs"}`)
	weak := tagged(`W/"1"`, first)
	versioned := ok(`{"title":"a","version":1}`)
	for _, c := range []struct {
		rule, args, want string
		answers          []http.HandlerFunc
		writes           int
	}{
		{rule: "a 412 starts the merge again", want: `"note":"theirs"`, writes: 2, answers: []http.HandlerFunc{
			one, one, under(t, "If-Match", `"1"`, refusal(412)), two, under(t, "If-Match", `"2"`, ok(mine)),
		}},
		{rule: "unless the same field changed", want: "someone else changed title", writes: 1, answers: []http.HandlerFunc{
			one, one, refusal(412), tagged(`"2"`, `{"title":"theirs","note":"n"}`),
		}},
		{rule: "even before the first write", want: "someone else changed title", answers: []http.HandlerFunc{
			one, tagged(`"2"`, `{"title":"theirs","note":"n"}`),
		}},
		{rule: "there is an end to it", want: "Nothing was written. The update was sent 4 times", writes: 4, answers: []http.HandlerFunc{
			one, one, refusal(412), one, refusal(412), one, refusal(412), one, refusal(412),
		}},
		{rule: "a weak tag that cannot match is given up", want: `"changed":[{`, writes: 2, answers: []http.HandlerFunc{
			weak, weak, under(t, "If-Match", `W/"1"`, refusal(412)), weak, under(t, "If-Match", "", ok(`{"title":"b","note":"n"}`)),
		}},
		{rule: "the caller's condition stands", args: `,"If-Match":"\"0\""`, want: `"status":412`, writes: 1, answers: []http.HandlerFunc{
			one, one, under(t, "If-Match", `"0"`, refusal(412)),
		}},
		{rule: "a version in the body counts alike", want: `"version":3`, writes: 2, answers: []http.HandlerFunc{
			versioned, versioned, refusal(409), ok(`{"title":"a","version":2}`), ok(`{"title":"b","version":3}`),
		}},
		{rule: "a 409 of another cause is passed on", want: `"detail":"refused"`, writes: 1, answers: []http.HandlerFunc{
			versioned, versioned, refusal(409), versioned,
		}},
	} {
		r := newRig(t, c.answers...)
		result := r.call(ticketPut(), `{"id":"1","title":"b"`+c.args+`}`)
		if !strings.Contains(string(result.JSON), c.want) || len(r.writes()) != c.writes {
			t.Errorf("%s: sent %q and gave %s", c.rule, r.writes(), result.JSON)
		}
		if p := result.Problem; p != nil && (p.OutcomeUnknown || p.Applied != nil) {
			t.Errorf("%s: a refused write counts as made in %s", c.rule, result.JSON)
		}
	}
}

func TestAResultClaimsOnlyWhatTheAPIKept(t *testing.T) {
	const item = `{"title":"a","note":"n","tags":["x"]}`
	empty := answer(204, "", "")
	for _, c := range []struct {
		rule, change string
		answer, read http.HandlerFunc
		// want lists the fields under changed, notKept and unconfirmed.
		want string
	}{
		{"an answer that shows all needs no read", `"title":"b"`, ok(`{"title":"b","note":"n","tags":["x"]}`), reset, `title||`},
		{"a value is dropped", `"title":"b","due":"soon"`, empty, ok(`{"title":"b","note":"n","tags":["x"]}`), `title|due|`},
		{"emptied", `"note":"m"`, empty, ok(`{"title":"a","note":"","tags":["x"]}`), `|note|`},
		{"ignored", `"title":"A"`, ok(item), ok(item), `|title|`},
		{"altered", `"title":"bcd"`, empty, ok(`{"title":"bc","note":"n","tags":["x"]}`), `|title|`},
		{"a list loses an entry", `"tags":["y","z"]`, empty, ok(`{"title":"a","note":"n","tags":["y"]}`), `|tags|`},
		{"a value that was only sent back is lost", `"title":"b"`, empty, ok(`{"title":"b","tags":["x"]}`), `title|note|`},
		{"normal forms are no loss", `"title":" B ","tags":["z","y"],"due":"2030-01-01T01:00:00+01:00","version":2.0,"note":""`, empty,
			ok(`{"title":"b","tags":["y","z"],"due":"2030-01-01T00:00:00.000Z","version":2}`), `title,note,tags,due,version||`},
		{"no read shows a write-only field", `"code":"x"`, empty, ok(item), `||code`},
		{"a 202 may take effect later", `"title":"b"`, answer(202, "application/json", `{"title":"b"}`), ok(item), `||title`},
		{"a failed read proves nothing", `"title":"b"`, empty, refusal(403), `||title`},
	} {
		r := newRig(t, ok(item), ok(item), c.answer, c.read)
		result := r.call(ticketPut(), `{"id":"1",`+c.change+`}`)
		var lists []string
		for _, name := range []string{"changed", "notKept", "unconfirmed"} {
			lists = append(
				lists,
				strings.NewReplacer(`"`, "", "[", "", "]", "").
					Replace(gjson.GetBytes(result.JSON, name+".#.field").Raw),
			)
		}
		if got := strings.Join(lists, "|"); got != c.want {
			t.Errorf("%s: got %s in %s", c.rule, got, result.JSON)
		}
	}
}

func TestADryRunOfTheAPIsOwnClaimsNoChange(t *testing.T) {
	op := ticketPut()
	op.Params = append(op.Params, rest.Param{Name: "dryRun"})
	r := newRig(t, ok(`{"title":"a"}`), ok(`{"title":"a"}`), ok(`{"title":"b"}`))
	expect(t, r.call(op, `{"id":"1","title":"b","dryRun":"All"}`), `"wouldChange":[{"field":"title"`)
}

func TestAMaskIsNeverPartOfTheURL(t *testing.T) {
	r := newRig(t, ok(`{"title":"a"}`))
	expect(t, r.call(ticketPut(), `{"id":"`+sdk.Mask+`","title":"b"}`), "only stands for a secret")
	if len(r.requests()) > 0 {
		t.Errorf("sent %q", r.requests())
	}
}
