// Package problemtype names the types of problem that decide a call's outcome.
// Clients and the audit log see these spellings.
package problemtype

// The types of problem with which a call ends before it has run.
const (
	UnknownTool      = "unknown_tool"
	InvalidArguments = "invalid_arguments"
	Refused          = "refused"
	Declined         = "declined"
	ApprovalPending  = "approval_pending"
)
