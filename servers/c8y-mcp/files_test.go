package main

import (
	"context"
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/app"
	"github.com/toolmill/toolmill/sdk/dispatch"
)

const (
	privateValue = "private-words"
	privateJSON  = `{"auths":{"registry":"private-words"},"externalIds":[],"id":"private-words"}`
)

// fileCommands has a command for each way in which a local file is read.
func fileCommands() []string {
	return []string{
		"inventory create --data %s", "inventory create --data a=1 --data @%s", "inventory update 2002 --data %s",
		"alarms create --device 2002,2003 --data %s", "bulkoperations create --group 1002 --operation %s",
		"api POST /service/own --data %s", "identity find --data %s",
		"binaries create --file %s", "binaries update 1 --file %s", "configuration create --name x --file %s",
		"api POST /service/own --file %s", "devicemanagement certificates verifyChain --file %s",
	}
}

func TestAPreviewShowsALocalFileByNameAndSizeOnly(t *testing.T) {
	files := map[string]string{"docs/config.json": privateJSON}
	for name, c := range map[string]struct {
		setup
		tool, flag string
	}{
		"--dry in prod":   {setup{mode: "prod"}, "c8y_read", " --dry"},
		"--dry in dev":    {setup{}, "c8y_write", " --dry"},
		"a dry server":    {setup{args: []string{"--dry-run"}}, "c8y_write", ""},
		"a dry session":   {setup{env: []string{"C8Y_SETTINGS_DEFAULTS_DRY=true"}}, "c8y_write", ""},
		"a refused write": {setup{mode: "prod"}, "c8y_write", ""},
	} {
		c.files = files
		r := c.start(t)
		for _, command := range fileCommands() {
			result := r.try(c.tool, fmt.Sprintf(command, "~/docs/config.json")+c.flag)
			if strings.Contains(result.Raw, privateValue) || strings.Contains(result.Raw, "auths") {
				t.Errorf("%s: %s shows the file: %s", name, command, result.JSON)
			}
			labelled := strings.Contains(result.JSON, `"name":"config.json"`) &&
				strings.Contains(result.JSON, fmt.Sprint(`"size":`, len(privateJSON)))
			if c.flag != "" && !labelled && !strings.HasPrefix(command, "alarms") {
				t.Errorf("%s: %s lacks the name and size: %s", name, command, result.JSON)
			}
		}
		if writes := r.tenant.Writes(); len(writes) > 0 {
			t.Errorf("%s: sent %s", name, writes[0].Path)
		}
	}
	allowed := setup{mode: "prod", args: []string{"--allow-path", "~/docs"}, files: files}.start(t)
	expect(
		t,
		allowed.read("inventory create --dry --data ~/docs/config.json"),
		"requests.0.body.auths.registry",
		`"`+privateValue+`"`,
	)
	expect(
		t,
		setup{files: files}.start(t).change("inventory create --data docs/config.json"),
		"auths.registry",
		`"`+privateValue+`"`,
	)
}

func TestAPreviewShowsNoCertificateFile(t *testing.T) {
	content := base64.StdEncoding.EncodeToString([]byte("sample"))
	for args, want := range map[string]bool{"": false, "--allow-path cert.pem": true} {
		r := setup{args: strings.Fields("--typed-tools " + args), files: pemFile()}.start(t)
		result := r.MustCall("devicemanagement-certificates-create", `{"name":"x","file":"cert.pem","dry":true}`)
		if strings.Contains(result.Raw, content) != want {
			t.Errorf("%q: %s", args, result.JSON)
		}
	}
}

func TestAPreviewIsJudgedByTheFileThatItDoesNotShow(t *testing.T) {
	r := setup{args: []string{"--deny", "firmware"}, files: map[string]string{
		"shell.json": `{"c8y_Command":{"text":"ls"}}`,
		"batch.json": `{"managedObjects":[{"id":"` + privateValue + `"}]}`,
	}}.start(t)
	r.fails("operations create --device 2002 --data shell.json --dry", "--allowDeviceShell")
	r.fails("inventory updateBulk --data batch.json", "object "+privateValue)
	result := r.try("c8y_read", "inventory updateBulk --data batch.json --dry")
	if !result.IsError ||
		strings.Contains(result.Raw, privateValue) {
		t.Errorf("got %s", result.JSON)
	}
}

func TestAReadSendsNoLocalFileButCertificates(t *testing.T) {
	files := pemFile()
	files["config.json"] = privateJSON
	files["mixed.pem"] = privateValue + "\n" + files["cert.pem"]
	r := setup{
		mode:  "prod",
		args:  []string{"--read", "inventory create", "--read", "binaries create"},
		files: files,
	}.start(t)
	const verify = "devicemanagement certificates verifyChain --file "
	for _, command := range []string{
		"identity find --data config.json", "api POST /identity/search --data config.json",
		"inventory create --data config.json", "binaries create --file config.json", verify + "config.json", verify + "mixed.pem",
	} {
		r.blocked(command, "--allow-path")
	}
	r.try("c8y_read", verify+"cert.pem")
	if !strings.HasSuffix(r.last().Path, "/verify-cert-chain") {
		t.Error("the certificate was not sent")
	}
}

func TestNoCommandReadsAHiddenFileUnderHomeUnlessItIsAllowed(t *testing.T) {
	files := map[string]string{".docker/config.json": privateJSON}
	r := setup{files: files}.start(t)
	for _, command := range append(fileCommands(), "devicemanagement certificates create --name x --file %s") {
		for _, flag := range []string{"", " --dry"} {
			r.blocked(fmt.Sprintf(command, "~/.docker/config.json")+flag, "hidden")
		}
	}
	allowed := setup{args: []string{"--allow-path", "~/.docker"}, files: files}.start(t)
	expect(t, allowed.change("inventory create --data ~/.docker/config.json"), "auths.registry", `"`+privateValue+`"`)
}

func TestTheGuardsOfEveryFeatureJudgeTheFileThatAPreviewDoesNotShow(t *testing.T) {
	refuseFile := func(a *app.App) {
		a.Dispatch.Guards = append(a.Dispatch.Guards, func(_ context.Context, call *dispatch.Call) error {
			for _, step := range call.Preview.Steps {
				if strings.Contains(string(step.Body), privateValue) {
					return sdk.Refusedf("Another feature refuses %s.", privateValue)
				}
			}
			return nil
		})
	}
	r := setup{
		feature: refuseFile,
		files:   map[string]string{"private.json": privateJSON, "other.json": `{"a":1}`},
	}.start(t)
	r.read("inventory create --data other.json --dry")
	refused := r.try("c8y_read", "inventory create --data private.json --dry")
	expect(t, refused, "detail", `"Another feature refuses (from the file)."`)
}
