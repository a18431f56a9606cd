package parse

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/sdk/rest/cmdtable"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/command/flags"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/lookup"
)

// stdinValues reads the values of a flag as the CLI reads a pipe: one from each
// line, or one from each JSON object, such as the items of an earlier result.
func stdinValues(flag *cmdtable.Flag, stdin string) ([]string, error) {
	if stdin[0] == '{' || stdin[0] == '[' {
		return jsonValues(flag, stdin)
	}
	var values []string
	for text := range strings.Lines(stdin) {
		text = strings.TrimSpace(text)
		if text != "" {
			values = append(values, text)
		}
	}
	return values, nil
}

func jsonValues(flag *cmdtable.Flag, stdin string) ([]string, error) {
	var values []string
	decoder := jsontext.NewDecoder(strings.NewReader(stdin))
	for {
		document, err := decoder.ReadValue()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, fmt.Errorf("is read from stdin, which is not valid JSON: %w", err)
		}
		for _, item := range itemsOf(gjson.ParseBytes(document)) {
			value := valueFor(flag, item)
			if value.Type != gjson.String && value.Type != gjson.Number {
				return nil, errors.New("is read from stdin, where an item has no value for it; " +
					"to send stdin as the body, use --data -")
			}
			values = append(values, value.String())
		}
	}
	if values == nil {
		return nil, errors.New("gets no value from stdin, whose list is empty")
	}
	return values, nil
}

// itemsOf returns the items of an array or of a list's result, or else the document itself.
func itemsOf(document gjson.Result) []gjson.Result {
	items := document.Get("items")
	if items.IsArray() && !document.Get("id").Exists() {
		return items.Array()
	}
	return document.Array()
}

// valueFor returns the member of an item that a flag takes.
func valueFor(flag *cmdtable.Flag, item gjson.Result) gjson.Result {
	if !item.IsObject() {
		return item
	}
	paths := []string{flag.Name}
	switch {
	case flag.Kind == lookup.Device && flag.Name != "id":
		paths = []string{"deviceId", "source.id", "managedObject.id", "id"}
	case flags.NamesTarget(flag):
		paths = []string{"id", "managedObject.id"}
	}
	for _, path := range paths {
		if value := item.Get(path); value.Exists() {
			return value
		}
	}
	return gjson.Result{}
}
