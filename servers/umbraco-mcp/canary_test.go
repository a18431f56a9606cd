package main

import (
	"net/http/httptest"
	"testing"

	"github.com/toolmill/toolmill/internal/rigs/awkward"
	"github.com/toolmill/toolmill/sdk/sdktest"
)

func TestNoFailedLoginShowsASecret(t *testing.T) {
	dir := t.TempDir()
	for how, echo := range awkward.Echoes() {
		site := httptest.NewServer(echo)
		for _, secret := range []string{"UMBRACO_CLIENT_SECRET=", "UMBRACO_TOKEN="} {
			out := sdktest.Run(t, server(), sdktest.Options{
				Args: []string{"--call", "get-document-root"}, Dir: dir,
				Env: []string{"UMBRACO_BASE_URL=" + site.URL, "UMBRACO_CLIENT_ID=me", secret + awkward.Canary},
			})
			if leak := awkward.Leak(out.Stdout + out.Stderr); leak != "" || out.Code == 2 {
				t.Errorf("%s, with %s, ended with %d and shows: %s", how, secret, out.Code, leak)
			}
		}
		site.Close()
	}
}
