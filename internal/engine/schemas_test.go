package engine

import (
	"fmt"
	"testing"

	"github.com/toolmill/toolmill/sdk"
)

func TestToolsThatAreMadeForOneCallShareSchemasAndFillNoMemory(t *testing.T) {
	var cache schemaCache
	first, _ := cache.ofTemporary(&sdk.Tool{Schema: `{"type":"object"}`})()
	second, _ := cache.ofTemporary(&sdk.Tool{Schema: `{"type":"object"}`})()
	if first == nil || first != second {
		t.Error("one schema was compiled twice")
	}
	for i := range 3 * maxSchemasByText {
		cache.ofTemporary(&sdk.Tool{Schema: fmt.Sprintf(`{"maxProperties":%d}`, i)})
	}
	if len(cache.byText) > maxSchemasByText {
		t.Errorf("%d schemas are kept", len(cache.byText))
	}
}
