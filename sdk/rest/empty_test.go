package rest_test

import (
	"strings"
	"testing"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest"
)

func TestATypedCallLosesNoValueEither(t *testing.T) {
	type args struct {
		IDs    []int   `json:"ids,omitzero"`
		Kind   *string `json:"kind"`
		Tenant string  `json:"tenant"`
	}
	op := rest.Typed[args, struct{}]{Op: &rest.Operation{Method: "DELETE", Path: "/t", Params: []rest.Param{
		{
			Name: "ids",
		},
		{Name: "kind", Required: true},
		{Name: "X-Tenant", Arg: "tenant", In: rest.InHeader, Required: true},
	}}}
	client, err := rest.NewClient(
		rest.Config{BaseURL: newRig(t).URL, Header: map[string][]string{"X-Tenant": {"acme"}}},
	)
	if err != nil {
		t.Fatal(err)
	}
	kind := new("a")
	for _, c := range []struct {
		args args
		want string
	}{
		{args{Kind: kind}, "/t?kind=a"},
		{args{Kind: kind, IDs: []int{1}, Tenant: "acme"}, "/t?ids=1&kind=a"},
		{args{Kind: kind, IDs: []int{}}, "is empty"},
		{args{}, "is required"},
		{args{Kind: kind, Tenant: "other"}, "is set by the server's operator"},
	} {
		var got string
		if action, err := rest.Prepare(sdk.WithBackend(t.Context(), client), op, c.args); err != nil {
			got = err.Error()
		} else {
			got = action.Preview().Steps[0].URL
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%+v gave %s, want %s", c.args, got, c.want)
		}
	}
}

func TestTwoArgumentsCannotShareAHeader(t *testing.T) {
	r := newRig(t)
	op := rest.Operation{Method: "GET", Path: "/t", Params: []rest.Param{
		{Name: "X-A", Arg: "first", In: rest.InHeader}, {Name: "x-a", Arg: "second", In: rest.InHeader},
	}}
	expect(t, r.call(op, `{"first":"1","second":"2"}`), "give only one of them")
	r.call(op, `{"second":"2"}`)
	if sent := r.requests(); len(sent) != 1 {
		t.Errorf("sent %v", sent)
	}
}
