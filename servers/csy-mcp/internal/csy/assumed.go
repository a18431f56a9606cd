package csy

// The csy CLI is not public. This file holds all that is assumed about it
// beyond its published verbs and flags. If a real csy differs, only this file
// changes; "csy-mcp --check" shows whether it does.

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/command"
)

const (
	// tokenVariable would override the operator's own login.
	tokenVariable = "CONSYSTENCE_TOKEN"
	// configFile lies in the home folder.
	configFile = ".consystence/config.json"
	// helpFlag makes any verb print its help and exit with 0.
	helpFlag = "--help"
)

// Read names one of the five verbs that this server can run.
type Read int

// The reads. There is no way to run any other verb.
const (
	Tags Read = iota
	Trend
	Alarms
	InstanceCommands
	SiteCommands
)

// verbs assumes that the instance or site is the one operand, and that flags
// follow it with their values as separate words. Output is passed on as it is.
func verbs() []command.Verb {
	read := func(words string, params ...command.Param) command.Verb {
		return command.Verb{Effect: sdk.Read, Words: strings.Fields(words), Params: params}
	}
	instance := command.Param{Arg: "instance"}
	site := command.Param{Arg: "site"}
	return []command.Verb{
		Tags: read("instance tags", instance),
		Trend: read("instance trend", instance,
			command.Param{Arg: "last", Flag: "--last"},
			command.Param{Arg: "from", Flag: "--from"},
			command.Param{Arg: "to", Flag: "--to"},
			command.Param{Arg: "max_points", Flag: "--max-points"}),
		Alarms:           read("site alarms", site, command.Param{Arg: "instance", Flag: "--instance"}),
		InstanceCommands: read("instance commands", instance),
		SiteCommands:     read("site commands", site),
	}
}

// namesArgumentFile is true of a word that several argument parsers replace
// with the flags in the file that it names. csy's may be one of them.
func namesArgumentFile(word string) bool { return strings.HasPrefix(word, "@") }

// needsLogin assumes that a failed login shows as an exit code other than 0
// with one of the usual phrases. A line about a device's own login does not count,
// because the operator cannot renew that.
func needsLogin(message string) bool {
	namesOwnLogin := regexp.MustCompile(`(?i)\b(auth login|context|device[ _-](code|flow))\b`)
	for line := range strings.Lines(message) {
		isAboutDevice := namesEquipment(line) && !namesOwnLogin.MatchString(line)
		if hasLoginPhrase(line) && !isAboutDevice {
			return true
		}
	}
	return false
}

func namesEquipment(text string) bool {
	const equipment = `devices?|plc|rtu|opc|opcua|modbus|mqtt|bacnet|broker|driver|sensor|controller`
	return regexp.MustCompile(`(?i)\b(` + equipment + `)\b`).MatchString(text)
}

// hasLoginPhrase does not count a bare 401, because pumps have such names.
func hasLoginPhrase(message string) bool {
	phrases := []string{
		`unauthori[sz]ed|unauthenticated|not (logged|signed) in|not authenticated`,
		`auth login|re-?authenticate|(login|sign-in) required`,
		`(re-?)?authentication[ _](required|failed|failure|error|expired)`,
		`(token|session|credentials?)( has| have| is| are)? (expired|revoked|invalid)`,
		`(expired|invalid|no) (token|credentials)`,
		`(http|status|code|error):? ?\(?401`,
	}
	return regexp.MustCompile(`(?i)\b(` + strings.Join(phrases, "|") + `)\b`).MatchString(message)
}

// currentContext assumes a top-level member such as "currentContext", in any
// letter case and with or without a separator, or else a single context.
func currentContext(config []byte) string {
	var current, only string
	plain := strings.NewReplacer("_", "", "-", "")
	for key, value := range gjson.ParseBytes(config).Map() {
		switch strings.ToLower(plain.Replace(key)) {
		case "currentcontext", "activecontext", "current":
			current = value.Str
		case "contexts":
			names := value.Get("@keys").Array()
			if value.IsObject() && len(names) == 1 {
				only = names[0].Str
			}
		}
	}
	return cmp.Or(current, only)
}
