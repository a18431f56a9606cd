package profile

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/magiconair/properties"

	"github.com/toolmill/toolmill/internal/text/textfile"
	"github.com/toolmill/toolmill/internal/text/tree"
	"github.com/toolmill/toolmill/sdk/app/setting"
)

// A session file is a few hundred bytes. The count and the depth keep YAML
// aliases from multiplying.
const (
	maxFile  = 256 << 10
	maxKeys  = 10000
	maxDepth = 32
)

// extensions are the formats of the CLI, in the order in which it tries them.
func extensions() []string { return []string{".json", ".toml", ".yaml", ".yml", ".properties", ".env"} }

// values is one source of settings. Keys are dotted paths in lower case,
// because the CLI lower-cases a file's keys whenever it rewrites it. Scalars
// stay text, so that a password of digits is not read as a number.
type values map[string][]string

// readValues reads a file. Its errors never quote the text, which holds a password.
func readValues(path string) (values, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	text, err := textfile.Read(path, maxFile)
	if err != nil {
		return nil, err
	}
	if !textfile.IsText(text) {
		return nil, fmt.Errorf("%s %w", path, textfile.ErrEncoding)
	}
	r := &reader{values: values{}}
	extension := strings.ToLower(filepath.Ext(path))
	switch {
	case len(bytes.TrimSpace(text)) == 0:
		// An empty settings file sets nothing, and an empty session names no host.
	case tree.FormatOf(path) != "":
		root, err := tree.Parse(path, text)
		if errors.Is(err, tree.ErrEmpty) {
			break
		}
		if err != nil {
			return nil, err
		}
		r.fromDocument(root)
	case extension == ".properties":
		r.fromProperties(text)
	case extension == ".env":
		r.fromEnv(text)
	default:
		r.fail(fmt.Errorf("must end in one of %s", strings.Join(extensions(), ", ")))
	}
	if r.err != nil {
		return nil, fmt.Errorf("%s %w", path, r.err)
	}
	return r.values, nil
}

// reader flattens a file into values, and keeps the first thing that is wrong with it.
type reader struct {
	values values
	// count is the number of values that were visited.
	count int
	err   error
}

func (r *reader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

func (r *reader) set(key string, texts ...string) {
	key = strings.ToLower(strings.TrimPrefix(key, "."))
	if before, isSet := r.values[key]; isSet && !slices.Equal(before, texts) {
		r.fail(fmt.Errorf("gives %.60q two different values; keep one", key))
	}
	r.values[key] = texts
}

// fromDocument reads JSON, YAML or TOML.
func (r *reader) fromDocument(root *tree.Node) {
	if root.Kind() != tree.Object {
		r.fail(errors.New("must hold one object"))
	}
	r.walk("", root)
}

func (r *reader) walk(key string, node *tree.Node) {
	r.count++
	if r.count > maxKeys || strings.Count(key, ".") > maxDepth {
		r.fail(fmt.Errorf("has more than %d values or %d levels, so it is no session file", maxKeys, maxDepth))
	}
	if r.err != nil || node.Kind() == tree.Null {
		return
	}
	switch node.Kind() {
	case tree.Object:
		for _, member := range node.MembersWithRepeats() {
			r.walk(key+"."+member.Key(), member)
		}
	case tree.Array:
		r.count += len(node.Items())
		r.set(key, itemTexts(node)...)
	default:
		r.set(key, node.Text())
	}
}

// itemTexts returns the items of a list. YAML reads an item such as `- Name: value`
// as a mapping, which is turned back into that text, so that no header is lost.
func itemTexts(list *tree.Node) []string {
	texts := list.Texts()
	for _, item := range list.Items() {
		if item.Kind() != tree.Object {
			continue
		}
		for _, member := range item.Members() {
			texts = append(texts, member.Key()+": "+member.Text())
		}
	}
	return texts
}

func (r *reader) fromProperties(text []byte) {
	loader := properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}
	loaded, err := loader.LoadBytes(text)
	if err != nil {
		r.fail(errors.New("is not a valid properties file; look for a stray backslash"))
		return
	}
	for key, value := range loaded.Map() {
		r.set(key, value)
	}
}

// fromEnv takes a file's own keys as well as the variables that stand for them.
func (r *reader) fromEnv(text []byte) {
	pairs, err := setting.ParsePairs(string(text))
	if err != nil {
		r.fail(err)
		return
	}
	for key, value := range pairs {
		r.set(key, value)
	}
	for key, texts := range fromVariables(func(name string) string { return pairs[name] }) {
		r.set(key, texts...)
	}
}
