package main

import (
	"testing"

	"github.com/toolmill/toolmill/internal/rigs/awkward"
)

func TestADataFileReadsAlikeHoweverItIsSaved(t *testing.T) {
	r := newRig(t)
	for form, saved := range awkward.Saved("{\n  \"name\": \"Pumpe Süd\",\n  \"n\": 1.50\n}\n") {
		r.write("body.json", saved)
		r.change("inventory create --data @body.json")
		if string(r.last().Body) != `{"name":"Pumpe Süd","n":1.50}` {
			t.Errorf("%s was sent as %s", form, r.last().Body)
		}
	}
}
