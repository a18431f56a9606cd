package app

import (
	"fmt"

	"github.com/go-json-experiment/json"

	"github.com/toolmill/toolmill/sdk/app/setting"
)

func (a *App) describeServer() error {
	description := Description{Name: a.Name, Version: a.statedVersion, Summary: a.Summary}
	for _, entry := range a.Settings.Grouped() {
		variables := a.Settings.Variables(&entry.Spec)
		if len(variables) == 0 || entry.Group == setting.GroupPrint {
			continue
		}
		described := DescribedSetting{
			Name: entry.Name, Variable: variables[0], Group: entry.Group, Kind: entry.Kind, Usage: entry.Usage,
			Placeholder: entry.Placeholder, Choices: entry.Choices, Secret: entry.Secret,
		}
		if !entry.Secret {
			described.Default = entry.Default
		}
		description.Settings = append(description.Settings, described)
	}
	text, err := json.Marshal(description)
	if err != nil {
		return fmt.Errorf("describing the server: %w", err)
	}
	return a.PrintJSON(text)
}
