package main

import (
	"strings"
	"testing"

	"github.com/toolmill/toolmill/sdk/sdktest"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/rules"
)

func TestTheManualHasTheCurrentFlagsAndDefaults(t *testing.T) {
	sdktest.Manual(t, "../../docs/c8y.md", "flags", server().Settings().Markdown())
	sdktest.Manual(
		t,
		"../../docs/c8y-policy.md",
		"default deny",
		"\n`"+strings.Join(rules.DefaultDeny(), "`, `")+"`.\n",
	)
}
