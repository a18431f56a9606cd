package rest

import (
	"context"
	"net/http"
	"strings"

	"github.com/toolmill/toolmill/sdk"
)

// item names what a request is about. Ids often ignore letter case, and
// sharing a lock costs only a wait.
func (r *Request) item() string {
	url, _, _ := strings.Cut(r.url, "?")
	return strings.ToLower(url)
}

// awaitTurn keeps a PATCH from landing between the read and the write of an
// update, which would undo it. A PATCH of /items/{id}/verb is about /items/{id}.
func (a *Action) awaitTurn(ctx context.Context) (done func(), err error) {
	if a.request.method != http.MethodPatch || a.op.Merge != nil {
		return func() {}, nil
	}
	item := a.request.item()
	if path, _, _ := strings.Cut(
		a.op.Path,
		"?",
	); strings.HasSuffix(path[:max(0, strings.LastIndexByte(path, '/'))], "}") &&
		!strings.HasSuffix(path, "}") {
		item = item[:strings.LastIndexByte(item, '/')]
	}
	return sdk.Lock(ctx, a.request.route.Base, item)
}
