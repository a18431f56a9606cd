// Package register writes what tells an MCP client how to start or reach a server.
package register

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Server is one registration: a command, or else a URL.
type Server struct {
	Name    string
	Command string
	Args    []string
	Env     map[string]string
	URL     string
	// Blanks are the variables that the user has yet to fill. With a URL there
	// is at most one, the bearer token.
	Blanks []Blank
}

// Blank is a setting whose value is secret or was not given.
type Blank struct {
	Name, Variable, Usage string
	Secret                bool
}

const (
	claudeCode    = "claude-code"
	claudeDesktop = "claude-desktop"
	cursor        = "cursor"
	vsCode        = "vscode"
	codex         = "codex"
)

// Clients lists the names that [Format] takes.
func Clients() []string { return []string{claudeCode, claudeDesktop, cursor, vsCode, codex} }

// entry has the members of every client's format.
type entry struct {
	Type     string            `json:"type,omitzero" toml:"-"`
	Command  string            `json:"command,omitzero" toml:"command,omitempty"`
	Args     []string          `json:"args,omitempty" toml:"args,omitempty"`
	URL      string            `json:"url,omitzero" toml:"url,omitempty"`
	Headers  map[string]string `json:"headers,omitempty" toml:"-"`
	Forward  []string          `json:"-" toml:"env_vars,omitempty"`
	BearerIn string            `json:"-" toml:"bearer_token_env_var,omitempty"`
	Env      map[string]string `json:"env,omitempty" toml:"env,omitempty"`
}

// input is a question that VS Code asks once, and whose answer it keeps.
type input struct {
	Type        string `json:"type"`
	ID          string `json:"id"`
	Description string `json:"description"`
	Password    bool   `json:"password"`
}

type file struct {
	Inputs     []input          `json:"inputs,omitempty"`
	Servers    map[string]entry `json:"servers,omitempty"`
	MCPServers map[string]entry `json:"mcpServers,omitempty"`
}

// Format returns the text for the client's configuration file, and a line that
// says where it goes and what is left to do.
func Format(client string, s Server) (text, advice string, err error) {
	texts := slices.Concat([]string{s.Command, s.URL}, s.Args, slices.Collect(maps.Values(s.Env)))
	if client != codex && client != claudeDesktop && strings.Contains(strings.Join(texts, "\n"), "${") {
		return "", "", fmt.Errorf(
			"a setting holds \"${\", which %s would take for a variable; put it in a file for --env",
			client,
		)
	}
	const export = "set %s in the client's environment"
	var f file
	switch client {
	case claudeCode:
		f.MCPServers = s.entries(true, func(b Blank) string { return "${" + b.Variable + "}" })
		advice = s.advice(".mcp.json in your project", export)
	case claudeDesktop:
		if s.URL != "" {
			return "", "", errors.New(
				"the file of claude-desktop holds only servers that it starts; leave out --http, or add the URL as a connector in its settings",
			)
		}
		f.MCPServers = s.entries(false, func(b Blank) string { return "<your " + b.Name + ">" })
		advice = s.advice("claude_desktop_config.json", "fill in %s")
	case cursor:
		f.MCPServers = s.entries(s.URL == "", func(b Blank) string { return "${env:" + b.Variable + "}" })
		advice = s.advice(".cursor/mcp.json in your project or your home folder", export)
	case vsCode:
		f.Servers = s.entries(true, func(b Blank) string {
			id := s.Name + "-" + b.Name
			f.Inputs = append(f.Inputs, input{Type: "promptString", ID: id, Description: b.Usage, Password: b.Secret})
			return "${input:" + id + "}"
		})
		advice = s.advice(".vscode/mcp.json", "VS Code will ask for %s")
	default:
		text, err = s.forCodex()
		return text, s.advice("~/.codex/config.toml", export), err
	}
	data, err := json.Marshal(f, json.Deterministic(true), jsontext.WithIndent("  "))
	return string(data) + "\n", advice, err
}

func (s Server) entries(typed bool, placeholder func(Blank) string) map[string]entry {
	e := entry{Command: s.Command, Args: s.Args, URL: s.URL, Env: map[string]string{}}
	maps.Copy(e.Env, s.Env)
	for _, blank := range s.Blanks {
		if s.URL != "" {
			e.Headers = map[string]string{"Authorization": "Bearer " + placeholder(blank)}
		} else {
			e.Env[blank.Variable] = placeholder(blank)
		}
	}
	if typed && s.URL != "" {
		e.Type = "http"
	} else if typed {
		e.Type = "stdio"
	}
	return map[string]entry{s.Name: e}
}

func (s Server) forCodex() (string, error) {
	e := entry{Command: s.Command, Args: s.Args, URL: s.URL, Env: s.Env}
	if s.URL == "" {
		e.Forward = s.variables()
	} else if len(s.Blanks) > 0 {
		e.BearerIn = s.Blanks[0].Variable
	}
	var text bytes.Buffer
	encoder := toml.NewEncoder(&text)
	encoder.Indent = ""
	err := encoder.Encode(map[string]map[string]entry{"mcp_servers": {s.Name: e}})
	// The text is appended to a file that may have this heading, and TOML allows it once.
	return strings.TrimPrefix(text.String(), "[mcp_servers]\n"), err
}

func (s Server) variables() (names []string) {
	for _, blank := range s.Blanks {
		names = append(names, blank.Variable)
	}
	return names
}

func (s Server) advice(file, blanks string) string {
	if len(s.Blanks) == 0 {
		return "add this to " + file
	}
	return "add this to " + file + "; " + fmt.Sprintf(blanks, strings.Join(s.variables(), ", "))
}
