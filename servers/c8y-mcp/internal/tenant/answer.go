package tenant

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/toolmill/toolmill/internal/plumbing/demokit"
)

// answer is what a handler returns. A function that only checks something
// returns nil when all is well, and otherwise the refusal.
type answer struct {
	status int
	header http.Header
	body   []byte
	// takeOver, if set, is given the connection in place of an answer being sent.
	takeOver http.HandlerFunc
}

// ok answers with JSON of a vendor media type, such as "alarm", or of none.
func ok(kind string, body any) *answer {
	mediaType := "application/json"
	if kind != "" {
		mediaType = "application/vnd.com.nsn.cumulocity." + kind + "+json;charset=UTF-8;ver=0.9"
	}
	return &answer{status: http.StatusOK, header: http.Header{"Content-Type": {mediaType}}, body: demokit.JSON(body)}
}

func created(kind string, body record) *answer {
	a := ok(kind, body)
	a.status = http.StatusCreated
	if self := body.text("self"); self != "" {
		a.header.Set("Location", self)
	}
	return a
}

func deleted() *answer { return &answer{status: http.StatusNoContent} }

func refuse(status int, code, format string, args ...any) *answer {
	a := ok("error", fields{"error": code, "message": fmt.Sprintf(format, args...), "info": origin + "/errors"})
	a.status = status
	return a
}

func invalid(format string, args ...any) *answer {
	return refuse(http.StatusUnprocessableEntity, "undefined/validationError", format, args...)
}

func missing(noun, id string) *answer {
	return refuse(http.StatusNotFound, "general/Not Found", "There is no %s '%s'.", noun, id)
}

func duplicate(noun, id string) *answer {
	return refuse(http.StatusConflict, "general/Duplicate", "The %s '%s' exists already.", noun, id)
}

func notImplemented(r *http.Request) *answer {
	const message = "This is a demo, not a real Cumulocity tenant, and it has no %s %s. " +
		"Connect to a real tenant to use this operation."
	return refuse(http.StatusNotImplemented, "demo/notImplemented", message, r.Method, r.URL.EscapedPath())
}

func (a *answer) send(w http.ResponseWriter, r *http.Request) {
	if a.takeOver != nil {
		a.takeOver(w, r)
		return
	}
	if a.body == nil && strings.Contains(a.header.Get("Content-Type"), "json") {
		a.header.Del("Content-Type")
	}
	demokit.Response{Status: a.status, Header: a.header, Body: a.body}.Send(w)
}
