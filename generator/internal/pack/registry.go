package pack

import (
	"strings"

	"github.com/toolmill/toolmill/sdk/app/setting"
)

const (
	registrySchema = "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json"
	// longestSummary is in characters.
	longestSummary = 100
)

// registryEntry is a server.json of the MCP registry.
type registryEntry struct {
	Schema      string            `json:"$schema"`
	Name        string            `json:"name"`
	Description string            `json:"description"`
	Version     string            `json:"version"`
	Packages    []registryPackage `json:"packages"`
}

type registryPackage struct {
	Type       string          `json:"registryType"`
	Identifier string          `json:"identifier"`
	Version    string          `json:"version,omitzero"`
	SHA256     string          `json:"fileSha256,omitzero"`
	Transport  registryInput   `json:"transport"`
	Args       []registryInput `json:"packageArguments,omitempty"`
	Variables  []registryInput `json:"environmentVariables,omitempty"`
}

type registryInput struct {
	Type        string   `json:"type,omitzero"`
	Name        string   `json:"name,omitzero"`
	Value       string   `json:"value,omitzero"`
	Description string   `json:"description,omitzero"`
	Format      string   `json:"format,omitzero"`
	Choices     []string `json:"choices,omitempty"`
	Secret      bool     `json:"isSecret,omitzero"`
}

func (r *release) writeRegistryEntry() error {
	stdio := registryInput{Type: "stdio"}
	npm := registryPackage{Type: "npm", Identifier: r.NPMName, Version: r.Version, Transport: stdio}
	for _, arg := range r.args {
		npm.Args = append(npm.Args, registryInput{Type: "positional", Value: arg})
	}
	// No default is given: a client would pass it, and so override a policy file.
	for _, s := range r.settings {
		variable := registryInput{Name: s.Variable, Description: s.Usage, Choices: s.Choices, Secret: s.Secret}
		switch {
		case s.Kind == setting.KindBool:
			variable.Format = "boolean"
		case s.Kind == setting.KindInt:
			variable.Format = "number"
		case s.Placeholder == "FILE":
			variable.Format = "filepath"
		}
		npm.Variables = append(npm.Variables, variable)
	}
	entry := registryEntry{
		Schema:      registrySchema,
		Name:        r.RegistryName,
		Description: r.summary,
		Version:     r.Version,
		Packages:    []registryPackage{npm},
	}
	if letters := []rune(r.summary); len(letters) > longestSummary {
		entry.Description = string(letters[:longestSummary-1]) + "…"
	}
	if r.DownloadURL != "" {
		bundle := r.files[r.stem()+".mcpb"]
		url := strings.TrimRight(r.DownloadURL, "/") + "/" + bundle.Name
		download := registryPackage{Type: "mcpb", Identifier: url, SHA256: bundle.sum, Transport: stdio}
		entry.Packages = append(entry.Packages, download)
	}
	file, err := jsonMember("", entry)
	if err != nil {
		return err
	}
	return r.write("registry/"+r.command+"/server.json", file.copyTo)
}
