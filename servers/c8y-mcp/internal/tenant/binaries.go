package tenant

import (
	"bytes"
	"cmp"
	"io"
	"mime"
	"mime/multipart"
	"net/http"

	"github.com/go-json-experiment/json"

	"github.com/toolmill/toolmill/internal/demokit"
)

type file struct {
	name, mediaType string
	content         []byte
}

// upload reads a body that is a file, or a form with the parts "file" and "object".
func (c *call) upload() (f file, object record, refusal *answer) {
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
			return f, nil, invalid("The form is cut short.")
		case part.FormName() == "file":
			f = file{part.FileName(), part.Header.Get("Content-Type"), content}
		case part.FormName() == "object" && (json.Unmarshal(content, &object) != nil || object == nil):
			return f, nil, invalid("The part 'object' is not a JSON object.")
		}
	}
	if f.content == nil {
		return f, nil, invalid("The form has no part 'file'.")
	}
	f.name, f.mediaType = cmp.Or(object.text("name"), f.name), cmp.Or(f.mediaType, "application/octet-stream")
	return f, object, nil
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
	f := p.files[c.args[0]]
	return &answer{status: http.StatusOK, body: f.content, header: http.Header{
		"Content-Type":        {"application/octet-stream"},
		"Content-Disposition": {mime.FormatMediaType("attachment", map[string]string{"filename": f.name})},
	}}
}

func (p *platform) serveBinaries() {
	const path = "/inventory/binaries"
	view := func(r record) record { return r.with(fields{"self": origin + path + "/" + r.text("id")}) }
	store := func(r record, f file) *answer {
		p.files[r.text("id")] = f
		return created(
			"managedobject",
			view(
				r.set(
					fields{
						"c8y_IsBinary": fields{},
						"name":         f.name,
						"contentType":  f.mediaType,
						"length":       len(f.content),
					},
				),
			),
		)
	}
	p.on("GET "+path, func(c *call) *answer {
		rows := demokit.Filter(
			demokit.Filter(p.objects.rows, p.objectFilter(c)),
			func(r record) bool { return r.has("c8y_IsBinary") },
		)
		return p.page(c, "managedobjectcollection", "managedObjects", rows, view)
	})
	p.on("POST "+path, func(c *call) *answer {
		f, object, refusal := c.upload()
		refusal = cmp.Or(refusal, object.require("name"))
		if refusal != nil {
			return refusal
		}
		return store(p.addObject(object), f)
	})
	p.on("GET "+path+"/*", p.withFile(p.objects.one(p.download)))
	p.on("PUT "+path+"/*", p.withFile(p.objects.one(func(c *call, r record) *answer {
		return store(p.updateObject(r, nil), file{r.text("name"), r.text("contentType"), c.body})
	})))
	p.on("DELETE "+path+"/*", p.withFile(p.objects.one(p.deleteObject)))
	p.serveAttachments()
}

func (p *platform) serveAttachments() {
	path := p.events.path + "/*/binaries"
	attach := func(c *call, event record) *answer {
		f, _, refusal := c.upload()
		if refusal != nil {
			return refusal
		}
		p.files[c.args[0]] = f
		about := record{}.set(fields{"name": f.name, "type": f.mediaType, "length": len(f.content)})
		event.set(fields{"c8y_IsBinary": about})
		return created("", about.with(fields{"source": c.args[0], "self": event.text("self") + "/binaries"}))
	}
	p.on("POST "+path, p.events.one(func(c *call, event record) *answer {
		if event.has("c8y_IsBinary") {
			return duplicate("attachment of the event", c.args[0])
		}
		return attach(c, event)
	}))
	p.on("PUT "+path, p.withFile(p.events.one(attach)))
	p.on("GET "+path, p.withFile(p.events.one(p.download)))
	p.on("DELETE "+path, p.withFile(p.events.one(func(c *call, event record) *answer {
		delete(p.files, c.args[0])
		delete(event, "c8y_IsBinary")
		return deleted()
	})))
}
