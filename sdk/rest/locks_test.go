package rest_test

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest"
)

func TestAnItemsLockIsSharedByTheClientsOfOneTargetOnly(t *testing.T) {
	item := ok(`{"a":1,"b":1,"kind":"plain"}`)
	writing := make(chan struct{})
	release := make(chan struct{})
	var firstWrite sync.Once
	r := newRig(t, func(w http.ResponseWriter, in *http.Request) {
		if in.Method == http.MethodPut {
			isFirst := false
			firstWrite.Do(func() { isFirst = true })
			if isFirst {
				close(writing)
				<-release
			}
		}
		item(w, in)
	})
	// Each caller is named after its base URL, and gets a client of its own.
	r.options.Backends = new(sdk.Backends)
	err := sdk.Provide(r.options.Backends, "", func(ctx context.Context) (*rest.Client, error) {
		return rest.NewClient(rest.Config{BaseURL: sdk.CallFrom(ctx).Caller.Name})
	})
	if err != nil {
		t.Fatal(err)
	}
	op := mergingPut()
	d := r.dispatcher(toolOf(&op))
	update := func(ctx context.Context, baseURL, id string) *sdk.Result {
		args := []byte(`{"id":"` + id + `","a":2}`)
		return d.Answer(ctx, &sdk.Call{Name: "op", Input: args, Caller: sdk.Caller{Name: baseURL}})
	}
	var holder sync.WaitGroup
	holder.Go(func() { update(t.Context(), r.URL, "n") })
	defer holder.Wait()
	defer close(release)
	<-writing

	// These would wait until their context ends if they shared the lock.
	patient, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()
	expect(t, update(patient, newRig(t, item).URL, "n"), `"changed"`)
	expect(t, update(patient, r.URL+"/other-tenant", "n"), `"changed"`)
	expect(t, update(patient, r.URL, "other-item"), `"changed"`)

	for _, spelling := range []string{r.URL, strings.ToUpper(r.URL) + "/"} {
		before := len(r.requests())
		brief, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
		result := update(brief, spelling, "n")
		cancel()
		// Only the read of Prepare comes before the lock.
		if sent := r.requests()[before:]; result.Problem == nil || len(sent) > 1 {
			t.Errorf("a second client of %s sent %q while the item was locked", spelling, sent)
		}
	}
}
