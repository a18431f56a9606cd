package rest

import (
	"context"
	"net/url"

	"github.com/toolmill/toolmill/internal/httpapi"
	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
)

// These names go once nothing uses them.
const DefaultTimeout = httpapi.DefaultTimeout

func EffectOf(method string) sdk.Effect          { return httpapi.EffectOf(method) }
func Escape(text string) string                  { return httpapi.Escape(text) }
func ParseBaseURL(text string) (*url.URL, error) { return httpapi.ParseBaseURL(text) }
func (c *Client) Route(server string) (struct{ Notice string }, error) {
	notice, err := c.ServerNotice(server)
	return struct{ Notice string }{notice}, err
}

type Part struct {
	Name, Text, MediaType string
	File                  *File
}

func Multipart(ctx context.Context, parts ...Part) (Content, error) {
	body := Body{MediaType: "multipart/form-data"}
	args := rawjson.Object()
	for _, part := range parts {
		body.Fields = append(body.Fields, Field{Name: part.Name, MediaType: part.MediaType, File: part.File != nil})
		value := rawjson.String(part.Text)
		if part.File != nil {
			value = rawjson.Object().With("path", rawjson.String(part.File.Path))
		}
		args = args.With(part.Name, value)
	}
	return body.Content(ctx, args.JSON())
}
