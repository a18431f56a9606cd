package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toolmill/toolmill/internal/rigs/flagdoc"
	"github.com/toolmill/toolmill/sdk/sdktest"
)

func TestTheManualHasTheCurrentFlagsAndModes(t *testing.T) {
	const page = "../../docs/umbraco.md"
	modes := "\n| Mode | Collections |\n|---|---|\n"
	for _, mode := range server().Catalog.Modes {
		modes += fmt.Sprintf("| `%s` | %s |\n", mode.Name, strings.Join(mode.Collections, ", "))
	}
	sdktest.Manual(t, page, "flags", flagdoc.Own(server()))
	sdktest.Manual(t, page, "modes", modes)
}
