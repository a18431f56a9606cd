package profile

import (
	"strings"

	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/mode"
)

// The switches that older versions of the CLI write in place of a mode. As in
// c8y mcp serve, they never allow a write.
const (
	keyEnableCreate = "settings.mode.enablecreate"
	keyEnableUpdate = "settings.mode.enableupdate"
	keyEnableDelete = "settings.mode.enabledelete"
)

// readMode returns a session's own mode. The values of its file are nil if it
// comes from the environment.
func (l *layers) readMode(env, file, global values) mode.Mode {
	result, given := l.namedMode(file)
	hasSwitches := file[keyEnableCreate] != nil || file[keyEnableUpdate] != nil || file[keyEnableDelete] != nil
	if !given && !hasSwitches {
		result, _ = l.namedMode(global)
	}
	// A variable left over from another session must not open up a file's.
	fromEnv, given := l.namedMode(env)
	if given && (file == nil || fromEnv < result) {
		result = fromEnv
	}
	return min(result, l.ceiling(env))
}

// namedMode returns the mode that one source names.
func (l *layers) namedMode(source values) (named mode.Mode, given bool) {
	name := strings.TrimSpace(strings.Join(source[keyMode], " "))
	switch {
	case name == "":
		return mode.Prod, false
	case strings.EqualFold(name, "ci"):
		return mode.Dev, true
	}
	named, err := mode.Parse(name)
	if err != nil {
		l.failf("%s: %w", keyMode, err)
	}
	return named, true
}

// ceiling returns the highest mode that needs none of the switches that a source turns off.
func (l *layers) ceiling(source values) mode.Mode {
	only := layers{sources: []values{source}}
	ceiling := mode.Dev
	if !only.flag(keyEnableDelete, true) {
		ceiling = mode.Qual
	}
	if !only.flag(keyEnableCreate, true) || !only.flag(keyEnableUpdate, true) {
		ceiling = mode.Prod
	}
	l.errs = append(l.errs, only.errs...)
	return ceiling
}
