package csy

import (
	"bytes"
	"fmt"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/internal/text/textfile"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/command"
)

const maxConfig = 1 << 20

// explainFailedLogin turns a failed login into the line that the operator must run,
// and returns nil for any other failure. What csy printed is passed on, since only
// its words show that a login failed.
func (c *CLI) explainFailedLogin(args []string, out *command.Output) error {
	if !needsLogin(ownWords(args, out)) {
		return nil
	}
	detail := "csy seems not to be logged in, or its login has expired."
	name, err := c.contextName()
	if err != nil {
		name = "<name>"
		detail += fmt.Sprintf(" The name of the context is not known: %v.", err)
	}
	detail += fmt.Sprintf(" It exited with code %d: %s", out.Code, withoutCredentials(out.Message()))
	line := "csy auth login --context " + name
	return &sdk.Problem{
		Type:   "reauthentication_required",
		Title:  "Reauthentication Required",
		Status: http.StatusUnauthorized,
		Detail: detail,
		Hint: "Unless the message is about something else, ask the operator to run this in their " +
			"own terminal, then call again: " + line,
		Extra: rawjson.AppendMember(nil, "command", rawjson.Quote(line)),
	}
}

// ownWords returns what csy itself said about a failure, without the plant's data and
// without any name that the agent chose and csy repeated.
func ownWords(args []string, out *command.Output) string {
	message := out.Message()
	if len(bytes.TrimSpace(out.Stderr)) > 0 {
		// Stdout is then the plant's data as far as it was read, and not the cause.
		message = (&command.Output{Stderr: out.Stderr}).Message()
	}
	const wordsOfVerb = 2
	for _, arg := range args[min(wordsOfVerb, len(args)):] {
		if hasLoginPhrase(arg) || namesEquipment(arg) {
			message = strings.ReplaceAll(message, arg, "")
		}
	}
	return message
}

// contextName returns the operator's current context, quoted for a shell. It is read
// anew each time, as csy reads it at each launch.
func (c *CLI) contextName() (string, error) {
	path := filepath.Join(c.home, filepath.FromSlash(configFile))
	config, err := textfile.Read(path, maxConfig)
	if err != nil {
		return "", err
	}
	name, ok := Quote(currentContext(config))
	switch {
	case ok:
		return name, nil
	case !gjson.ValidBytes(config):
		return "", fmt.Errorf("%s is not valid JSON", path)
	default:
		return "", fmt.Errorf("%s names no current context that can be pasted into a shell", path)
	}
}

// withoutCredentials masks what a message about a login may show: a token, a
// one-time code, and the part of a sign-in link that makes it work.
func withoutCredentials(message string) string {
	named := regexp.MustCompile(`(?i)((?:token|bearer|secret|password|key|code)\b["']?[ :=]+["']?)([\w.~+/=-]{6,})`)
	message = named.ReplaceAllStringFunc(message, func(match string) string {
		parts := named.FindStringSubmatch(match)
		label, value := parts[1], parts[2]
		// In "token expired." the next word is prose, and "code invalid_grant" is a cause.
		afterInitial := strings.TrimRight(value[1:], ".")
		isWord := strings.Trim(afterInitial, "abcdefghijklmnopqrstuvwxyz_") == ""
		if isWord {
			return match
		}
		return label + sdk.Mask
	})
	bareToken := regexp.MustCompile(`\beyJ[\w.-]+|\b[\w]{32,}\b`)
	message = bareToken.ReplaceAllLiteralString(message, sdk.Mask)
	linkWithQuery := regexp.MustCompile(`(https?://[^\s?#]*[?#])\S+`)
	return linkWithQuery.ReplaceAllString(message, "${1}"+sdk.Mask)
}
