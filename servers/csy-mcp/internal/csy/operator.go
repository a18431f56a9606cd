package csy

import (
	"bytes"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/internal/text/textfile"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/command"
)

const maxConfig = 1 << 20

// Word returns text as one word that a person can paste into sh, PowerShell
// or cmd. These quote differently, so text that would need more than plain
// double quotes has no such form, and ok is false.
func Word(text string) (word string, ok bool) {
	unsafe := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsMark(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._:/+- ", r)
	}
	if text == "" || text[0] == '-' || strings.ContainsFunc(text, unsafe) {
		return "", false
	}
	if strings.Contains(text, " ") {
		return `"` + text + `"`, true
	}
	return text, true
}

// explain turns a failed login into the line that the operator must run. What
// csy printed is passed on, since a failed login is told only by its words.
func (c *CLI) explain(args []string, out *command.Output) error {
	message := out.Message()
	if len(bytes.TrimSpace(out.Stderr)) > 0 {
		// Stdout is then the plant's data as far as it was read, and not the cause.
		message = (&command.Output{Stderr: out.Stderr}).Message()
	}
	// A name that the agent chose, echoed in an error, is not csy's own word.
	for _, arg := range args[2:] {
		if hasLoginPhrase(arg) || namesEquipment(arg) {
			message = strings.ReplaceAll(message, arg, "")
		}
	}
	if !needsLogin(message) {
		return nil
	}
	// csy reads its context at each launch, so this does too.
	path := filepath.Join(c.home, filepath.FromSlash(configFile))
	config, err := textfile.Read(path, maxConfig)
	context, known := Word(currentContext(config))
	detail := "csy seems not to be logged in, or its login has expired."
	if !known {
		context = "<name>"
		if err == nil && !gjson.ValidBytes(config) {
			err = fmt.Errorf("%s is not valid JSON", path)
		} else if err == nil {
			err = fmt.Errorf("%s names no current context that can be pasted into a shell", path)
		}
		detail += fmt.Sprintf(" The name of the context is not known: %v.", err)
	}
	detail += fmt.Sprintf(" It exited with code %d: %s", out.Code, withoutCredentials(out.Message()))
	line := "csy auth login --context " + context
	return &sdk.Problem{
		Type: "reauthentication_required", Title: "Reauthentication Required", Status: 401, Detail: detail,
		Hint: "Unless the message is about something else, ask the operator to run this in their " +
			"own terminal, then call again: " + line,
		Extra: rawjson.AppendMember(nil, "command", rawjson.Quote(line)),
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
		prose := strings.TrimRight(value[1:], ".")
		if strings.Trim(prose, "abcdefghijklmnopqrstuvwxyz_") == "" {
			return match
		}
		return label + sdk.Mask
	})
	message = regexp.MustCompile(`\beyJ[\w.-]+|\b[\w]{32,}\b`).ReplaceAllLiteralString(message, sdk.Mask)
	return regexp.MustCompile(`(https?://[^\s?#]*[?#])\S+`).ReplaceAllString(message, "${1}"+sdk.Mask)
}
