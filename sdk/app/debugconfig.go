package app

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/engine/mask"
	"github.com/toolmill/toolmill/internal/engine/policy"
	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/app/setting"
)

// DebugConfig offers --debug-config.
func DebugConfig(a *App) {
	flag := a.Settings.Bool(setting.Spec{
		Name: "debug-config", Group: setting.GroupPrint, FlagOnly: true,
		Usage: "Print each setting's value and where it came from. Secrets are masked, and the network is not used.",
	})
	a.OnCommand(flag.Entry, func(context.Context) error {
		report, err := a.debugConfig()
		if err != nil {
			return err
		}
		return a.PrintJSON(report)
	})
}

func (a *App) debugConfig() (jsontext.Value, error) {
	selection, err := a.Select(policy.Access{})
	if err != nil {
		return nil, err
	}
	report := struct {
		Server   string         `json:"server"`
		Version  string         `json:"version"`
		Settings jsontext.Value `json:"settings,omitzero"`
		Passing  int            `json:"toolsPassingFilters"`
		Hidden   int            `json:"toolsFilteredOut"`
		On       []string       `json:"collectionsOn"`
		Off      []string       `json:"collectionsOff"`
	}{Server: a.Name, Version: a.Version, Passing: len(selection.Tools), Hidden: len(selection.Hidden)}
	for _, tool := range slices.Concat(selection.Tools, a.Catalog.Tools) {
		switch {
		case slices.Contains(report.On, tool.Collection) || slices.Contains(report.Off, tool.Collection):
		case selection.Hidden[tool] == "":
			report.On = append(report.On, tool.Collection)
		default:
			report.Off = append(report.Off, tool.Collection)
		}
	}
	for _, entry := range a.Settings.Entries() {
		if entry.Group == setting.GroupPrint {
			continue
		}
		member, err := debugEntry(entry)
		if err != nil {
			return nil, fmt.Errorf("printing --%s: %w", entry.Name, err)
		}
		report.Settings = rawjson.AppendMember(report.Settings, entry.Name, member)
	}
	return json.Marshal(report)
}

func debugEntry(entry *setting.Entry) (jsontext.Value, error) {
	var shown struct {
		Value  any    `json:"value"`
		Source string `json:"source"`
	}
	values := shownValues(entry)
	switch {
	case entry.Kind == setting.KindList || entry.Kind == setting.KindRepeated:
		shown.Value = values
	case entry.Kind == setting.KindBool:
		shown.Value = slices.Contains(values, "true")
	case len(values) == 0:
	case entry.Kind == setting.KindInt:
		shown.Value, _ = strconv.Atoi(values[0]) // It was checked when it was resolved.
	default:
		shown.Value = values[0]
	}
	shown.Source = entry.Origin().Where
	for i, origin := range entry.Origins() {
		if i > 0 {
			shown.Source += " + " + origin.Where
		}
	}
	return json.Marshal(shown, jsontext.AllowInvalidUTF8(true))
}

// shownValues returns the values of a setting with their secrets masked. One
// that is not declared a secret may still hold one, in a URL or as NAME=VALUE.
func shownValues(entry *setting.Entry) []string {
	var masker mask.Masker
	values := slices.Clone(entry.Values())
	for i, value := range values {
		name, content, _ := strings.Cut(value, "=")
		switch {
		case entry.Secret:
			values[i] = sdk.Mask
		case entry.Placeholder == "NAME=VALUE" && mask.IsCredential(name, content):
			values[i] = name + "=" + sdk.Mask
		default:
			values[i] = masker.Text(value)
		}
	}
	return values
}

// holdsSecret reports whether a setting is a secret, or its value holds one.
func holdsSecret(entry *setting.Entry) bool {
	return entry.Secret || !slices.Equal(shownValues(entry), entry.Values())
}
