package flags

import (
	"iter"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest/cmdtable"
)

// schemaUse says what a schema is for.
type schemaUse uint8

const (
	// listed is shown to clients, and has descriptions.
	listed schemaUse = iota
	// checked is what calls are held to. It also takes a list for the flag that
	// repeats the command, and for a body.
	checked
)

// CheckedSchema returns the JSON Schema that takes all that a command line can give.
func CheckedSchema(command *cmdtable.Command) string {
	return string(appendSchema(nil, All(command), checked))
}

// AppendListedSchema appends the JSON Schema that clients are shown for a command.
func AppendListedSchema(schema []byte, command *cmdtable.Command, effect sdk.Effect) []byte {
	return appendSchema(schema, Shown(command, effect), listed)
}

func appendSchema(schema []byte, all iter.Seq[*cmdtable.Flag], use schemaUse) []byte {
	schema = append(schema, `{"type":"object","properties":{`...)
	var required []string
	for flag := range all {
		// The generator has made sure that the name of a flag needs no escaping.
		schema = append(schema, '"')
		schema = append(schema, flag.Name...)
		schema = append(schema, `":{`...)
		schema = appendType(schema, flag, use)
		if use == listed {
			schema = append(schema, `,"description":`...)
			schema, _ = jsontext.AppendQuote(schema, Describe(flag)) // It is valid UTF-8.
		}
		schema = append(schema, "},"...)
		if IsRequired(flag) {
			required = append(required, flag.Name)
		}
	}
	// The instructions describe this argument once for all tools.
	schema = append(schema, `"`+TimeoutArg+`":{"type":"integer"}}`...)
	if required != nil {
		schema = append(schema, `,"required":["`+strings.Join(required, `","`)+`"]`...)
	}
	return append(schema, '}')
}

func appendType(schema []byte, flag *cmdtable.Flag, use schemaUse) []byte {
	keywords := `"type":"string"`
	if flag.OneOf != nil {
		keywords += `,"enum":["` + strings.Join(flag.OneOf, `","`) + `"]`
	}
	switch {
	case flag.Type == cmdtable.Bool:
		keywords = `"type":"boolean"`
	case flag.Name == "pageSize":
		keywords = `"type":"integer","minimum":1,"maximum":2000`
	case flag.Name == "currentPage", flag.Name == "totalPages":
		keywords = `"type":"integer","minimum":1`
	case flag.Type == cmdtable.Integer:
		keywords = `"type":"integer"`
	case flag.Type == cmdtable.Number:
		keywords = `"type":"number"`
	case flag.Name == "select":
		keywords = `"type":"array","maxItems":100,"items":{"type":"string","maxLength":1000}`
	case flag.Type == cmdtable.List:
		keywords = `"type":"array","minItems":1,"items":{` + keywords + `}`
	case flag.Type == cmdtable.JSON && use == checked && flag.Wire == "":
		keywords = `"type":["object","array"]`
	case flag.Type == cmdtable.JSON:
		keywords = `"type":"object"`
	case flag.Each && use == checked:
		size := `"minItems":1,"maxItems":` + strconv.Itoa(MaxTargets)
		keywords = `"type":["string","array"],` + size + `,"items":{` + keywords + `}`
	}
	return append(schema, keywords...)
}

// Describe returns the description of a flag, with what its kind and its default imply.
func Describe(flag *cmdtable.Flag) string {
	parts := append(make([]string, 0, 3), flag.Description)
	if note := noteOnKind(flag); note != "" {
		parts = append(parts, note)
	}
	if flag.Default != "" {
		parts = append(parts, "Default: "+flag.Default+".")
	}
	return strings.Join(parts, " ")
}

func noteOnKind(flag *cmdtable.Flag) string {
	if thing, isLookup := Lookup(flag); isLookup && !thing.NameIsID() {
		return "A name or an id."
	}
	switch KindOf(flag) {
	case Time, Date:
		return "A timestamp, or an offset from now such as -1h."
	case Tenant:
		return "Default: the session's."
	case From:
		return "Default: that in the repository."
	}
	comparesText := flag.To == cmdtable.Term && strings.Contains(flag.Format, " eq '%s'")
	if comparesText && flag.Name != "availability" && flag.Name != "status" {
		return "* stands for any text."
	}
	return ""
}
