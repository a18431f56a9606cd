package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/sdktest"
)

func TestInstructionsFitIn2KBAndSayThatADemoIsOne(t *testing.T) {
	text := sdktest.Start(t, server(), sdktest.Options{Args: []string{"--demo"}}).Instructions
	if len(text) >= 2000 || !strings.HasPrefix(text, "This is a demo") {
		t.Errorf("%d bytes:\n%s", len(text), text)
	}
}

func TestWorkflowsNameRealTools(t *testing.T) {
	s := server()
	for _, workflow := range s.Workflows {
		for _, step := range workflow.Steps {
			if !slices.ContainsFunc(s.Catalog.Tools, func(tool *sdk.Tool) bool { return tool.Name == step.Tool }) {
				t.Errorf("%s: there is no tool %s", workflow.Title, step.Tool)
			}
		}
	}
}
