package command

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"mime"
	"net/http"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/internal/text/textfile"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/files"
	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/line"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/lookup"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/session"
)

// maxText bounds a file that is read as JSON or PEM.
const maxText = 16 << 20

// guarded adds the session's own files to what the guard denies. It asks the
// file system, so it is done only by the functions here that open a file.
func guarded(ctx context.Context) (context.Context, error) {
	guard, err := files.From(ctx).Denying(session.From(ctx).DeniedPaths...)
	return sdk.WithBackend(ctx, guard), err
}

// readText returns a file's text, and the label that stands for it.
func readText(ctx context.Context, path string) (text []byte, label jsontext.Value, err error) {
	ctx, err = guarded(ctx)
	if err != nil {
		return nil, nil, err
	}
	content, err := files.Read(ctx, path, maxText)
	if err != nil {
		return nil, nil, err
	}
	text, err = textfile.ReadFrom(bytes.NewReader(content), 2*maxText)
	return text, fileLabel(path, int64(len(content))), err
}

func wholeFile(ctx context.Context, path, mediaType string) (rest.Content, error) {
	ctx, err := guarded(ctx)
	if err != nil {
		return rest.Content{}, err
	}
	return rest.File{Path: path, MediaType: mediaType}.Content(ctx)
}

// form sends each member of a body as a part, and then the file. A stored file
// is described by the part "object", whose name and type default to the file's.
func form(ctx context.Context, body jsontext.Value, field, path string, described bool) (rest.Content, error) {
	ctx, err := guarded(ctx)
	if err != nil {
		return rest.Content{}, err
	}
	if described {
		mediaType, _, _ := strings.Cut(mime.TypeByExtension(filepath.Ext(path)), ";")
		own := rawjson.AppendMember(
			rawjson.AppendMember(nil, "name", rawjson.Quote(filepath.Base(path))),
			"type",
			rawjson.Quote(cmp.Or(mediaType, "application/octet-stream")),
		)
		body = line.Merge(nest("object", own), body)
	}
	var parts []rest.Part
	for name, value := range gjson.ParseBytes(body).ForEach {
		part := rest.Part{Name: name.Str, Text: value.String()}
		// The API takes any other JSON, such as an application's version, as text.
		if name.Str == "object" {
			part.MediaType = "application/json"
		}
		parts = append(parts, part)
	}
	return rest.Multipart(ctx, append(parts, rest.Part{Name: field, File: &rest.File{Path: path}})...)
}

// upload is a file that is stored before the object that points to it.
type upload struct {
	store request
	// wire is where the object's body has the file's URL.
	wire string
}

func (b *binding) addUpload(ctx context.Context, j *job) error {
	if gjson.GetBytes(b.members, b.file.Wire).Exists() {
		return sdk.Invalidf(b.file.Name, "and url both say where the file is; give one")
	}
	body, err := b.body(nest(b.file.Wire, rawjson.Quote(sdk.Later("url of the stored file"))))
	if err != nil {
		return err
	}
	// Devices can download only a file that every user may read.
	content, err := form(ctx, jsontext.Value(`{"object":{"c8y_Global":{}}}`), "file", b.text(b.file.Name), true)
	j.content = jsonContent(b.op.Body.MediaType, body)
	j.upload = &upload{
		wire: b.file.Wire,
		store: request{
			method:  http.MethodPost,
			target:  "/inventory/binaries",
			effect:  min(j.effect, sdk.Create),
			content: content,
		},
	}
	return err
}

// link makes the file a child of its object, so that it is deleted with that.
func (u *upload) link(object, file string) request {
	return request{
		method: http.MethodPost,
		target: lookup.Inventory + "/" + object + "/childAdditions",
		effect: u.store.effect,
		content: jsonContent(
			"application/vnd.com.nsn.cumulocity.managedobjectreference+json",
			nest("managedObject.id", rawjson.Quote(file)),
		),
	}
}

func (u *upload) run(ctx context.Context, main request) (*sdk.Result, error) {
	stored, err := u.store.send(ctx)
	if err != nil {
		return nil, err
	}
	file := gjson.ParseBytes(stored.JSON)
	origin, _, found := strings.Cut(file.Get("self").Str, "/inventory/")
	if !found {
		origin = session.From(ctx).Client.BaseURL()
	}
	id := file.Get("id").String()
	if id == "" {
		return nil, errors.New("the tenant stored the file and did not tell its id")
	}
	main.content = jsonContent(
		main.content.MediaType,
		line.Merge(main.content.Shown, nest(u.wire, rawjson.Quote(origin+"/inventory/binaries/"+rest.Escape(id)))),
	)
	result, err := main.send(ctx)
	if err != nil {
		problem := sdk.Failure(err)
		problem.Detail += " (the file was stored, as the binary " + id + ")"
		return nil, problem
	}
	_, err = u.link(rest.Escape(gjson.GetBytes(result.JSON, "id").String()), id).send(ctx)
	return result, err
}
