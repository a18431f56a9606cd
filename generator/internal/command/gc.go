package command

import "runtime/debug"

// collectLessOften slows the garbage collector while a spec is read. Most of what is
// allocated then stays in use, so at its usual pace the collector takes a fifth of
// the time and frees little.
func collectLessOften() (restore func()) {
	const percent = 300
	usual := debug.SetGCPercent(percent)
	return func() { debug.SetGCPercent(usual) }
}
