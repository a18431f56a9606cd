package command

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/sdk/rest/cmdtable"
)

// stdinValues reads a flag's values as the CLI does from a pipe: one a line,
// or one from each JSON object, such as the items of an earlier result.
func stdinValues(flag *cmdtable.Flag, stdin string) (values []string, err error) {
	if stdin[0] != '{' && stdin[0] != '[' {
		for text := range strings.Lines(stdin) {
			text = strings.TrimSpace(text)
			if text != "" {
				values = append(values, text)
			}
		}
		return values, nil
	}
	for decoder := jsontext.NewDecoder(strings.NewReader(stdin)); ; {
		raw, err := decoder.ReadValue()
		switch {
		case errors.Is(err, io.EOF) && values == nil:
			return nil, errors.New("gets no value from stdin, whose list is empty")
		case errors.Is(err, io.EOF):
			return values, nil
		case err != nil:
			return nil, fmt.Errorf("is read from stdin, which is not valid JSON: %w", err)
		}
		items := gjson.ParseBytes(raw)
		if list := items.Get("items"); list.IsArray() && !items.Get("id").Exists() {
			items = list
		}
		for _, item := range items.Array() {
			value := pick(flag, item)
			if value.Type != gjson.String && value.Type != gjson.Number {
				return nil, errors.New(
					"is read from stdin, where an item has no value for it; to send stdin as the body, use --data -",
				)
			}
			values = append(values, value.String())
		}
	}
}

func pick(flag *cmdtable.Flag, item gjson.Result) gjson.Result {
	if !item.IsObject() {
		return item
	}
	paths := []string{flag.Name}
	switch {
	case flag.Kind == "device" && flag.Name != "id":
		paths = []string{"deviceId", "source.id", "managedObject.id", "id"}
	case namesTarget(flag):
		paths = []string{"id", "managedObject.id"}
	}
	for _, path := range paths {
		if value := item.Get(path); value.Exists() {
			return value
		}
	}
	return gjson.Result{}
}
