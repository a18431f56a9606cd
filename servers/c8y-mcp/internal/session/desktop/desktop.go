// Package desktop runs the programs through which the server reaches the
// person at the machine. None of them gets the server's stdin or stdout,
// which carry the protocol, or its credentials.
package desktop

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/google/shlex"
)

// Desktop is an environment, as NAME=VALUE pairs.
type Desktop []string

// Getenv returns the value of a variable. Windows ignores the letter case of its name.
func (d Desktop) Getenv(name string) string {
	for _, pair := range slices.Backward(d) {
		key, value, _ := strings.Cut(pair, "=")
		if key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

// lookPath searches the desktop's PATH, leaving out its relative folders.
func (d Desktop) lookPath(name string) (string, error) {
	if filepath.Base(name) != name {
		return exec.LookPath(name)
	}
	for _, dir := range filepath.SplitList(d.Getenv("PATH")) {
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil && filepath.IsAbs(dir) {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is not on PATH", name)
}

func (d Desktop) command(ctx context.Context, words ...string) (*exec.Cmd, error) {
	path, err := d.lookPath(words[0])
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, path, words[1:]...)
	// The list must not be nil, which would stand for the environment of this process.
	cmd.Env = []string{}
	for _, pair := range d {
		if !strings.HasPrefix(strings.ToUpper(pair), "C8Y_") {
			cmd.Env = append(cmd.Env, pair)
		}
	}
	cmd.WaitDelay = time.Second
	return cmd, nil
}

// split reads a command line by shell quoting rules. The path of a program
// needs no quotes, whatever spaces or backslashes it has.
func (d Desktop) split(line string) ([]string, error) {
	if _, err := d.lookPath(line); err == nil {
		return []string{line}, nil
	}
	words, err := shlex.Split(line)
	if err != nil || len(words) == 0 {
		return nil, errors.New("it is no command line; check its quotes")
	}
	return words, nil
}

// Browse opens a URL with the commands in BROWSER, or the system's default.
// It returns when the command does, which for some browsers is when they are
// closed, so it is never killed. Its error does not hold the URL.
func (d Desktop) Browse(url string) error {
	lines := filepath.SplitList(strings.TrimSpace(d.Getenv("BROWSER")))
	if len(lines) == 0 {
		switch runtime.GOOS {
		case "darwin":
			lines = []string{"/usr/bin/open"}
		case "windows":
			lines = []string{"rundll32 url.dll,FileProtocolHandler"}
		default:
			lines = []string{"xdg-open", "wslview", "x-www-browser"}
		}
	}
	var failures []string
	for _, line := range lines {
		err := d.browseWith(line, url)
		if err == nil {
			return nil
		}
		failures = append(failures, fmt.Sprintf("%s: %v", line, err))
	}
	return errors.New(strings.Join(failures, "; "))
}

func (d Desktop) browseWith(line, url string) error {
	words, err := d.split(line)
	if err != nil {
		return err
	}
	hasPlaceholder := func(word string) bool { return strings.Contains(word, "%s") }
	if i := slices.IndexFunc(words, hasPlaceholder); i > 0 {
		words[i] = strings.ReplaceAll(words[i], "%s", url)
	} else {
		words = append(words, url)
	}
	cmd, err := d.command(context.Background(), words...)
	if err != nil {
		return err
	}
	return cmd.Run()
}

// Notify shows a notification, where the system has a way to. The texts are
// passed as data, never as part of a script.
func (d Desktop) Notify(ctx context.Context, title, message string) error {
	ctx, cancel := context.WithTimeout(ctx, 15*time.Second)
	defer cancel()
	cmd, err := d.command(ctx, notifyCommand(title, message)...)
	if err != nil {
		return err
	}
	cmd.Env = append(cmd.Env, "NOTIFY_TITLE="+title, "NOTIFY_MESSAGE="+message)
	return cmd.Run()
}

// notifyCommand returns the words that show a notification. On Windows the texts
// are read from variables.
func notifyCommand(title, message string) []string {
	switch runtime.GOOS {
	case "darwin":
		const script = "display notification (item 2 of argv) with title (item 1 of argv)"
		return []string{"/usr/bin/osascript", "-e", "on run argv", "-e", script, "-e", "end run", title, message}
	case "windows":
		const script = `Add-Type -AssemblyName System.Windows.Forms, System.Drawing;
$n = New-Object System.Windows.Forms.NotifyIcon;
$n.Icon = [System.Drawing.SystemIcons]::Information; $n.Visible = $true;
$n.ShowBalloonTip(5000, $env:NOTIFY_TITLE, $env:NOTIFY_MESSAGE, 'Info'); Start-Sleep 6; $n.Dispose()`
		return []string{"powershell", "-NoProfile", "-NonInteractive", "-Command", script}
	default:
		return []string{"notify-send", "--app-name=c8y-mcp", "--", title, message}
	}
}

// PinEntry runs the CLI's pin entry command and returns the passphrase that it
// prints. As in the CLI, the command gets the name of the secret as its last
// argument and PATH as its only variable.
func (d Desktop) PinEntry(ctx context.Context, line string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()
	words, err := d.split(line)
	if err != nil {
		return "", fmt.Errorf("reading settings.pinEntry: %w", err)
	}
	cmd, err := d.command(ctx, append(words, "C8Y_PASSPHRASE")...)
	if err != nil {
		return "", fmt.Errorf("starting the pin entry command: %w", err)
	}
	cmd.Env = []string{"PATH=" + d.Getenv("PATH")}
	output, err := cmd.Output()
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return "", fmt.Errorf("the pin entry command %s gave no passphrase: %w", words[0], err)
	}
	return strings.TrimSpace(string(output)), nil
}
