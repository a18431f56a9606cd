package rules

import (
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/lookup"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/route"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/table"
)

// deed is a preset that only its body tells from the rest of its route.
type deed struct {
	words, member string
	// value, if set, is what the member must hold.
	value string
}

// deeds refuses a body that does what a denied preset does.
func (r *Rules) deeds(at route.Path, routes []*table.Route, body gjson.Result) error {
	bodies := append(lookup.Member(body, "managedObjects").Array(), body)
	if at.Under("/devicecontrol/bulkoperations") {
		bodies = []gjson.Result{lookup.Member(body, "operationPrototype")}
		routes = r.table.Routes(http.MethodPost, route.Path{"devicecontrol", "operations"})
	}
	for _, d := range []deed{
		{"configuration send", "c8y_DownloadConfigFile", ""}, {"firmware versions install", "c8y_Firmware", ""},
		{"software versions install", "c8y_SoftwareUpdate", "install"}, {"software versions uninstall", "c8y_SoftwareUpdate", "delete"},
		{"software versions install", "c8y_SoftwareList", ""}, {"operations cancel", "status", "FAILED"},
		{"devices availability set", "c8y_RequiredAvailability", ""},
		{"users resetUserPassword", "password", ""}, {"users resetUserPassword", "sendPasswordResetEmail", "true"},
		{"features enable", "active", "true"}, {"features disable", "active", "false"},
		{"features tenants enable", "active", "true"}, {"features tenants disable", "active", "false"},
		{"remoteaccess configurations create-passthrough", "protocol", "PASSTHROUGH"}, {"remoteaccess configurations create-telnet", "protocol", "TELNET"},
		{"remoteaccess configurations create-vnc", "protocol", "VNC"}, {"remoteaccess configurations create-webssh", "protocol", "SSH"},
	} {
		by := r.deny.find(d.words)
		onRoute := func(found *table.Route) bool { return slices.Contains(found.Commands, r.table.Command(d.words)) }
		if by != "" && slices.ContainsFunc(routes, onRoute) && slices.ContainsFunc(bodies, d.doneBy) {
			return sdk.Refusedf("This request does what %q does, which is denied by the pattern %q.", d.words, by)
		}
	}
	return nil
}

func (d deed) doneBy(body gjson.Result) bool {
	member := lookup.Member(body, d.member)
	if d.value == "" {
		return member.Exists()
	}
	return slices.ContainsFunc(member.Array(), func(value gjson.Result) bool {
		if value.IsObject() {
			value = lookup.Member(value, "action")
		}
		return strings.EqualFold(strings.TrimSpace(value.String()), d.value)
	})
}
