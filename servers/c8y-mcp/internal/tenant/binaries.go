package tenant

import (
	"bytes"
	"cmp"
	"io"
	"mime"
	"mime/multipart"
	"net/http"

	"github.com/go-json-experiment/json"

	"github.com/toolmill/toolmill/internal/plumbing/demokit"
)

type file struct {
	name, mediaType string
	content         []byte
}

// upload reads a body that is a file, or a form with the parts "file" and "object".
func (c *call) upload() (stored file, object record, refusal *answer) {
	object = record{}
	mediaType, params, _ := mime.ParseMediaType(c.Header.Get("Content-Type"))
	if mediaType != "multipart/form-data" {
		return file{"file", mediaType, c.body}, object, nil
	}
	form := multipart.NewReader(bytes.NewReader(c.body), params["boundary"])
	for part, err := form.NextPart(); err == nil; part, err = form.NextPart() {
		content, err := io.ReadAll(part)
		switch {
		case err != nil:
			return stored, nil, invalid("The form is cut short.")
		case part.FormName() == "file":
			stored = file{part.FileName(), part.Header.Get("Content-Type"), content}
		case part.FormName() == "object" && (json.Unmarshal(content, &object) != nil || object == nil):
			return stored, nil, invalid("The part 'object' is not a JSON object.")
		}
	}
	if stored.content == nil {
		return stored, nil, invalid("The form has no part 'file'.")
	}
	stored.name = cmp.Or(object.text("name"), stored.name)
	stored.mediaType = cmp.Or(stored.mediaType, "application/octet-stream")
	return stored, object, nil
}

func (p *platform) withFile(handle handler) handler {
	return func(c *call) *answer {
		if _, found := p.files[c.args[0]]; !found {
			return missing("binary", c.args[0])
		}
		return handle(c)
	}
}

func (p *platform) download(c *call, _ record) *answer {
	stored := p.files[c.args[0]]
	return &answer{status: http.StatusOK, body: stored.content, header: http.Header{
		"Content-Type":        {"application/octet-stream"},
		"Content-Disposition": {mime.FormatMediaType("attachment", map[string]string{"filename": stored.name})},
	}}
}

func (p *platform) serveBinaries() {
	const path = "/inventory/binaries"
	view := func(r record) record { return r.with(fields{"self": origin + path + "/" + r.text("id")}) }
	store := func(r record, stored file) *answer {
		p.files[r.text("id")] = stored
		r.set(
			fields{
				"c8y_IsBinary": fields{},
				"name":         stored.name,
				"contentType":  stored.mediaType,
				"length":       len(stored.content),
			},
		)
		return created("managedobject", view(r))
	}
	p.on("GET "+path, func(c *call) *answer {
		rows := demokit.Filter(p.findObjects(c), func(r record) bool { return r.has("c8y_IsBinary") })
		return p.page(c, "managedobjectcollection", "managedObjects", rows, view)
	})
	p.on("POST "+path, func(c *call) *answer {
		stored, object, refusal := c.upload()
		refusal = cmp.Or(refusal, object.require("name"))
		if refusal != nil {
			return refusal
		}
		return store(p.addObject(object), stored)
	})
	p.on("GET "+path+"/*", p.withFile(p.objects.withRecord(p.download)))
	p.on("PUT "+path+"/*", p.withFile(p.objects.withRecord(func(c *call, r record) *answer {
		return store(p.updateObject(r, nil), file{r.text("name"), r.text("contentType"), c.body})
	})))
	p.on("DELETE "+path+"/*", p.withFile(p.objects.withRecord(p.deleteObject)))
	p.serveAttachments()
}

func (p *platform) serveAttachments() {
	path := p.events.path + "/*/binaries"
	attach := func(c *call, event record) *answer {
		stored, _, refusal := c.upload()
		if refusal != nil {
			return refusal
		}
		p.files[c.args[0]] = stored
		about := newRecord(fields{"name": stored.name, "type": stored.mediaType, "length": len(stored.content)})
		event.set(fields{"c8y_IsBinary": about})
		return created("", about.with(fields{"source": c.args[0], "self": event.text("self") + "/binaries"}))
	}
	p.on("POST "+path, p.events.withRecord(func(c *call, event record) *answer {
		if event.has("c8y_IsBinary") {
			return duplicate("attachment of the event", c.args[0])
		}
		return attach(c, event)
	}))
	p.on("PUT "+path, p.withFile(p.events.withRecord(attach)))
	p.on("GET "+path, p.withFile(p.events.withRecord(p.download)))
	p.on("DELETE "+path, p.withFile(p.events.withRecord(func(c *call, event record) *answer {
		delete(p.files, c.args[0])
		delete(event, "c8y_IsBinary")
		return deleted()
	})))
}
