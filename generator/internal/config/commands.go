package config

import (
	"errors"
	"path/filepath"
	"reflect"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/sdk"
)

// Table is a command table. The format is described in docs/toolmill-yaml.md.
type Table struct {
	At       Position
	Version  int            `yaml:"version"`
	Groups   Map[Group]     `yaml:"groups"`
	Flags    Map[string]    `yaml:"flags"`
	FlagSets Map[Map[Flag]] `yaml:"flagSets"`
	Commands Map[Command]   `yaml:"commands"`
}

// Group describes the commands that start with the same words.
type Group struct {
	Description string `yaml:"description"`
	Root        string `yaml:"root"`
}

// Command is one entry of a [Table].
type Command struct {
	Description string         `yaml:"description"`
	Examples    []string       `yaml:"examples"`
	Request     string         `yaml:"request"`
	Requests    Map[string]    `yaml:"requests"`
	MediaType   string         `yaml:"mediaType"`
	Effect      sdk.Effect     `yaml:"effect"`
	Narrow      bool           `yaml:"narrow"`
	Items       string         `yaml:"items"`
	Body        jsontext.Value `yaml:"body"`
	Requires    []string       `yaml:"requires"`
	Flags       Map[Flag]      `yaml:"flags"`
	FlagSets    []string       `yaml:"flagSets"`
	Instead     string         `yaml:"instead"`
}

// Flag is one flag of a [Command].
type Flag struct {
	Description string         `yaml:"description"`
	Aliases     []string       `yaml:"aliases"`
	To          string         `yaml:"to"`
	Type        string         `yaml:"type" oneof:"string boolean integer number list json"`
	Kind        string         `yaml:"kind"`
	Format      string         `yaml:"format"`
	Default     jsontext.Value `yaml:"default"`
	Fixed       jsontext.Value `yaml:"fixed"`
	OneOf       []string       `yaml:"oneOf"`
	Required    bool           `yaml:"required"`
	Each        bool           `yaml:"each"`
	Secret      bool           `yaml:"secret"`
}

// LoadTable reads the files under commands as one table.
func (f *File) LoadTable() (*Table, error) {
	var all Table
	var d decoder
	for _, path := range f.Commands {
		if !filepath.IsAbs(path) {
			path = filepath.Join(filepath.Dir(f.At.File), filepath.FromSlash(path))
		}
		root, err := readTree(path, "the command table")
		if err != nil {
			return nil, err
		}
		var part Table
		d.decode(root, reflect.ValueOf(&part).Elem(), "the command table", "")
		all.Groups = join(&d, all.Groups, part.Groups)
		all.Flags = join(&d, all.Flags, part.Flags)
		all.FlagSets = join(&d, all.FlagSets, part.FlagSets)
		all.Commands = join(&d, all.Commands, part.Commands)
	}
	return &all, errors.Join(d.faults...)
}

// join adds one file's entries to those of the files before it.
func join[V any](d *decoder, all, more Map[V]) Map[V] {
	for _, entry := range more {
		if _, known := all.Get(entry.Key); known {
			d.faults.add(entry.At, "%q stands in an earlier file of the table too", entry.Key)
		}
	}
	return append(all, more...)
}
