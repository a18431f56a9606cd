package pack

import (
	_ "embed" // for the launcher
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/internal/wiring"
	"github.com/toolmill/toolmill/sdk/app/setting"
)

//go:embed launch.sh
var bundleLauncher string

// bundleManifest is the manifest.json of an MCPB bundle.
type bundleManifest struct {
	Format      string `json:"manifest_version"`
	Name        string `json:"name"`
	Version     string `json:"version"`
	Description string `json:"description"`
	Author      struct {
		Name string `json:"name"`
	} `json:"author"`
	Server struct {
		Type   string       `json:"type"`
		Entry  string       `json:"entry_point"`
		Config bundleLaunch `json:"mcp_config"`
	} `json:"server"`
	// ToolsGenerated says that the settings decide which tools there are.
	ToolsGenerated bool `json:"tools_generated"`
	Compatibility  struct {
		Platforms []string `json:"platforms"`
	} `json:"compatibility"`
	// Form maps names to a [field] each, in the order that a client shows them.
	Form jsontext.Value `json:"user_config,omitzero"`
}

type bundleLaunch struct {
	Command   string                  `json:"command"`
	Args      []string                `json:"args"`
	Env       map[string]string       `json:"env,omitzero"`
	Overrides map[string]bundleLaunch `json:"platform_overrides,omitzero"`
}

// field is one setting in the client's form.
type field struct {
	Type        string `json:"type"`
	Title       string `json:"title"`
	Description string `json:"description"`
	// Default is always there: without one, a client passes the text
	// "${user_config.NAME}" for a field that was left empty.
	Default   jsontext.Value `json:"default"`
	Sensitive bool           `json:"sensitive,omitzero"`
}

func (r *release) writeBundle() error {
	m := bundleManifest{
		Format:         "0.3",
		Name:           r.command,
		Version:        r.Version,
		Description:    r.summary,
		ToolsGenerated: true,
	}
	m.Author.Name = r.Author
	m.Server.Type = "binary"
	programs := r.addPrograms(&m)
	if err := m.addForm(r.settings); err != nil {
		return err
	}
	manifest, err := jsonMember("manifest.json", m)
	if err != nil {
		return err
	}
	return r.write(r.stem()+".mcpb", r.withDocuments(append(members{manifest}, programs...)...).zip)
}

// addPrograms tells the manifest how each system starts the server, and returns the
// files that takes. On Windows a client runs the program itself, and elsewhere a
// script that picks one for the system and processor.
func (r *release) addPrograms(m *bundleManifest) members {
	var all members
	var windows *bundleLaunch
	for _, target := range r.Targets {
		program := r.program("server/"+target.String()+"/", target)
		if target.isWindows() {
			if windows != nil {
				continue // Windows on ARM runs the amd64 program, which comes first
			}
			windows = &bundleLaunch{Command: "${__dirname}/" + program.name, Args: r.args}
		}
		all = append(all, program)
		m.Compatibility.Platforms = slices.Compact(append(m.Compatibility.Platforms, target.platform()))
	}
	// Windows sorts last among the targets, so if it is first there is no other.
	if r.Targets[0].isWindows() {
		m.Server.Entry = all[0].name
		m.Server.Config = *windows
		return all
	}
	m.Server.Entry = "server/launch.sh"
	m.Server.Config = bundleLaunch{
		Command: "/bin/sh",
		Args:    append([]string{"${__dirname}/" + m.Server.Entry, r.command}, r.args...),
	}
	if windows != nil {
		m.Server.Config.Overrides = map[string]bundleLaunch{"win32": *windows}
	}
	return append(all, member{name: m.Server.Entry, data: bundleLauncher, executable: true})
}

// addForm adds the settings that a client asks for, and the variables that carry them.
func (m *bundleManifest) addForm(settings []wiring.DescribedSetting) error {
	m.Server.Config.Env = map[string]string{}
	for _, s := range settings {
		// A switch in the form is always on or off, so it would silently
		// override the guards of a policy file.
		if s.Name == "policy" {
			continue
		}
		value, err := json.Marshal(fieldFor(s))
		if err != nil {
			return err
		}
		key := strings.ReplaceAll(s.Name, "-", "_")
		m.Form = rawjson.AppendMember(m.Form, key, value)
		m.Server.Config.Env[s.Variable] = "${user_config." + key + "}"
	}
	return nil
}

// fieldFor asks for a number as a string too, since a number field cannot be left
// empty, and an empty variable is how a setting stays unset.
func fieldFor(s wiring.DescribedSetting) field {
	f := field{
		Type:        "string",
		Title:       title(s.Name),
		Description: s.Usage,
		Default:     rawjson.Quote(""),
		Sensitive:   s.Secret,
	}
	// A file picker offers only files that exist, which a new audit log does not.
	namesExistingFile := s.Placeholder == "FILE" && s.Name != "audit-log"
	switch {
	case s.Kind == setting.KindBool:
		f.Type = "boolean"
		f.Default = jsontext.Value(strconv.FormatBool(s.Default == "true"))
		return f
	case s.Kind == setting.KindList:
		f.Description += " Put commas between the entries."
	case s.Kind == setting.KindString && namesExistingFile:
		f.Type = "file"
	case len(s.Choices) > 0:
		f.Description += " One of: " + strings.Join(s.Choices, ", ") + "."
	}
	if s.Default != "" {
		f.Description += " Default: " + s.Default + "."
	}
	return f
}

// title turns "base-url" into "Base URL".
func title(name string) string {
	words := strings.Split(name, "-")
	for i, word := range words {
		if slices.Contains([]string{"api", "ca", "id", "mb", "tls", "url"}, word) {
			words[i] = strings.ToUpper(word)
		}
	}
	joined := strings.Join(words, " ")
	return strings.ToUpper(joined[:1]) + joined[1:]
}
