package config

import _ "embed" // for the schema

// SchemaName is the file of [Schema], here and in a new project.
const SchemaName = "toolmill.schema.json"

// Schema is the JSON Schema of a toolmill.yaml, for editors. A test generates
// it from this package's types and the comments on their fields.
//
//go:embed toolmill.schema.json
var Schema string
