package setting_test

import (
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/joho/godotenv"
	"github.com/urfave/cli/v2"
)

// These tests hold the reasons for the code around urfave/cli and godotenv. Each
// gives one input to the library alone and to a Set. If the library ever does the
// right thing by itself, its test fails, and our code for that case can go.

// withTypedFlags parses a command line with the library's own kinds of flag.
func withTypedFlags(args ...string) (parsed *cli.Context, err error) {
	parser := &cli.App{
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "readonly"},
			&cli.BoolFlag{Name: "dry-run"},
			&cli.StringFlag{Name: "secret"},
			&cli.StringFlag{Name: "base-url"},
			&cli.DurationFlag{Name: "timeout"},
			&cli.StringSliceFlag{Name: "header"},
		},
		Writer: io.Discard,
		Action: func(c *cli.Context) error {
			parsed = c
			return nil
		},
	}
	err = parser.Run(append([]string{"acme"}, args...))
	return parsed, err
}

func TestTypedFlagsAloneWouldLeaveAGuardOffInSilence(t *testing.T) {
	for _, args := range [][]string{
		{"--dry-run", "true", "--readonly"},
		{"--secret", "--readonly"},
		{"--readonly", "--readonly=false"},
	} {
		parsed, err := withTypedFlags(args...)
		if err != nil || parsed.Bool("readonly") {
			t.Errorf("the library no longer drops the guard in %q: %v", args, err)
		}
		if _, err := resolve(flags(args...)); err == nil {
			t.Errorf("%q was accepted", args)
		}
	}
}

func TestTypedFlagsAloneWouldRefuseYes(t *testing.T) {
	if _, err := withTypedFlags("--readonly=yes"); err == nil {
		t.Error("the library now reads yes")
	}
	set, err := resolve(flags("--readonly=yes"))
	if err != nil || !entry(set, "readonly").Active() {
		t.Errorf("yes is not read as true: %v", err)
	}
}

func TestTypedFlagsAloneWouldSplitAHeader(t *testing.T) {
	const header = "Accept: a, b"
	parsed, err := withTypedFlags("--header", header)
	if err != nil || len(parsed.StringSlice("header")) != 2 {
		t.Errorf("the library no longer splits the header: %v", err)
	}
	set, err := resolve(flags("--header", header))
	if err != nil || !slices.Equal(entry(set, "header").Values(), []string{header}) {
		t.Errorf("the header is not kept whole: %v", err)
	}
}

func TestTypedFlagsAloneWouldPrintAMisplacedSecret(t *testing.T) {
	if _, err := withTypedFlags("--timeout", secret); err == nil || !strings.Contains(err.Error(), secret) {
		t.Errorf("the library no longer quotes the value: %v", err)
	}
	if _, err := resolve(flags("--timeout", secret)); err == nil || strings.Contains(err.Error(), secret) {
		t.Errorf("got %v; want an error without the value", err)
	}
}

func TestGodotenvAloneWouldChangeAValue(t *testing.T) {
	for typed, want := range map[string]string{
		`"pa$W0rd"`:        "pa$W0rd",
		`"C:\new"`:         `C:\new`,
		"word # old # one": "word",
	} {
		line := "ACME_SECRET=" + typed
		pairs, err := godotenv.Unmarshal(line)
		if err != nil || pairs["ACME_SECRET"] == want {
			t.Errorf("the library no longer changes %s: %v", line, err)
		}
		set, err := resolve(file(line))
		if err != nil || !slices.Equal(entry(set, "secret").Values(), []string{want}) {
			t.Errorf("%s gave %q, %v", line, entry(set, "secret").Values(), err)
		}
	}
}

func TestGodotenvAloneWouldLeaveAGuardOffInSilence(t *testing.T) {
	for _, text := range []string{
		"ACME_SECRET=\"open\nACME_READONLY=true\nOTHER=x\"",
		"OTHER=1 ACME_READONLY=true",
		"ACME_READONLY=true\nACME_READONLY=false",
	} {
		pairs, err := godotenv.Unmarshal(text)
		if err != nil || pairs["ACME_READONLY"] == "true" {
			t.Errorf("the library no longer drops the guard in %q: %v", text, err)
		}
		if _, err := resolve(file(text)); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func TestGodotenvAloneWouldPrintTheSecretsAfterAnotherProgramsLine(t *testing.T) {
	const text = "[database]\nACME_SECRET=" + secret + "\n"
	if _, err := godotenv.Unmarshal(text); err == nil || !strings.Contains(err.Error(), secret) {
		t.Errorf("the library no longer quotes the rest of the file: %v", err)
	}
	set, err := resolve(file(text))
	if err != nil || !entry(set, "secret").Given() {
		t.Errorf("the setting after the heading is not read: %v", err)
	}
}
