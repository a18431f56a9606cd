package rawjson

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

// awkward holds what decoding and encoding again would change.
const awkward = `"z":9007199254740993,"\u0061":1.10,"s":"\u00e9\/<"`

func value(text string) jsontext.Value { return jsontext.Value(text) }

func path(dotted string) []string { return strings.Split(dotted, ".") }

func TestEditsKeepDigitsEscapesAndOrder(t *testing.T) {
	object := func(more string) string { return "{" + awkward + more + "}" }
	original := value(object(`,"o":{"p":1e3,"q":[1]}`))
	taken, _ := Take(original, "o")
	isP := func(name string) bool { return name == "p" }
	for name, test := range map[string]struct {
		got  jsontext.Value
		want string
	}{
		"set in place":         {Set(original, path("o.p"), value("2")), object(`,"o":{"p":2,"q":[1]}`)},
		"set a new path":       {Set(value(object("")), path("n.m"), value("2")), object(`,"n":{"m":2}`)},
		"set through a list":   {Set(original, path("o.q.r"), value("2")), object(`,"o":{"p":1e3,"q":{"r":2}}`)},
		"set in nothing":       {Set(nil, path("a"), value("2")), `{"a":2}`},
		"set an escaped name":  {Set(value(`{"\u0061":1}`), path("a"), value("2")), `{"\u0061":2}`},
		"delete":               {Delete(original, "o", "p"), object(`,"o":{"q":[1]}`)},
		"delete what is not":   {Delete(original, "o", "q", "r"), string(original)},
		"delete everywhere":    {DeleteEverywhere(value(`{"p":1,"l":[{"p":{},"k":"p"}],`+awkward+"}"), isP), `{"l":[{"k":"p"}],` + awkward + "}"},
		"take":                 {taken, object("")},
		"merge":                {Merge(original, value(`{"n":0.0,"o":{"q":null}}`)), object(`,"o":{"p":1e3,"q":null},"n":0.0`)},
		"merge nothing":        {Merge(original, nil), string(original)},
		"merge into nothing":   {Merge(nil, original), string(original)},
		"merge over a scalar":  {Merge(value(`{"a":1}`), value(`{"a":{"b":2}}`)), `{"a":{"b":2}}`},
		"append":               {AppendMember(value(object("")), `"`, value("1")), object(`,"\"":1`)},
		"append to nothing":    {AppendMember(nil, "a", value("1")), `{"a":1}`},
		"append to an empty":   {AppendMember(value("{}"), "a", value("1")), `{"a":1}`},
		"nest":                 {Nest(path("a.b"), value("1.0")), `{"a":{"b":1.0}}`},
		"array":                {Array(value("1.0"), Quote("\xff")), "[1.0,\"\uFFFD\"]"},
		"array of nothing":     {Array(), `[]`},
		"strings":              {Strings([]string{"a", `"`}), `["a","\""]`},
		"list of parsed parts": {List(Parse(" 1.0\n"), Object(), Parse(`"\/"`)).JSON(), `[1.0,{},"\/"]`},
	} {
		if string(test.got) != test.want {
			t.Errorf("%s: got %s, want %s", name, test.got, test.want)
		}
	}
}

func TestAnEditLeavesTheOriginalNodeAsItWas(t *testing.T) {
	original := Object(Parse(`{"a":1,"b":2}`).Members()...)
	original.With("a", Parse("3"))
	original.With("c", Parse("3"))
	original.Without("a")
	Overlay(original, Parse(`{"b":4}`))
	if got := original.Text(); got != `{"a":1,"b":2}` {
		t.Errorf("the original became %s", got)
	}
}

func TestAnAbsentValueIsNullAndEmpty(t *testing.T) {
	absent := Parse(`{"a":null}`).Member("b").Member("c")
	if !absent.IsNull() || absent.JSON() != nil || absent.Result().Exists() || absent.Entries() != nil {
		t.Errorf("an absent value reads as %s", absent.JSON())
	}
	if !Parse(`{"a":null}`).Has("a") {
		t.Error("a null member counts as absent")
	}
}

func TestTheFirstMemberOfANameIsFoundInObjectsOfAnySize(t *testing.T) {
	for _, size := range []int{2, 100} {
		object := value(`{"twice":"first\n"}`)
		for i := range size {
			object = AppendMember(object, fmt.Sprint("m", i), value(fmt.Sprint(i)))
		}
		node := Parse(AppendMember(object, "twice", value("0")))
		if node.Member("twice").Text() != "first\n" || node.Member("m1").Result().Int() != 1 || node.Has("m") {
			t.Errorf("a lookup among %d members went wrong", size)
		}
	}
}

func TestReplaceStringsTellsNamesFromValues(t *testing.T) {
	replaceValues := func(d *jsontext.Decoder, _ jsontext.Value) jsontext.Value {
		if AtName(d) {
			return nil
		}
		return Quote("x")
	}
	got := ReplaceStrings(value(`{"a": "b", "c":["d",1.0]}`), replaceValues)
	if want := `{"a": "x", "c":["x",1.0]}`; string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func FuzzTakingApartAndRebuildingKeepsEveryByte(f *testing.F) {
	f.Add(`{` + awkward + `,"l":[[],{},"]",-0,true,null],"":"\\"}`)
	var rebuild func(n *Node) *Node
	rebuild = func(n *Node) *Node {
		var members []Member
		for _, member := range n.Members() {
			member.Value = rebuild(member.Value)
			members = append(members, member)
		}
		var entries []*Node
		for _, entry := range n.Entries() {
			entries = append(entries, rebuild(entry))
		}
		switch {
		case n.IsObject():
			return Object(members...)
		case n.IsList():
			return List(entries...)
		}
		return n
	}
	f.Fuzz(func(t *testing.T, text string) {
		compact := value(text)
		if !compact.IsValid() || compact.Compact() != nil {
			return
		}
		if got := rebuild(Parse(compact)).JSON(); string(got) != string(compact) {
			t.Errorf("%s became %s", compact, got)
		}
	})
}
