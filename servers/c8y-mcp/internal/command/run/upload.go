package run

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/backend/httpapi"
	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/lookup"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/session"
)

// Upload is a file that is stored before the object that points to it is created.
// It takes three requests: one stores the file, one creates the object, and one
// makes the file a child of the object, so that it is deleted with that.
type Upload struct {
	// Form is the body that stores the file.
	Form rest.Content
	// URLField is the path at which the object's body has the file's URL.
	URLField []string
}

func (u *Upload) storeRequest(create Request) Request {
	return Request{
		Method:  http.MethodPost,
		Path:    lookup.Binaries,
		Effect:  min(create.Effect, sdk.Create),
		Content: u.Form,
	}
}

func linkRequest(create Request, encodedObjectID, fileID string) Request {
	reference := rawjson.Nest([]string{"managedObject", "id"}, rawjson.Quote(fileID))
	return Request{
		Method:  http.MethodPost,
		Path:    lookup.Inventory + "/" + encodedObjectID + "/childAdditions",
		Effect:  min(create.Effect, sdk.Create),
		Content: JSONContent("application/vnd.com.nsn.cumulocity.managedobjectreference+json", reference),
	}
}

func (u *Upload) steps(ctx context.Context, create Request) ([]sdk.Step, error) {
	objectID := sdk.Later("id")
	link := linkRequest(create, objectID, sdk.Later("id of the stored file"))
	steps, err := stepsOf(ctx, u.storeRequest(create), create, link)
	if err != nil {
		return nil, err
	}
	createStep := &steps[1]
	linkStep := &steps[2]
	createStep.Provisional = true
	linkStep.Provisional = true
	// Building the request has encoded its placeholder.
	linkStep.URL = strings.Replace(linkStep.URL, httpapi.Escape(objectID), objectID, 1)
	return steps, nil
}

func (u *Upload) run(ctx context.Context, create Request) (*sdk.Result, error) {
	fileID, fileURL, err := u.store(ctx, create)
	if err != nil {
		return nil, err
	}
	body := rawjson.Merge(create.Content.Shown, rawjson.Nest(u.URLField, rawjson.Quote(fileURL)))
	create.Content = JSONContent(create.Content.MediaType, body)
	object, err := create.send(ctx)
	if err != nil {
		problem := sdk.Failure(err)
		problem.Detail += " (the file was stored, as the binary " + fileID + ")"
		return nil, problem
	}
	objectID := gjson.GetBytes(object.JSON, "id").String()
	_, err = linkRequest(create, httpapi.Escape(objectID), fileID).send(ctx)
	return object, err
}

// store sends the file, and returns its id and the URL from which devices get it.
func (u *Upload) store(ctx context.Context, create Request) (id, fileURL string, err error) {
	current, err := session.Open(ctx)
	if err != nil {
		return "", "", err
	}
	stored, err := u.storeRequest(create).send(ctx)
	if err != nil {
		return "", "", err
	}
	id = gjson.GetBytes(stored.JSON, "id").String()
	if id == "" {
		return "", "", errors.New("the tenant stored the file and did not tell its id")
	}
	origin, _, hasLink := strings.Cut(gjson.GetBytes(stored.JSON, "self").Str, "/inventory/")
	if !hasLink {
		origin = current.Client.BaseURL()
	}
	return id, origin + lookup.Binaries + "/" + httpapi.Escape(id), nil
}
