package streamable

// NewHandler lets a test serve without a socket.
var NewHandler = newHandler
