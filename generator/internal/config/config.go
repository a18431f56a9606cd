// Package config reads toolmill.yaml, which names a spec and curates its
// operations. The format is described in docs/toolmill-yaml.md.
package config

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/sdk"
)

// Version is the version of the format that this package reads.
const Version = 1

// DefaultDir is where generated code goes unless the file says otherwise.
const DefaultDir = "internal/api"

// File is a toolmill.yaml. Its zero value curates nothing.
type File struct {
	At            Position
	Version       int                  `yaml:"version"`
	Spec          Spec                 `yaml:"spec"`
	OtherSpecs    []Spec               `yaml:"otherSpecs"`
	Overlay       []string             `yaml:"overlay"`
	Output        Output               `yaml:"output"`
	Prose         *bool                `yaml:"prose"`
	Unlisted      string               `yaml:"unlisted" oneof:"tool types omit error"`
	Modes         Map[[]string]        `yaml:"modes"`
	Synonyms      [][]string           `yaml:"synonyms"`
	Requirements  Map[[]string]        `yaml:"requirements"`
	Paging        Map[Paging]          `yaml:"paging"`
	Merges        Map[Map[MergeField]] `yaml:"merges"`
	Arguments     Map[SharedArg]       `yaml:"arguments"`
	Secrets       []string             `yaml:"secrets"`
	Reveal        []string             `yaml:"reveal"`
	IgnoreHeaders []string             `yaml:"ignoreHeaders"`
	Defaults      Defaults             `yaml:"defaults"`
	Operations    Map[[]Operation]     `yaml:"operations"`
	Commands      []string             `yaml:"commands"`

	// AnyVersion is no key. It says that the spec at hand may be of any of the
	// versions that the file curates, so that entries may match nothing.
	AnyVersion bool
	// Locked is no key either. It holds the request of each tool in the lock, by
	// the name that the tool is to keep.
	Locked map[string]string
}

// The values of [File.Unlisted]. Empty means UnlistedTool.
const (
	UnlistedTool  = "tool"
	UnlistedTypes = "types"
	UnlistedOmit  = "omit"
	UnlistedError = "error"
)

// Spec says where the spec is.
type Spec struct {
	At        Position
	Version   string   `yaml:"version"`
	URL       string   `yaml:"url"`
	SHA256    string   `yaml:"sha256"`
	Path      string   `yaml:"path"`
	AllowRefs []string `yaml:"allowRefs"`
}

// Output says where generated code goes.
type Output struct {
	At      Position
	Dir     string `yaml:"dir"`
	Package string `yaml:"package"`
}

// Defaults apply to every operation that they fit.
type Defaults struct {
	At     Position
	Paging string `yaml:"paging"`
	Body   string `yaml:"body"`
}

// Words with a meaning of their own where a name could stand.
const (
	// Flat is the body layout without an argument of its own.
	Flat = "flat"
	// NoPaging turns the default paging off for one operation.
	NoPaging = "none"
)

// Operation curates one tool of an operation.
type Operation struct {
	At          Position
	Name        string     `yaml:"name"`
	Aliases     []string   `yaml:"aliases"`
	Description string     `yaml:"description"`
	Collection  string     `yaml:"collection"`
	Slices      []string   `yaml:"slices"`
	Effect      sdk.Effect `yaml:"effect"`
	Idempotent  *bool      `yaml:"idempotent"`
	Additive    bool       `yaml:"additive"`
	OpenWorld   bool       `yaml:"openWorld"`
	Body        string     `yaml:"body"`
	MediaType   string     `yaml:"mediaType"`
	Args        Map[Arg]   `yaml:"args"`
	Paging      string     `yaml:"paging"`
	PageSize    int        `yaml:"pageSize"`
	Merge       *Merge     `yaml:"merge"`
	Requires    []string   `yaml:"requires"`
	Versions    []string   `yaml:"versions"`
	Secrets     []string   `yaml:"secrets"`
	Reveal      []string   `yaml:"reveal"`
	ResultKey   string     `yaml:"resultKey"`
	GoName      string     `yaml:"goName"`
	Tool        *bool      `yaml:"tool"`
	Omit        string     `yaml:"omit"`
}

// SharedArg describes every argument of one name.
type SharedArg struct {
	Description string `yaml:"description"`
	Role        Role   `yaml:"role" oneof:"text identifier argument header localPath"`
	KeepSlash   bool   `yaml:"keepSlash"`
}

// Arg curates one argument of one tool.
type Arg struct {
	Name        string         `yaml:"name"`
	Description string         `yaml:"description"`
	Role        Role           `yaml:"role" oneof:"text identifier argument header localPath"`
	Required    *bool          `yaml:"required"`
	Hidden      bool           `yaml:"hidden"`
	Default     jsontext.Value `yaml:"default"`
	Fixed       jsontext.Value `yaml:"fixed"`
	KeepSlash   *bool          `yaml:"keepSlash"`
}

// Role names a field of [sdk.Roles], or free text.
type Role string

// The roles.
const (
	Text       Role = "text"
	Identifier Role = "identifier"
	Argument   Role = "argument"
	Header     Role = "header"
	LocalPath  Role = "localPath"
)
