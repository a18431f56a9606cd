package config

import "github.com/go-json-experiment/json/jsontext"

// Merge makes a replacing operation take a partial update.
type Merge struct {
	At Position
	// Off is what "merge: false" says: the operation replaces, as its spec has it.
	Off bool
	// Read is the operation that gets the item. Empty means the GET of the same path.
	Read string `yaml:"read"`
	// Params gives the argument for a parameter of the read, by the parameter's name.
	Params Map[string] `yaml:"params"`
	// Use names sets of rules under merges, which Fields adds to.
	Use          []string        `yaml:"use"`
	Fields       Map[MergeField] `yaml:"fields"`
	ReplaceAlias string          `yaml:"replaceAlias"`
	Refusal      string          `yaml:"refusal"`
}

// MergeField is the rule for one member of a body.
type MergeField struct {
	Key        []string       `yaml:"key"`
	OrKey      []string       `yaml:"orKey"`
	IgnoreCase bool           `yaml:"ignoreCase"`
	Defaults   jsontext.Value `yaml:"defaults"`
	Required   []string       `yaml:"required"`
	Removed    jsontext.Value `yaml:"removed"`
	Permanent  string         `yaml:"permanent"`
	From       string         `yaml:"from"`
	Via        string         `yaml:"via"`
	Take       string         `yaml:"take"`
	Unchanged  jsontext.Value `yaml:"unchanged"`
	Verify     bool           `yaml:"verify"`
	Consumed   []string       `yaml:"consumed"`
}
