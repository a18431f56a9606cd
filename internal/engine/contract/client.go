package contract

// Client is the MCP client behind a call, as the transport hands it to the engine.
type Client interface {
	// Progress passes on a report, if the client asked for reports.
	Progress(done, total float64, message string)
}
