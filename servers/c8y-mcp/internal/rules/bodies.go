package rules

import (
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest/cmdtable"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/lookup"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/route"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/table"
)

// bodyPreset is a command that shares its route with others, and that only a
// member of its body tells from them.
type bodyPreset struct {
	words  string
	member string
	// value, if set, is what the member must hold.
	value string
}

// bodyPresets is static data, and never changes.
var bodyPresets = [...]bodyPreset{
	{"configuration send", "c8y_DownloadConfigFile", ""},
	{"firmware versions install", "c8y_Firmware", ""},
	{"software versions install", "c8y_SoftwareUpdate", "install"},
	{"software versions uninstall", "c8y_SoftwareUpdate", "delete"},
	{"software versions install", "c8y_SoftwareList", ""},
	{"operations cancel", "status", "FAILED"},
	{"devices availability set", "c8y_RequiredAvailability", ""},
	{"users resetUserPassword", "password", ""},
	{"users resetUserPassword", "sendPasswordResetEmail", "true"},
	{"features enable", "active", "true"},
	{"features disable", "active", "false"},
	{"features tenants enable", "active", "true"},
	{"features tenants disable", "active", "false"},
	{"remoteaccess configurations create-passthrough", "protocol", "PASSTHROUGH"},
	{"remoteaccess configurations create-telnet", "protocol", "TELNET"},
	{"remoteaccess configurations create-vnc", "protocol", "VNC"},
	{"remoteaccess configurations create-webssh", "protocol", "SSH"},
}

// checkBody refuses a body that does what a denied preset does.
func (r *Rules) checkBody(path route.Path, routes []*table.Route, body gjson.Result) error {
	bodies := append(lookup.Member(body, "managedObjects").Array(), body)
	if path.Under("/devicecontrol/bulkoperations") {
		// A bulk operation creates its prototype for each device of a group.
		bodies = []gjson.Result{lookup.Member(body, "operationPrototype")}
		routes = r.table.Routes(http.MethodPost, route.Path{"devicecontrol", "operations"})
	}
	for _, preset := range bodyPresets {
		deniedBy := r.deny.find(preset.words)
		if deniedBy == "" || routeOf(r.table.Command(preset.words), routes) == nil {
			continue
		}
		if slices.ContainsFunc(bodies, preset.matches) {
			const message = "This request does what %q does, which is denied by the pattern %q."
			return sdk.Refusedf(message, preset.words, deniedBy)
		}
	}
	return nil
}

// routeOf returns the first of the routes that a command sends to, or nil.
func routeOf(command *cmdtable.Command, routes []*table.Route) *table.Route {
	for _, found := range routes {
		if slices.Contains(found.Commands, command) {
			return found
		}
	}
	return nil
}

func (p bodyPreset) matches(body gjson.Result) bool {
	member := lookup.Member(body, p.member)
	if p.value == "" {
		return member.Exists()
	}
	for _, value := range member.Array() {
		if value.IsObject() {
			value = lookup.Member(value, "action")
		}
		if strings.EqualFold(strings.TrimSpace(value.String()), p.value) {
			return true
		}
	}
	return false
}
