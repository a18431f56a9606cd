package flagdoc_test

import (
	"testing"

	"github.com/toolmill/toolmill/internal/rigs/flagdoc"
	"github.com/toolmill/toolmill/sdk/sdktest"
)

func TestTheManualHasTheCurrentFlags(t *testing.T) {
	sdktest.Manual(t, "../../../docs/settings.md", "flags", flagdoc.Shared())
}
