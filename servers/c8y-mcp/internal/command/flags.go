package command

import (
	"iter"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest/cmdtable"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/table"
)

// commonFlags are those that every command takes. They never change.
var commonFlags = [...]cmdtable.Flag{
	{
		Name:        "pageSize",
		Aliases:     []string{"p"},
		Type:        cmdtable.Integer,
		Kind:        "paging",
		Description: "Items on a page, up to 2000. The tenant's default is 5.",
	},
	{
		Name:        "currentPage",
		Type:        cmdtable.Integer,
		Kind:        "paging",
		Description: "The page to read: the nextPage of the one before.",
	},
	{Name: "includeAll", Type: cmdtable.Bool, Kind: "paging", Description: "Read every page."},
	{
		Name:        "withTotalPages",
		Aliases:     []string{"t"},
		Type:        cmdtable.Bool,
		Kind:        "paging",
		Description: "Count the pages, under statistics.",
	},
	{Name: "withTotalElements", Type: cmdtable.Bool, Kind: "paging", Description: "Count the items, under statistics."},
	{
		Name:        "select",
		Type:        cmdtable.List,
		Description: "The fields to return of each item, such as id,name,c8y_Hardware.*; * and ** are wildcards.",
	},
	{Name: "dry", Type: cmdtable.Bool, Description: "Show the requests and send no write."},
	{Name: "totalPages", Type: cmdtable.Integer, Kind: "rare", Description: "Read this many pages."},
	{
		Name:        "raw",
		Aliases:     []string{"r"},
		Type:        cmdtable.Bool,
		Kind:        "rare",
		Description: "Return one page as the tenant sent it.",
	},
	{
		Name:        "header",
		Aliases:     []string{"H"},
		Type:        cmdtable.List,
		Kind:        "rare",
		Description: `Further headers, as "Name: value".`,
	},
	{
		Name:        "customQueryParam",
		Type:        cmdtable.List,
		Kind:        "rare",
		Description: "Further query parameters, as name=value.",
	},
	{
		Name: "processingMode", Kind: "rare", OneOf: []string{"PERSISTENT", "TRANSIENT", "QUIESCENT", "CEP"},
		Description: "Whether the tenant stores a write, and whom it tells.",
	},
}

// flagsOf returns all that a caller can give a command.
func flagsOf(c *cmdtable.Command) iter.Seq[*cmdtable.Flag] {
	return flagsWhere(c, func(*cmdtable.Flag) bool { return true })
}

// shownFlags returns the flags that are worth a model's attention.
func shownFlags(c *cmdtable.Command, effect sdk.Effect) iter.Seq[*cmdtable.Flag] {
	paged := isPaged(c)
	bodiless := c.Effect == sdk.Delete && c.Words != table.API || c.Words == table.SSH
	return flagsWhere(c, func(f *cmdtable.Flag) bool {
		hidden := f.Kind == "rare" || f.Kind == "refused" || f.Kind == "paging" && !paged ||
			f.Name == "dry" && effect == sdk.Read ||
			f.Name == "select" && bodiless
		return !hidden
	})
}

func flagsWhere(c *cmdtable.Command, keep func(*cmdtable.Flag) bool) iter.Seq[*cmdtable.Flag] {
	return func(yield func(*cmdtable.Flag) bool) {
		for _, flags := range [...][]cmdtable.Flag{c.Flags, commonFlags[:]} {
			for i := range flags {
				if flag := &flags[i]; !flag.Fixed && keep(flag) && !yield(flag) {
					return
				}
			}
		}
	}
}

func isPaged(c *cmdtable.Command) bool {
	return c.Words == table.API || len(c.Requests) > 0 && table.HasQuery(c.Requests[0].Op, "pageSize")
}

// findFlag prefers the exact spelling, and takes any letter case of a long name.
func findFlag(c *cmdtable.Command, name string) (found *cmdtable.Flag) {
	for flag := range flagsOf(c) {
		if flag.Name == name || slices.Contains(flag.Aliases, name) {
			return flag
		}
		if strings.EqualFold(flag.Name, name) {
			found = flag
		}
	}
	return found
}

// ignored says what becomes of a flag that only shapes the CLI's terminal
// output or its pace, which an agent may add from habit.
type ignored uint8

const (
	notIgnored ignored = iota
	takesNoValue
	takesValue
)

func ignoredFlag(name string) ignored {
	switch name {
	case "compact",
		"c",
		"noColor",
		"M",
		"noProgress",
		"progress",
		"nullInput",
		"n",
		"allowEmptyPipe",
		"noCache",
		"withError",
		"verbose",
		"v",
		"noAccept":
		return takesNoValue
	case "output", "o", "view", "dryFormat", "workers", "retries", "abortOnErrors":
		return takesValue
	}
	return notIgnored
}

// refusedFlag says why one of the CLI's flags is not taken, and what to use.
func refusedFlag(name string) error {
	if len(name) > 1 {
		name = strings.ToLower(name)
	}
	instead := ""
	switch name {
	case "session",
		"sessionusername",
		"U",
		"sessionpassword",
		"P",
		"sessionmode",
		"host",
		"proxy",
		"noproxy",
		"insecure",
		"k":
		return sdk.Refusedf(
			"The flag %q would change the session, its host, its credentials or its mode, which only the user can do.",
			name,
		)
	case "nolog", "logmessage", "l", "debug":
		return sdk.Refusedf("The flag %q would change what is logged, which only the user can do.", name)
	case "force", "f", "confirm", "confirmtext":
		instead = "Leave it out. The server's policy decides how a write is approved."
	case "outputfile", "outputfileraw":
		instead = "No file is written. Leave it out, and use the result."
	case "template", "templatevars":
		instead = "Jsonnet is not offered. Write the JSON yourself, and pass it with --data."
	case "outputtemplate", "flatten":
		instead = "Choose the fields with --select."
	case "filter":
		instead = "Filter on the tenant with the command's own flags or --query (see --help), and choose the fields with --select."
	case "formdata":
		instead = "Send a form with --file, and its JSON part with --data."
	case "timeout":
		instead = "Use the tool's argument timeoutSeconds."
	case "cache", "cachettl", "cachebodypaths", "delay", "delaybefore", "maxjobs", "silentexit", "silentstatuscodes":
		instead = "Leave it out. Each command is sent at once, and reports its own outcome."
	default:
		return nil
	}
	return &sdk.Problem{
		Type:   "not_offered",
		Title:  "Not Offered",
		Status: http.StatusNotImplemented,
		Detail: "This server does not take the flag \"" + name + "\".",
		Hint:   instead,
	}
}

// checkSelect refuses the CLI's forms of --select that would match nothing here.
func checkSelect(paths gjson.Result) error {
	for _, path := range paths.Array() {
		if strings.Contains(path.Str, ":") || strings.HasPrefix(path.Str, "!") {
			return sdk.Invalidf(
				"select",
				"has %q, and can neither rename a field nor leave one out; list the paths that you want, with * for a : in a name",
				path.Str,
			)
		}
	}
	return nil
}
