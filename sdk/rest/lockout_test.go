package rest_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/toolmill/toolmill/internal/backend/keyring"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/auth"
	"github.com/toolmill/toolmill/sdk/rest"
)

// get returns a function that reads one item of an operation, through one client.
func (r *rig) get() func(path string, id int, scopes ...string) error {
	client, err := rest.NewClient(r.config)
	if err != nil {
		r.t.Fatal(err)
	}
	return func(path string, id int, scopes ...string) error {
		op := &rest.Operation{Method: "GET", Path: path + "/{id}", Params: []rest.Param{{Name: "id", In: rest.InPath}}}
		if scopes != nil {
			op.Security = rest.Security{{Schemes: []string{"oauth"}, Scopes: scopes}}
		}
		ctx := sdk.WithBackend(r.t.Context(), client)
		_, err := rest.Do(ctx, rest.Typed[byID, struct{}]{Op: op}, byID{fmt.Sprint(id)})
		return err
	}
}

func TestTwentyCallsWithAWrongCredentialCostAtMostTwoFailedLogins(t *testing.T) {
	kinds := map[string]func(*rig){
		"a password": func(r *rig) { r.config.Credentials = auth.Basic("ann", "outdated") },
		"a token":    func(r *rig) { r.config.Credentials = auth.Bearer("outdated") },
		"a query":    func(r *rig) { r.config.Credentials = auth.Query("key", "outdated") },
		"a cookie":   func(r *rig) { r.config.Credentials = auth.Cookie("key", "outdated") },
		"a header":   func(r *rig) { r.config.Header = http.Header{"Authorization": {"Basic b2xk"}} },
		"a client": func(r *rig) {
			service := rest.Service{Schemes: []rest.Scheme{{Name: "oauth", Kind: rest.BearerToken}}}
			client := auth.OAuthClient{TokenURL: r.URL, ID: "id", Secret: "outdated"}
			r.config.Credentials = keyring.New(service, keyring.Given{Client: client})
		},
	}
	for kind, configure := range kinds {
		for _, operations := range []int{1, 20} {
			for _, together := range []bool{false, true} {
				t.Run(fmt.Sprint(kind, " ", operations, " ", together), func(t *testing.T) {
					r := newRig(t, answer(401, "", ""))
					configure(r)
					get := r.get()
					var calls sync.WaitGroup
					for i := range 20 {
						calls.Go(func() {
							name := fmt.Sprint("/op", i%operations)
							if err := get(name, i, name); err == nil || !strings.Contains(err.Error(), "must check") {
								t.Errorf("got %v", err)
							}
						})
						if !together {
							calls.Wait()
						}
					}
					calls.Wait()
					if sent := r.requests(); len(sent) == 0 || len(sent) > 2 {
						t.Errorf("sent %v", sent)
					}
				})
			}
		}
	}
}

func TestThe401OfOneOperationLeavesTheOthersWorking(t *testing.T) {
	r := newRig(t, func(w http.ResponseWriter, in *http.Request) {
		if strings.HasPrefix(in.URL.Path, "/admin") {
			w.WriteHeader(http.StatusUnauthorized)
		}
	})
	r.config.Credentials = auth.Basic("ann", "a-good-password")
	get := r.get()
	for range 3 {
		for i := range 10 {
			if get("/admin", i) == nil {
				t.Fatal("the operation did not refuse")
			}
		}
		if err := get("/items", 1); err != nil {
			t.Fatal(err)
		}
	}
}

// changing is a password that is read anew for each request.
type changing struct {
	rest.Credentials
	password atomic.Pointer[string]
}

func (c *changing) Authorize(_ context.Context, r *http.Request) error {
	r.SetBasicAuth("ann", *c.password.Load())
	return nil
}

func TestARejectedCredentialIsTriedAsSoonAsItChanges(t *testing.T) {
	r := newRig(t, func(w http.ResponseWriter, in *http.Request) {
		if _, password, _ := in.BasicAuth(); password != "new" {
			w.WriteHeader(http.StatusUnauthorized)
		}
	})
	credentials := &changing{Credentials: auth.Bearer("unused")}
	credentials.password.Store(new("old"))
	r.config.Credentials = credentials
	get := r.get()
	_ = get("/items", 1)
	if err := get("/items", 1); err == nil || !strings.Contains(err.Error(), "not tried again for 15 min") {
		t.Errorf("got %v", err)
	}
	credentials.password.Store(new("new"))
	if err := get("/items", 1); err != nil {
		t.Error(err)
	}
}
