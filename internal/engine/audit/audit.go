// Package audit keeps the log of calls: one JSON object to a line, in a file
// that several servers may share.
package audit

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/toolmill/toolmill/internal/plumbing/linelog"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/dispatch"
)

// Log is an audit log. Each line goes to the file that has its name at the time,
// so it can be rotated by renaming it. It is safe for concurrent use.
type Log struct {
	server   string
	warnings *slog.Logger
	lines    *linelog.Log
}

// Open creates the file if need be, and makes it private. Server is the name
// in each line, and warnings hears of lines that could not be written.
func Open(path, server string, warnings *slog.Logger) (*Log, error) {
	lines := linelog.New(path, linelog.Options{})
	if err := lines.Open(); err != nil {
		return nil, fmt.Errorf("opening the audit log: %w", errors.Join(err, lines.Close()))
	}
	return &Log{server: server, warnings: warnings, lines: lines}, nil
}

// Close lets go of the file. Its error tells of lines that could never be written.
func (l *Log) Close() error {
	if err := l.lines.Close(); err != nil {
		return fmt.Errorf("closing the audit log: %w", err)
	}
	return nil
}

// Err returns why the log cannot be written at present, or nil.
func (l *Log) Err() error { return l.lines.Err() }

// Journal is a [dispatch.Hooks.Journal]. It returns once the line is on disk.
func (l *Log) Journal(_ context.Context, record *dispatch.Record) error {
	data, err := l.line(record).encode()
	if err == nil {
		err = l.lines.Commit(data)
	}
	if err != nil {
		l.warnings.Error(
			"a write was refused because the audit log cannot be written",
			"tool",
			record.Tool,
			"error",
			err,
		)
		return sdk.Refusedf("the audit log cannot be written, and a write that cannot be recorded does not run")
	}
	return nil
}

// Observe is one of [dispatch.Hooks.Observers].
func (l *Log) Observe(_ context.Context, record *dispatch.Record) {
	line := l.line(record)
	data, err := line.encode()
	if err != nil {
		// Arguments at the limit of nesting do not fit inside a line.
		data, err = line.withoutValues().encode()
	}
	if err == nil {
		err = l.lines.Append(data)
	}
	if err != nil {
		l.warnings.Error("a call is missing from the audit log for now",
			"tool", line.Tool, "id", record.ID, "outcome", record.Outcome, "error", err)
	}
}
