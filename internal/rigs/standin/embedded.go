package standin

import (
	"net/http"

	"github.com/toolmill/toolmill/internal/demokit"
)

// Listen is demokit.Listen.
func Listen(handler http.Handler) (baseURL string, stop func(), err error) {
	return demokit.Listen(handler)
}

// NewHooks returns hooks that keep requests only if record is set. Requests to
// the paths of logins are no writes, and a Fault must name them to touch them.
func NewHooks(record bool, logins ...string) *Hooks {
	return &Hooks{unrecorded: !record, logins: logins}
}

// Serve answers one request, whose body has been read. The stand-in's apply
// carries the request out and returns what sends its answer; a Fault may call
// either, both or neither.
func (h *Hooks) Serve(
	w http.ResponseWriter,
	r *http.Request,
	body []byte,
	apply func() (send func(http.ResponseWriter)),
) {
	fault := h.observe(r, body)
	if fault == nil {
		apply()(w)
		return
	}
	if fault.Applied {
		apply()
	}
	fault.serve(w, r, func() { apply()(w) })
}
