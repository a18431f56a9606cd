package connect

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest"
)

// addNotifications passes on what the backoffice would show as a toast, such as
// a warning that a published page has no URL, or why a handler cancelled a save.
func addNotifications(response *rest.Response, result *sdk.Result) {
	header := response.Header["Umb-Notifications"]
	if len(header) == 0 {
		return
	}
	list := jsontext.Value(header[0])
	if list.Compact() != nil {
		list = rawjson.Quote(header[0])
	}
	result.Add("notifications", list)
}
