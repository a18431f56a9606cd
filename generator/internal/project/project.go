// Package project lays out the Go module that "toolmill new" writes.
package project

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"strings"
	"text/template"

	"golang.org/x/mod/module"

	"github.com/toolmill/toolmill/generator/internal/config"
	"github.com/toolmill/toolmill/generator/internal/emit"
	"github.com/toolmill/toolmill/generator/internal/model"
	"github.com/toolmill/toolmill/generator/internal/naming"
	"github.com/toolmill/toolmill/internal/lock"
	"github.com/toolmill/toolmill/internal/text/tree"
)

//go:embed templates
var templates embed.FS

// Options says what to make.
type Options struct {
	// Dir is the project's folder, which also gives it its name.
	Dir string
	// Module is the module path. The default is example.com/NAME.
	Module string
	// SDK is a checkout of Toolmill to build against. Empty means Release.
	SDK     string
	Release Release
	// Spec and AllowRefs are as the user gave them.
	Spec      string
	AllowRefs []string
}

// Project is a module that has not been written yet.
type Project struct {
	// Name is the server's command.
	Name  string
	files map[string][]byte
}

// page is what the templates are filled from.
type page struct {
	Name, Module, Prefix, Summary string
	Spec                          config.Spec
}

// New makes the files of a project that serves the API.
func New(api *model.API, options Options) (*Project, error) {
	dir, err := filepath.Abs(options.Dir)
	if err != nil {
		return nil, err
	}
	name := naming.Kebab(filepath.Base(dir))
	if name == "" || name[0] <= '9' { // it also starts the names of variables
		name = strings.TrimSuffix("api-"+name, "-")
	}
	p := page{
		Name:   name,
		Module: cmp.Or(options.Module, "example.com/"+name),
		Prefix: strings.TrimSuffix(name, "-mcp"),
		Summary: fmt.Sprintf(
			"Gives an agent the operations of %.80s as MCP tools.",
			cmp.Or(strings.Join(strings.Fields(api.Spec.Title), " "), "an API"),
		),
	}
	if err := module.CheckImportPath(p.Module); err != nil || p.Module == sdkModule {
		return nil, fmt.Errorf(
			"%q cannot be the module path; pass one such as example.com/my-server with --module",
			p.Module,
		)
	}
	files, err := moduleFiles(p.Module, options.SDK, options.Release)
	if err != nil {
		return nil, err
	}
	generated, err := emit.Package(api, path.Base(config.DefaultDir))
	if err != nil {
		return nil, err
	}
	for name, code := range generated {
		files[path.Join(config.DefaultDir, name)] = code
	}
	if files[lock.DefaultName], err = lock.Of(api.Catalog).Text(); err != nil {
		return nil, err
	}
	files[config.SchemaName] = []byte(config.Schema)
	var copies map[string][]byte
	if p.Spec, copies, err = keepSpec(api.Spec, options); err != nil {
		return nil, err
	}
	maps.Copy(files, copies)
	return &Project{Name: name, files: files}, p.fill(files)
}

func (p page) fill(files map[string][]byte) error {
	all, err := template.New("").Funcs(template.FuncMap{
		"json":     func(text string) string { return string(tree.AppendQuote(nil, text)) },
		"variable": func(name string) string { return strings.ToUpper(strings.ReplaceAll(p.Prefix+"-"+name, "-", "_")) },
	}).ParseFS(templates, "templates/*.tmpl")
	if err != nil {
		return err
	}
	for _, t := range all.Templates() {
		var text bytes.Buffer
		if err := t.Execute(&text, p); err != nil {
			return err
		}
		files[strings.Replace(strings.TrimSuffix(t.Name(), ".tmpl"), "dot", ".", 1)] = text.Bytes()
	}
	return nil
}
