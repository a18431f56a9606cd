// Package lock pins what a server offers: every tool's name, effect, request
// and arguments, in a YAML file that is kept with the code and read in review.
package lock

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v4"

	"github.com/toolmill/toolmill/internal/text/textfile"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest"
)

// Version is the version of the format that is written, and the latest that is read.
const Version = 1

// Header is the first line of a lock.
const Header = "# Toolmill's lock of tools. Review its changes, and do not edit it by hand.\n"

// DefaultName is the lock that belongs to a toolmill.yaml.
const DefaultName = "toolmill.lock"

const maxSize = 64 << 20

// ErrNewer says that a lock has a format that this release does not know.
var ErrNewer = errors.New("it needs a newer Toolmill")

// Lock is an inventory of tools, by name.
type Lock struct {
	Version int `yaml:"version"`
	// Secrets are masked for every tool.
	Secrets []string        `yaml:"secrets,omitempty,flow"`
	Tools   map[string]Tool `yaml:"tools"`
}

// Tool is what is pinned of one tool. Descriptions are not.
type Tool struct {
	Effect sdk.Effect `yaml:"effect"`
	// Request is the method and path of a tool that is one operation of an API.
	Request string   `yaml:"request,omitempty"`
	Aliases []string `yaml:"aliases,omitempty,flow"`
	Secrets []string `yaml:"secrets,omitempty,flow"`
	// Reveal names the secrets that callers are shown.
	Reveal []string `yaml:"reveal,omitempty,flow"`
	// Arguments is keyed by path, such as variants[].name.
	Arguments map[string]Argument `yaml:"arguments,omitempty"`
}

// Of returns the lock of a catalog, whatever filters may later hide.
func Of(catalog sdk.Catalog) *Lock {
	l := &Lock{
		Version: Version,
		Secrets: slices.Sorted(slices.Values(catalog.Secrets)),
		Tools:   make(map[string]Tool, len(catalog.Tools)),
	}
	for _, tool := range catalog.Tools {
		l.Tools[tool.Name] = Tool{
			Effect:  tool.Effect,
			Aliases: slices.Sorted(slices.Values(tool.Aliases)),
			Secrets: slices.Sorted(slices.Values(tool.Secrets)),
			Reveal: slices.Sorted(
				slices.Values(tool.Reveal),
			),
			Request:   requestOf(tool),
			Arguments: argumentsOf(tool.Schema),
		}
	}
	return l
}

func requestOf(tool *sdk.Tool) string {
	handler := tool.Handler
	// A handler that only adds checks to an operation still sends its request.
	if wrapper, ok := handler.(interface{ Unwrap() sdk.Handler }); ok {
		handler = wrapper.Unwrap()
	}
	if op, ok := handler.(*rest.Operation); ok {
		return op.Method + " " + op.Path
	}
	return ""
}

// Read reads a lock of this or an earlier version.
func Read(path string) (*Lock, error) {
	text, err := textfile.Read(path, maxSize)
	if err != nil {
		return nil, fmt.Errorf("reading the lock: %w", err)
	}
	l, err := parse(text)
	if err != nil {
		return nil, fmt.Errorf("reading the lock %s: %w", path, err)
	}
	return l, nil
}

func parse(text []byte) (*Lock, error) {
	if bytes.Contains(text, []byte("\n<<<<<<< ")) {
		return nil, errors.New("it holds a merge conflict; write it again")
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, errors.New("it is empty; write it again")
	}
	if !textfile.IsText(text) {
		return nil, fmt.Errorf("it %w", textfile.ErrEncoding)
	}
	var l Lock
	// The library's own check for repeated keys takes quadratic time.
	err := yaml.Load(text, &l, yaml.WithKnownFields(), yaml.WithUniqueKeys(false))
	switch {
	case l.Version > Version:
		return nil, fmt.Errorf("its format is version %d, so %w", l.Version, ErrNewer)
	case err != nil:
		return nil, fmt.Errorf("it is damaged, or no lock: %w", err)
	case l.Version < 1:
		return nil, errors.New(`it has no "version", so it is no lock`)
	}
	for _, name := range slices.Sorted(maps.Keys(l.Tools)) {
		if l.Tools[name].Effect == 0 {
			return nil, fmt.Errorf("it is damaged: %q has no effect", name)
		}
	}
	return &l, nil
}

// Text returns the lock as its file holds it.
func (l *Lock) Text() ([]byte, error) {
	dump := func(value any) ([]byte, error) { return yaml.Dump(value, yaml.WithIndent(2), yaml.WithLineWidth(-1)) }
	head, err := dump(&Lock{Version: l.Version, Secrets: l.Secrets})
	text := append([]byte(Header), head...)
	if err != nil || len(l.Tools) == 0 {
		return text, err
	}
	// The library holds on to every event of a document, so each tool is one of its own.
	text = append(bytes.TrimSuffix(text, []byte(" {}\n")), '\n')
	for _, name := range slices.Sorted(maps.Keys(l.Tools)) {
		entry, err := dump(map[string]map[string]Tool{"tools": {name: l.Tools[name]}})
		if err != nil {
			return nil, err
		}
		text = append(text, bytes.TrimPrefix(entry, []byte("tools:\n"))...)
	}
	return text, nil
}

// Write puts the lock in place, whole or not at all. It replaces only a file
// that is a lock, and none of a later version.
func (l *Lock) Write(path string) error {
	if old, err := textfile.Read(path, maxSize); err == nil && len(old) > 0 {
		if _, err := parse(
			old,
		); errors.Is(err, ErrNewer) ||
			err != nil && !bytes.HasPrefix(old, []byte(Header[:len(Header)-1])) {
			return fmt.Errorf("%s was left as it is: %w", path, err)
		}
	}
	text, err := l.Text()
	if err == nil {
		err = replace(path, text)
	}
	if err != nil {
		return fmt.Errorf("writing the lock: %w", err)
	}
	return nil
}

func replace(path string, text []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	staged := fmt.Sprintf("%s.%d.tmp", path, os.Getpid())
	defer func() { _ = os.Remove(staged) }()
	if err := os.WriteFile(staged, text, 0o666); err != nil {
		return err
	}
	return os.Rename(staged, path)
}
