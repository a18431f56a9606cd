package app

// Standard is the features that most servers want. A server that must offer
// less lists the ones it takes instead.
func Standard(a *App) {
	a.Use(
		EnvFile, PolicyFile,
		Filters, Readonly, DryRun, MaxEffect, Approval, AuditLog, Reveal,
		Discovery, MaxOutput,
		Introspection, Call, DebugConfig,
	)
}
