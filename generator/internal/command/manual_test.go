package command

import (
	"fmt"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"

	"github.com/toolmill/toolmill/sdk/sdktest"
)

func TestTheManualHasTheCurrentFlags(t *testing.T) {
	const page = "../../../docs/toolmill.md"
	sdktest.Manual(t, page, "serve", specServer().Settings().Markdown())
	var text strings.Builder
	sentence := func(usage string) string { return strings.ToUpper(usage[:1]) + usage[1:] + "." }
	for _, command := range newProgram().Commands {
		if command.SkipFlagParsing {
			continue
		}
		fmt.Fprintf(
			&text,
			"\n## %s\n\n%s\n\n| Flag | Meaning |\n|---|---|\n",
			strings.TrimSpace("toolmill "+command.Name+" "+command.ArgsUsage),
			sentence(command.Usage),
		)
		for _, flag := range command.Flags {
			described := flag.(cli.DocGenerationFlag)
			synopsis := "--" + flag.Names()[0]
			meaning := sentence(described.GetUsage())
			if parts := strings.Split(meaning, "`"); len(parts) > 1 {
				synopsis += " " + parts[1]
			}
			if _, repeats := flag.(*cli.StringSliceFlag); repeats {
				meaning += " May be repeated."
			} else if fallback := strings.Trim(described.GetDefaultText(), `"`); fallback != "" && described.TakesValue() {
				meaning += " Default: " + fallback + "."
			}
			fmt.Fprintf(
				&text,
				"| `%s` | %s |\n",
				strings.ReplaceAll(synopsis, "|", `\|`),
				strings.ReplaceAll(meaning, "|", `\|`),
			)
		}
	}
	sdktest.Manual(t, page, "commands", text.String())
}
