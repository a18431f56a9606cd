// Package compat tests that what users wrote and stored with the first release
// keeps working. It has no code of its own.
//
// The files in testdata stand for those users' files, so a change to the SDK or the
// generator must not be made to pass by editing them:
//
//   - shelf is a project that the release's "toolmill new" wrote, with a curated
//     toolmill.yaml, a command table, and the hand-written tool of the tutorial. Its
//     generated code and its lock are the release's. The tests write its go.mod.
//   - manual holds the Go snippets of the release's manual, and uses the names that
//     its prose shows. It passes on that release too.
//   - stored holds a policy in each format, and an audit log that the release wrote.
package compat
