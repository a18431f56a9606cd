package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/toolmill/toolmill/internal/rigs/awkward"
)

func TestTheConfigReadsAlikeHoweverItIsSaved(t *testing.T) {
	o := newOperator(t)
	client := o.start()
	if err := os.Mkdir(filepath.Join(o.home, ".consystence"), 0o700); err != nil {
		t.Fatal(err)
	}
	for form, saved := range awkward.Saved("{\n  \"currentContext\": \"süd\"\n}\n") {
		if err := os.WriteFile(filepath.Join(o.home, ".consystence", "config.json"), []byte(saved), 0o600); err != nil {
			t.Fatal(err)
		}
		if result := client.Call("read_tags", `{"instance":"expired"}`); result.Get(
			"command",
		).Str != "csy auth login --context süd" {
			t.Errorf("%s gave %s", form, result.JSON)
		}
	}
}
