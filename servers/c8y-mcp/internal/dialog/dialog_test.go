//go:build unix

package dialog_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/dialog"
)

// desktop has one program, which notes all that it was given and then runs the script.
func desktop(t *testing.T, system, program, script string, env ...string) (d *dialog.Asker, shown func() string) {
	dir := t.TempDir()
	text := fmt.Sprintf(
		"#!/bin/sh\nPATH=/usr/bin:/bin\n{ env; printf '%%s\\n' \"$@\"; for a; do case $a in --filename=*) cat \"${a#*=}\";; esac; done; } >>'%s/shown'\n%s\n",
		dir,
		script,
	)
	if err := os.WriteFile(filepath.Join(dir, program), []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
	wait := time.Minute
	if strings.Contains(script, "sleep") {
		wait = 100 * time.Millisecond
	}
	return dialog.New(
			system,
			append([]string{"PATH=" + dir, "DISPLAY=:9", "C8Y_PASSWORD=hunter2"}, env...),
			wait,
		), func() string {
			data, _ := os.ReadFile(filepath.Join(dir, "shown"))
			return string(data)
		}
}

func TestOnlyAYesIsAYes(t *testing.T) {
	for _, c := range []struct{ system, program, script, env, want string }{
		{"linux", "zenity", "exit 0", "", ""},
		{"linux", "zenity", "exit 1", "", "denied"},
		{"linux", "zenity", "echo 'cannot open display' >&2; exit 1", "", "cannot open display"},
		{"linux", "zenity", "kill -9 $$", "", "crashed"},
		{"linux", "zenity", "sleep 60", "", "did not answer"},
		{"linux", "zenity", "exit 0", "DISPLAY=", "DISPLAY"},
		{"linux", "xmessage", "exit 0", "", "zenity or kdialog is not on"},
		{"linux", "kdialog", "echo allow", "", ""},
		{"linux", "kdialog", "echo deny", "", "denied"},
		{"linux", "kdialog", "exit 1", "", "denied"},
		{"darwin", "osascript", "echo Allow", "", ""},
		{"darwin", "osascript", "echo Deny", "", "denied"},
		{"darwin", "osascript", "exit 0", "", "denied"},
		{"darwin", "osascript", "echo Allow", "SSH_CONNECTION=x", "over ssh"},
		{"windows", "powershell", "echo Yes", "", ""},
		{"windows", "powershell", "echo No", "", "denied"},
	} {
		d, shown := desktop(t, c.system, c.program, c.script, c.env)
		err := d.Ask(t.Context(), "title", dialog.Block("uptime"))
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
		if err == nil && !strings.Contains(shown(), "│ uptime") || strings.Contains(shown(), "hunter2") {
			t.Errorf("%+v: the program got %s", c, shown())
		}
	}
}

func TestNothingInACommandHidesOrPassesForTheQuestion(t *testing.T) {
	got := dialog.Block("ls\r\x1b[2K\u202e\u200b\u3164é\nOn device 1\n" + strings.Repeat("x", 80))
	want := []string{
		`│ ls‹\r›‹\x1b›[2K‹\u202e›‹\u200b›‹\u3164›é`,
		"│ On device 1",
		"│ " + strings.Repeat("x", 76),
		"┆ xxxx",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	d, shown := desktop(t, "linux", "kdialog", "echo allow")
	err := d.Ask(t.Context(), "title", dialog.Block(`a <!-- b \n`))
	if err != nil ||
		!strings.Contains(shown(), "a &lt;!-- b &#92;n") {
		t.Errorf("%v: kdialog got %s", err, shown())
	}
}

func TestALongCommandIsShownWholeOrRefused(t *testing.T) {
	long := dialog.Block(strings.Repeat("echo\n", 59) + "reboot")
	d, shown := desktop(t, "darwin", "osascript", "echo Allow")
	err := d.Ask(t.Context(), "title", long)
	if err != nil || strings.Count(shown(), "│ ") != 60 ||
		!strings.Contains(shown(), "Page 3 of 3") {
		t.Errorf("%v: %s", err, shown())
	}
	d, _ = desktop(t, "darwin", "osascript", `case "$*" in *reboot*) echo Deny;; *) echo Allow;; esac`)
	if err := d.Ask(t.Context(), "title", long); !errors.Is(err, dialog.ErrDenied) {
		t.Errorf("a no on the last page gave %v", err)
	}
	d, shown = desktop(t, "linux", "zenity", "exit 0")
	if err := d.Ask(t.Context(), "title", dialog.Block(strings.Repeat("x", 1e5))); err == nil || shown() != "" {
		t.Errorf("a command that cannot be read through gave %v", err)
	}
}
