package app

// Standard is the features that most servers want. A server that must offer
// less lists the ones it takes instead.
func Standard(a *App) {
	EnvFile(a)
	PolicyFile(a)
	Filters(a)
	Readonly(a)
	DryRun(a)
	MaxEffect(a)
	Approval(a)
	AuditLog(a)
	Reveal(a)
	Discovery(a)
	MaxOutput(a)
	Introspection(a)
	Call(a)
	DebugConfig(a)
}
