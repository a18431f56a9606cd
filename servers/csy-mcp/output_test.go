package main

import (
	"strings"
	"testing"
)

func TestAReadingInALegacyEncodingStaysText(t *testing.T) {
	client := newOperator(t).start()
	for name, want := range map[string]string{"latin-text": "21.5 °C – 5 €", "latin-json": `{"unit":"°C"}`} {
		if result := client.Call("read_tags", map[string]string{"instance": name}); !strings.Contains(
			result.Raw,
			want,
		) {
			t.Errorf("%s gave %s", name, result.Raw)
		}
	}
}

func TestTheMessageOfCsyIsAlwaysPassedOn(t *testing.T) {
	client := newOperator(t).start()
	for name, want := range map[string][2]string{
		"P-9":     {"command_failed", "device gateway-2 reports: authentication failed"},
		"P-10":    {"command_failed", "the historian went away"},
		"P-11":    {"reauthentication_required", "authentication failed at 21°C; see https://login.example/?[toolmill:masked]"},
		"expired": {"reauthentication_required", "HTTP 401: token expired (token [toolmill:masked])"},
	} {
		result := client.Call("read_tags", map[string]string{"instance": name})
		if result.Get("type").Str != want[0] || !strings.Contains(result.Get("detail").Str, want[1]) {
			t.Errorf("%s gave %s", name, result.JSON)
		}
	}
}

func TestAMaskedResultNamesAFlagThatRevealsIt(t *testing.T) {
	const secret = "Qz7a-Xv9b-Wk3c"
	call := []string{"--call=read_tags", `--call-args={"instance":"gateway"}`}
	o := newOperator(t)
	masked := o.run(call...).Stdout
	if strings.Contains(masked, secret) || !strings.Contains(masked, "--reveal password") {
		t.Errorf("without the flag, the result is %s", masked)
	}
	revealed := o.run(append(call, "--reveal=password")...)
	if !strings.Contains(revealed.Stdout, secret) {
		t.Errorf("with the flag, the run gave %+v", revealed)
	}
}
