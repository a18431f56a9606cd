// Package tenanttest puts the stand-in tenant behind the hooks that tests need,
// which record requests and inject faults. The shipped server does not link it.
package tenanttest

import (
	"net/http"

	"github.com/toolmill/toolmill/internal/plumbing/demokit"
	"github.com/toolmill/toolmill/internal/rigs/standin"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/tenant"
)

// Tenant is a stand-in tenant whose requests are recorded.
type Tenant struct {
	*tenant.Tenant
	*standin.Hooks
}

// New returns a tenant that holds the sample plant.
func New(options tenant.Options) *Tenant {
	plant := tenant.New(options)
	return &Tenant{Tenant: plant, Hooks: standin.Wrap(plant, tenant.LoginPaths()...)}
}

// ServeHTTP answers one request, through the hooks.
func (t *Tenant) ServeHTTP(w http.ResponseWriter, r *http.Request) { t.Hooks.ServeHTTP(w, r) }

// Listen serves the tenant on a free loopback port until stop is called.
func (t *Tenant) Listen() (baseURL string, stop func(), err error) { return demokit.Listen(t) }
