package lock

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/toolmill/toolmill/internal/text/textfile"
)

// Text returns the lock as its file holds it.
func (l *Lock) Text() ([]byte, error) {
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

func dump(value any) ([]byte, error) {
	return yaml.Dump(value, yaml.WithIndent(2), yaml.WithLineWidth(-1))
}

// MarshalYAML keeps an argument to one line.
func (a Argument) MarshalYAML() (any, error) {
	if a.hasRules() {
		type plain Argument // It lacks this method, which Encode would call again.
		var node yaml.Node
		err := node.Encode(plain(a))
		node.Style = yaml.FlowStyle
		return &node, err
	}
	// Most arguments are no more than a type, and Encode would write and parse each.
	node := &yaml.Node{Kind: yaml.MappingNode, Style: yaml.FlowStyle}
	node.Content = append(node.Content, scalar("!!str", "type"), scalar("!!str", a.Type))
	if a.Required {
		node.Content = append(node.Content, scalar("!!str", "required"), scalar("!!bool", "true"))
	}
	return node, nil
}

func scalar(tag, value string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: tag, Value: value}
}

// Write puts the lock in place, whole or not at all. It replaces only a file
// that is a lock, and none of a later version.
func (l *Lock) Write(path string) error {
	if err := checkReplaceable(path); err != nil {
		return fmt.Errorf("%s was left as it is: %w", path, err)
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

// checkReplaceable says why the file at path must stay, if it must. A damaged lock
// may go, and is known by its header.
func checkReplaceable(path string) error {
	old, _ := textfile.Read(path, maxSize) // Most often there is no file yet.
	if len(old) == 0 {
		return nil
	}
	_, err := parse(path, old)
	hasHeader := bytes.HasPrefix(old, []byte(strings.TrimSpace(Header)))
	if hasHeader && !errors.Is(err, errNewer) {
		return nil
	}
	return err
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
