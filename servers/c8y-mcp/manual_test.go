package main

import (
	"strings"
	"testing"

	"github.com/toolmill/toolmill/internal/rigs/flagdoc"
	"github.com/toolmill/toolmill/sdk/sdktest"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/rules"
)

func TestTheManualHasTheCurrentFlagsAndDefaults(t *testing.T) {
	const page = "../../docs/c8y.md"
	sdktest.Manual(t, page, "flags", flagdoc.Own(server()))
	sdktest.Manual(t, page, "default deny", "\n`"+strings.Join(rules.DefaultDeny(), "`, `")+"`.\n")
}
