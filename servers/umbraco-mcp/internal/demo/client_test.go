package demo_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/rigs/standin"
	"github.com/toolmill/toolmill/servers/umbraco-mcp/internal/demo"
)

// client calls a site in process, with a token.
type client struct {
	t       *testing.T
	site    *demo.Site
	hooks   *standin.Hooks
	handler http.Handler
	token   string
}

type reply struct {
	status int
	header http.Header
	gjson.Result
}

func connect(t *testing.T, opts demo.Options) *client {
	site := demo.New(opts)
	hooks := standin.Wrap(site, demo.TokenPath)
	c := &client{t: t, site: site, hooks: hooks, handler: hooks}
	c.token = c.login(demo.ClientSecret).Get("access_token").Str
	return c
}

func (c *client) login(secret string) reply {
	form := url.Values{"grant_type": {"client_credentials"}, "client_id": {demo.ClientID}, "client_secret": {secret}}
	return c.send("POST", demo.TokenPath, "application/x-www-form-urlencoded", form.Encode())
}

func (c *client) send(method, target, contentType, body string) reply {
	r := httptest.NewRequest(method, target, strings.NewReader(body))
	r.Header.Set("Authorization", "Bearer "+c.token)
	if body != "" {
		r.Header.Set("Content-Type", contentType)
	}
	w := httptest.NewRecorder()
	c.handler.ServeHTTP(w, r)
	data, _ := io.ReadAll(w.Body)
	return reply{w.Code, w.Header(), gjson.ParseBytes(data)}
}

func (c *client) do(method, path, body string) reply {
	return c.send(method, demo.API+path, "application/json", body)
}
