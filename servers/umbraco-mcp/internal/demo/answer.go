package demo

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/toolmill/toolmill/internal/plumbing/demokit"
)

// answer is what a handler returns. A function that only checks something
// returns nil when all is well, and otherwise the refusal.
type answer struct {
	status int
	body   any
	// collection and resource name what was created.
	collection, resource string
	warning              string
}

type problem struct {
	Type            string              `json:"type"`
	Title           string              `json:"title"`
	Status          int                 `json:"status"`
	Detail          string              `json:"detail,omitzero"`
	OperationStatus string              `json:"operationStatus,omitzero"`
	Errors          map[string][]string `json:"errors,omitzero"`
	Invalid         []string            `json:"invalidProperties,omitzero"`
	Failed          []failedItem        `json:"failedBranchItems,omitzero"`
}

func ok(body any) *answer { return &answer{status: http.StatusOK, body: body} }

func done() *answer { return ok(nil) }

func created(collection, resource string) *answer {
	return &answer{status: http.StatusCreated, collection: collection, resource: resource}
}

func refuse(status int, operationStatus, title string) *answer {
	return &answer{
		status: status,
		body:   &problem{Type: "Error", Title: title, Status: status, OperationStatus: operationStatus},
	}
}

func badRequest(operationStatus, format string, args ...any) *answer {
	return refuse(http.StatusBadRequest, operationStatus, fmt.Sprintf(format, args...))
}

func notFound(operationStatus, noun string) *answer {
	return refuse(http.StatusNotFound, operationStatus, "The "+noun+" could not be found")
}

// invalid reports messages by the JSON path of what they are about.
func invalid(operationStatus string, errors map[string][]string) *answer {
	return &answer{status: http.StatusBadRequest, body: &problem{
		Type:            "Error",
		Title:           "Validation failed",
		Status:          http.StatusBadRequest,
		Detail:          "One or more properties did not pass validation",
		OperationStatus: operationStatus,
		Errors:          errors,
	}}
}

func notImplemented(r *http.Request) *answer {
	return &answer{status: http.StatusNotImplemented, body: &problem{
		Type:   "Error",
		Title:  "Not available in the demo",
		Status: http.StatusNotImplemented,
		Detail: fmt.Sprintf("This is a demo site, not a real Umbraco, and it has no %s %s. "+
			"Connect to a real Umbraco to use this operation.", r.Method, r.URL.EscapedPath()),
	}}
}

func (a *answer) encode(r *http.Request, version int) demokit.Response {
	out := demokit.Response{Status: a.status, Header: http.Header{}}
	if a.resource != "" {
		resource := (&url.URL{Path: a.resource}).EscapedPath()
		out.Header.Set("Umb-Generated-Resource", a.resource)
		out.Header.Set("Location", "http://"+r.Host+API+"/"+a.collection+"/"+strings.TrimPrefix(resource, "/"))
	}
	if a.warning != "" {
		notification := map[string]string{"message": a.warning, "category": "Demo", "type": "Warning"}
		out.Header.Set("Umb-Notifications", string(demokit.JSON([]map[string]string{notification})))
	}
	if a.body == nil {
		return out
	}
	out.Body = demokit.JSON(a.body)
	out.Header.Set("Content-Type", "application/json; charset=utf-8")
	_, isProblem := a.body.(*problem)
	if isProblem && version >= 18 {
		out.Header.Set("Content-Type", "application/problem+json; charset=utf-8")
	}
	return out
}
