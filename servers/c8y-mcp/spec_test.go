package main

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/toolmill/toolmill/sdk/rest/cmdtable"
	"github.com/toolmill/toolmill/sdk/sdktest/speccheck"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/api"
	sample "github.com/toolmill/toolmill/servers/c8y-mcp/internal/tenant"
)

// beyondTheSpec reports the endpoints that only the overlay has.
func beyondTheSpec(r *http.Request) bool {
	return sample.Unspecified(r) || strings.HasPrefix(r.URL.Path, "/databroker/") ||
		strings.HasSuffix(r.URL.Path, "/totpSecret/revoke") ||
		r.Method == http.MethodGet && strings.HasSuffix(r.URL.Path, "/users/77/roles")
}

func everyCommandFitsTheSpec(t *testing.T, spec *speccheck.Spec) {
	// The CLI has these flags, and the spec lacks what they send or calls it read-only.
	beyond := []string{
		"--withGroups",
		"--resourcesUrl",
		"applications list --availability",
		"ui plugins list --availability",
		"ui plugins update --availability",
		"applications versions get --version",
		"applications versions get --tag",
		"ui plugins versions get --version",
		"ui plugins versions get --tag",
		"auditrecords create --application",
		"auditrecords create --severity",
		"auditrecords list --revert",
		"binaries list --text",
		"bulkoperations list --withDeleted",
		"bulkoperations list --dateFrom",
		"bulkoperations list --dateTo",
		"bulkoperations list --status",
		"measurements list --fragmentType",
		"tenants update --adminName",
	}
	// The spec is particular about these values.
	values := map[string]string{
		"--data":                                      "custom=1",
		"--password":                                  "long-enough",
		"--usernameContains":                          "name",
		"--dataType":                                  "EVENT",
		"--newPassword":                               "long-enough",
		"--file":                                      "app.zip",
		"--aggregationFunction":                       "min",
		"--aggregationInterval":                       "1h",
		"deviceregistration approve --status":         "ACCEPTED",
		"microservices list --type":                   "MICROSERVICE",
		"microservices create --type":                 "MICROSERVICE",
		"applications create --type":                  "HOSTED",
		"notification2 tokens create --type":          "notification",
		"applications list --type":                    "HOSTED",
		"applications create --availability":          "PRIVATE",
		"applications update --availability":          "PRIVATE",
		"microservices update --availability":         "PRIVATE",
		"currentapplication update --availability":    "PRIVATE",
		"microservices create --availability":         "PRIVATE",
		"auditrecords create --type":                  "Alarm",
		"deviceregistration registerBulk --file":      "devices.csv",
		"devicemanagement certificates create --file": "cert.pem",
		"loginoptions create --data":                  "type=BASIC,providerName=p",
		"loginoptions update --data":                  "id=a,type=BASIC,providerName=p",
		"inventory children unassignBulk --data":      `'{"references":[{"managedObject":{"id":"77"}}]}'`,
		"measurements createBulk --data":              `'{"measurements":[]}'`,
		"users createInventoryRole --data":            `'{"permissions":[]}'`,
		"users inventoryroles create --data":          `'{"roles":[{"name":"r"}]}'`,
		"identity find --data":                        `'{"externalIds":[{"type":"t","externalId":"e"}]}'`,
		"inventory createBulk --data":                 `'{"managedObjects":[{"name":"n"}]}'`,
		"inventory updateBulk --data":                 `'{"managedObjects":[{"id":"77"}]}'`,
	}
	files := pemFile()
	files["app.zip"] = "zip"
	files["devices.csv"] = "ID\n1\n"
	var upstream agreeable
	r := setup{
		args:  []string{"--noDefaultDeny", "--allowDeviceShell", "--allow-path", "."},
		files: files,
		wrap: func(next http.Handler) http.Handler {
			return spec.Wrap(t, upstream.wrap(next), speccheck.Options{Skip: beyondTheSpec})
		},
	}.start(t)
	for _, c := range api.Commands().Commands {
		if len(c.Requests) == 0 {
			continue
		}
		var words []string
		for word := range strings.FieldsSeq(sampleLine(c, true, func(*cmdtable.Flag) string { return "77" })) {
			switch flag, value, isFlag := strings.Cut(word, "="); {
			case !isFlag:
				words = append(words, word)
			case !slices.Contains(beyond, flag) && !slices.Contains(beyond, c.Words+" "+flag):
				words = append(words, flag+"="+cmp.Or(values[c.Words+" "+flag], values[flag], value))
			}
		}
		if result := r.try("c8y_write", strings.Join(words, " ")); result.IsError {
			t.Errorf("%s\ngave %s", words, result.JSON)
		}
	}
}
