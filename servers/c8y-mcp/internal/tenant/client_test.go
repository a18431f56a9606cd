package tenant_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/tenant"
)

// client calls a tenant whose clock stands still until the test moves it.
type client struct {
	t       *testing.T
	tenant  *tenant.Tenant
	handler http.Handler
	now     time.Time
	// header goes with every request.
	header http.Header
}

func connect(t *testing.T, opts tenant.Options) *client {
	c := &client{t: t, now: time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)}
	opts.Now = func() time.Time { return c.now }
	c.tenant = tenant.New(opts)
	c.handler = c.tenant
	login := http.Request{Header: http.Header{"Accept": {"application/json"}}}
	login.SetBasicAuth(tenant.ID+"/"+tenant.User, tenant.Password)
	c.header = login.Header
	return c
}

type reply struct {
	gjson.Result
	*httptest.ResponseRecorder
}

// send takes a media type, or the short name of a vendor one.
func (c *client) send(method, target, mediaType, body string) reply {
	r := httptest.NewRequest(method, strings.ReplaceAll(target, " ", "%20"), strings.NewReader(body))
	r.Header = c.header.Clone()
	if mediaType != "" && !strings.Contains(mediaType, "/") {
		mediaType = "application/vnd.com.nsn.cumulocity." + mediaType + "+json"
	}
	if mediaType != "" {
		r.Header.Set("Content-Type", mediaType)
	}
	w := httptest.NewRecorder()
	c.handler.ServeHTTP(w, r)
	return reply{gjson.Parse(w.Body.String()), w}
}

func (c *client) get(target string) reply { return c.send("GET", target, "", "") }

// step is a request, "METHOD TARGET", and what its answer has at a gjson path.
type step struct {
	request, mediaType, body string
	status                   int
	path, want               string
}

// play puts the id of what was last created in place of $.
func (c *client) play(steps []step) {
	c.t.Helper()
	var id string
	for _, s := range steps {
		fill := strings.NewReplacer("$filter", "$filter", "$orderby", "$orderby", "$", id).Replace
		method, target, _ := strings.Cut(fill(s.request), " ")
		got := c.send(method, target, s.mediaType, fill(s.body))
		if got.Code != s.status || s.path != "" && got.Get(s.path).String() != fill(s.want) {
			c.t.Fatalf(
				"%s: want %d with %s = %s, got %d with %s in %.600s",
				fill(s.request),
				s.status,
				s.path,
				s.want,
				got.Code,
				got.Get(s.path),
				got.Raw,
			)
		}
		if got.Code == http.StatusCreated && got.Get("id").Exists() {
			id = got.Get("id").String()
		}
	}
}
