package rest_test

import (
	"testing"

	"github.com/toolmill/toolmill/internal/backend/keyring"
	"github.com/toolmill/toolmill/sdk/auth"
	"github.com/toolmill/toolmill/sdk/rest"
)

const clash = "which holds a credential"

func postWith(param rest.Param) rest.Operation {
	param.Arg = "value"
	return rest.Operation{Method: "POST", Path: "/things", Params: []rest.Param{param}}
}

func TestADryRunShowsAnArgumentThatClashesWithACredential(t *testing.T) {
	const key = "the-operators-key"
	for _, c := range []struct {
		rule        string
		credentials rest.Credentials
		param       rest.Param
		value       string
	}{
		{"a query parameter", auth.Query("api key", key), rest.Param{Name: "api key"}, `"mine"`},
		{"a member of an object", auth.Query("key", key), rest.Param{Name: "q", Explode: true}, `{"key":"mine"}`},
		{"a whole query", auth.Query("key", key), rest.Param{In: rest.InQueryString}, `"a=1&key=mine"`},
		{"a header", auth.Header("X-Key", key), rest.Param{Name: "x-key", In: rest.InHeader}, `"mine"`},
		{"a token", auth.Bearer(key), rest.Param{Name: "Authorization", In: rest.InHeader}, `"mine"`},
		{"a cookie", auth.Cookie("sid", key), rest.Param{Name: "sid", In: rest.InCookie}, `"mine"`},
		{"a Cookie header", auth.Cookie("sid", key), rest.Param{Name: "Cookie", In: rest.InHeader}, `"a=1; sid=mine"`},
	} {
		t.Run(c.rule, func(t *testing.T) {
			r := newRig(t)
			r.options.DryRun = true
			args := `{"value":` + c.value + `}`
			expect(t, r.call(postWith(c.param), args), `"wouldExecute":true`)
			r.config.Credentials = c.credentials
			expect(t, r.call(postWith(c.param), args), clash)
		})
	}
}

func TestAnArgumentMayUseThePlaceOfAKeyThatItsOperationDoesNotGet(t *testing.T) {
	service := rest.Service{
		Schemes:  []rest.Scheme{{Name: "main", Kind: rest.APIKey, Param: "key"}},
		Security: rest.Security{{Schemes: []string{"main"}}},
	}
	r := newRig(t)
	r.options.DryRun = true
	r.config.Credentials = keyring.New(service, keyring.Given{Key: "the-operators-key"})
	op := postWith(rest.Param{Name: "key"})
	expect(t, r.call(op, `{"value":"mine"}`), clash)
	op.Security = rest.Security{{}}
	expect(t, r.call(op, `{"value":"mine"}`), "/things?key=mine")
}

func TestAClashWithAServersOwnCredentialsIsRefusedAsTheRequestLeaves(t *testing.T) {
	r := newRig(t)
	// Embedding leaves only the three methods of the interface.
	r.config.Credentials = struct{ rest.Credentials }{auth.Query("key", "the-operators-key")}
	expect(t, r.call(postWith(rest.Param{Name: "key"}), `{"value":"mine"}`), clash)
	if sent := r.requests(); len(sent) > 0 {
		t.Errorf("sent %q", sent)
	}
}
