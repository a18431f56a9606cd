package main

import (
	"testing"

	"github.com/toolmill/toolmill/internal/rigs/flagdoc"
	"github.com/toolmill/toolmill/sdk/sdktest"
)

func TestTheManualHasTheCurrentFlags(t *testing.T) {
	sdktest.Manual(t, "../../docs/csy.md", "flags", flagdoc.Own(server()))
}
