package manual_test

import (
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/sdk/merge"
)

func TestMergeWorksOnJSONTextAlone(t *testing.T) {
	patch := merge.New(&merge.Shape{Open: true}, merge.Update{Set: jsontext.Value(`{"title":"New"}`)})
	outcome, err := patch.Apply(jsontext.Value(`{"title":"Old","price":12.50}`))
	if err != nil {
		t.Fatal(err)
	}
	wantEqual(t, string(outcome.Body), `{"title":"New","price":12.50}`)
	wantEqual(t, len(outcome.Changes), 1)
}
