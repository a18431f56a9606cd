package streamable

import (
	"cmp"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
)

// Refusals, and requests that name no caller, are logged at no more than this rate.
const (
	refusalLinesPerSecond = 10
	refusalLinesAtOnce    = 100
)

// writeLog logs the request, with nothing of its headers, query or arguments.
// Refused is nil for a request that was served.
func (r *httpRequest) writeLog(refused *refusal, took time.Duration) {
	reason := r.reasonToLog(refused)
	// Clients send a GET on purpose, to learn whether there is a stream.
	isRoutine := reason == "" || r.out.status == http.StatusMethodNotAllowed
	if isRoutine && r.options.Quiet {
		return
	}
	anyoneCanCause := refused != nil || r.caller.Name == ""
	if anyoneCanCause && !r.refusalLogRate.Allow() {
		return
	}

	attrs := make([]slog.Attr, 0, 8)
	addText := func(key, value string) {
		if value != "" {
			attrs = append(attrs, slog.String(key, fmt.Sprintf("%.200s", value)))
		}
	}
	addText("caller", r.caller.Name)
	addText("remote", r.in.RemoteAddr)
	addText("http", r.in.Method)
	if r.message != nil {
		addText("method", string(r.message.Method))
		addText("name", r.message.Name)
	}
	attrs = append(attrs, slog.Int("status", cmp.Or(r.out.status, http.StatusOK)))
	attrs = append(attrs, slog.Duration("took", took.Round(time.Microsecond)))
	addText("reason", reason)
	if isRoutine {
		r.log.LogAttrs(r.in.Context(), slog.LevelInfo, "request", attrs...)
	} else {
		r.log.LogAttrs(r.in.Context(), slog.LevelWarn, "refused", attrs...)
	}
}

// reasonToLog returns why the request was not run, or "" if it was.
func (r *httpRequest) reasonToLog(refused *refusal) string {
	switch {
	case refused != nil && refused.code == mcp.HEADER_MISMATCH:
		// The refusal's own reason may quote an argument.
		return "The headers do not match the body."
	case refused != nil:
		return refused.reason
	case r.missingScope() != "":
		return "The token lacks the scope " + r.missingScope() + "."
	default:
		return ""
	}
}
