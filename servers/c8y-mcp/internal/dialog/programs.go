package dialog

import (
	"context"
	"errors"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"strings"

	"github.com/toolmill/toolmill/sdk/command"
)

// window is one program's way to ask. Its default button never says yes.
type window struct {
	scrolls bool
	show    func(ctx context.Context, title, text string) error
}

func (d *Desktop) getenv(name string) string {
	var value string
	for _, pair := range command.Keep(d.env, name) {
		_, value, _ = strings.Cut(pair, "=")
	}
	return value
}

func (d *Desktop) find() (window, error) {
	programs := []string{"zenity", "kdialog"}
	switch {
	case d.system == "windows":
		programs = []string{"powershell"}
	case d.system == "darwin" && d.getenv("SSH_CONNECTION") != "":
		return window{}, errors.New("no dialog can be shown in a login over ssh")
	case d.system == "darwin":
		programs = []string{"osascript"}
	case d.getenv("DISPLAY") == "" && d.getenv("WAYLAND_DISPLAY") == "":
		return window{}, errors.New(
			"no dialog can be shown, because the server has neither DISPLAY nor WAYLAND_DISPLAY in its environment",
		)
	}
	makers := map[string]func(string) window{
		"zenity":     d.zenity,
		"kdialog":    d.kdialog,
		"osascript":  d.osascript,
		"powershell": d.powershell,
	}
	for _, name := range programs {
		if path, found := command.Find(name, filepath.SplitList(d.getenv("PATH"))...); found {
			return makers[name](path), nil
		}
	}
	return window{}, fmt.Errorf(
		"no dialog can be shown, because %s is not on the server's PATH",
		strings.Join(programs, " or "),
	)
}

// environment is what a program needs to open a window, and holds no credentials.
func (d *Desktop) environment() []string {
	return command.Keep(
		d.env,
		"PATH",
		"HOME",
		"USER",
		"LANG",
		"LC_ALL",
		"LC_CTYPE",
		"TMPDIR",
		"DISPLAY",
		"WAYLAND_DISPLAY",
		"XAUTHORITY",
		"XDG_RUNTIME_DIR",
		"XDG_DATA_DIRS",
		"XDG_CURRENT_DESKTOP",
		"XDG_SESSION_TYPE",
		"DBUS_SESSION_BUS_ADDRESS",
		"SystemRoot",
		"TEMP",
		"USERPROFILE",
	)
}

// verdict reads a program's end. A yes is exit code 0 with exactly this output.
func verdict(yes string) func(*command.Output, error) error {
	return func(out *command.Output, err error) error {
		switch {
		case err != nil:
			return err
		case out.Code == 0 && (yes == "" || strings.TrimSpace(string(out.Stdout)) == yes):
			return nil
		case out.Code > 1 || strings.Contains(strings.ToLower(string(out.Stderr)), "open display"):
			return fmt.Errorf("the dialog failed with exit code %d: %s", out.Code, out.Message())
		}
		return ErrDenied
	}
}

// zenity shows a file as plain text. Allow stays disabled until the box is ticked.
func (d *Desktop) zenity(path string) window {
	return window{scrolls: true, show: func(ctx context.Context, title, text string) error {
		file, err := os.CreateTemp("", "c8y-mcp-question")
		if err != nil {
			return fmt.Errorf("writing the question for the dialog: %w", err)
		}
		defer os.Remove(file.Name())
		_, err = file.WriteString(text)
		if err = errors.Join(err, file.Close()); err != nil {
			return fmt.Errorf("writing the question for the dialog: %w", err)
		}
		return verdict(
			"",
		)(
			d.run(
				ctx,
				path,
				d.environment(),
				"--text-info",
				"--title="+title,
				"--filename="+file.Name(),
				"--font=Monospace 10",
				"--width=760",
				"--height=480",
				"--ok-label=Allow",
				"--cancel-label=Deny",
				"--checkbox=I have read all of it",
			),
		)
	}}
}

// kdialog reads markup and backslash escapes, so it gets both escaped. Its
// yes-or-no boxes take Enter for a yes, which a list with Deny chosen does not.
func (d *Desktop) kdialog(path string) window {
	return window{show: func(ctx context.Context, title, text string) error {
		markup := `<qt><pre align="left">` + strings.ReplaceAll(html.EscapeString(text), `\`, "&#92;") + "</pre></qt>"
		return verdict(
			"allow",
		)(
			d.run(
				ctx,
				path,
				d.environment(),
				"--title",
				title,
				"--radiolist",
				markup,
				"deny",
				"Deny",
				"on",
				"allow",
				"Allow",
				"off",
			),
		)
	}}
}

// osascript gets the text as an argument of the script, never as a part of it.
func (d *Desktop) osascript(path string) window {
	return window{show: func(ctx context.Context, title, text string) error {
		return verdict("Allow")(d.run(
			ctx,
			path,
			d.environment(),
			"-e",
			"on run argv",
			"-e",
			`button returned of (display dialog (item 2 of argv) with title (item 1 of argv) buttons {"Deny", "Allow"} default button "Deny" with icon caution)`,
			"-e",
			"end run",
			"--",
			title,
			text,
		))
	}}
}

// powershell gets the text in a variable, never as a part of the script.
func (d *Desktop) powershell(path string) window {
	return window{show: func(ctx context.Context, title, text string) error {
		return verdict(
			"Yes",
		)(
			d.run(
				ctx,
				path,
				append(d.environment(), "DIALOG_TITLE="+title, "DIALOG_TEXT="+text),
				"-NoProfile",
				"-NonInteractive",
				"-Command",
				"Add-Type -AssemblyName System.Windows.Forms; "+
					"[System.Windows.Forms.MessageBox]::Show($env:DIALOG_TEXT, $env:DIALOG_TITLE, 'YesNo', 'Warning', 'Button2', 'DefaultDesktopOnly').ToString()",
			),
		)
	}}
}
